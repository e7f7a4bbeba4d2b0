"""What waits on the caller, and waiting for more."""

from collections.abc import Iterable, Iterator, Sequence
from typing import Annotated, TypeAlias

import attrs

from consensus_core.call import Call
from consensus_core.operations.common import OnlyProject
from consensus_core.operations.governance.approvals import waiting_on_caller
from consensus_core.registry import About, operation
from consensus_core.rules import events, limits
from consensus_core.rules.access.roles import Right
from consensus_core.rules.events import Event
from consensus_core.rules.governance.approvals import Approval
from consensus_core.rules.plans import rounds, turns
from consensus_core.rules.plans.plans import Plan, Review, SignOff
from consensus_core.rules.plans.projects import Project
from consensus_core.rules.plans.turns import NextStep
from consensus_core.rules.plans.views import Me, PlanRef, ProjectRef, ThreadView
from consensus_core.rules.values import recast
from consensus_core.rules.wire import SPARSE

OnlyPlan: TypeAlias = Annotated[str | None, About("only on this plan")]
Own: TypeAlias = Annotated[bool, About("leave out the plans that another agent submitted")]

_STANDING_VERDICTS = 50
_EVENTS_AT_ONCE = 1000
# These bring threads back into view without naming them.
_ARRIVALS = ("imported", "restored")


@attrs.frozen(kw_only=True)
class WaitingThread:
    """A thread that waits on the caller, what it wants of them `next`, and why."""

    plan: PlanRef
    project: ProjectRef
    thread: ThreadView
    next: NextStep
    why: str


@attrs.frozen(kw_only=True)
class WaitingReview:
    """A submission that waits for the caller's verdict."""

    plan: PlanRef
    project: ProjectRef
    review: Review
    why: str


@attrs.frozen(kw_only=True)
class WaitingApproval:
    """An action that is held for the caller's vote."""

    project: ProjectRef
    approval: Approval
    why: str


@attrs.frozen(kw_only=True)
class PlanSignOff:
    """A plan's latest verdict."""

    plan: PlanRef
    sign_off: SignOff


@attrs.frozen(kw_only=True)
class Inbox:
    """All that waits on the caller. Give `cursor` to `wait`, to hear of what comes next."""

    me: Me
    waiting: tuple[WaitingThread, ...]
    reviews: tuple[WaitingReview, ...]
    approvals: tuple[WaitingApproval, ...]
    cursor: str

    @property
    def count(self) -> int:
        """How many things wait."""
        return len(self.waiting) + len(self.reviews) + len(self.approvals)


@attrs.frozen(kw_only=True)
class News:
    """All that waits on the caller, and the verdicts given since the cursor that was sent."""

    cursor: str
    waiting: tuple[WaitingThread, ...]
    reviews: tuple[WaitingReview, ...]
    approvals: tuple[WaitingApproval, ...] = attrs.field(default=(), metadata=SPARSE)
    sign_offs: tuple[PlanSignOff, ...]
    timed_out: bool


@operation("GET /api/waiting", who=Right.READ, runs="tool")
def waiting(
    call: Call, *, project: OnlyProject = None, plan: OnlyPlan = None, own: Own = False
) -> Inbox:
    """List the threads, reviews and approvals that wait on you, each with what it wants and why."""
    scope = _Scope(call, project, plan, own=own)
    return Inbox(
        me=Me.of(call.caller),
        waiting=tuple(scope.threads()),
        reviews=tuple(scope.reviews()),
        approvals=tuple(scope.approvals()),
        cursor=str(call.db.events.end()),
    )


@operation("GET /api/wait", who=Right.READ, slow=True)
def wait(
    call: Call,
    *,
    after: Annotated[
        str | None, About("the last Cursor you got; without it, answers at once")
    ] = None,
    timeout: Annotated[float, About("the most seconds to wait")] = 50,
    plan: OnlyPlan = None,
    project: OnlyProject = None,
    own: Own = False,
) -> News:
    """Wait until a thread or a review is yours, or a verdict is given. Safe to repeat."""
    limits.check_range(timeout, 0, limits.WAIT_SECONDS, "Timeout")
    scope = _Scope(call, project, plan, own=own)
    if after is None:
        return scope.news(scope.standing_verdicts())
    position, time_is_up = events.position(after), False
    while True:
        recent = scope.events_after(position)
        archived = plan and any(event.kind == "archived" for event in recent)
        if recent and (_is_new(news := scope.news(recent), recent) or archived):
            return news
        position = call.db.events.end()
        left = timeout - (call.now - call.started).total_seconds()
        if time_is_up or left <= 0:
            return attrs.evolve(scope.news(()), timed_out=True)
        time_is_up = not call.pause(position, left)
        scope = _Scope(call, project, plan, own=own)


