"""A box for typing markdown."""

from collections.abc import Callable, Sequence
from contextlib import nullcontext
from itertools import chain
from typing import NamedTuple

import click
from textual.widgets import TextArea

from consensus_core.rules.text.lines import line_ending, with_endings
from consensus_tui.app.state import keys
from consensus_tui.render.styled_text import picture
from consensus_tui.shared.output import UNSAFE

# TextArea would turn these into newlines.
_SEPARATORS = "\u2028\u2029"
_PRIVATE_USE = range(0xF0000, 0xFFFFE)


class _Given(NamedTuple):
    """A text, how it is shown, and the character that each stand-in stands for."""

    text: str
    shown: str
    originals: dict[int, str]


class _Rewrite(NamedTuple):
    """A replacement of the whole text, known by its entry in the undo history."""

    entry: object
    before: _Given
    after: _Given
    turned: Callable[[bool], None] | None


class Field(TextArea):
    """Gives back what it was given, though it shows a stand-in for each control character."""

    BINDINGS = keys({"ctrl+g": ("edit_outside", "$EDITOR")})

    def __init__(self, *, id: str, placeholder: str = "", numbered: bool = False) -> None:
        super().__init__(
            id=id,
            placeholder=placeholder,
            compact=True,
            show_line_numbers=numbered,
            highlight_cursor_line=numbered,
        )
        self._given = _given("")
        self._rewrites: list[_Rewrite] = []

    @property
    def value(self) -> str:
        """The text, with the line endings and the characters that it came with."""
        given, shown, originals = self._given
        if self.text == shown:
            return given
        return with_endings(self.text, line_ending(given)).translate(originals)

    @value.setter
    def value(self, text: str) -> None:
        self._given, self._rewrites = _given(text), []
        self.load_text(self._given.shown)

    def rewrite(self, text: str, turned: Callable[[bool], None] | None = None) -> None:
        """Replace the text in one step. `turned` hears False at its undo, and True at its redo."""
        before, self._given, cursor = self._given, _given(text), self.cursor_location
        if self.text or text:
            self.history.checkpoint()
            self.replace(self._given.shown, self.document.start, self.document.end)
            self.history.checkpoint()
            self._rewrites.append(
                _Rewrite(self.history.undo_stack[-1], before, self._given, turned)
            )
            self.move_cursor(self.clamp_visitable(cursor))

    def undo(self) -> None:
        self._turn(self.history.undo_stack[-1:], is_done=False)
        super().undo()

    def redo(self) -> None:
        self._turn(self.history.redo_stack[-1:], is_done=True)
        super().redo()

    def _turn(self, entries: Sequence[object], *, is_done: bool) -> None:
        for each in self._rewrites:
            if entries and each.entry is entries[0]:
                self._given = each.after if is_done else each.before
                if each.turned:
                    each.turned(is_done)

    def action_edit_outside(self) -> bool:
        """Hand the text to the user's editor, and tell whether it came back changed."""
        before, edited = self.value, None
        with nullcontext() if self.app.is_headless else self.app.suspend():
            # Caught inside, since an exception would leave the app suspended.
            try:
                edited = click.edit(before.encode(), extension=".md")
            except (click.ClickException, ValueError) as error:
                self.notify(f"The editor failed: {error}", severity="error")
        if edited is None:
            return False
        self.rewrite(edited.decode(errors="replace"))
        if self.value.encode() != edited:
            self.notify("That was not UTF-8, so look for � in it.", severity="warning")
            return False
        return self.value != before


def _given(given: str) -> _Given:
    text = with_endings(given, "\n")
    present, stand_ins = set(text), {}
    for character in sorted(c for c in present if UNSAFE.match(c) or c in _SEPARATORS):
        choices = chain(picture(character), map(chr, _PRIVATE_USE))
        stand_ins[ord(character)] = next(each for each in choices if each not in present)
        present.add(stand_ins[ord(character)])
    originals = {ord(stand_in): chr(code) for code, stand_in in stand_ins.items()}
    return _Given(given, text.translate(stand_ins), originals)
