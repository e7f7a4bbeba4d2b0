"""Plans and documents."""

from typing import Annotated

import attrs

from consensus_core.kernel.call import Call
from consensus_core.kernel.operation import About
from consensus_core.kernel.registry import operation
from consensus_core.operations.common import OnlyProject, PlanAnswer, PlanId
from consensus_core.rules import limits
from consensus_core.rules.access.roles import Right
from consensus_core.rules.errors import Invalid
from consensus_core.rules.plans import baselines, plans, projects, rounds
from consensus_core.rules.plans.listening import Listening
from consensus_core.rules.plans.plans import PlanKind, SignOff
from consensus_core.rules.plans.sets import SetRef
from consensus_core.rules.plans.tree import check_not_context
from consensus_core.rules.plans.turns import Participant, ThreadSummary
from consensus_core.rules.plans.views import Me, ProjectRef, Summary, ThreadView
from consensus_core.rules.text.visible import visible
from consensus_core.rules.values import recast
from consensus_core.rules.wire import SPARSE
from consensus_core.services.plans import listeners, set_files, storage
from consensus_core.services.plans.listing import summaries
from consensus_core.services.plans.storage import place_new


@attrs.frozen(kw_only=True)
class PlanList:
    """Plans and documents, the latest change first."""

    plans: tuple[Summary, ...]


@attrs.frozen(kw_only=True)
class PlanCreated(PlanAnswer):
    """A new plan, and its project's id."""

    project: str


@attrs.frozen(kw_only=True)
class WholePlan(PlanAnswer):
    """A plan with its text and its threads.

    `context` marks a project's Readme. `baseline` is the last revision that the caller's account
    gave a verdict on, or marked as reviewed. `set` is given if the plan is a file of one.
    `earlier_notes` are the other verdicts of this round that came with a note.
    """

    me: Me
    participants: tuple[Participant, ...]
    project: ProjectRef
    context: bool
    text: str
    threads: tuple[ThreadView, ...]
    baseline: int | None = attrs.field(default=None, metadata=SPARSE)
    set: SetRef | None = attrs.field(default=None, metadata=SPARSE)
    listening: Listening | None = attrs.field(default=None, metadata=SPARSE)
    earlier_notes: tuple[SignOff, ...] = attrs.field(default=(), metadata=SPARSE)


@operation("GET /api/plans", who=Right.READ, runs="tool")
def list_plans(
    call: Call,
    *,
    state: Annotated[str | None, About("only the plans in this state")] = None,
    project: OnlyProject = None,
    title: Annotated[str, About("only those with this in their title")] = "",
    limit: Annotated[int | None, About("the most to return, latest first")] = None,
) -> PlanList:
    """List the plans and documents that you may see, each with its thread counts."""
    homes = call.projects(project) if project else call.listed_projects()
    found = call.db.plans.on(["tree"], [home.id for home in homes])
    kept = [plan for plan in found if not state or plan.state == state]
    if limit is not None:
        limits.check_range(limit, 1, limits.RESULTS, "Limit")
    kept = [plan for plan in kept if title.casefold() in plan.title.casefold()][:limit]
    return PlanList(plans=tuple(summaries(call, homes, kept)))


@operation("POST /api/plans", who=Right.WRITE, creates=True, runs="tool")
def create_plan(
    call: Call,
    *,
    title: Annotated[str, About("its title")],
    text: Annotated[str, About("its markdown")] = "",
    project: Annotated[str | None, About("a project's id or name; by default the first")] = None,
    parent: Annotated[str | None, About("a folder's id, or a plan's to make a Subplan")] = None,
    kind: Annotated[PlanKind, About("a document has no threads and no state")] = "plan",
    state: Annotated[str | None, About("its state, which only an Owner may give")] = None,
) -> PlanCreated:
    """Create a plan, or a document in the project's Context folder."""
    title = limits.label(title, "Title")
    holder = call.db.projects.item(parent) if parent else None
    home = call.project(project or (holder.project if holder else None))
    if state is not None:
        if kind == "document":
            raise Invalid("a document has no State")
        call.check(home.roles, Right.MANAGE)
        projects.check_state(home, state)
    item = place_new(call, home, kind, parent)
    document = call.compute(visible, limits.plan_text(text))
    call.reshape(home, [item])
    state = (state or home.states[0]) if kind == "plan" else None
    plan = storage.start_plan(call, item, title, state, text, document)
    call.announce("created", plan)
    return PlanCreated(plan=call.summary(home, plan), project=home.id)


@operation("GET /api/plans/{Id}", who=Right.READ, runs="tool")
def read_plan(call: Call, *, id: PlanId) -> WholePlan:
    """Read a plan or document: its text, its current Revision and all of its threads."""
    project, plan = call.plan(id)
    threads = call.db.threads.of(plan.id)
    view = call.viewpoint(project, plan, [ThreadSummary.of(thread) for thread in threads])
    return WholePlan(
        me=Me.of(call.caller),
        participants=view.speakers,
        project=recast(project, ProjectRef),
        context=plan.id == project.context,
        plan=view.summary(plan, call.stage(plan)),
        text=call.text(plan),
        threads=tuple(map(view.thread, threads, view.gists)),
        baseline=baselines.of(plan, call.caller.account.id),
        set=set_files.reference(call, plan),
        listening=listeners.status(call, plan),
        earlier_notes=rounds.earlier_notes(plan),
    )


@operation("PUT /api/plans/{Id}", who=Right.MANAGE)
def rename_plan(
    call: Call, *, id: PlanId, title: Annotated[str, About("the new title")]
) -> PlanAnswer:
    """Rename a plan or document. A Readme cannot be renamed."""
    project, plan = call.plan(id)
    check_not_context(project, plan.id)
    plan = plans.with_title(plan, limits.label(title, "Title"), call.now)
    call.db.plans.save(plan)
    call.announce("title", plan)
    return PlanAnswer(plan=call.summary(project, plan))


@operation("PUT /api/plans/{Id}/state", who=Right.MANAGE, runs="tool")
def set_state(
    call: Call, *, id: PlanId, state: Annotated[str, About("one of the project's states")]
) -> PlanAnswer:
    """Set a plan's state to one of its project's states, even if threads are open."""
    project, plan = call.plan(id)
    projects.check_state(project, state)
    plans.check_is_plan(plan, "state")
    plan = plans.with_state(plan, state, call.now)
    call.db.plans.save(plan)
    call.announce("state", plan)
    return PlanAnswer(plan=call.summary(project, plan))
