"""Shortens long runs of lines before a parse, since the parser's cost goes by lines.

Whether a run is what it looks like shows only in the parse. If it is not, the text is read whole.
"""

import re
from bisect import bisect_left
from collections.abc import Callable
from itertools import groupby
from typing import NamedTuple, TypeAlias

from consensus_core.rules.text.lines import split_lines

_LONG_RUN = 16
_LIST_ITEM = re.compile(r" *(?:[-*+]|[0-9]{1,9}[.)]) +\S")
# The first two items and the last may read differently, for what stands beside them.
_ITEMS_KEPT = 4
# A line that can neither start nor end a block, and whose ending reads as a space would.
_PLAIN_LINE = r"(?![0-9]+\.)[^\W_][\w ,.;:!?/*=+%\u3001-\u303f\uff01-\uff65-]*+\n"
_PLAIN_RUN = re.compile(
    rf"^( *+){_PLAIN_LINE}(?P<middle>(?:\1{_PLAIN_LINE}){{{_LONG_RUN},}})\1{_PLAIN_LINE}",
    re.MULTILINE,
)


class Leaf(NamedTuple):
    """A block's text, before its place in the whole is known."""

    text: str
    first_line: int
    end_line: int
    heading: bool


Reader: TypeAlias = Callable[[str], list[Leaf]]


def read_folded(markdown: str, read: Reader) -> list[Leaf]:
    """Give what `read` would for a text with LF line endings, but have it read fewer lines."""

    def read_joined(text: str) -> list[Leaf]:
        return _with_lines_joined(text, read) or read(text)

    return _with_items_left_out(markdown, read_joined) or read_joined(markdown)


def _with_items_left_out(markdown: str, read: Reader) -> list[Leaf] | None:
    """Read only the ends of each long run of one list item. It fails if they are code, say."""
    kept: list[str] = []
    # How many lines were left out after each line that stands for them.
    folds: dict[int, int] = {}
    for line, repeats in groupby(split_lines(markdown)):
        count = len(list(repeats))
        if count > _LONG_RUN and _LIST_ITEM.match(line):
            folds[len(kept) + _ITEMS_KEPT - 2], count = count - _ITEMS_KEPT, _ITEMS_KEPT
        kept += [line] * count
    if not folds:
        return None
    leaves: list[Leaf] = []
    shift = 0
    for text, first, end, heading in read("".join(kept)):
        left_out = folds.pop(first, 0) if end == first + 1 else 0
        lines = range(shift, shift + left_out + 1)
        leaves += [Leaf(text, first + down, end + down, heading) for down in lines]
        shift += left_out
    return None if folds else leaves


def _with_lines_joined(markdown: str, read: Reader) -> list[Leaf] | None:
    """Read the middle of each long run of plain lines as one line. It fails if they are rows."""
    parts: list[str] = []
    joined: list[int] = []
    lost = [0]  # how many lines are gone before each joined line, and after the last
    position = line = 0
    for run in _PLAIN_RUN.finditer(markdown):
        start, end = run.start("middle"), run.end("middle") - 1
        parts += [markdown[position:start], markdown[start:end].replace("\n", " ")]
        line += markdown.count("\n", position, start)
        joined.append(line)
        lost.append(lost[-1] + markdown.count("\n", start, end))
        position = end
    if not joined:
        return None
    leaves, inside = [], 0
    for text, first, end, heading in read("".join(parts) + markdown[position:]):
        before, through = bisect_left(joined, first + 1), bisect_left(joined, end - 1)
        inside += max(through - before, 0)
        leaves.append(Leaf(text, first + lost[before], end + lost[through], heading))
    return leaves if inside == len(joined) else None
