"""The visible text of a document: what anchors hold to."""

import re
from bisect import bisect_left, bisect_right
from collections.abc import Callable, Iterable
from functools import cached_property
from itertools import accumulate
from typing import TYPE_CHECKING, NamedTuple

import attrs

from consensus_core.rules.text.folding import Leaf, read_folded
from consensus_core.rules.text.lines import with_endings

if TYPE_CHECKING:
    from markdown_it.token import Token

_ASTRAL = re.compile("[\U00010000-\U0010ffff]")


class Span(NamedTuple):
    """A half-open range, of characters or of lines."""

    start: int
    end: int

    def overlaps(self, other: "Span") -> bool:
        """Tell whether the two share anything."""
        return self.start < other.end and other.start < self.end


class Block(NamedTuple):
    """A paragraph, heading, list item, table row or code block."""

    start: int
    end: int
    first_line: int
    end_line: int
    heading: bool


@attrs.frozen
class Visible:
    """Rendered text with single spaces for all spacing, and the blocks that it is made of."""

    text: str
    blocks: tuple[Block, ...]

    def block_at(self, offset: int) -> int:
        """Find the index of the block that holds a character."""
        return bisect_right(self.blocks, offset, key=lambda block: block.start) - 1

    def blocks_of(self, span: Span) -> range:
        """Find the indexes of the blocks that a passage touches."""
        return range(self.block_at(span.start), self.block_at(span.end - 1) + 1)

    def on_lines(self, lines: Span) -> Span:
        """Find the blocks on some lines; or if nothing there is seen, the place before the next."""
        first = bisect_right(self.blocks, lines.start, key=lambda block: block.end_line)
        stop = bisect_left(self.blocks, lines.end, key=lambda block: block.first_line)
        start = self.blocks[first].start if first < len(self.blocks) else len(self.text)
        return Span(start, self.blocks[stop - 1].end if first < stop else start)

    def source_lines(self, span: Span) -> Span:
        """Find the markdown lines, from 0, of the blocks that a passage touches."""
        blocks = self.blocks_of(span)
        return Span(self.blocks[blocks[0]].first_line, self.blocks[blocks[-1]].end_line)

    def first_heading(self) -> str | None:
        """Give the words of the first heading."""
        return next((self.text[b.start : b.end] for b in self.blocks if b.heading), None)

    def utf16(self, offset: int) -> int:
        """Count an offset as JavaScript does."""
        return offset + bisect_left(self._astral, offset)

    @cached_property
    def _astral(self) -> list[int]:
        return [match.start() for match in _ASTRAL.finditer(self.text)]


def visible(markdown: str) -> Visible:
    """Read markdown as a person sees it."""
    return _joined(read_folded(with_endings(markdown, "\n"), _leaves))


def of_blocks(tokens: "Iterable[Token]", text_of: "Callable[[Token], str]") -> Visible:
    """Put together the visible text of a parser's blocks."""
    return _joined(_leaves_of(tokens, text_of))


def _joined(leaves: list[Leaf]) -> Visible:
    starts = accumulate((len(leaf.text) + 1 for leaf in leaves), initial=0)
    blocks = (
        Block(start, start + len(text), first_line, end_line, heading)
        for start, (text, first_line, end_line, heading) in zip(starts, leaves, strict=False)
    )
    return Visible(" ".join(leaf.text for leaf in leaves), tuple(blocks))


def _leaves(markdown: str) -> list[Leaf]:
    # The parser is slow to import, and most calls parse nothing.
    from consensus_core.rules.text.markdown import parse, shown  # noqa: PLC0415

    return _leaves_of(parse(markdown), lambda token: "".join(map(shown, token.children or ())))


def _leaves_of(tokens: "Iterable[Token]", text_of: "Callable[[Token], str]") -> list[Leaf]:
    leaves: list[Leaf] = []
    previous = ""
    for token in tokens:
        text = "" if token.nesting else " ".join(text_of(token).split())
        if text and token.map:
            first, end = token.map
            if leaves and leaves[-1].first_line == first:  # the next cell of a row
                leaves[-1] = leaves[-1]._replace(text=f"{leaves[-1].text} {text}")
            else:
                leaves.append(Leaf(text, first, end, previous == "heading_open"))
        previous = token.type
    return leaves
