"""Talking about a plan."""

from collections.abc import Sequence
from typing import Annotated, TypeAlias

import attrs

from consensus_core.call import Call
from consensus_core.operations import building
from consensus_core.operations.common import Deleted, PlanId, ThreadAnswer, ThreadId
from consensus_core.registry import About, operation
from consensus_core.rules import limits
from consensus_core.rules.access.roles import Right
from consensus_core.rules.plans import plans, threads
from consensus_core.rules.plans.anchors import Anchor, place
from consensus_core.rules.plans.plans import Plan
from consensus_core.rules.plans.projects import Project
from consensus_core.rules.plans.threads import Reply, Thread
from consensus_core.rules.plans.turns import Gist
from consensus_core.rules.plans.views import ThreadFilter, ThreadView
from consensus_core.rules.text.edits import Edit, apply_edits
from consensus_core.rules.values import recast

_QUOTE = "its words as they read; add Prefix or Suffix if they repeat"

Suggestion: TypeAlias = Annotated[
    Sequence[Edit] | None, About("the exact wording that you suggest, as edits of the markdown")
]
Resolve: TypeAlias = Annotated[bool, About("resolve the thread too, with this as its outcome")]
LastReply: TypeAlias = Annotated[
    str | None, About("the id of the last reply that you saw; refused if there is a newer one")
]


@attrs.frozen(kw_only=True)
class ThreadList:
    """A plan's threads, oldest first."""

    threads: tuple[ThreadView, ...]


@attrs.frozen(kw_only=True)
class Replied(ThreadAnswer):
    """A thread, and whether the reply reopened or resolved it."""

    reopened: bool
    resolved: bool


@operation("GET /api/plans/{Id}/threads", who=Right.READ, runs="tool")
def list_threads(
    call: Call,
    *,
    id: PlanId,
    status: Annotated[ThreadFilter, About("which ones; mine are those that wait on you")] = "all",
) -> ThreadList:
    """List a plan's threads with their replies, and whom each waits on."""
    project, plan = call.plan(id)
    found = call.db.threads.of(plan.id)
    view = call.viewpoint(project, plan, [Gist.of(each) for each in found])
    return ThreadList(threads=view.threads(found, status))


@operation("POST /api/plans/{Id}/threads", who=Right.WRITE, creates=True, runs="tool")
def thread(
    call: Call,
    *,
    id: PlanId,
    text: Annotated[str, About("the comment, in markdown; optional with Edits")] = "",
    anchor: Annotated[Anchor | str | None, About(f"the passage: {_QUOTE}")] = None,
    question: Annotated[bool, About("asks for an answer, and no rewrite")] = False,
    edits: Suggestion = None,
    resolve: Resolve = False,
) -> ThreadAnswer:
    """Start a thread on a passage, or with no Anchor on the whole plan."""
    project, plan = call.plan(id)
    plans.check_is_plan(plan, "threads")
    threads.check_opening(
        call.caller, asks=question, suggests=edits is not None, anchored=anchor is not None
    )
    new = threads.start(call.new_id("thr"), compose(call, plan, text, edits), question=question)
    if anchor is not None:
        document = call.db.plans.document(plan.id)
        new = threads.start_on(new, document, call.compute(place, document, anchor), plan.revision)
    if resolve:
        new = _resolved(call, project, plan, new)
    return ThreadAnswer(thread=post(call, project, plan, new, "resolved" if resolve else "thread"))


@operation(
    "POST /api/plans/{Id}/threads/{Thread}/replies", who=Right.WRITE, creates=True, runs="tool"
)
def reply(
    call: Call,
    *,
    id: PlanId,
    thread: ThreadId,
    text: Annotated[str, About("the reply, in markdown; optional with Edits")] = "",
    edits: Suggestion = None,
    resolve: Resolve = False,
) -> Replied:
    """Reply on a thread. If it was resolved or applied, this reopens it."""
    project, plan = call.plan(id)
    before = call.thread(plan, thread)
    after = building.worked_on(call, threads.reply(before, compose(call, plan, text, edits)))
    if resolve:
        after = _resolved(call, project, plan, after)
    reopened = before.resolved is not None
    kind = "resolved" if resolve else "reopened" if reopened else "reply"
    return Replied(
        thread=post(call, project, plan, after, kind), reopened=reopened, resolved=resolve
    )


@operation("POST /api/plans/{Id}/threads/{Thread}/anchor", who=Right.WRITE, runs="tool")
def reanchor(
    call: Call,
    *,
    id: PlanId,
    thread: ThreadId,
    anchor: Annotated[Anchor | str, About(f"the new passage: {_QUOTE}")],
) -> ThreadAnswer:
    """Move a thread, detached or not, onto a passage of the current text."""
    project, plan = call.plan(id)
    found, document = call.thread(plan, thread), call.db.plans.document(plan.id)
    moved = found.moved_to(document, call.compute(place, document, anchor))
    return ThreadAnswer(thread=_save(call, project, plan, moved, "anchored"))


@operation("POST /api/plans/{Id}/threads/{Thread}/resolve", who=Right.RESOLVE)
def resolve(
    call: Call, *, id: PlanId, thread: ThreadId, last_reply: LastReply = None
) -> ThreadAnswer:
    """Agree to the outcome in a thread's last reply. It then waits to be applied."""
    project, plan = call.plan(id)
    found = call.thread(plan, thread)
    settled = _resolved(call, project, plan, found)
    threads.check_last_reply(found, last_reply)
    return ThreadAnswer(thread=_save(call, project, plan, settled, "resolved"))


@operation("DELETE /api/plans/{Id}/threads/{Thread}", who=Right.MANAGE, destructive=True)
def delete_thread(call: Call, *, id: PlanId, thread: ThreadId) -> Deleted:
    """Delete a thread for good. What it changed in the text stays."""
    _, plan = call.plan(id)
    found = call.thread(plan, thread)
    call.db.threads.delete(plan.id, found.id)
    call.db.plans.save(attrs.evolve(plan, updated=call.now))
    call.announce("thread-deleted", plan, found)
    return Deleted(deleted=found.id)


def compose(call: Call, plan: Plan, text: str, edits: Sequence[Edit] | None = None) -> Reply:
    """Make the caller's post. A suggestion must fit the text as it is now."""
    if edits is not None:
        limits.check_size("".join(e.old + e.new for e in edits), limits.REPLY_BYTES, "Edits")
        call.compute(apply_edits, call.text(plan), edits)
        text = text.strip() or "Suggested wording."
    text = limits.remark(limits.required(text, "Text"), "Text")
    said = recast(call.stamp, Reply, id=call.new_id("rep"), text=text)
    return attrs.evolve(said, edits=tuple(edits), made_from=plan.revision) if edits else said


def post(call: Call, project: Project, plan: Plan, posted: Thread, kind: str) -> ThreadView:
    """Save a thread with a new post, which counts as a change to the plan."""
    call.db.plans.save(attrs.evolve(plan, updated=call.now))
    return _save(call, project, plan, posted, kind)


def _resolved(call: Call, project: Project, plan: Plan, contested: Thread) -> Thread:
    threads.check_resolver(contested, call.caller, project.roles)
    return building.once_resolved(call, project, plan, threads.resolve(contested, call.stamp))


def _save(call: Call, project: Project, plan: Plan, changed: Thread, kind: str) -> ThreadView:
    call.db.threads.save(plan.id, [changed])
    call.announce(kind, plan, changed)
    return call.viewpoint(project, plan).thread(changed)