class _Scope:
    """The projects, or the one plan, that the caller asks about."""

    def __init__(self, call: Call, project: str | None, plan: str | None, *, own: bool) -> None:
        self._call, self._plan, self._own = call, plan, own and not plan
        homes = [call.plan(plan)[0]] if plan else call.projects(project)
        self._projects = {home.id: home for home in homes}

    def threads(self) -> Iterator[WaitingThread]:
        call = self._call
        states = turns.states_that_wait_on(call.caller)
        found = call.db.threads.unanswered(self._projects, states, call.caller.speaker)
        gists = call.db.threads.gists({plan_id for plan_id, _ in found if self._covers(plan_id)})
        plans = {plan.id: plan for plan in self._plans(gists)}
        views = {p.id: call.viewpoint(self._home(p), p, gists[p.id]) for p in plans.values()}
        for plan_id, thread in found:
            if plan_id in views and (shown := views[plan_id].thread(thread)).waiting_on_me:
                step, why = turns.why(thread, call.caller.speaker, call.names)
                plan, project = self._refs(plans[plan_id])
                yield WaitingThread(plan=plan, project=project, thread=shown, next=step, why=why)

    def reviews(self) -> Iterator[WaitingReview]:
        call, me = self._call, self._call.caller.account.id
        for each in call.db.plans.in_review(self._projects) if call.caller.is_person else ():
            if (
                each.review
                and self._covers(each.id)
                and me in call.team(self._home(each)).awaited(each)
            ):
                who = turns.display(each.review.speaker, call.names)
                whose = "your review" if me in each.asked else "review"
                why = f"{who} submitted revision {each.review.revision} for {whose}"
                plan, project = self._refs(each)
                yield WaitingReview(plan=plan, project=project, review=each.review, why=why)

    def approvals(self) -> Iterator[WaitingApproval]:
        for home, each in () if self._plan else waiting_on_caller(self._call, self._projects):
            who = turns.display(each.asked_by, self._call.names)
            why = f"{who} asks to go ahead with {each.action.type} on {each.board_id}"
            yield WaitingApproval(project=recast(home, ProjectRef), approval=each, why=why)

    def standing_verdicts(self) -> list[Event]:
        if self._plan:
            return [Event(kind="signed-off", plan=self._plan)]
        return self._call.db.events.latest("signed-off", self._projects, _STANDING_VERDICTS)

    def events_after(self, position: int) -> list[Event]:
        found: list[Event] = []
        while page := self._call.db.events.after(position, _EVENTS_AT_ONCE):
            ours = (event for event in page if event.audience in self._projects)
            found += [e for e in ours if self._covers(e.plan) or e.kind == "approval"]
            position = page[-1].position
        return found

    def news(self, recent: Sequence[Event]) -> News:
        judged = dict.fromkeys(e.plan for e in recent if e.plan and e.kind == "signed-off")
        return News(
            cursor=str(self._call.db.events.end()),
            waiting=tuple(self.threads()),
            reviews=tuple(self.reviews()),
            approvals=tuple(self.approvals()),
            sign_offs=tuple(
                PlanSignOff(plan=recast(plan, PlanRef), sign_off=plan.sign_off)
                for plan in self._plans(judged)
                if plan.sign_off
            ),
            timed_out=False,
        )

    def _plans(self, plan_ids: Iterable[str]) -> Iterator[Plan]:
        for plan in filter(None, map(self._call.db.plans.get, plan_ids)):
            theirs = self._own and rounds.is_another_agents(plan, self._call.caller.speaker)
            if plan.project in self._projects and not (plan.trashed or theirs):
                yield plan

    def _covers(self, plan_id: str | None) -> bool:
        return plan_id is not None and self._plan in (None, plan_id)

    def _home(self, plan: Plan) -> Project:
        return self._projects[plan.project]

    def _refs(self, plan: Plan) -> tuple[PlanRef, ProjectRef]:
        return recast(plan, PlanRef), recast(self._home(plan), ProjectRef)


def _is_new(news: News, recent: Sequence[Event]) -> bool:
    """Tell whether recent events gave the caller a verdict or something to do."""
    threads = {(event.plan, event.thread) for event in recent if event.kind != "anchored"}
    arrived = {event.plan for event in recent if event.kind in _ARRIVALS}
    asked_on = {event.board for event in recent if event.kind == "approval"}
    submitted = {event.plan for event in recent if event.kind == "submitted"}
    return (
        bool(news.sign_offs)
        or any(each.approval.board_id in asked_on for each in news.approvals)
        or any(w.plan.id in arrived or (w.plan.id, w.thread.id) in threads for w in news.waiting)
        or any(review.plan.id in arrived | submitted for review in news.reviews)
    )
