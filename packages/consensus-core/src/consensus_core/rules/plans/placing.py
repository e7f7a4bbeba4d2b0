"""Where the changes between two revisions stand in the later one's visible text."""

from bisect import bisect_left
from collections.abc import Iterator, Sequence
from itertools import groupby
from typing import NamedTuple

from consensus_core.rules.plans.changes import Change
from consensus_core.rules.plans.plans import Lines
from consensus_core.rules.text.alignment import GONE, Alignment
from consensus_core.rules.text.visible import Span, Visible


class Placed(NamedTuple):
    """A change, its passage (empty where it was removed), and the words that it added."""

    change: Change
    span: Span
    added: tuple[Span, ...]


def placed(changes: Sequence[Change], alignment: Alignment) -> Iterator[Placed]:
    """Place each change."""
    new, kept = alignment.new, set(alignment.words)
    for change in changes:
        span = change.found.span if change.found else _blocks_on(new.visible, change.new_lines)
        if change.new_lines is None and change.found is None:
            span = _gap(alignment, _blocks_on(alignment.old.visible, change.old_lines).start)
        runs = [
            list(run) for known, run in groupby(new.within(*span), kept.__contains__) if not known
        ]
        added = (new.span(range(run[0], run[-1] + 1)) for run in runs if span.start < span.end)
        yield Placed(change, span, tuple(added))


def _blocks_on(document: Visible, lines: Lines | None) -> Span:
    return document.on_lines(Span(lines.first - 1, lines.last) if lines else Span(0, 0))


def _gap(alignment: Alignment, old_offset: int) -> Span:
    """Find the place after the last word that survived before an old offset."""
    before = reversed(range(bisect_left(alignment.old.starts, old_offset)))
    survivor = next((alignment.words[w] for w in before if alignment.words[w] != GONE), None)
    end = 0 if survivor is None else alignment.new.ends[survivor]
    return Span(end, end)
