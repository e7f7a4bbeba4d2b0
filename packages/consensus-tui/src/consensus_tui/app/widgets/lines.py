"""Widgets that draw only the lines that are in view."""

from abc import abstractmethod
from collections.abc import Callable, Iterable, Sequence
from typing import TypeAlias

from textual.geometry import Size
from textual.scroll_view import ScrollView
from textual.strip import Strip

from consensus_tui.app.styles import styler
from consensus_tui.render.styled_text import Line, StyledText

Typesetter: TypeAlias = Callable[[int], Iterable[Line]]


class Lines(ScrollView, can_focus=True):
    """Lines that are laid out again whenever the width changes."""

    ALLOW_MAXIMIZE = False
    _laid_out_for = 0

    @property
    def columns(self) -> int:
        """The width of a line."""
        return self.scrollable_content_region.width

    @property
    def in_view(self) -> range:
        """The numbers of the lines that can be seen."""
        top = self.scroll_offset.y
        return range(top, top + self.scrollable_content_region.height)

    @abstractmethod
    def lay_out(self) -> None:
        """Work the lines out, and say how many there are with `set_height`."""

    @abstractmethod
    def line(self, number: int) -> tuple[Iterable[StyledText], str]:
        """Give a line, and the look of its background."""

    def set_height(self, count: int) -> None:
        self._laid_out_for = self.columns
        self.virtual_size = Size(self.columns, count)
        self.refresh()

    def scroll_to_line(self, number: int) -> None:
        # Even a scroll that goes nowhere would cancel one that a key has just begun.
        if number != self.in_view.start:
            self.scroll_to(y=number, animate=False, force=True)

    def bring_into_view(self, lines: range, *, keep: int, margin: int = 0) -> None:
        """Scroll as little as shows some lines, or if they are too many, the line `keep`."""
        view = self.in_view
        margin = max(min(margin, (len(view) - len(lines)) // 2), 0)
        top = min(max(view.start, lines.stop + margin - len(view)), lines.start - margin)
        self.scroll_to_line(min(max(top, keep + 1 - len(view)), keep))

    def scroll_through(self, lines: range, step: int) -> bool:
        """Scroll on through lines that are partly in view, if any lie that way."""
        view = self.in_view
        hidden = lines.stop - view.stop if step > 0 else view.start - lines.start
        if hidden <= 0 or lines.stop <= view.start or view.stop <= lines.start:
            return False
        self.scroll_to_line(view.start + step * min(hidden, len(view) // 2))
        return True

    def on_resize(self) -> None:
        if self.columns != self._laid_out_for:
            self.lay_out()

    def render_line(self, y: int) -> Strip:
        number = self.scroll_offset.y + y
        styled, look = self.line(number) if number < self.virtual_size.height else ((), "")
        return styler(self.app).strip(styled, self.size.width, self.rich_style, look)


class Pager(Lines):
    """Text to read."""

    _typeset: Typesetter | None = None
    _lines: Sequence[Line] = ()
    _has_drawn_end = False

    @property
    def has_shown_end(self) -> bool:
        """Whether its last line is in view, or has been."""
        return self._has_drawn_end or len(self._lines) - 1 in self.in_view

    def show(self, typeset: Typesetter) -> None:
        self._typeset, self._has_drawn_end = typeset, False
        self.lay_out()

    def lay_out(self) -> None:
        if self._typeset and self.columns:
            self._lines = list(self._typeset(self.columns))
            self.set_height(len(self._lines))

    def line(self, number: int) -> tuple[Line, str]:
        self._has_drawn_end |= number == len(self._lines) - 1
        return self._lines[number], ""
