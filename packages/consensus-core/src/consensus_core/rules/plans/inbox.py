"""What waits on someone."""

import attrs

from consensus_core.rules.governance.approvals import Approval
from consensus_core.rules.notices.webhooks import WebhookFailure
from consensus_core.rules.plans.listening import Listening
from consensus_core.rules.plans.plans import Review, SignOff
from consensus_core.rules.plans.sets import SetRef
from consensus_core.rules.plans.turns import NextStep
from consensus_core.rules.plans.views import Me, PlanRef, ProjectRef, ThreadView
from consensus_core.rules.plans.working_copies import WorkingCopy
from consensus_core.rules.runs.auto_answers import AutoAnswerPause
from consensus_core.rules.wire import SPARSE


@attrs.frozen(kw_only=True)
class WaitingThread:
    """A thread that waits on the caller, what it wants of them `next`, and why."""

    plan: PlanRef
    project: ProjectRef
    thread: ThreadView
    next: NextStep
    why: str
    mentioned: bool = attrs.field(default=False, metadata=SPARSE)
    working_copy: WorkingCopy | None = attrs.field(default=None, metadata=SPARSE)
    set: SetRef | None = attrs.field(default=None, metadata=SPARSE)

    @property
    def name(self) -> str:
        """The plan's title; or for a file of a set, the set's title and the file's path."""
        return self.set.name if self.set else self.plan.title


@attrs.frozen(kw_only=True)
class WaitingReview:
    """A submission, or a change to an approved plan, that waits for the caller's verdict."""

    plan: PlanRef
    project: ProjectRef
    review: Review
    why: str
    working_copy: WorkingCopy | None = attrs.field(default=None, metadata=SPARSE)
    listening: Listening | None = attrs.field(default=None, metadata=SPARSE)


@attrs.frozen(kw_only=True)
class SentBack:
    """A plan of the caller's that was sent back, and waits for their next round."""

    plan: PlanRef
    project: ProjectRef
    sign_off: SignOff
    why: str
    working_copy: WorkingCopy | None = attrs.field(default=None, metadata=SPARSE)


@attrs.frozen(kw_only=True)
class WaitingApproval:
    """An action that is held for a vote."""

    project: ProjectRef
    approval: Approval
    why: str


@attrs.frozen(kw_only=True)
class Inbox:
    """All that waits on the caller. Give `cursor` to `wait`, to hear of what comes next."""

    me: Me
    waiting: tuple[WaitingThread, ...]
    reviews: tuple[WaitingReview, ...]
    approvals: tuple[WaitingApproval, ...]
    sent_back: tuple[SentBack, ...] = attrs.field(default=(), metadata=SPARSE)
    # Held actions that lack approvers, and that the caller cannot answer. Each has a `notice`.
    approval_warnings: tuple[WaitingApproval, ...] = attrs.field(default=(), metadata=SPARSE)
    webhook_failures: tuple[WebhookFailure, ...] = attrs.field(default=(), metadata=SPARSE)
    auto_answer_pauses: tuple[AutoAnswerPause, ...] = attrs.field(default=(), metadata=SPARSE)
    cursor: str

    @property
    def count(self) -> int:
        """How many things wait."""
        return len(self.waiting) + len(self.reviews) + len(self.approvals) + len(self.sent_back)
