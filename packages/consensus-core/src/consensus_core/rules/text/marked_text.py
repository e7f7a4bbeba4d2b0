"""Text in HTML, with `mark` elements around the passages that threads are on."""

import re
from collections import defaultdict
from collections.abc import Iterator, Sequence
from html import escape
from itertools import pairwise
from typing import NamedTuple

from consensus_core.rules.text.elements import Elements
from consensus_core.rules.text.visible import Span

_CHUNK = re.compile(r"\s+|\S+")


class Passage(NamedTuple):
    """What to mark, with the fields of `html.Mark`."""

    span: Span
    kind: str
    label: str


class MarkedText:
    """Writes text, counts how much of it is visible, and puts the marks on their passages."""

    def __init__(self, html: Elements, marks: Sequence[tuple[Span, str, str]]) -> None:
        self._html = html
        self._offset = 0
        self._space_due = False
        self._edges: defaultdict[int, list[Passage]] = defaultdict(list)
        for mark in map(Passage._make, marks):
            self._edges[mark.span.start].append(mark)
            self._edges[mark.span.end].append(mark)
        self._marks: list[Passage] = []
        self._written: list[Passage] = []

    def write(self, text: str) -> None:
        """Write some visible text, or spacing."""
        if not text:
            return
        if text.isspace():
            self._space_due = True
            self._html.write_spacing(text)
        elif not self._edges:
            self._html.write(escape(text, quote=False))
        else:
            for chunk in _CHUNK.findall(text):
                self._write_chunk(chunk)
            self._switch([])

    def write_as(self, html: str, text: str) -> None:
        """Write HTML that stands for some text. A mark on any of the text covers all of it."""
        start = self._advance(len(" ".join(text.split())))
        self._put(html, range(start, self._offset))
        self._switch([])

    def _write_chunk(self, chunk: str) -> None:
        if chunk.isspace():
            self._space_due = True
            self._put(chunk, range(0))
            return
        start = self._advance(len(chunk))
        for left, right in pairwise(self._cuts(start, self._offset)):
            self._put(escape(chunk[left - start : right - start], quote=False), range(left, right))

    def _advance(self, length: int) -> int:
        start = self._offset + bool(self._space_due and self._offset)
        self._offset, self._space_due = start + length, False
        return start

    def _cuts(self, start: int, end: int) -> Iterator[int]:
        yield start
        yield from (offset for offset in range(start + 1, end) if offset in self._edges)
        yield end

    def _put(self, html: str, offsets: range) -> None:
        edges = self._edges
        self._marks += [m for at in offsets for m in edges.get(at, ()) if m.span.start == at]
        self._switch(self._marks)
        self._html.write(html)
        if ended := [m for at in offsets for m in edges.get(at + 1, ()) if m.span.end == at + 1]:
            self._switch([])
            self._marks = [mark for mark in self._marks if mark not in ended]
            for mark in ended:
                self._html.write(
                    f'<sup class="mark-label" data-label="{escape(mark.label)}"></sup>'
                )

    def _switch(self, marks: list[Passage]) -> None:
        if marks != self._written:
            opening = "".join(f'<mark class="{escape(mark.kind)}">' for mark in marks)
            self._html.write("</mark>" * len(self._written) + opening)
            self._written = list(marks)
