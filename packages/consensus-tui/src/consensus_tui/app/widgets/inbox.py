"""Waiting on you: the approvals, reviews and threads of every project, to be answered in place."""

from contextlib import suppress
from functools import partial

import attrs
from textual.app import ComposeResult

from consensus_core import Client, Forbidden, NotFound, answers
from consensus_core.rules.governance import wording as governance
from consensus_core.rules.plans.plans import Verdict
from consensus_tui.app.screens.approval import ApprovalDialog
from consensus_tui.app.state import AppState, Navigate, Reloader, background, keys
from consensus_tui.app.widgets.thread_panel import Subject, ThreadPanel
from consensus_tui.render.document import prose
from consensus_tui.render.phrases import local_time
from consensus_tui.render.presence import presence_lines
from consensus_tui.render.styled_text import Line, StyledText, clip, label, spread, wrap
from consensus_tui.shared import hints, presence
from consensus_tui.shared.changes import Unreviewed

_SENT_BACK = "sent back "
_UNWRAPPED = 10_000


@attrs.frozen
class ReviewCard:
    """A plan that waits for a verdict."""

    waiting: answers.WaitingReview
    tone = "accent"

    @property
    def key(self) -> str:
        """The plan's id."""
        return self.waiting.plan.id

    def folded(self, width: int) -> list[Line]:
        # There is room for three lines, so the age gives way to the place.
        last = self._facts(_UNWRAPPED)[-1]
        return [self._heading(width), clip([label(self.waiting.why)], width), clip(last, width)]

    def unfolded(self, width: int) -> list[Line]:
        return [self._heading(width), *wrap([label(self.waiting.why)], width), *self._facts(width)]

    def _heading(self, width: int) -> Line:
        place = label(_place(self.waiting), "strong")
        return spread([place], [StyledText("Review", "accent strong")], width)

    def _facts(self, width: int) -> list[Line]:
        age = [StyledText(local_time(self.waiting.review.at), "muted")]
        return [age, *presence_lines(self.waiting.working_copy, self.waiting.listening, width)]


@attrs.frozen
class SentBackCard:
    """A plan that waits for its author's next round."""

    waiting: answers.SentBack
    tone = "warning"

    @property
    def key(self) -> str:
        """What tells it from a review of the same plan."""
        return _SENT_BACK + self.waiting.plan.id

    def folded(self, width: int) -> list[Line]:
        why, note = label(_why(self.waiting)), label(self.waiting.sign_off.note, "muted")
        return [self._heading(width), clip([why], width), clip([note], width)]

    def unfolded(self, width: int) -> list[Line]:
        why, note = label(_why(self.waiting)), self.waiting.sign_off.note
        return [self._heading(width), *wrap([why], width), *prose(note, width)]

    def _heading(self, width: int) -> Line:
        place = label(_place(self.waiting), "strong")
        return spread([place], [StyledText("Sent back", "warning strong")], width)


@attrs.frozen
class ApprovalCard:
    """An action that waits for a vote."""

    waiting: answers.WaitingApproval
    tone = "warning"

    @property
    def key(self) -> str:
        """The approval's id."""
        return self.waiting.approval.id

    def folded(self, width: int) -> list[Line]:
        why, reason = label(self.waiting.why), label(self._reason, "muted")
        return [self._heading(width), clip([why], width), clip([reason], width)]

    def unfolded(self, width: int) -> list[Line]:
        why, reason = label(self.waiting.why), label(self._reason)
        hint = StyledText("Enter shows it whole, and takes your answer", "muted")
        return [
            self._heading(width),
            *(line for each in (why, reason, hint) for line in wrap([each], width)),
        ]

    @property
    def _reason(self) -> str:
        return governance.reason(self.waiting.approval.reason)

    def _heading(self, width: int) -> Line:
        title = governance.held_title(self.waiting.approval)
        place = label(f"{title} · {self.waiting.project.name}", "strong")
        return spread([place], [StyledText("Approval", "warning strong")], width)


