"""A plan's markdown in units, and the way between its offsets and those of its visible text."""

import re
from bisect import bisect_left, bisect_right
from collections.abc import Iterable, Iterator
from functools import cached_property
from itertools import accumulate, groupby, pairwise
from typing import Literal, NamedTuple

import attrs

from consensus_core.rules.text import sentences
from consensus_core.rules.text.incremental import reread
from consensus_core.rules.text.lines import BOM, split_lines, with_endings
from consensus_core.rules.text.segments import Segments, end_tags, may_hold_formula
from consensus_core.rules.text.sequences import Run, common_runs
from consensus_core.rules.text.visible import Span, Visible, visible
from consensus_core.rules.text.words import WORD

_AROUND_PIECES = rf"({WORD.pattern}|\S)"
_SPACING = re.compile(r"(?<=\S)[ \t]*\n[ \t>]*|(?<=\S)[ \t]+")


class Unit(NamedTuple):
    """A sentence, a table cell or a line of code. Its `key` stays the same if it is rewrapped."""

    span: Span
    key: str
    kind: Literal["sentence", "cell", "code"]


@attrs.frozen
class Reading:
    """Some markdown and how it reads, from which its other versions are quick to read."""

    markdown: str
    document: Visible


class _Places(NamedTuple):
    """Where each of some words and marks starts and ends."""

    starts: list[int]
    ends: list[int]

    def only(self, stretches: Iterable[slice]) -> "_Places":
        kept = _Places([], [])
        for stretch in stretches:
            kept.starts.extend(self.starts[stretch])
            kept.ends.extend(self.ends[stretch])
        return kept


class _Pieces(NamedTuple):
    """The words and marks of one visible block, each with its place on both sides."""

    source: _Places
    visible: _Places


class Source:
    """Markdown with LF line endings and no BOM, in which every offset here is counted."""

    def __init__(self, markdown: str, document: Visible | None = None) -> None:
        self.text = with_endings(markdown.removeprefix(BOM), "\n")
        self._document = document
        self._pieces: dict[int, _Pieces] = {}
        self._units: dict[Span, list[Unit]] = {}
        self._kinds: dict[int, Literal["code", "table"] | None] = {}
        self._tables: dict[int, int] = {}

    @classmethod
    def read(cls, markdown: str, known: Reading | None) -> "Source":
        """Read a text, with the help of another version of it if there is one."""
        return cls(known.markdown, known.document).revised(markdown) if known else cls(markdown)

    @cached_property
    def document(self) -> Visible:
        """The text as it reads."""
        return self._document or visible(BOM + self.text)

    def revised(self, markdown: str) -> "Source":
        """Read another version of this text, parsing only what differs."""
        other = Source(markdown)
        other.document = reread(self.text, self.document, other.text)
        return other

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
        return all(self._kind(line) == "code" for line in range(*self.lines(span)))

    def table_start(self, line: int) -> int | None:
        """Find the heading's line of the table that a line is in."""
        top = line
        while top not in self._tables and top and self._kind(top) == self._kind(top - 1) == "table":
            top -= 1
        self._tables[line] = self._tables.get(top, top)
        return self._tables[line] if self._kind(line) == "table" else None

    def to_source(self, passage: Span) -> Span:
        """Find a passage of the visible text in the markdown."""
        blocks = self.document.blocks_of(passage)
        first, last = self._matched(blocks[0]), self._matched(blocks[-1])
        start = bisect_right(first.visible.ends, passage.start)
        stop = bisect_left(last.visible.starts, passage.end)
        if start == len(first.source.starts) or not stop or (first is last and start >= stop):
            return self.of_lines(self.document.source_lines(passage))
        return Span(first.source.starts[start], last.source.ends[stop - 1])

    def to_visible(self, span: Span) -> Span:
        """Find what some markdown shows. If that is nothing, give the place where it would be."""
        document = self.document
        whole = document.on_lines(self.lines(span))
        if whole.start == whole.end:
            return whole
        first, last = (self._matched(document.block_at(at)) for at in (whole.start, whole.end - 1))
        # From the last piece before it to the first after it, so that an entity is not left out.
        before = bisect_right(first.source.ends, span.start)
        after = bisect_left(last.source.starts, span.end)
        start = first.visible.ends[before - 1] if before else whole.start
        end = last.visible.starts[after] if after < len(last.visible.starts) else whole.end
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
    def _lines(self) -> list[str]:
        return split_lines(self.text)

    @cached_property
    def _starts(self) -> list[int]:
        return [0, *accumulate(map(len, self._lines))]

    @cached_property
    def _segments(self) -> Segments:
        return Segments(self._lines, self.document.blocks, at_items=not may_hold_formula(self.text))

    @cached_property
    def _end_tags(self) -> str:
        return end_tags(self.text)

    @cached_property
    def _front_matter_end(self) -> int:
        first = self.document.blocks[:1] if self.text.startswith("---") else ()
        return first[0].end_line if first and not first[0].first_line else 0

    def _kind(self, line: int) -> Literal["code", "table"] | None:
        if line not in self._kinds:
            segment = Span(self._segments.start(line), self._segments.end(line))
            self._kinds |= dict.fromkeys(range(*segment))
            self._kinds |= self._segments.kinds(segment, self._end_tags)
        return self._kinds.get(line)

    def _cut_lines(self, lines: Span) -> Iterator[Unit]:
        for kind, group in groupby(range(*lines), self._kind):
            numbers = list(group)
            if kind is None:
                yield from self._cut(Span(numbers[0], numbers[-1] + 1), "sentence")
            for line in numbers if kind else ():
                yield from self._cut(Span(line, line + 1), "cell" if kind == "table" else "code")

    def _cut(self, lines: Span, kind: Literal["sentence", "cell", "code"]) -> Iterator[Unit]:
        start, end = self.of_lines(lines)
        text = self.text[start:end]
        if kind == "code":
            # Front matter often holds prose, in which one sentence must not answer for the next.
            later = sentences.sentences(text)[1:] if lines.start < self._front_matter_end else []
            for left, right in pairwise([0, *(each.start for each in later), len(text)]):
                yield Unit(Span(start + left, start + right), text[left:right], kind)
            return
        for left, right in sentences.cells(text) if kind == "cell" else sentences.sentences(text):
            yield Unit(Span(start + left, start + right), _SPACING.sub(" ", text[left:right]), kind)

    def _matched(self, index: int) -> _Pieces:
        if index not in self._pieces:
            block = self.document.blocks[index]
            lines = self.of_lines(Span(block.first_line, block.end_line))
            written, in_source = _pieces(self.text, lines)
            seen, in_visible = _pieces(self.document.text, Span(block.start, block.end))
            runs = _runs(written, seen)
            self._pieces[index] = _Pieces(
                in_source.only(slice(run.old, run.old + run.size) for run in runs),
                in_visible.only(slice(run.new, run.new + run.size) for run in runs),
            )
        return self._pieces[index]


def _pieces(text: str, span: Span) -> tuple[list[str], _Places]:
    parts = re.split(_AROUND_PIECES, text[slice(*span)])
    edges = list(accumulate(map(len, parts), initial=span.start))
    return parts[1::2], _Places(edges[1:-1:2], edges[2::2])


def _runs(written: list[str], seen: list[str]) -> list[Run]:
    """Match what is written to what is seen. Often, as in code, one is simply inside the other."""
    whole, part = (f"\0{chr(0).join(pieces)}\0" for pieces in (written, seen))
    if (at := whole.find(part)) >= 0:
        return [Run(whole.count("\0", 0, at), 0, len(seen))]
    return common_runs(written, seen)
