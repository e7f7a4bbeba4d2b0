"""A document on the screen: its marks, and where each of its characters is."""

from bisect import bisect_left, bisect_right
from collections.abc import Sequence
from functools import lru_cache

from rich.cells import cell_len, split_graphemes

from consensus_core.rules.text.visible import Span
from consensus_tui.app.widgets.lines import Lines, Typesetter
from consensus_tui.render.document import RenderedDocument, Row, read
from consensus_tui.render.inlines import HIDDEN
from consensus_tui.render.styled_text import Line, Mark, StyledText, marked

_GUTTER = 2
# Longer lines are hard to read.
_MEASURE = 100


class DocumentView(Lines):
    """Draws notices, then a document. `flags` are signs in the gutter, beside passages."""

    def __init__(self) -> None:
        super().__init__()
        self.rendered = read("")
        self.marks: Sequence[Mark] = ()
        self.flags: Sequence[tuple[Span, StyledText]] = ()
        self.pick: Span | None = None
        self.shows_hidden = False
        self._notices: Typesetter = lambda _: ()
        self._head: list[Line] = []
        self._rows: list[Row] = []
        # A passage to show as soon as there is a width to lay it out at.
        self._wanted: Span | None = None

    @property
    def top(self) -> int:
        """The offset of the first character in view."""
        return self.offset_at(0, self.in_view.start)

    def show(self, rendered: RenderedDocument, top: int) -> None:
        """Replace the text, putting the character at `top` where the first in view was."""
        was_at = self.in_view.start
        below = self._line_of(self.top) - was_at if self._rows else 0
        self.rendered = rendered
        if not self.columns:
            self._rows = []
            self.set_height(0)
            return
        self._head = list(self._notices(self._measure))
        if self.shows_hidden and rendered.with_hidden:
            rendered = _opened(rendered.with_hidden)
        self._rows = list(rendered.rows(self._measure))
        self.set_height(len(self._head) + len(self._rows))
        self.scroll_to_line(self._line_of(top) - below if was_at and self._rows else 0)
        if self._wanted:
            self.reveal(self._wanted)

    def action_hidden(self) -> None:
        """Open every mark for hidden text, or close them."""
        self.shows_hidden = not self.shows_hidden
        self.lay_out()

    def is_hidden_mark(self, column: int, number: int) -> bool:
        """Tell whether a mark for hidden text is in a cell."""
        for part in self.line(number)[0] if 0 <= number < self.virtual_size.height else ():
            if (column := column - cell_len(part.text)) < 0:
                return HIDDEN in part.look
        return False

    def announce(self, notices: Typesetter) -> None:
        """Replace the notices. If they are out of view, the text does not move."""
        top, before, self._notices = self.in_view.start, len(self._head), notices
        # The width may be new, and its message not yet here.
        if self.columns != self._laid_out_for:
            self.lay_out()
        elif self.columns:
            self._head = list(notices(self._measure))
            self.set_height(len(self._head) + len(self._rows))
            self.scroll_to_line(top and top + len(self._head) - before)

    def reveal(self, span: Span, *, keep: int = 0) -> None:
        """Scroll to a passage; if it is too long, to its first line, or with -1 its last."""
        self._wanted = None if self._rows else span
        if self._rows:
            lines = self.lines_of(span)
            self.bring_into_view(lines, keep=lines[keep], margin=3)

    def lay_out(self) -> None:
        self.show(self.rendered, self.top)

    def line(self, number: int) -> tuple[Line, str]:
        if number < len(self._head):
            return [StyledText(" " * _GUTTER), *self._head[number]], ""
        line = self._rows[number - len(self._head)].coloured
        spans = [part.span for part in line if part.start is not None]
        whole = Span(spans[0].start, spans[-1].end) if spans else Span(0, 0)
        marks = [mark for mark in self.marks if mark[0].overlaps(whole)]
        marks += [(self.pick, "picked")] if self.pick else []
        flag = next((sign for span, sign in self.flags if span.overlaps(whole)), StyledText(" "))
        return [flag, StyledText(" "), *marked(line, marks)], ""

    def lines_of(self, span: Span) -> range:
        """Find the lines that a passage is on."""
        ends = self._line_of(span.start), self._line_of(max(span.end - 1, span.start))
        return range(min(ends), max(ends) + 1)

    def column_of(self, offset: int) -> int:
        """Find how far from the left a character is."""
        column = _GUTTER
        for part in self._rows[self._line_of(offset) - len(self._head)].line if self._rows else ():
            if part.span.start <= offset < part.span.end:
                return column + cell_len(part.text[: offset - part.span.start])
            column += cell_len(part.text)
        return _GUTTER

    def offset_at(self, column: int, number: int, *, step: int = 1) -> int:
        """Find the character nearest to a cell. From a line with none, look down or up."""
        index = max(min(number - len(self._head), len(self._rows) - 1), 0)
        while 0 <= index < len(self._rows):
            if (found := _nearest(self._rows[index].line, column - _GUTTER)) is not None:
                return found
            index += step
        return max(len(self.rendered.document.text) - 1, 0) if step > 0 else 0

    @property
    def _measure(self) -> int:
        return max(min(self.columns - _GUTTER - 1, _MEASURE), 10)

    def _line_of(self, offset: int) -> int:
        """Search within a piece, since a table's lines are not in the order of its text."""
        if not self._rows:
            return len(self._head)
        stop = max(bisect_right(self._rows, offset, key=_piece_start), 1)
        first = bisect_left(self._rows, _piece_start(self._rows[stop - 1]), key=_piece_start)
        starts = (
            (part.start, index)
            for index in range(first, stop)
            for part in self._rows[index].line
            if part.start is not None and part.start <= offset
        )
        return len(self._head) + max(starts, default=(0, first))[1]


@lru_cache(maxsize=1)  # each new width lays it out again
def _opened(markdown: str) -> RenderedDocument:
    return read(markdown, opened=True)


def _piece_start(row: Row) -> int:
    return row.piece.start


def _nearest(line: Line, column: int) -> int | None:
    """Find the character of the document in a cell, else the last before it, else the first."""
    found, left = None, 0
    for part in line:
        if part.start is None:
            left += cell_len(part.text)
            continue
        for index, _, cells in split_graphemes(part.text)[0]:
            if left > column and found is not None:
                return found
            found, left = min(part.start + index, part.span.end - 1), left + cells
    return found
