"""Where a comment, a question, a suggestion or a reply is written."""

from collections.abc import Awaitable, Callable

import attrs
from textual.app import ComposeResult
from textual.containers import Vertical
from textual.content import Content
from textual.widget import Widget

from consensus_tui.app import posting
from consensus_tui.app.drafts import Draft, Slot
from consensus_tui.app.screens.dialogs import may_discard
from consensus_tui.app.state import AppState, background, keys
from consensus_tui.app.widgets.field import Field
from consensus_tui.render.styled_text import label

# How often an open draft is compared with what another window has made of it.
_FOLLOW_SECONDS = 0.5


class Composer(Vertical):
    """Calls `posted` with a draft that the server took and its thread, and `closed` on closing."""

    BINDINGS = keys(
        {
            "ctrl+s,ctrl+enter": ("post(False)", "Post"),
            "ctrl+r": ("post(True)", "Post and resolve"),
            "escape": ("close", "Later: close, and keep the draft"),
            "ctrl+t": ("discard", "Discard"),
        }
    )

    def __init__(
        self,
        app_state: AppState,
        posted: Callable[[Draft, str], Awaitable[None]],
        closed: Callable[[], None],
    ) -> None:
        super().__init__()
        self._app_state, self._posted, self._on_close = app_state, posted, closed
        self._wording, self._comment = Field(id="wording"), Field(id="comment")
        self.draft: Draft | None = None
        self._may_resolve = self._is_sending = False
        self._back: Widget | None = None
        self.display = False

    def compose(self) -> ComposeResult:
        yield self._wording
        yield self._comment

    def on_mount(self) -> None:
        self.set_interval(_FOLLOW_SECONDS, self._follow)

    def current(self, slot: Slot, plan: str, thread: str | None = None) -> Draft:
        """Give the draft to go on with, with all that has been typed in it."""
        self.keep()
        return self._app_state.drafts.resume(slot, plan, thread)

    def open(self, draft: Draft, title: str, *, may_resolve: bool) -> None:
        self._may_resolve = may_resolve and not draft.question
        self.border_title = Content(label(title).text)
        self._fill(draft)
        self._comment.placeholder = _hint(draft)
        self.display = True
        if not self.has_focus_within:
            self._back = self.screen.focused
        field = self._wording if draft.rewording else self._comment
        self.screen.set_focus(field, scroll_visible=False)
        self._app_state.drafts.keep(draft)

    def keep(self) -> Draft | None:
        """Make what is in the fields the draft."""
        if self.draft:
            typed = attrs.evolve(self.draft, text=self._comment.value)
            # Only if it differs, or this window would undo what another did to the draft.
            if (typed := typed.reworded(self._wording.value)) != self.draft:
                self.draft = typed
                self._app_state.drafts.keep(typed)
        return self.draft

    def check_action(self, action: str, parameters: tuple[object, ...]) -> bool:
        return self._may_resolve or (action, parameters) != ("post", (True,))

    def on_text_area_changed(self) -> None:
        self.keep()

    def on_unmount(self) -> None:
        self.keep()

    def action_close(self) -> None:
        self.keep()
        self._close()

    @background
    async def action_discard(self) -> None:
        if (draft := self.keep()) and (draft.is_blank or await may_discard(self.app)):
            self._app_state.drafts.drop(draft)
            self._close()

    @background
    async def action_post(self, resolve: bool) -> None:  # noqa: FBT001
        draft, drafts = self.keep(), self._app_state.drafts
        if draft is None or self._is_sending or self._follow():
            return
        if draft.is_blank:
            self.notify(
                "Change the wording first." if draft.rewording else "Write something first."
            )
            return
        self._is_sending, self.border_subtitle = True, "Sending…"
        try:
            thread = await self._app_state.link.write(
                lambda client: posting.post(client, draft, resolve=resolve),
                then=lambda: drafts.sent(draft),
            )
        finally:
            self._is_sending, self.border_subtitle = False, ""
        if self.draft == draft:
            drafts.drop(draft)
            self._close()
        elif self.draft and self.draft.nonce == draft.nonce:
            # More was typed while it was on its way.
            self._comment.value = self._comment.value.removeprefix(draft.text)
            self._comment.move_cursor(self._comment.document.end)
        await self._posted(draft, thread)

    def _follow(self) -> bool:
        """Take up what another window did to the open draft, and tell whether it did anything."""
        draft = self.keep()
        if draft is None or draft.is_blank or self._is_sending:
            return False
        now = self._app_state.drafts.follow(draft)
        if now is None:
            self._close()
            self.notify("That draft was sent or discarded in another window.")
        elif now != draft:
            self._fill(now)
            if (now.passage, now.line) != (draft.passage, draft.line):
                self._close()
                self.notify("That draft was moved to other words in another window.")
        return now != draft

    def _fill(self, draft: Draft) -> None:
        self.draft = draft
        self._wording.display = draft.rewording is not None
        self._wording.value = draft.rewording.new if draft.rewording else ""
        self._comment.value = draft.text
        for field in (self._wording, self._comment):
            field.move_cursor(field.document.end)

    def _close(self) -> None:
        if self.has_focus_within:
            self.screen.set_focus(self._back, scroll_visible=False)
        self.draft, self.display = None, False
        self._on_close()


def _hint(draft: Draft) -> str:
    if draft.rewording:
        return "Change the markdown above. Tab comes here, to say why."
    if draft.question:
        return "Your question. It gets an answer, and no rewrite."
    return "Your reply" if draft.thread else "What should change?"
