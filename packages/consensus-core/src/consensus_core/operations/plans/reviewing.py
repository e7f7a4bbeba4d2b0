"""What a person has reviewed, and which thread a change is for."""

from typing import Annotated

import attrs

from consensus_core.kernel.call import Call
from consensus_core.kernel.operation import About
from consensus_core.kernel.registry import operation
from consensus_core.operations.common import PlanAnswer, PlanId, ThreadAnswer, ThreadId
from consensus_core.operations.plans.texts import Diff
from consensus_core.rules import limits
from consensus_core.rules.access.roles import Right
from consensus_core.rules.plans import baselines, links
from consensus_core.services.plans import comparison, posting, set_comparison, set_files


@attrs.frozen(kw_only=True)
class Claimed(ThreadAnswer):
    """A thread. A claim is `pending` if no change has those words yet."""

    pending: bool


@operation("GET /api/plans/{Id}/unreviewed", who=Right.READ)
def unreviewed(
    call: Call,
    *,
    id: PlanId,
    to: Annotated[int | None, About("a revision; by default the current one")] = None,
) -> Diff:
    """List what changed since you last gave a verdict on a plan, or marked it as reviewed."""
    _, plan = call.plan(id)
    end = plan.revision if to is None else to
    start, changes = set_comparison.since_baseline(call, plan, end)
    return Diff(from_=start, to=end, changes=changes)


@operation("POST /api/plans/{Id}/reviewed", who=Right.READ, for_people=True)
def mark_reviewed(
    call: Call, *, id: PlanId, revision: Annotated[int, About("the revision that you have read")]
) -> PlanAnswer:
    """Mark a plan as read up to a revision. This is not a verdict, and only you see it."""
    project, plan = call.plan(id)
    call.text(plan, revision)
    plan = baselines.marked(plan, revision, call.stamp)
    call.db.plans.save(plan)
    set_files.mark_files_reviewed(call, plan, revision)
    call.announce("marked-reviewed", plan)
    return PlanAnswer(plan=call.summary(project, plan))


@operation("POST /api/plans/{Id}/threads/{Thread}/claims", who=Right.WRITE, runs="tool")
def claim_change(
    call: Call,
    *,
    id: PlanId,
    thread: ThreadId,
    quote: Annotated[str, About("some words of the change, such as a new section's heading")],
) -> Claimed:
    """Say which thread your change answers, if it is outside that thread's passage.

    Call it before or after you make the change.
    """
    project, plan = call.plan(id)
    found = call.thread(plan, thread)
    quote = limits.remark(limits.required(quote, "Quote"), "Quote")
    first = plan.sign_off.revision if plan.sign_off else 1
    revisions = call.db.plans.texts(plan.id, first, plan.revision)
    known = comparison.reading(call, plan)
    if change := call.compute(links.search, revisions, quote, call.caller.speaker, known):
        found = links.claimed(found, change, call.stamp, call.new_id("rep"))
        return Claimed(thread=posting.post(call, project, plan, found, "reply"), pending=False)
    found = links.claim_ahead(found, quote, call.stamp)
    call.db.threads.save_places(plan.id, [found])
    return Claimed(thread=call.viewpoint(project, plan).thread(found), pending=True)


@operation("POST /api/plans/{Id}/threads/{Thread}/links", who=Right.REVIEW, for_people=True)
def link_change(
    call: Call,
    *,
    id: PlanId,
    thread: ThreadId,
    change: Annotated[str, About("the change's Id, from diff or unreviewed")],
    linked: Annotated[bool, About("false says that the thread did not ask for it")] = True,
) -> ThreadAnswer:
    """Say that a thread asked for a change, or that it did not."""
    project, plan = call.plan(id)
    call.team(project).check_reviewer(plan, call.caller, "link changes")
    found, (start, end, place) = call.thread(plan, thread), links.read_id(change)
    revisions = comparison.between(call, plan, start, end)
    parts = call.compute(links.locate, revisions, place, comparison.reading(call, plan))
    found = links.linked(found, parts, call.stamp, link=linked)
    return ThreadAnswer(thread=posting.save_thread(call, project, plan, found, "linked"))
