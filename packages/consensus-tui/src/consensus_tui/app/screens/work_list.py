"""A list of work that models do, beside the record of one piece as it grows."""

from abc import abstractmethod
from collections.abc import Iterable, Sequence
from contextlib import suppress
from functools import partial
from typing import ClassVar, Generic, TypeVar

from textual.app import ComposeResult
from textual.containers import Horizontal
from textual.screen import Screen

from consensus_core import Client, Event, NotFound
from consensus_tui.app.overview import Spot
from consensus_tui.app.state import AppState, Reloader
from consensus_tui.app.widgets.cards import Card, Cards
from consensus_tui.app.widgets.footer import Footer
from consensus_tui.app.widgets.lines import Pager
from consensus_tui.app.widgets.status import Status
from consensus_tui.render.styled_text import Line, StyledText, joined, label

T = TypeVar("T")


class WorkList(Screen[None], Generic[T]):
    """Opens on the record `first`, or on the latest. The work goes on when this is closed."""

    # The kind of its events, the titles of its two sides, and what it says with nothing to list.
    kind: ClassVar[str]
    titles: ClassVar[tuple[str, str]]
    empty: ClassVar[str]
    # Whether to keep to the end of a record, unless the user has scrolled away from it.
    follows: ClassVar[bool] = False

    def __init__(self, app_state: AppState, spot: Spot, first: str | None = None) -> None:
        super().__init__()
        self.app_state, self.spot, self._wanted = app_state, spot, first
        self.shown: T | None = None
        self.is_whole = False
        # How many parts of a long list to show, and whether `listed` found more after them.
        self.parts, self.has_more = 1, False
        self._status, self._cards, self._pager = Status(app_state), Cards(self._choose), Pager()
        self._drawn: str | None = None
        self._lister, self._reader = Reloader(self, self._list), Reloader(self, self._read)

    @abstractmethod
    def listed(self, client: Client) -> Sequence[Card]:
        """Ask for the list. This runs on a thread."""

    @abstractmethod
    def fetched(self, client: Client, key: str) -> T:
        """Ask for one record. This runs on a thread."""

    @abstractmethod
    def lines(self, record: T, width: int) -> Iterable[Line]:
        """Lay out a record."""

    def compose(self) -> ComposeResult:
        self._cards.border_title, self._pager.border_title = self.titles
        yield self._status
        yield Horizontal(self._cards, self._pager)
        yield Footer()

    def on_mount(self) -> None:
        place = [label(self.spot.project.name, "strong"), StyledText(self.titles[0])]
        self._status.describe(joined(place))
        self.app_state.changed.subscribe(self, self._heard)
        self._lister.soon()

    def turn_to(self, key: str | None) -> None:
        """Open a record that has just been made."""
        self._wanted = key
        self._lister.soon()

    def action_whole(self) -> None:
        self.is_whole = not self.is_whole
        self._draw(self._drawn, self.shown)

    def action_more(self) -> None:
        self.parts += 1
        self._lister.soon()

    def _heard(self, event: Event | None) -> None:
        if event and event.progress:
            if (event.council or event.run) == self._cards.open:
                self._reader.soon()
        elif event is None or event.kind == self.kind:
            self._lister.soon()

    def _choose(self, key: str | None) -> None:
        self._cards.unfold(key)
        self._reader.soon()

    async def _list(self) -> None:
        wanted = self._wanted
        cards = await self.app_state.link.read(self.listed)
        self._cards.show(cards, self.empty)
        self._cards.border_subtitle = "m lists earlier ones" if self.has_more else ""
        self.refresh_bindings()
        self._wanted = None if self._wanted == wanted else self._wanted
        self._choose(wanted or self._cards.open or (cards[0].key if cards else None))

    async def _read(self) -> None:
        key, record = self._cards.open, None
        # If it has just been deleted, the list is about to say so.
        with suppress(NotFound):
            record = await self.app_state.link.read(partial(self.fetched, key=key)) if key else None
        self._draw(key, record)

    def _draw(self, key: str | None, record: T | None) -> None:
        is_other, was_at_end = key != self._drawn, self._pager.is_vertical_scroll_end
        self._drawn, self.shown = key, record
        self._pager.show(partial(self.lines, record) if record else lambda _: ())
        if self.follows and (is_other or was_at_end):
            self._pager.scroll_to_line(self._pager.virtual_size.height)
        elif is_other:
            self._pager.scroll_to_line(0)
        self.refresh_bindings()
