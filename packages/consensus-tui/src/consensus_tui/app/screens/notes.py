"""A dialog in which something is written."""

from abc import abstractmethod
from collections.abc import Iterable
from functools import partial
from typing import TypeVar

import attrs
from textual.containers import Horizontal
from textual.widget import Widget
from textual.widgets import Button

from consensus_core import Client
from consensus_tui.app.drafts import Draft
from consensus_tui.app.screens.dialogs import Dialog
from consensus_tui.app.state import AppState, keys
from consensus_tui.app.widgets.field import Field

T = TypeVar("T")


class NoteDialog(Dialog[T]):
    """What is typed stays a draft until it is sent."""

    BINDINGS = keys(listed={"ctrl+s,ctrl+enter": ("send", "")})
    hint = "Ctrl+S sends · Tab moves · Esc cancels"

    def __init__(self, title: str, verb: str, app_state: AppState, draft: Draft) -> None:
        super().__init__(title)
        self._app_state, self._draft = app_state, draft
        self.note = Field(id="note")
        self.buttons = Horizontal(Button(verb, compact=True), classes="buttons")

    @abstractmethod
    def send(self, client: Client, draft: Draft) -> T:
        """Make the call. This runs on a thread."""

    def content(self) -> Iterable[Widget]:
        return self.note, self.buttons

    def on_mount(self) -> None:
        self.note.value = self._draft.text
        self.note.move_cursor(self.note.document.end)

    def on_text_area_changed(self) -> None:
        self._keep()

    def on_button_pressed(self) -> None:
        self.action_send()

    def action_send(self) -> None:
        draft, app_state = self._keep(), self._app_state
        write, sent = partial(self.send, draft=draft), partial(app_state.drafts.sent, draft)
        self.submit(lambda: app_state.link.write(write, then=sent))

    def action_close(self) -> None:
        self._keep()
        super().action_close()

    def _keep(self) -> Draft:
        # Only if it differs, or a late message would bring back a draft that was sent.
        if self.note.value != self._draft.text:
            self._draft = attrs.evolve(self._draft, text=self.note.value)
            self._app_state.drafts.keep(self._draft)
        return self._draft
