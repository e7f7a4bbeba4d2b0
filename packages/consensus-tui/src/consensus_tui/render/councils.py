"""A council, in brief and in full."""

from collections.abc import Iterator

import attrs

from consensus_core import answers
from consensus_core.rules.councils import minutes, verdicts
from consensus_tui.render.phrases import local_time, pause
from consensus_tui.render.styled_text import Line, StyledText, clip, joined, label, spread, wrap
from consensus_tui.render.transcripts import cached_prose

_WIDEST_BAR = 60


@attrs.frozen
class CouncilCard:
    """A question, and how its council stands."""

    council: answers.Council
    # Who asked, as people know them.
    asker: str

    @property
    def key(self) -> str:
        """The council's id."""
        return self.council.id

    @property
    def tone(self) -> str:
        """The look of its status."""
        return self.council.tone

    def folded(self, width: int) -> list[Line]:
        """Give all its lines."""
        council = self.council
        status = StyledText(council.standing, self.tone)
        answer = council.answer and f"Answer: {council.answer}"
        return [
            spread([StyledText(council.mode.capitalize(), "strong")], [status], width),
            clip([label(council.question)], width),
            *([clip([label(answer, "strong")], width)] if answer else []),
            *([clip([label(council.error, "bad")], width)] if council.error else []),
            clip([label(f"{self.asker}, {local_time(council.started)}", "muted")], width),
        ]

    unfolded = folded


def record(run: answers.CouncilRecord, width: int, *, whole: bool) -> Iterator[Line]:
    """Lay out the vote, the verdict and the rounds. Unless it is `whole`, a speech is one line."""
    yield from (
        [StyledText("▎ ", "accent"), *line] for line in cached_prose(run.question, width - 2)
    )
    spent = StyledText(f"{run.calls.said}, {run.tokens:,} tokens", "muted")
    state = f"{run.result} {pause(run.waiting_until, run.waiting_reason)}".rstrip()
    yield from wrap(joined([label(state, run.tone), spent, label(run.posts, "muted")]), width)
    if run.error:
        yield from wrap([label(run.error, "bad")], width)
    if run.vote:
        yield []
        yield from chart(run.vote, width)
    if run.verdict:
        yield []
        yield from cached_prose(run.verdict, width)
    elif run.vote:
        yield from wrap([label(verdicts.outcome(run.vote), "strong")], width)
    for title, remarks in minutes.rounds(run, run.speeches).items():
        yield from ([], [StyledText(title, "accent strong")])
        for remark in remarks:
            yield from _remark(remark, width, whole=whole)


def chart(vote: answers.Vote, width: int) -> Iterator[Line]:
    """Draw a bar for each option, with a line at the weight that carries."""
    width = min(width, _WIDEST_BAR)
    cells = width - 1
    needed = round(cells * vote.bar / vote.total)
    for side in vote.options:
        carries, filled = side.label == vote.carried, round(cells * side.weight / vote.total)
        # Rounding must not take a bar to the line that its weight does not reach.
        bar = ("█" * (filled if carries else min(filled, needed - 1))).ljust(cells, "░")
        look = "good" if carries else "accent"
        yield spread([label(side.label, "strong")], [StyledText(f"{side.weight:g}")], width)
        yield [StyledText(bar[:needed], look), StyledText("│"), StyledText(bar[needed:], look)]


def _remark(remark: minutes.Remark, width: int, *, whole: bool) -> Iterator[Line]:
    position = label(remark.position, remark.tone)
    head = [label(remark.seat.name, "strong"), position]
    if not whole:
        yield clip(joined([*head, label(remark.gist, "muted")]), width)
        return
    yield from wrap(joined([*head, label(remark.seat.provider, "muted")]), width)
    yield from ([StyledText("  "), *line] for line in cached_prose(remark.words, width - 2))
    for source in remark.speech.sources:
        address = "" if source.is_plan else f": {source.url}"
        found = wrap([label(f"[{source.id}] {source.title}{address}", "muted")], width - 2)
        yield from ([StyledText("  "), *line] for line in found)
