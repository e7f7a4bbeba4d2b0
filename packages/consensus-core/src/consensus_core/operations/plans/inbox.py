"""What waits on the caller, and waiting for more."""

from collections.abc import Callable, Iterable, Iterator, Sequence
from typing import Annotated, TypeAlias

import attrs

from consensus_core.kernel.call import Call
from consensus_core.kernel.operation import About
from consensus_core.kernel.registry import operation
from consensus_core.operations.common import OnlyProject
from consensus_core.operations.governance.approvals import waiting_on_caller, warnings_for_caller
from consensus_core.rules import events, limits
from consensus_core.rules.access.roles import Right
from consensus_core.rules.events import Event
from consensus_core.rules.governance.approvals import Approval
from consensus_core.rules.governance.wording import held_request
from consensus_core.rules.plans import listening, mentioning, rounds, samples, turns
from consensus_core.rules.plans.inbox import (
    Inbox,
    SentBack,
    WaitingApproval,
    WaitingReview,
    WaitingThread,
)
from consensus_core.rules.plans.plans import Plan
from consensus_core.rules.plans.projects import Project
from consensus_core.rules.plans.views import Me, PlanRef, ProjectRef
from consensus_core.rules.values import recast
from consensus_core.rules.wire import SPARSE
from consensus_core.services.plans import awaiting, listeners, set_files
from consensus_core.services.plans.decision_log import PlanSignOff
from consensus_core.services.projects import webhook_status
from consensus_core.services.runs import auto_answering

OnlyPlan: TypeAlias = Annotated[str | None, About("only on this plan")]
Own: TypeAlias = Annotated[bool, About("leave out the plans that another agent submitted")]

_FindApprovals: TypeAlias = Callable[[Call, dict[str, Project]], list[tuple[Project, Approval]]]

_STANDING_VERDICTS = 50
# These bring threads back into view without naming them.
_ARRIVALS = ("imported", "restored")
# After one of these, the verdict that a caller waits for on a plan will not come.
_ENDINGS = ("archived", "went-ahead")


@attrs.frozen(kw_only=True)
class WaitingCount:
    """How many things wait on the caller. With `more`, the counting stopped at its limit."""

    count: int
    more: bool
    cursor: str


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
    """List the threads, reviews, plans and approvals that wait on you, and why each does."""
    scope = _Scope(call, project, plan, own=own)
    return Inbox(
        me=Me.of(call.caller),
        waiting=tuple(scope.threads()),
        reviews=tuple(scope.reviews()),
        approvals=tuple(scope.approvals()),
        sent_back=tuple(scope.sent_back()),
        approval_warnings=tuple(scope.approval_warnings()),
        webhook_failures=webhook_status.failures(call, scope.homes),
        auto_answer_pauses=auto_answering.pauses(call, scope.homes),
        cursor=str(call.db.events.end()),
    )


@operation("GET /api/waiting/count", who=Right.READ)
def count_waiting(
    call: Call, *, limit: Annotated[int, About("the most to count")] = 99
) -> WaitingCount:
    """Count what waits on you, without reading it."""
    limits.check_range(limit, 1, limits.RESULTS, "Limit")
    homes = call.projects()
    count = awaiting.count_threads(call, homes, limit + 1)
    count += awaiting.count_plans(call, homes, limit + 1 - count)
    count += len(waiting_on_caller(call, {home.id: home for home in homes}))
    return WaitingCount(
        count=min(count, limit), more=count > limit, cursor=str(call.db.events.end())
    )


@operation("GET /api/wait", who=Right.READ, slow=True)
def wait(
    call: Call,
    *,
    after: Annotated[
        str | None, About("the last Cursor you got; without it, returns at once")
    ] = None,
    timeout: Annotated[float, About("the most seconds to wait")] = 50,
    plan: OnlyPlan = None,
    project: OnlyProject = None,
    own: Own = False,
    worktree: Annotated[
        str | None, About("your worktree's path, so that you count as listening for its plans only")
    ] = None,
) -> News:
    """Wait until a thread or a review needs you, or a verdict is given. Safe to repeat."""
    limits.check_range(timeout, 0, limits.WAIT_SECONDS, "Timeout")
    scope = _Scope(call, project, plan, own=own)
    if after is None:
        return scope.news(scope.standing_verdicts())
    position, time_is_up = events.position(after), False
    listener = listeners.Listener(
        call,
        timeout,
        plan=scope.plan,
        project=scope.homes[0].id if project else None,
        worktree=limits.label(worktree, "Worktree") if worktree else None,
    )
    while True:
        recent = scope.events_after(position)
        ended = plan and any(event.kind in _ENDINGS for event in recent)
        if recent and (_is_new(news := scope.news(recent), recent) or ended):
            if news.sign_offs or ended:
                listener.leave()
            return news
        position = call.db.events.end()
        left = timeout - (call.now - call.started).total_seconds()
        if time_is_up or left <= 0:
            return attrs.evolve(scope.news(()), timed_out=True)
        time_is_up = not listener.pause(position)
        scope = _Scope(call, project, plan, own=own)


