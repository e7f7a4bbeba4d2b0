"""A run, in brief and in full."""

from collections.abc import Iterator
from functools import lru_cache

import attrs

from consensus_core import answers
from consensus_tui.render.document import prose
from consensus_tui.render.phrases import counted, local_time, pause
from consensus_tui.render.styled_text import (
    Line,
    StyledText,
    clip,
    joined,
    label,
    safe,
    spread,
    wrap,
)

TONES = {
    "queued": "muted",
    "running": "accent",
    "done": "good",
    "failed": "bad",
    "stopped": "warning",
}
_RESULT_LINES = 2

# A transcript is read again several times a second, and only its end is new.
cached_prose = lru_cache(maxsize=512)(prose)


@attrs.frozen
class RunCard:
    """A task, what it was pressed on, and how it stands."""

    run: answers.Run

    @property
    def key(self) -> str:
        """The run's id."""
        return self.run.id

    @property
    def tone(self) -> str:
        """The look of its status."""
        return _tone(self.run)

    def folded(self, width: int) -> list[Line]:
        """Give all three lines."""
        run = self.run
        until = f" until {run.waiting_until.astimezone():%H:%M:%S}" if run.waiting_until else ""
        status = StyledText(run.standing + until, self.tone)
        return [
            spread([label(run.task.name, "strong")], [status], width),
            clip([label(run.plan.title if run.plan else run.project.name)], width),
            clip([label(f"{run.llm.name}, {local_time(run.pressed)}", "muted")], width),
        ]

    unfolded = folded


def transcript(run: answers.RunRecord, width: int, *, whole: bool) -> Iterator[Line]:
    """Lay out what was asked, said and done. Unless it is `whole`, a tool's result is cut short."""
    if run.text:
        yield from (
            [StyledText("▎ ", "accent"), *line] for line in cached_prose(run.text, width - 2)
        )
        yield []
    for entry in run.transcript:
        if entry.kind == "call":
            yield from _call(entry, width, whole=whole)
        elif entry.kind == "note":
            yield from wrap([label(entry.text, "muted em")], width)
        else:
            yield from cached_prose(entry.text, width)
        yield []
    yield from wrap(joined(_ending(run)), width)
    if run.log:
        then = " Accept it there, and then you can commit it." * (run.writes == "files")
        yield from wrap([StyledText(f"b opens the build.{then}", "accent")], width)


def _call(entry: answers.Entry, width: int, *, whole: bool) -> Iterator[Line]:
    state = (
        StyledText("failed", "bad")
        if entry.failed
        else StyledText("…" * (entry.result is None), "muted")
    )
    yield from wrap(
        [StyledText("▸ ", "accent"), *joined([label(entry.described, "code"), state])], width
    )
    lines = (entry.result or "").expandtabs(4).splitlines()
    for text in lines if whole else lines[:_RESULT_LINES]:
        styled = [StyledText(safe(text), "muted")]
        fitted = wrap(styled, width - 2) if whole else [clip(styled, width - 2)]
        yield from ([StyledText("  "), *line] for line in fitted)
    if not whole and lines[_RESULT_LINES:]:
        yield [StyledText(f"  and {counted(len(lines) - _RESULT_LINES, 'more line')}", "muted em")]


def _tone(run: answers.Run) -> str:
    return "warning" if run.waiting_until else TONES[run.status]


def _ending(run: answers.Run) -> Iterator[StyledText]:
    behind = f" behind {run.behind.task}" if run.behind else ""
    after = f" after {run.duration} s" if run.duration else ""
    waits = pause(run.waiting_until, run.waiting_reason)
    yield label(f"{run.standing}{behind}{after} {waits}".rstrip(), _tone(run))
    if run.usage and (tokens := run.usage.prompt + run.usage.answer):
        yield StyledText(f"{tokens:,} tokens", "muted")
    yield label(run.error or "", "bad")
    yield label(run.note or "", "warning")
