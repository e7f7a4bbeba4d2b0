"""Editing a plan's markdown."""

from collections.abc import Iterator
from functools import partial

import attrs
from textual.app import ComposeResult
from textual.screen import Screen

from consensus_core import Conflict, answers
from consensus_core.rules.text.lines import split_lines
from consensus_core.rules.text.merge import MergeConflict, merge
from consensus_core.rules.text.word_diff import word_diff
from consensus_tui.app.drafts import Draft, Rewording
from consensus_tui.app.screens.dialogs import Question, may_discard
from consensus_tui.app.state import AppState, background, keys
from consensus_tui.app.widgets.field import Field
from consensus_tui.app.widgets.footer import Footer
from consensus_tui.app.widgets.status import Status
from consensus_tui.render.phrases import diff
from consensus_tui.render.styled_text import Line, StyledText, joined, label


class Editor(Screen[int | None]):
    """Answers with the revision that it saved.

    With `outside`, it starts in `$EDITOR`. With `saves`, it starts by saving the draft.
    """

    BINDINGS = keys(
        {
            "ctrl+s": ("save", "Save"),
            "escape": ("close", "Later: close, and keep the draft"),
            "ctrl+t": ("discard", "Discard"),
        }
    )

    def __init__(
        self,
        app_state: AppState,
        whole: answers.WholePlan,
        line: int,
        *,
        outside: bool,
        saves: bool = False,
    ) -> None:
        super().__init__()
        self._app_state, self._whole, self._line, self._outside = app_state, whole, line, outside
        self._draft = app_state.drafts.resume("edit", whole.id)
        untouched = Rewording(revision=whole.revision, old=whole.text, new=whole.text)
        self._base = self._draft.rewording or untouched
        self._status, self._field = Status(app_state), Field(id="markdown", numbered=True)
        self._saves, self._is_saving, self._is_done = saves, False, False

    def compose(self) -> ComposeResult:
        yield self._status
        yield self._field
        yield Footer()

    def on_mount(self) -> None:
        self._field.value = self._base.new
        self._field.move_cursor((min(self._line, self._field.document.line_count - 1), 0))
        self.call_after_refresh(self._begin)

    def on_text_area_changed(self) -> None:
        unsaved = StyledText("Not saved" * self._keep().is_reworded, "warning")
        editing = StyledText(f"Editing revision {self._base.revision}", "muted")
        self._status.describe(joined([label(self._whole.title, "strong"), editing, unsaved]))

    def action_close(self) -> None:
        self._keep()
        self._leave(None)

    @background
    async def action_discard(self) -> None:
        if self._keep().is_blank or await may_discard(self.app):
            self._app_state.drafts.drop(self._draft)
            self._leave(None)

    @background
    async def action_save(self) -> None:
        if self._is_saving:
            return
        self._is_saving = self._field.read_only = True
        try:
            await self._save()
        finally:
            self._is_saving = self._field.read_only = False

    def _begin(self) -> None:
        self._field.scroll_cursor_visible(center=True)
        if self._saves or (self._outside and self._field.action_edit_outside()):
            self.action_save()
        elif self._outside and self._keep().is_blank:
            self._leave(None)

    def _keep(self) -> Draft:
        typed = attrs.evolve(self._base, new=self._field.value)
        self._draft = attrs.evolve(self._draft, rewording=typed)
        if not self._is_done:
            self._app_state.drafts.keep(self._draft)
        return self._draft

    def _leave(self, revision: int | None) -> None:
        if revision:
            self._app_state.drafts.drop(self._draft)
        self._is_done = True
        if self.is_active:
            self.dismiss(revision)

    async def _save(self) -> None:
        draft, plan, base, text = self._keep(), self._whole.id, self._base, self._field.value
        if draft.is_blank:
            self._app_state.drafts.drop(draft)
            self._leave(None)
            return
        try:
            saved = await self._app_state.link.write(
                lambda c: c.write_text(id=plan, text=text, revision=base.revision, merge=True),
                then=lambda: self._app_state.drafts.sent(draft),
            )
        except Conflict as refusal:
            if not refusal.extra.get("Conflicts"):
                raise
            await self._settle_conflicts(text)
            return
        merged = ", merged with what was saved meanwhile" * (saved.revision > base.revision + 1)
        self.notify(f"Saved as revision {saved.revision}{merged}.", timeout=3)
        self._leave(saved.revision)

    async def _settle_conflicts(self, text: str) -> None:
        """Ask about each, and move the edit onto the current text, as one step of undo."""
        link, base = self._app_state.link, self._base
        current = await link.read(lambda client: client.read_plan(id=self._whole.id))
        merged = await link.read(lambda _: merge(base.old, current.text, text))
        lines, chosen = split_lines(merged.text), []
        for number, each in enumerate(merged.conflicts, start=1):
            both = each.current + each.yours
            choices = {"Keep mine": each.yours, "Keep theirs": each.current, "Keep both": both}
            title = f"Someone changed the same words ({number} of {len(merged.conflicts)})"
            words = await self.app.push_screen_wait(Question(title, choices, partial(_sides, each)))
            if words is None:
                return
            chosen.append((each, words))
        for each, words in reversed(chosen):
            first = each.line - 1
            lines[first : first + len(split_lines(each.current))] = [words]
        settled = "".join(lines)
        if not merged.text.endswith(("\n", "\r")):  # a conflict's last line always does
            settled = settled.rstrip("\r\n")
        rebased = Rewording(revision=current.revision, old=current.text, new=settled)

        # Without its old base, the text from before the merge would erase the others' changes.
        def turned(is_merged: bool) -> None:  # noqa: FBT001
            self._base = rebased if is_merged else base

        self._base = rebased
        self._field.rewrite(settled, turned)
        self.notify(f"Merged with revision {current.revision}. Ctrl+S saves, Ctrl+Z undoes it.")


def _sides(conflict: MergeConflict, width: int) -> Iterator[Line]:
    """Show each side with only the words that clash marked, since they share all the rest."""
    mine, theirs = conflict.yours.rstrip(), conflict.current.rstrip()
    for side, text, other in (("Mine", mine, theirs), ("Theirs", theirs, mine)):
        words = [each for each in word_diff(other, text) if each.op != "removed"]
        yield [StyledText(side, "strong")]
        yield from diff(words, width) if text else [[StyledText("Nothing", "muted em")]]
        yield []
