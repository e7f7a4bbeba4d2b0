"""Edits: exact replacements in a plan's markdown, so that nobody sends the whole text."""

import re
from bisect import bisect_left, bisect_right
from collections.abc import Sequence
from itertools import pairwise
from typing import NamedTuple

import attrs

from consensus_core.rules import limits
from consensus_core.rules.errors import Invalid
from consensus_core.rules.text.lines import (
    any_ending,
    line_ending,
    line_starts,
    split_lines,
    with_endings,
)
from consensus_core.rules.text.nearest import nearest, occurrences
from consensus_core.rules.text.visible import Span, Visible


@attrs.frozen
class Edit:
    """Replace `old`, which stands exactly once in the markdown, with `new`."""

    old: str
    new: str


class Splice(NamedTuple):
    """Put `text` in place of a stretch of characters."""

    start: int
    end: int
    text: str


def apply_edits(text: str, edits: Sequence[Edit]) -> str:
    """Make all the edits or none. Each is sought in `text` as given, whatever their order."""
    if not 0 < len(edits) <= limits.EDITS:
        raise Invalid(f"Edits must hold from 1 to {limits.EDITS} edits; that is the limit")
    located = sorted((_locate(text, edit, index), index) for index, edit in enumerate(edits))
    for (first, one), (second, other) in pairwise(located):
        if second.start < first.end or second[:2] == first[:2]:
            raise Invalid(
                f"Edits[{one}] and Edits[{other}] overlap; make them one edit",
                plain="two of the suggested changes overlap",
                edit=other,
            )
    return spliced(text, [splice for splice, _ in located], 0, len(text))


def spliced(text: str, splices: Sequence[Splice], start: int, end: int) -> str:
    """Give a stretch of `text` with ordered splices made in it."""
    parts = []
    for splice in splices:
        parts += [text[start : splice.start], splice.text]
        start = splice.end
    return "".join([*parts, text[start:end]])


def edit_for(text: str, splice: Splice) -> Edit:
    """Write a splice as an edit, with as much around it as makes it unique."""
    starts = line_starts(text)
    above, below = bisect_left(starts, splice.start), bisect_right(starts, splice.end) - 1
    start, end, lines = splice.start, splice.end, 0
    while True:
        old = text[start:end]
        if old == text or (old.strip() and text.find(old, text.find(old) + 1) < 0):
            return Edit(old, spliced(text, [splice], start, end))
        lines = 2 * lines + 1
        start, end = starts[max(above - lines, 0)], starts[min(below + lines, len(starts) - 1)]


def lines_of(text: str, edit: Edit) -> Span:
    """Find the lines that an edit quotes; none if it quotes nothing that is there."""
    found = re.search(any_ending(edit.old), text)
    if found is None:
        return Span(0, 0)
    first = len(split_lines(text[: found.start() + 1])) - 1
    return Span(first, len(split_lines(text[: found.end()])))


def _locate(text: str, edit: Edit, index: int) -> Splice:
    name = f"Edits[{index}].Old"
    if text and not edit.old:
        raise Invalid(f"{name} is empty; to insert, quote the text beside the place", edit=index)
    limits.plan_text(edit.old, name)
    pattern = re.compile(any_ending(edit.old))
    found = pattern.search(text)
    if found is None:
        near = [text[start:end] for start, end in nearest(text, edit.old, 1)]
        raise Invalid(
            f"{name} was not found in the markdown; copy it exactly, marks and spacing too",
            plain="those words are no longer in the plan; select them again in the new text",
            edit=index,
            nearest=near[0] if near else None,
        )
    if text and pattern.search(text, found.start() + 1):
        raise Invalid(
            f"{name} occurs more than once; quote more around it",
            plain="those words occur in more than one place; select a longer passage",
            edit=index,
        )
    ending = line_ending(text[found.start() :] + line_ending(text))
    return Splice(*found.span(), with_endings(edit.new, ending) if text else edit.new)


def source_of(text: str, document: Visible, passage: Span) -> Span:
    """Find a passage in the markdown: just its words if they stand plain, else its whole lines."""
    lines, (first, end) = split_lines(text), document.source_lines(passage)
    start = sum(map(len, lines[:first]))
    source, words = "".join(lines[first:end]).rstrip("\r\n"), document.text[slice(*passage)]
    blocks = document.blocks_of(passage)
    read = document.text[document.blocks[blocks[0]].start : document.blocks[blocks[-1]].end]
    in_source, in_read = list(occurrences(source, words)), list(occurrences(read, words))
    if len(in_source) != len(in_read):
        return Span(start, start + len(source))
    at = start + in_source[in_read.index(passage.start - document.blocks[blocks[0]].start)]
    return Span(at, at + len(words))
