"""Stretches of a text that read the same alone as they do in it, so that only they are parsed.

A segment starts at an unindented line where a block starts, if a blank line comes before it or it
is a list item. Nothing above is still open there, and nothing above looks past it. Two things do
reach across segments: the end tags of HTML blocks, and the labels of links and footnotes.
"""

import re
from bisect import bisect_left, bisect_right
from collections.abc import Sequence
from typing import Literal, TypeAlias

from consensus_core.rules.text.visible import Block, Span

LineKinds: TypeAlias = dict[int, Literal["code", "table"]]

_ITEM_MARKER = re.compile(r"(?:[-*+]|[0-9]{1,9}[.)])[ \t]")
_MAY_HOLD_CODE_OR_TABLE = re.compile(r"```|~~~|    |[\t|]|\$\$|\\\[|---|<(?i:pre)")


def may_hold_formula(markdown: str) -> bool:
    """Tell whether a formula might run over lines that would otherwise be list items."""
    return "$$" in markdown or "\\[" in markdown


def end_tags(markdown: str) -> str:
    """Write a paragraph which gives an excerpt the end tags that its whole text has."""
    if "</" not in markdown:
        return "x\n\n"
    # The parser is slow to import, and most calls parse nothing.
    from consensus_core.rules.text.raw_html import ended_blocks  # noqa: PLC0415

    return f"x{''.join(f'</{name}>' for name in sorted(ended_blocks(markdown)))}\n\n"


class Segments:
    """The segments of some lines with LF endings, found from their blocks as they are asked for."""

    def __init__(self, lines: Sequence[str], blocks: Sequence[Block], *, at_items: bool) -> None:
        self._lines, self._blocks, self._at_items = lines, blocks, at_items

    def start(self, line: int) -> int:
        """Find the first line of the segment that holds a line."""
        stop = bisect_right(self._blocks, line, key=lambda block: block.first_line)
        earlier = (self._blocks[index].first_line for index in reversed(range(stop)))
        return next(filter(self._starts_segment, earlier), 0)

    def end(self, line: int) -> int:
        """Find the line after the segment that holds a line."""
        first = bisect_left(self._blocks, line + 1, key=lambda block: block.first_line)
        later = (self._blocks[index].first_line for index in range(first, len(self._blocks)))
        return next(filter(self._starts_segment, later), len(self._lines))

    def stand_in(self, start: int) -> str:
        """Write a block that starts wherever a segment would, or nothing at the text's end."""
        if start == len(self._lines):
            return ""
        marker = _ITEM_MARKER.match(self._lines[start])
        return f"{marker[0] if marker else ''}x\n\n"

    def kinds(self, segment: Span, tags: str) -> LineKinds:
        """Find the lines of a segment that are code or a table, given its text's `end_tags`."""
        markdown = "".join(self._lines[slice(*segment)])
        if not _MAY_HOLD_CODE_OR_TABLE.search(markdown):
            return {}
        from consensus_core.rules.text.markdown import line_kinds  # noqa: PLC0415

        found = line_kinds(f"{markdown}\n\n{tags}").items()
        return {segment.start + n: kind for n, kind in found if segment.start + n < segment.end}

    def _starts_segment(self, number: int) -> bool:
        line = self._lines[number]
        if line.startswith((" ", "\t", "---", "\ufeff")):  # the last two read otherwise on line 0
            return False
        follows_blank = not self._lines[number - 1].strip(" \t\n")
        if _ITEM_MARKER.match(line):
            # With a pipe, it would be a table's heading if it did not follow another item.
            return "|" not in line and (follows_blank or self._at_items)
        return follows_blank
