"""Choosing from a list that narrows as you type."""

from collections.abc import Awaitable, Callable, Iterable, Sequence
from typing import Generic, TypeVar

import attrs
from textual.widget import Widget
from textual.widgets import Input, OptionList

from consensus_core import ConsensusError
from consensus_tui.app.screens.dialogs import Dialog
from consensus_tui.app.state import Reloader, background, keys, sentence
from consensus_tui.app.styles import styler
from consensus_tui.render.styled_text import Line, StyledText, clip, label, spread
from consensus_tui.shared.output import brief

T = TypeVar("T")

_SHOWN_AT_FIRST = 200
_AROUND_THE_LIST = 8


@attrs.frozen
class Choice(Generic[T]):
    """A row, with a `note` at its right end and a `detail` on a second line."""

    name: Line
    value: T
    note: str = ""
    detail: str = ""

    def matches(self, typed: str, *, by_name: bool = False) -> bool:
        """Tell whether every word that was typed is in it, or in its name alone."""
        text = "".join(part.text for part in self.name) + ("" if by_name else f" {self.note}")
        return all(word in text.casefold() for word in typed.casefold().split())


@attrs.frozen
class Found(Generic[T]):
    """What a search for some text has found, and where it would go on from, if there is more."""

    text: str = ""
    choices: Sequence[Choice[T]] = ()
    next_offset: int | None = None


class Picker(Dialog[T]):
    """`search` finds more choices for what is typed, from an offset. They follow those that match.

    A long list is cut short, and goes on when its last row is reached.
    """

    BINDINGS = keys(
        listed={
            "down,ctrl+n": ("step(1)", ""),
            "up,ctrl+p": ("step(-1)", ""),
            "pagedown": ("step(10)", ""),
            "pageup": ("step(-10)", ""),
        }
    )
    hint = "Enter chooses · Esc cancels"

    def __init__(
        self,
        title: str,
        choices: Sequence[Choice[T]],
        current: T | None = None,
        search: Callable[[str, int], Awaitable[Found[T]]] | None = None,
    ) -> None:
        super().__init__(title)
        self._choices, self._current, self._search = choices, current, search
        self._input = Input(placeholder="Search" if search else "Type to narrow", compact=True)
        self._list = OptionList(compact=True)
        self._list.can_focus = False
        self._shown: list[Choice[T]] = []
        self._found, self._room = Found[T](), _SHOWN_AT_FIRST
        self._has_more = False
        self._searcher = Reloader(self, self._look_further)

    def content(self) -> Iterable[Widget]:
        return self._input, self._list

    def on_resize(self) -> None:
        self._list.styles.max_height = max(self.size.height - _AROUND_THE_LIST, 1)
        self._narrow()

    def on_input_changed(self) -> None:
        self._current, self._room = None, _SHOWN_AT_FIRST
        self._narrow()
        self._searcher.soon()

    @background
    async def on_input_submitted(self) -> None:
        if not self._shown:
            await self._searcher.now()
        if self._list.highlighted is not None:
            self.answer(self._shown[self._list.highlighted].value)

    def on_option_list_option_selected(self, event: OptionList.OptionSelected) -> None:
        self.answer(self._shown[event.option_index].value)

    def action_step(self, step: int) -> None:
        if self._list.highlighted is not None:
            index = min(max(self._list.highlighted + step, 0), len(self._shown) - 1)
            self._list.highlighted, self._current = index, self._shown[index].value
            if self._wants_more:
                self._room += _SHOWN_AT_FIRST
                self._narrow()
                self._searcher.soon()

    @property
    def _wants_more(self) -> bool:
        return self._has_more and self._list.highlighted == len(self._shown) - 1

    async def _look_further(self) -> None:
        if not (self._search and (typed := self._input.value).strip()):
            return
        try:
            if typed != self._found.text:
                self._found = await self._search(typed, 0)
                self._narrow()
            # A part may hold only what is listed already.
            while self._wants_more and self._input.value == typed and self._found.next_offset:
                more = await self._search(typed, self._found.next_offset)
                self._found = attrs.evolve(more, choices=[*self._found.choices, *more.choices])
                self._narrow()
        except ConsensusError as refusal:
            self.explain(sentence(refusal))

    def _narrow(self) -> None:
        typed, sought = self._input.value, self._found.text
        found = self._found if sought == typed else Found[T]()
        rows = [choice for choice in self._choices if choice.matches(typed)]
        rows.sort(key=lambda choice: not choice.matches(typed, by_name=True))
        values = [choice.value for choice in rows]
        rows += [choice for choice in found.choices if choice.value not in values]
        self._shown = rows[: self._room]
        self._has_more = len(rows) > self._room or found.next_offset is not None
        # The list has no width yet when it is first filled.
        width = min(self.app.size.width, 76) - 6
        self._list.set_options(styler(self.app).text(_row(c, width)) for c in self._shown)
        places = (index for index, each in enumerate(self._shown) if each.value == self._current)
        self._list.highlighted = next(places, 0) if self._shown else None
        is_searching = self._search and typed.strip() and sought != typed
        if self._has_more:
            self.explain(f"These are the first {len(self._shown)}. Go to the last one for more.")
        else:
            self.explain("" if self._shown or is_searching else "Nothing matches.")


def _row(choice: Choice[T], width: int) -> Line:
    note = clip([label(choice.note, "muted")], width // 2)
    detail = clip([label(f"  {brief(choice.detail, width)}", "muted")], width)
    return spread(choice.name, note, width) + ([StyledText("\n"), *detail] if choice.detail else [])
