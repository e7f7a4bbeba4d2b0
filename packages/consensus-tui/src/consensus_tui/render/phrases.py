"""Times, counts and diffs, as people read them."""

import os
from collections.abc import Iterator, Sequence
from datetime import UTC, datetime

from consensus_core import Change, Summary, answers
from consensus_core.rules import wording
from consensus_core.rules.plans import stages
from consensus_core.rules.text.word_diff import Words
from consensus_tui.render.styled_text import Line, StyledText, joined, label, safe, wrap
from consensus_tui.shared import changes
from consensus_tui.shared.output import DIFF_MARKS

_BESIDE_A_CHANGE = 30


def when(moment: datetime) -> str:
    """Write a local time to follow a verb."""
    return wording.time_phrase(moment.astimezone(), datetime.now(UTC).astimezone())


def local_time(moment: datetime) -> str:
    """Write a local time by itself."""
    return wording.time_label(moment.astimezone(), datetime.now(UTC).astimezone())


def pause(until: datetime | None, reason: str | None) -> str:
    """Say until when a run or a council waits for its provider, and why; or nothing."""
    return f"until {until.astimezone():%H:%M:%S}: {reason}" if until else ""


def counted(count: int, noun: str) -> str:
    """Write a number of things."""
    return f"{count} {noun}{'s' * (count != 1)}"


def standing(plan: Summary) -> StyledText | None:
    """Say where a plan stands."""
    if plan.archived:
        return StyledText("Archived", "warning")
    found = stages.label(plan)
    return label(found.text, found.tone) if found else None


def progress(plan: Summary) -> StyledText | None:
    """Say how many of a plan's boxes are ticked, if it has any."""
    return StyledText(f"{plan.progress} done") if plan.progress else None


def diff(words: Sequence[Words], width: int, *, short: bool = True) -> Iterator[Line]:
    """Lay out a word diff. A `short` one keeps only what is near a change."""
    styled = []
    for index, each in enumerate(words):
        text = each.text.replace("\r\n", "\n").replace("\t", "    ")
        if short and each.op == "same" and len(text) > 3 * _BESIDE_A_CHANGE:
            head = text[:_BESIDE_A_CHANGE].rsplit(" ", 1)[0] * (index > 0 or len(words) == 1)
            tail = text[-_BESIDE_A_CHANGE:].split(" ", 1)[-1] * (index < len(words) - 1)
            text = " ".join(filter(None, (head, "…", tail)))
        opening, closing, _ = DIFF_MARKS[each.op if "NO_COLOR" in os.environ else "same"]
        # Side by side, an old number and its replacement would read as one.
        if index and (words[index - 1].op, each.op) == ("removed", "added") and not opening:
            touches = words[index - 1].text[-1:].strip() and text[:1].strip()
            styled += [StyledText(" ")] if touches else []
        styled.append(StyledText(f"{opening}{safe(text)}{closing}", each.op))
    return ([StyledText("▏", "muted"), *line] for line in wrap(styled, width - 1))


def in_full(change: Change, whole: answers.WholePlan, width: int) -> Iterator[Line]:
    """Lay out a change under its cause: as it reads, and as it is written if that says more."""
    look = "warning" if change.unasked else "accent"
    cause = label(changes.cause(change, whole), look)
    yield from wrap(joined([StyledText(changes.place(change), "muted"), cause]), width)
    if change.cells:
        yield from wrap([StyledText(f"{safe(change.cells.describe())}:", "muted")], width)
    yield from diff(change.shown or change.words, width, short=False)
    if change.in_markup:
        yield [StyledText(changes.IN_MARKUP, "muted")]
        yield from diff(change.words, width, short=False)


def listing(listed: Sequence[Change], whole: answers.WholePlan, width: int) -> Iterator[Line]:
    """Lay out some changes, with a blank line between them."""
    for index, change in enumerate(listed):
        yield from [[]] * bool(index)
        yield from in_full(change, whole, width)
