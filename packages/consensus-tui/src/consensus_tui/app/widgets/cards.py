"""A list of cards, of which one is open."""

from collections.abc import Callable, Iterable, Sequence
from typing import Protocol

from textual import events
from textual.geometry import Size
from textual.message import Message

from consensus_tui.app.state import keys
from consensus_tui.app.widgets.lines import Lines
from consensus_tui.render.styled_text import Line, StyledText, wrap
from consensus_tui.render.threads import ThreadCard

# A folded card's three lines and the gap below. With one height, none is laid out until it is seen.
_PITCH = 4
_MARGINS = 3


class Card(Protocol):
    """Something to show in the list."""

    @property
    def key(self) -> str:
        """What it is known by from one showing to the next."""

    @property
    def tone(self) -> str:
        """The look of its edge."""

    def folded(self, width: int) -> list[Line]:
        """Give three lines."""

    def unfolded(self, width: int) -> Iterable[Line]:
        """Give all its lines."""


class Cards(Lines):
    """Calls `chosen` with the key of a card that the user moves to."""

    BINDINGS = keys(
        listed={"down": ("step(1)", ""), "up": ("step(-1)", "")},
        at_once=True,
    )

    class Entered(Message):
        """The open card was clicked twice."""

    def __init__(self, chosen: Callable[[str], None]) -> None:
        super().__init__()
        self._chosen = chosen
        self._cards: Sequence[Card] = ()
        self._places: dict[str, int] = {}
        self._empty = ""
        self.open: str | None = None
        self._unfolded: list[Line] = []
        self._last_word = range(0)
        self._folded: dict[int, list[Line]] = {}
        self._clicked: str | None = None
        self._window = Size()

    @property
    def shows_end(self) -> bool:
        """Whether the end of the open card's last word is in view."""
        lines = self._open_lines()
        return bool(lines) and lines[self._last_word[-1]] in self.in_view

    def show(self, cards: Sequence[Card], empty: str) -> None:
        """Replace the cards. The open one stays open, and where it was on the screen."""
        before, showed_end = self._open_lines(), self.shows_end
        self._cards, self._empty = cards, empty
        self._places = {card.key: index for index, card in enumerate(cards)}
        self.open = self.open if self.open in self._places else None
        self._arrange()
        if after := self._open_lines():
            self.scroll_to_line(self.in_view.start + after.start - before.start)
            if showed_end and (len(after) > len(before) or not self.shows_end):
                self._reveal()

    def unfold(self, key: str | None) -> None:
        self.open = key if key in self._places else None
        self.lay_out()

    def following(self, step: int = 1) -> list[str]:
        """List the keys, from the one next to the open card round to its own."""
        order = list(self._places)[::step]
        start = order.index(self.open) + 1 if self.open else 0
        return order[start:] + order[:start]

    def lay_out(self) -> None:
        self._arrange()
        self._reveal()

    def line(self, number: int) -> tuple[Line, str]:
        if not self._cards:
            return [StyledText(" "), *self._unfolded[number]], ""
        index, row = self._at(number)
        card = self._cards[index]
        if card.key == self.open:
            lines, edge, look = self._unfolded, "▌ ", "open"
        else:
            if index not in self._folded:
                self._folded[index] = card.folded(self.columns - _MARGINS)
            lines, edge, look = self._folded[index], "│ ", ""
        return ([StyledText(edge, card.tone), *lines[row]], look) if row < len(lines) else ([], "")

    def action_step(self, step: int) -> None:
        if self._cards and not self.scroll_through(self._open_lines(), step):
            index = self._places[self.open] + step if self.open else self._at(self.in_view.start)[0]
            if 0 <= index < len(self._cards):
                self._chosen(self._cards[index].key)

    def on_click(self, event: events.Click) -> None:
        if event.chain > 1:
            # The first click moved the cards, so the pointer may be on another by now.
            if self._clicked and self._clicked == self.open:
                self.post_message(self.Entered())
            return
        at, self._clicked = event.get_content_offset(self), None
        if at is not None and self._cards and self.in_view.start + at.y < self.virtual_size.height:
            self._clicked = self._cards[self._at(self.in_view.start + at.y)[0]].key
            if self._clicked != self.open:
                self._chosen(self._clicked)

    def on_resize(self) -> None:
        # This comes too when only the cards have changed, which must not undo a scroll.
        if self._window != self.size:
            self._window = self.size
            self._reveal()

    def _arrange(self) -> None:
        width, self._folded, self._unfolded = self.columns - _MARGINS, {}, []
        if not self._cards:
            self._unfolded = list(wrap([StyledText(self._empty, "muted")], width))
            self.set_height(len(self._unfolded))
            return
        if self.open:
            card = self._cards[self._places[self.open]]
            # While it is hidden it has no width, and any will do.
            width = width if width > 0 else 80
            if isinstance(card, ThreadCard):
                self._unfolded, self._last_word = card.layout(width)
            else:
                self._unfolded = list(card.unfolded(width))
                self._last_word = range(len(self._unfolded))
        self.set_height(_PITCH * len(self._cards) + self._extra - 1)

    def _reveal(self) -> None:
        # The last word is what a key would agree to, so it is never the part left out.
        if (lines := self._open_lines()) and self.in_view:
            fits = min(self._last_word.start + len(self.in_view), len(lines))
            keep = lines[max(fits, self._last_word.stop) - 1]
            self.bring_into_view(lines, keep=keep, margin=_PITCH)

    @property
    def _extra(self) -> int:
        return len(self._unfolded) + 1 - _PITCH if self.open else 0

    def _open_lines(self) -> range:
        first = _PITCH * self._places[self.open] if self.open else 0
        return range(first, first + len(self._unfolded) * bool(self.open))

    def _at(self, number: int) -> tuple[int, int]:
        """Find which card a line is of, and which of its lines."""
        lines = self._open_lines()
        if lines and lines.start <= number <= lines.stop:
            return lines.start // _PITCH, number - lines.start
        return divmod(number - self._extra * (number > lines.stop), _PITCH)