class _Scope:
    """The projects, or the one plan or set, that the caller asks about."""

    def __init__(self, call: Call, project: str | None, plan: str | None, *, own: bool) -> None:
        self._call, self._plan, self._own = call, plan, own and not plan
        self._files: set[str] = set()
        if plan:
            home, named = call.plan(plan)
            lead = set_files.lead_of(call, named) or named
            self._plan, self._files = lead.id, {each.id for each in lead.files}
        homes = [home] if plan else call.projects(project)
        self._projects = {home.id: home for home in homes}
        self.homes, self.plan = homes, self._plan

    def threads(self) -> Iterator[WaitingThread]:
        call = self._call
        states = turns.states_that_wait_on(call.caller)
        found = call.db.threads.unanswered(self._projects, states, call.caller.speaker)
        me = call.caller.account.id if call.caller.is_person else ""
        if named := call.db.threads.mentioning(self._projects, me) if me else []:
            found = [*{(p, each.id): (p, each) for p, each in (*found, *named)}.values()]
        gists = call.db.threads.gists({plan_id for plan_id, _ in found if self._covers(plan_id)})
        plans = {plan.id: plan for plan in self._plans(gists)}
        views = {p.id: call.viewpoint(self._home(p), p, gists[p.id]) for p in plans.values()}
        in_sets = {p.id: set_files.reference(call, p) for p in plans.values()}
        leads = {p.id: set_files.lead_of(call, p) or p for p in plans.values()}
        for plan_id, thread in found:
            shown = views[plan_id].thread(thread) if plan_id in views else None
            mention = mentioning.why(thread, me, call.names) if thread.mentions else None
            if shown and (shown.waiting_on_me or mention):
                step, why = turns.why(thread, call.caller.speaker, call.names)
                plan, project = self._refs(plans[plan_id])
                yield WaitingThread(
                    plan=plan,
                    project=project,
                    thread=shown,
                    next=step if shown.waiting_on_me else "reply",
                    why=mention or why,
                    set=in_sets[plan_id],
                    mentioned=bool(mention),
                    working_copy=leads[plan_id].working_copy,
                )

    def reviews(self) -> Iterator[WaitingReview]:
        call, me = self._call, self._call.caller.account.id
        if not call.caller.is_person:
            return
        changed = call.db.plans.changed_since_approval(self._projects)
        for each in (*call.db.plans.in_review(self._projects), *changed):
            if review := self._covers(each.id) and awaiting.review_due(
                call, self._home(each), each
            ):
                plan, project = self._refs(each)
                why = rounds.why_review(each, review, me, call.names)
                yield WaitingReview(
                    plan=plan,
                    project=project,
                    review=review,
                    why=why,
                    working_copy=each.working_copy,
                    listening=listeners.status(call, each),
                )

    def sent_back(self) -> Iterator[SentBack]:
        call = self._call
        for each in call.db.plans.returned_to(awaiting.sent_back(call, self.homes)):
            if verdict := self._covers(each.id) and each.sign_off:
                who = turns.display(verdict.speaker, call.names)
                plan, project = self._refs(each)
                why = f"{who} sent back revision {verdict.revision}"
                yield SentBack(
                    plan=plan,
                    project=project,
                    sign_off=verdict,
                    why=why,
                    working_copy=each.working_copy,
                )

    def approvals(self) -> Iterator[WaitingApproval]:
        return self._held(waiting_on_caller)

    def approval_warnings(self) -> Iterator[WaitingApproval]:
        return self._held(warnings_for_caller)

    def _held(self, find: _FindApprovals) -> Iterator[WaitingApproval]:
        for home, each in () if self._plan else find(self._call, self._projects):
            why = held_request(each, turns.display(each.asked_by, self._call.names))
            yield WaitingApproval(project=recast(home, ProjectRef), approval=each, why=why)

    def standing_verdicts(self) -> list[Event]:
        if self._plan:
            return [Event(kind="signed-off", plan=self._plan)]
        return self._call.db.events.latest("signed-off", self._projects, _STANDING_VERDICTS)

    def events_after(self, position: int) -> list[Event]:
        return [
            event
            for event in self._call.events_after(position)
            if event.audience in self._projects
            and event.kind != listening.EVENT
            and (self._covers(event.plan) or event.kind == "approval")
        ]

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
            is_practice = samples.is_kept_from(plan, self._call.caller)
            if plan.project in self._projects and not (plan.trashed or theirs or is_practice):
                yield plan

    def _covers(self, plan_id: str | None) -> bool:
        return plan_id is not None and (self._plan in (None, plan_id) or plan_id in self._files)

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
