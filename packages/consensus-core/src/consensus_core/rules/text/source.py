"""A plan's markdown in units, and the way between its offsets and those of its visible text."""

import re
from bisect import bisect_left, bisect_right
from collections.abc import Iterator
from functools import cached_property
from itertools import accumulate, groupby
from typing import Literal, NamedTuple

from consensus_core.rules.text import sentences
from consensus_core.rules.text.lines import BOM, split_lines, with_endings
from consensus_core.rules.text.sequences import Run, common_runs
from consensus_core.rules.text.visible import Span, Visible, visible
from consensus_core.rules.text.words import WORD

_PIECE = re.compile(rf"{WORD.pattern}|\S")
_SPACING = re.compile(r"(?<=\S)[ \t]*\n[ \t>]*|(?<=\S)[ \t]+")


class Unit(NamedTuple):
    """A sentence, a table cell or a line of code. Its `key` stays the same if it is rewrapped."""

    span: Span
    key: str
    kind: Literal["sentence", "cell", "code"]


class _Pieces(NamedTuple):
    """The words and marks of one visible block, each with its place on both sides."""

    source: list[Span]
    visible: list[Span]


class Source:
    """Markdown with LF line endings and no BOM, in which every offset here is counted."""

    def __init__(self, markdown: str, document: Visible | None = None) -> None:
        self.text = with_endings(markdown.removeprefix(BOM), "\n")
        self._starts = [0, *accumulate(map(len, split_lines(self.text)))]
        self._document = document
        self._pieces: dict[int, _Pieces] = {}
        self._units: dict[Span, list[Unit]] = {}

    @cached_property
    def document(self) -> Visible:
        """The text as it reads."""
        return self._document or visible(self.text)

    def of_lines(self, lines: Span) -> Span:
        """Find the characters of some lines, without the last line's ending."""
        start, end = (self._starts[min(line, len(self._starts) - 1)] for line in lines)
        return Span(start, end - (start < end and self.text[end - 1] == "\n"))

    def lines(self, span: Span) -> Span:
        """Find the lines that some characters stand on."""
        first = bisect_right(self._starts, span.start) - 1
        return Span(first, max(bisect_left(self._starts, span.end), first + 1))

    def units(self, lines: Span) -> list[Unit]:
        """Cut some lines into units."""
        if lines not in self._units:
            self._units[lines] = list(self._cut_lines(lines))
        return self._units[lines]

    def is_code(self, span: Span) -> bool:
        """Tell whether some characters are all in code blocks."""
        return all(self._kinds.get(line) == "code" for line in range(*self.lines(span)))

    def to_source(self, passage: Span) -> Span:
        """Find a passage of the visible text in the markdown."""
        blocks = self.document.blocks_of(passage)
        first, last = self._matched(blocks[0]), self._matched(blocks[-1])
        start = bisect_right(first.visible, passage.start, key=lambda piece: piece.end)
        stop = bisect_left(last.visible, passage.end, key=lambda piece: piece.start)
        if start == len(first.source) or not stop or (first is last and start >= stop):
            return self.of_lines(self.document.source_lines(passage))
        return Span(first.source[start].start, last.source[stop - 1].end)

    def to_visible(self, span: Span) -> Span:
        """Find what some markdown shows. If that is nothing, give the place where it would be."""
        document = self.document
        whole = document.on_lines(self.lines(span))
        if whole.start == whole.end:
            return whole
        first, last = (self._matched(document.block_at(at)) for at in (whole.start, whole.end - 1))
        # From the last piece before it to the first after it, so that an entity is not left out.
        before = bisect_right(first.source, span.start, key=lambda piece: piece.end)
        after = bisect_left(last.source, span.end, key=lambda piece: piece.start)
        start = first.visible[before - 1].end if before else whole.start
        end = last.visible[after].start if after < len(last.source) else whole.end
        shown = document.text[start:end]
        if not shown.strip():
            return Span(start, start)
        return Span(end - len(shown.lstrip()), start + len(shown.rstrip()))

    def rendered(self, span: Span) -> str:
        """Give what some markdown shows, with a line for each block."""
        start, end = passage = self.to_visible(span)
        if start >= end:
            return ""
        blocks = [self.document.blocks[i] for i in self.document.blocks_of(passage)]
        parts = (self.document.text[max(b.start, start) : min(b.end, end)] for b in blocks)
        return "\n".join(parts)

    def code_spans(self, span: Span) -> Iterator[Span]:
        """Find the code spans in some markdown, as offsets in what it shows."""
        origin = self.to_visible(span).start
        for found in sentences.CODE_SPAN.finditer(self.text, *span):
            start, end = self.to_visible(Span(*found.span()))
            yield Span(start - origin, end - origin)

    @cached_property
    def _kinds(self) -> dict[int, Literal["code", "table"]]:
        # The parser is slow to import, and most calls parse nothing.
        from consensus_core.rules.text.markdown import line_kinds  # noqa: PLC0415

        return line_kinds(self.text)

    def _cut_lines(self, lines: Span) -> Iterator[Unit]:
        for kind, group in groupby(range(*lines), self._kinds.get):
            numbers = list(group)
            if kind is None:
                yield from self._cut(Span(numbers[0], numbers[-1] + 1), "sentence")
            for line in numbers if kind else ():
                yield from self._cut(Span(line, line + 1), "cell" if kind == "table" else "code")

    def _cut(self, lines: Span, kind: Literal["sentence", "cell", "code"]) -> Iterator[Unit]:
        start, end = self.of_lines(lines)
        text = self.text[start:end]
        if kind == "code":
            yield Unit(Span(start, end), text, kind)
            return
        for left, right in sentences.cells(text) if kind == "cell" else sentences.sentences(text):
            yield Unit(Span(start + left, start + right), _SPACING.sub(" ", text[left:right]), kind)

    def _matched(self, index: int) -> _Pieces:
        if index not in self._pieces:
            block = self.document.blocks[index]
            lines = self.of_lines(Span(block.first_line, block.end_line))
            written = list(_PIECE.finditer(self.text, *lines))
            seen = list(_PIECE.finditer(self.document.text, block.start, block.end))
            runs = _runs([each[0] for each in written], [each[0] for each in seen])
            self._pieces[index] = _Pieces(
                [Span(*each.span()) for r in runs for each in written[r.old : r.old + r.size]],
                [Span(*each.span()) for r in runs for each in seen[r.new : r.new + r.size]],
            )
        return self._pieces[index]


def _runs(written: list[str], seen: list[str]) -> list[Run]:
    """Match what is written to what is seen. Often, as in code, one is simply inside the other."""
    whole, part = (f"\0{chr(0).join(pieces)}\0" for pieces in (written, seen))
    if (at := whole.find(part)) >= 0:
        return [Run(whole.count("\0", 0, at), 0, len(seen))]
    return common_runs(written, seen)
