"""Markdown, read once from the core's tokens, and then laid out at any width.

Each word knows its offset in the visible text. Bullets, rules and other marks of ours have none.
"""

from bisect import bisect_right
from collections.abc import Iterator
from typing import NamedTuple

import attrs
from markdown_it.token import Token

from consensus_core.rules.text.markdown import code_language, parse
from consensus_core.rules.text.visible import Block, Span, Visible
from consensus_tui.render.blocks import Body, Cell, Code, Prose, Rule, Table
from consensus_tui.render.html_tables import stretches
from consensus_tui.render.inlines import Inlines, Link
from consensus_tui.render.offsets import Counter
from consensus_tui.render.styled_text import Line, StyledText, label, marked, width_of

_LEANS = {"center": 0.5, "right": 1.0, "rtl": 1.0}
_CONTAINERS = ("list_item", "blockquote", "alert", "footnote_reference")
_BAR = "▎ "


class Piece(NamedTuple):
    """A block, with what stands left of its first line and of the rest.

    `gap` is the empty line above it, if it has one, and `start` the offset of its first word.
    """

    body: Body
    first: Line
    rest: Line
    gap: Line | None
    start: int


class Row(NamedTuple):
    """A line, and the piece that it is part of."""

    line: Line
    piece: Piece

    @property
    def coloured(self) -> Line:
        """The line with its code coloured."""
        body = self.piece.body
        return list(marked(self.line, body.colours)) if isinstance(body, Code) else self.line


@attrs.frozen
class RenderedDocument:
    """A document. No sentence runs past the end of a part: a paragraph, cell or line of code."""

    pieces: list[Piece]
    document: Visible
    parts: list[Span]
    # Each heading's level and words.
    headings: list[tuple[int, Span]]
    formulas: list[Span]
    # Its markdown, if it has marks for hidden text, to read again when they are opened.
    with_hidden: str | None
    links: list[Link]

    def with_whole_formulas(self, span: Span) -> Span:
        """Widen a passage that starts or ends inside a formula."""
        start, end = span
        for offset in (span.start, span.end - 1):
            index = bisect_right(self.formulas, offset, key=lambda formula: formula.start)
            if index and (formula := self.formulas[index - 1]).end > offset:
                start, end = min(start, formula.start), max(end, formula.end)
        return Span(start, end)

    def rows(self, width: int) -> Iterator[Row]:
        """Lay it out."""
        for piece in self.pieces:
            # Deep nesting loses its outer margins, to leave room for words.
            outer = 0
            while width_of(piece.rest[outer:]) > width // 2:
                outer += 1
            if piece.gap is not None:
                yield Row(piece.gap[outer:], piece)
            margin, rest = piece.first[outer:], piece.rest[outer:]
            for line in piece.body.lines(width - width_of(rest)):
                yield Row([*margin, *line], piece)
                margin = rest


def read(markdown: str, *, opened: bool = False) -> RenderedDocument:
    """Read markdown, with the marks for its hidden text closed or `opened`."""
    reader = _Reader(opened=opened)
    for token in parse(markdown):
        reader.take(token)
    document = Visible(reader.counter.text, tuple(reader.blocks))
    formulas, with_hidden = reader.inlines.formulas, markdown if reader.inlines.has_hidden else None
    return RenderedDocument(
        reader.pieces,
        document,
        reader.parts,
        reader.headings,
        formulas,
        with_hidden,
        reader.inlines.links,
    )


def prose(markdown: str, width: int) -> list[Line]:
    """Lay out a short text, such as a reply. No key opens its marks, so they are open."""
    return [row.coloured for row in read(markdown, opened=True).rows(max(width, 2))]


