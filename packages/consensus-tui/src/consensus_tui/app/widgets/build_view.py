"""The rows of a build, with a cursor on one of them."""

from bisect import bisect_right
from collections.abc import Callable, Sequence
from itertools import accumulate

from textual import events

from consensus_tui.app.state import keys
from consensus_tui.app.widgets.lines import Lines
from consensus_tui.render.code_rows import BuildRow, RowSubject
from consensus_tui.render.styled_text import Line, StyledText

_GUTTER = 2
_MARGIN = 2


class BuildView(Lines):
    """A line of code is laid out when it is first drawn."""

    BINDINGS = keys(
        listed={
            "down,j": ("step(1)", "Next line"),
            "up,k": ("step(-1)", "Previous line"),
            "pagedown": ("page(1)", ""),
            "pageup": ("page(-1)", ""),
            "home": ("end(0)", ""),
            "end": ("end(-1)", ""),
        },
        at_once=True,
    )

    def __init__(self) -> None:
        super().__init__()
        self.rows: Sequence[BuildRow] = ()
        self._cursor = 0
        # The number of each row's first line, and last of all the count of lines.
        self._starts = [0]
        self._laid_out: dict[int, list[Line]] = {}

    @property
    def subject(self) -> RowSubject:
        """What the row with the cursor is about."""
        return self.rows[self._cursor].subject if self.rows else None

    def show(self, rows: Sequence[BuildRow]) -> None:
        """Replace the rows. The cursor keeps its row, or the nearest above that is still there."""
        top = self._starts[self._cursor] - self.in_view.start
        places = {row.key: index for index, row in enumerate(rows) if row.key}
        above = (self.rows[i].key for i in range(self._cursor, -1, -1) if self.rows)
        self._cursor, self.rows = next((places[key] for key in above if key in places), 0), rows
        self._measure()
        self.scroll_to_line(self._starts[self._cursor] - top)
        self.refresh_bindings()

    def go_to(self, key: object) -> bool:
        """Put the cursor on a row, and tell whether there is such a one."""
        index = next((index for index, row in enumerate(self.rows) if row.key == key), None)
        if index is not None:
            self._move(index, margin=len(self.in_view) // 3)
        return index is not None

    def go_to_next(self, fits: Callable[[RowSubject], bool], step: int = 1) -> None:
        """Move to the next row of some kind, going round at the end."""
        count = len(self.rows)
        order = ((self._cursor + step * n) % count for n in range(1, count + 1))
        if (index := next((i for i in order if fits(self.rows[i].subject)), None)) is not None:
            self._move(index, margin=len(self.in_view) // 3)

    def reveal(self) -> None:
        self._move(self._cursor)

    def reveal_end(self) -> bool:
        """Show the end of the row with the cursor, and tell whether it was in view already."""
        lines = self._span(self._cursor)
        was_shown = lines[-1] in self.in_view
        self.bring_into_view(lines, keep=lines[-1])
        return was_shown

    def lay_out(self) -> None:
        self._measure()
        self.reveal()

    def line(self, number: int) -> tuple[Line, str]:
        index = self._at(number)
        has_cursor = index == self._cursor
        gutter = StyledText("▌ " if has_cursor else "  ", "accent")
        return [gutter, *self._lines(index)[number - self._starts[index]]], "open" * has_cursor

    def action_step(self, step: int) -> None:
        if self.rows and not self.scroll_through(self._span(self._cursor), step):
            self._move(self._stop_from(self._cursor + step, step))

    def action_page(self, step: int) -> None:
        top = self.in_view.start + step * (len(self.in_view) - 1)
        if self.rows:
            number = min(max(top, 0), self._starts[-1] - 1)
            self._cursor = self._stop_from(self._at(number), 1)
            self.scroll_to_line(number)
            self.refresh()
            self.refresh_bindings()

    def action_end(self, index: int) -> None:
        if self.rows:
            self._move(index % len(self.rows))

    def on_click(self, event: events.Click) -> None:
        at = event.get_content_offset(self)
        if at is not None and self.in_view.start + at.y < self._starts[-1]:
            self._move(self._stop_from(self._at(self.in_view.start + at.y), 1), margin=0)

    def _move(self, index: int, margin: int = _MARGIN) -> None:
        self._cursor = index
        if self.rows and self.in_view:
            lines = self._span(index)
            self.bring_into_view(lines, keep=lines.start, margin=margin)
        self.refresh()
        self.refresh_bindings()

    def _stop_from(self, index: int, step: int) -> int:
        """Find the first row in one direction that the cursor can stop on."""
        onward = range(index, len(self.rows) if step > 0 else -1, step)
        return next((each for each in onward if self.rows[each].key), self._cursor)

    def _measure(self) -> None:
        self._laid_out, room = {}, self._room
        heights = (
            1 if row.cells is not None and row.cells <= room else len(self._lines(index))
            for index, row in enumerate(self.rows)
        )
        self._starts = [0, *accumulate(heights)]
        self.set_height(self._starts[-1])

    @property
    def _room(self) -> int:
        # Before it is first drawn it has no width, and any will do.
        return (self.columns or 80) - _GUTTER

    def _lines(self, index: int) -> list[Line]:
        if index not in self._laid_out:
            self._laid_out[index] = list(self.rows[index].typeset(self._room)) or [[]]
        return self._laid_out[index]

    def _span(self, index: int) -> range:
        return range(self._starts[index], self._starts[index + 1])

    def _at(self, number: int) -> int:
        return bisect_right(self._starts, number) - 1