class Inbox(ThreadPanel):
    """Draws the app's overview."""

    BINDINGS = keys(
        {
            "enter,o": ("enter", "Open"),
            "A": ("sign_off('approve')", "Approve"),
            "S": ("sign_off('revise')", "Send back"),
            "z": ("clear_mention", "Clear the mention"),
        },
        at_once=True,
    )

    def __init__(self, app_state: AppState) -> None:
        super().__init__(app_state)
        self._unreviewed: dict[str, Unreviewed] = {}
        # The plan and the inbox's cursor for which changes were last asked.
        self._compared = ("", "")
        self._comparer = Reloader(self, self._compare)

    def compose(self) -> ComposeResult:
        self.cards.border_title = "Waiting on you"
        yield self.cards
        yield self.composer

    def on_mount(self) -> None:
        self.app_state.overview_changed.subscribe(self, lambda _: self.redraw(), immediate=True)
        self.redraw()
        self.land(self.cards.following())

    async def reload(self) -> None:
        await self.app_state.overview_loader.now()

    def unreviewed(self, plan: str) -> Unreviewed | None:
        return self._unreviewed.get(plan)

    async def compare(self) -> None:
        await self._comparer.now()

    def cards_changed(self) -> None:
        super().cards_changed()
        wanted = self.subject and (self.subject.plan, self.app_state.overview.inbox.cursor)
        if wanted and wanted != self._compared:
            self._compared = wanted
            self._comparer.soon()

    def redraw(self) -> None:
        inbox = self.app_state.overview.inbox
        self.subjects = {
            w.thread.id: Subject(w.thread, w.plan.id, w.project.id) for w in inbox.waiting
        }
        threads = [self.card(self.subjects[w.thread.id], _place(w), _why(w)) for w in inbox.waiting]
        self.cards.border_subtitle = _warning(inbox)
        setup = hints.command("consensus setup claude")
        self.cards.show(
            [
                *map(ApprovalCard, inbox.approvals),
                *map(ReviewCard, inbox.reviews),
                *map(SentBackCard, inbox.sent_back),
                *threads,
            ],
            "Nothing waits on you.\n\nPlans to review, and threads that are your turn, come here. "
            f"To get your agent's plans, run: {setup} (or codex, or cursor)",
        )
        self.cards_changed()

    def offers(self) -> dict[str, bool]:
        reviews = [each.plan.id for each in self.app_state.overview.inbox.reviews]
        is_open = self.cards.open is not None
        mentions = [w.thread.id for w in self.app_state.overview.inbox.waiting if w.mentioned]
        return super().offers() | {
            "enter": is_open,
            "sign_off": self.cards.open in reviews,
            "clear_mention": self.cards.open in mentions,
        }

    @background
    async def action_clear_mention(self) -> None:
        if subject := self.subject:
            clear = partial(Client.clear_mention, id=subject.plan, thread=subject.thread.id)
            await self.app_state.link.write(clear)
            await self.reload()

    def action_sign_off(self, verdict: Verdict) -> None:
        self.post_message(Navigate(self.cards.open or "", verdict=verdict))

    def action_enter(self) -> None:
        held = {each.approval.id: each for each in self.app_state.overview.inbox.approvals}
        if waiting := held.get(self.cards.open or ""):
            self.app.push_screen(ApprovalDialog(self.app_state, waiting))
        elif subject := self.subject:
            self.post_message(Navigate(subject.plan, subject.thread.id))
        elif self.cards.open:
            self.post_message(Navigate(self.cards.open.removeprefix(_SENT_BACK)))

    def on_cards_entered(self) -> None:
        self.action_enter()

    def _waits(self, key: str) -> bool:  # noqa: ARG002
        return True  # a mention too, which is no turn

    async def _compare(self) -> None:
        if subject := self.subject:
            # A plan that has gone leaves the inbox by itself.
            with suppress(NotFound, Forbidden):
                found = await self.app_state.link.read(partial(_unreviewed, subject.plan))
                self._unreviewed[subject.plan] = found
                self.redraw()


def _unreviewed(plan: str, client: Client) -> Unreviewed:
    return Unreviewed.of(client.read_plan(id=plan), client)


def _warning(inbox: answers.Inbox) -> str:
    see = f"see {hints.command('consensus waiting --all')}"
    if inbox.approval_warnings:
        return f"A held action lacks approvers: {see}"
    return f"A webhook is failing: {see}" if inbox.webhook_failures else ""


def _why(waiting: answers.WaitingThread | answers.SentBack) -> str:
    return " · ".join(filter(None, (waiting.why, presence.place(waiting.working_copy))))


def _place(waiting: answers.WaitingReview | answers.SentBack | answers.WaitingThread) -> str:
    name = waiting.name if isinstance(waiting, answers.WaitingThread) else waiting.plan.title
    return f"{name} · {waiting.project.name}"