class _Reader:
    def __init__(self, *, opened: bool) -> None:
        self.counter = Counter()
        self.inlines = Inlines(self.counter, opened=opened)
        self.pieces: list[Piece] = []
        self.blocks: list[Block] = []
        self.parts: list[Span] = []
        self.headings: list[tuple[int, Span]] = []
        # For each open container: what it puts left of the next line, and of later ones.
        self._margins: list[tuple[StyledText, StyledText]] = []
        # For each open list: the number of its next item, if it has numbers.
        self._numbers: list[int | None] = []
        self._opener = Token("", "", 0)
        self._table = Table()
        self._gap: Line | None = None

    def take(self, token: Token) -> None:
        kind = token.type.removesuffix("_open").removesuffix("_close")
        if (language := code_language(token)) is not None:
            self._code(token, language)
        elif kind == "html_block":
            self._html(token)
        elif token.children is not None:
            self._leaf(token)
        elif token.nesting > 0:
            self._open(kind, token)
        elif token.nesting < 0:
            self._close(kind, token)
        elif kind == "hr":
            self._add(Rule(), self.counter.next)
        self._opener = token

    def _open(self, kind: str, token: Token) -> None:
        if kind in _CONTAINERS:
            first = self._margin(kind, token)
            rest = first if first.text == _BAR else StyledText(" " * width_of([first]))
            self._margins.append((first, rest))
        elif kind.endswith("_list"):
            self._numbers.append(int(token.attrs.get("start", 1)) if token.tag == "ol" else None)
        elif kind == "alert_title":
            self._add(Prose([label(str(token.attrs["data-label"]), "h3")]), self.counter.next)
            self._gap = None
        elif kind == "table":
            self._table = Table()
            self._add(self._table, self.counter.next)
        elif kind == "tr":
            self._table.rows.append([])

    def _close(self, kind: str, token: Token) -> None:
        if kind in _CONTAINERS:
            first, rest = self._margins[-1]
            if first != rest:  # an empty item still has its bullet
                self._add(Prose([]), self.counter.next)
                self._gap = None
            self._margins.pop()
        elif kind.endswith("_list"):
            self._numbers.pop()
            self._gap = self._gap if self._numbers else []
        elif kind == "paragraph" and token.hidden:  # in a tight list
            self._gap = None
        if self._gap is not None:
            self._gap = [rest for _, rest in self._margins]

    def _margin(self, kind: str, token: Token) -> StyledText:
        if kind == "footnote_reference":
            return label(f"[{token.meta['label']}] ", "muted")
        if kind != "list_item":
            return StyledText(_BAR, "accent" if kind == "alert" else "muted")
        box = {True: "[x] ", False: "[ ] ", None: ""}[token.meta.get("checked")]
        if (number := self._numbers[-1]) is None:
            return StyledText(box or "• ", "accent")
        number = int(token.attrs.get("value", number))
        self._numbers[-1] = number + 1
        return StyledText(f"{number}. {box}", "accent")

    def _code(self, token: Token, language: str) -> None:
        start, lines = self.counter.next, []
        if marks := self.inlines.styled(c for c in token.children or () if c.type == "hidden"):
            self._add(Prose(marks), start)
            self._gap = None
        for line in token.content.removesuffix("\n").split("\n"):
            first = self.counter.next
            lines.append(list(self.counter.styled(line, "block", verbatim=True)))
            self._end_part(token, first)
        self._add(Code(lines, language, token.content, start), start)

    def _leaf(self, token: Token) -> None:
        start, tag = self.counter.next, self._opener.tag if self._opener.nesting > 0 else ""
        styled = self.inlines.styled(token.children or (), tag if token.type == "inline" else "")
        self._end_part(token, start)
        if tag in ("th", "td"):
            self._table.rows[-1].append(Cell(styled, _lean(self._opener)))
        elif styled and token.type in ("math_block", "fence"):
            self._add(Prose(styled, _LEANS["center"]), start)
        elif styled:
            # A list item's words stay beside its bullet.
            self._add(Prose(styled, 0 if self._margins else _lean(self._opener)), start)

    def _html(self, token: Token) -> None:
        for stretch in stretches(token.children or ()):
            start, cell = self.counter.next, stretch.cell
            styled = self.inlines.styled(stretch.children)
            self._end_part(token, start)
            if cell and stretch.starts_table:
                self._table = Table(headed=cell.tag == "th")
                self._add(self._table, start)
            if cell:
                self._table.put(Cell(styled, _lean(cell)), stretch.row, stretch.column)
            elif styled:
                self._add(Prose(styled), start)

    def _end_part(self, token: Token, start: int) -> None:
        self.counter.space()
        if (end := self.counter.end) <= start or not token.map:
            return
        self.parts.append(Span(start, end))
        heading = self._opener.type == "heading_open"
        if heading:
            self.headings.append((int(self._opener.tag[1]), Span(start, end)))
        if self.blocks and self.blocks[-1].first_line == token.map[0]:
            self.blocks[-1] = self.blocks[-1]._replace(end=end)
        else:
            self.blocks.append(Block(start, end, token.map[0], token.map[1], heading))

    def _add(self, body: Body, start: int) -> None:
        first, rest = ([margin[side] for margin in self._margins] for side in (0, 1))
        self.pieces.append(Piece(body, first, rest, self._gap, start))
        self._margins, self._gap = [(each, each) for each in rest], rest


def _lean(opener: Token) -> float:
    sides = (str(opener.attrs.get(name, "")) for name in ("style", "align", "dir"))
    return _LEANS.get(next(filter(None, sides), "").removeprefix("text-align:"), 0)
