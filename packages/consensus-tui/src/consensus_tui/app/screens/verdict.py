"""Approving a revision, or sending it back."""

from collections.abc import Iterable
from functools import partial

from textual.widget import Widget
from textual.widgets import Checkbox, Static

from consensus_core import Client, answers, from_wire
from consensus_core.rules.plans import rounds
from consensus_core.rules.plans.plans import Verdict
from consensus_tui.app.connection import once
from consensus_tui.app.drafts import Draft
from consensus_tui.app.open_set import OpenSet
from consensus_tui.app.screens import unsent
from consensus_tui.app.screens.notes import NoteDialog
from consensus_tui.app.state import AppState, Reloader, background, keys
from consensus_tui.app.widgets.lines import Pager
from consensus_tui.render.phrases import counted, listing
from consensus_tui.shared.changes import STILL_SENT_BACK, Unreviewed, tally
from consensus_tui.shared.output import plain

_THREADS_NAMED = 4


class Tickbox(Checkbox):
    """Empty until it is ticked. The stock one changes only its colour."""

    BUTTON_LEFT, BUTTON_INNER, BUTTON_RIGHT = "[", " ", "]"

    def on_checkbox_changed(self) -> None:
        self.BUTTON_INNER = "x" if self.value else " "
        self.refresh()


class SignOffDialog(NoteDialog[str]):
    """The verdict is on the revision that was shown when it opened, whatever comes after.

    An approval is sent only after its flagged changes were shown. It answers with what came of it.
    """

    BINDINGS = keys(listed={"pageup": ("page(-1)", ""), "pagedown": ("page(1)", "")}, at_once=True)
    AUTO_FOCUS = "Field"

    def __init__(
        self,
        app_state: AppState,
        whole: answers.WholePlan,
        verdict: Verdict,
        in_set: OpenSet | None = None,
    ) -> None:
        verb = "Approve" if verdict == "approve" else "Send back"
        draft = app_state.drafts.resume("note", whole.id)
        super().__init__(f"{verb} revision {whole.revision}", verb, app_state, draft)
        self._whole, self._verdict = whole, verdict
        self._set = in_set
        self._unapplied = len(rounds.unapplied(whole.threads))
        over = f"Approve over {counted(self._unapplied, 'thread')} not yet done"
        self._anyway = Tickbox(over, compact=True)
        self._anyway.display = verdict == "approve" and self._unapplied > 0
        modes = whole.plan.review.modes if whole.plan.review else ()
        self._accept_edits = Tickbox("Let the agent edit files without asking", compact=True)
        self._accept_edits.display = verdict == "approve" and "accept-edits" in modes
        self.note.placeholder = "A note to go with it, if you like"
        self._count, self._changes = Static(classes="count", markup=False), Pager()
        self._count.display = self._changes.display = False
        self._unreviewed: Unreviewed | None = None
        self._comparer = Reloader(self, self._compare, quiet=False)

    def content(self) -> Iterable[Widget]:
        plans = [self._whole, *(self._set.files.values() if self._set else ())]
        left_out = unsent.described(
            [d for p in plans for d in unsent.drafts_on(self._app_state, p)]
        )
        said = self._consequence() + (f" Left out: {left_out}." if left_out else "")
        said += f"\n{self._set.described(_THREADS_NAMED)}" if self._set else ""
        return (
            Static(plain(said), markup=False),
            self._count,
            self._changes,
            self.note,
            self._anyway,
            self._accept_edits,
            self.buttons,
        )

    def on_mount(self) -> None:
        if self._verdict == "approve":
            self._comparer.soon()

    def action_page(self, step: int) -> None:
        view = self._changes.in_view
        self._changes.scroll_to_line(view.start + step * max(len(view) - 1, 1))

    def action_send(self) -> None:
        if self._verdict == "approve" and self._unreviewed is None:
            self._send_unless_flagged()
        elif self._changes.display and not self._changes.has_shown_end:
            self.explain("There is more to read before you approve.")
            self.action_page(1)
        elif self._anyway.display and not self._anyway.value:
            self.explain("Tick the box with Space, or settle those threads first.")
            self.set_focus(self._anyway)
        else:
            super().action_send()

    def send(self, client: Client, draft: Draft) -> str:
        whole = self._whole
        given = {"verdict": self._verdict, "note": draft.text, "anyway": self._anyway.value}
        given |= {"mode": "accept-edits"} if self._accept_edits.value else {}
        sent = once(client, "sign_off", draft.nonce, id=whole.id, revision=whole.revision, **given)
        names = self._app_state.overview.names
        answer = from_wire(sent, answers.SignedOff)
        awaited = [names.get(each, each) for each in answer.awaited]
        if awaited and answer.plan.is_sent_back:
            return f"You approved. {STILL_SENT_BACK}"
        if awaited:
            return f"You approved. It still waits for {', '.join(awaited)}."
        did = "Approved" if self._verdict == "approve" else "Sent back"
        return f"{did} revision {whole.revision}. {answer.hand_over or ''}".strip()

    @background
    async def _send_unless_flagged(self) -> None:
        """Take a key that came before the changes did, but only if there is nothing to read."""
        await self._comparer.now()
        if self._unreviewed and not self._unreviewed.flagged:
            self.action_send()

    async def _compare(self) -> None:
        if self._unreviewed:
            return
        found = await self._app_state.link.read(partial(Unreviewed.of, self._whole))
        self._unreviewed = found
        if found.flagged:
            self.add_class("tall")
            self._count.display = self._changes.display = True
            since = f"Changes since revision {found.diff.from_}"
            self._count.update(f"{since}: {tally(found.flagged)} · PgUp and PgDn scroll")
            self._changes.show(partial(listing, found.flagged, found.whole))

    def _consequence(self) -> str:
        plan, me = self._whole.plan, self._whole.me
        agent = plan.review and plan.review.service
        if self._verdict == "revise":
            gets = "gets the saved text, your note, and the threads that wait for an answer"
            return f"{agent or 'Its author'} {gets}."
        others = [
            each.display
            for each in plan.reviewers
            if each.asked and each.id != me.id
            if not (each.sign_off and each.sign_off.verdict == "approve")
        ]
        if others:
            return f"The plan will still wait for {', '.join(others)}."
        if self._app_state.overview.abilities.role(plan.project) != "Owners":
            return "The plan needs an Owner's approval as well as yours."
        return (
            f"{agent} gets exactly this text, to build."
            if agent
            else "You approve exactly this text."
        )
