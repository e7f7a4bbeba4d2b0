"""Which of a plan's changes belong on a thread's card."""

from collections import Counter
from collections.abc import Iterable, Sequence

from consensus_core.rules.plans.changes import Change
from consensus_core.rules.plans.threads import Thread
from consensus_core.rules.text.word_diff import Words


def posted(thread: Thread) -> list[Sequence[Words]]:
    """List the changes that a thread's replies and applies show."""
    replied = [reply.change.words for reply in thread.replies if reply.change]
    return [*replied, *(applied.shown for applied in thread.applies)]


def related(
    thread: Thread, changes: Sequence[Change], shown: Sequence[Sequence[Words]]
) -> tuple[list[Change], list[Change]]:
    """Give a thread's changes that its card has not `shown`, and the flagged ones beside it."""
    own = [change for change in changes if thread.id in change.threads]
    unshown = (c for c in own if c.in_markup or not shows(shown, c.shown))
    tied = [change for change in unshown if not shows(shown, change.words)]
    return tied, [each for each in changes if thread.id in each.beside and each not in own]


def shows(diffs: Sequence[Sequence[Words]], change: Sequence[Words]) -> bool:
    """Tell whether some diffs have every word that a change adds or removes."""
    wanted = _changed(change)
    return (
        wanted <= _changed(part for diff in diffs for part in diff) if wanted else change in diffs
    )


def _changed(parts: Iterable[Words]) -> Counter[tuple[str, str]]:
    return Counter((p.op, word) for p in parts if p.op != "same" for word in p.text.split())
