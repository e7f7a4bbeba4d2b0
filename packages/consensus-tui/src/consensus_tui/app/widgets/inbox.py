"""Waiting on you: the approvals, reviews and threads of every project, to be answered in place."""

import attrs
from textual.app import ComposeResult

from consensus_core import answers
from consensus_tui.app.desk import Visit, keys
from consensus_tui.app.screens.approving import Approving
from consensus_tui.app.typeset.phrases import ago
from consensus_tui.app.typeset.strands import Line, Strand, clip, label, spread, wrap
from consensus_tui.app.widgets.triage import Subject, Triage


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
        return [self._heading(width), clip([label(self.waiting.why)], width), self._age]

    def unfolded(self, width: int) -> list[Line]:
        return [self._heading(width), *wrap([label(self.waiting.why)], width), self._age]

    def _heading(self, width: int) -> Line:
        place = label(_place(self.waiting), "strong")
        return spread([place], [Strand("Review", "accent strong")], width)

    @property
    def _age(self) -> Line:
        return [Strand(ago(self.waiting.review.at).capitalize(), "muted")]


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
        why, reason = label(self.waiting.why), label(self.waiting.approval.reason, "muted")
        return [self._heading(width), clip([why], width), clip([reason], width)]

    def unfolded(self, width: int) -> list[Line]:
        why, reason = label(self.waiting.why), label(self.waiting.approval.reason)
        hint = Strand("Enter shows it whole, and takes your answer", "muted")
        return [
            self._heading(width),
            *(line for each in (why, reason, hint) for line in wrap([each], width)),
        ]

    def _heading(self, width: int) -> Line:
        place = label(
            f"{self.waiting.approval.action.type} · {self.waiting.project.name}", "strong"
        )
        return spread([place], [Strand("Approval", "warning strong")], width)


class Inbox(Triage):
    """Draws the desk's overview."""

    BINDINGS = keys({"enter,o": ("enter", "Open")}, at_once=True)

    def compose(self) -> ComposeResult:
        self.cards.border_title = "Waiting on you"
        yield self.cards
        yield self.composer

    def on_mount(self) -> None:
        self.desk.surveyed.subscribe(self, lambda _: self.redraw(), immediate=True)
        self.redraw()
        self.land(self.cards.following())

    async def reload(self) -> None:
        await self.desk.survey.now()

    def redraw(self) -> None:
        inbox = self.desk.overview.inbox
        self.subjects = {
            w.thread.id: Subject(w.thread, w.plan.id, w.project.id) for w in inbox.waiting
        }
        threads = [self.card(self.subjects[w.thread.id], _place(w), w.why) for w in inbox.waiting]
        self.cards.show(
            [*map(ApprovalCard, inbox.approvals), *map(ReviewCard, inbox.reviews), *threads],
            "Nothing waits on you.\n\nPlans to review, and threads that are your turn, come here. "
            "To get your agent's plans, run: consensus setup claude (or codex, or cursor)",
        )
        self.cards_changed()

    def offers(self) -> dict[str, bool]:
        return super().offers() | {"enter": self.cards.open is not None}

    def action_enter(self) -> None:
        held = {each.approval.id: each for each in self.desk.overview.inbox.approvals}
        if waiting := held.get(self.cards.open or ""):
            self.app.push_screen(Approving(self.desk, waiting))
        elif subject := self.subject:
            self.post_message(Visit(subject.plan, subject.thread.id))
        elif self.cards.open:
            self.post_message(Visit(self.cards.open, None))

    def on_cards_entered(self) -> None:
        self.action_enter()


def _place(waiting: answers.WaitingReview | answers.WaitingThread) -> str:
    return f"{waiting.plan.title} · {waiting.project.name}"
