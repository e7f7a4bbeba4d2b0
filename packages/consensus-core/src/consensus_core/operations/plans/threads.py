"""Talking about a plan."""

from collections.abc import Sequence
from typing import Annotated, TypeAlias

import attrs

from consensus_core.kernel.call import Call
from consensus_core.kernel.operation import About
from consensus_core.kernel.registry import operation
from consensus_core.operations.builds.common import SentDiff
from consensus_core.operations.common import Deleted, PlanId, ThreadAnswer, ThreadId
from consensus_core.rules.access.roles import Right
from consensus_core.rules.builds.snapshots import REQUEST_BYTES
from consensus_core.rules.errors import Conflict
from consensus_core.rules.plans import plans, threads
from consensus_core.rules.plans.anchors import Anchor, place
from consensus_core.rules.plans.offers import passage_of
from consensus_core.rules.plans.plans import Plan
from consensus_core.rules.plans.projects import Project
from consensus_core.rules.plans.threads import Thread
from consensus_core.rules.plans.turns import ThreadSummary
from consensus_core.rules.plans.views import ThreadFilter, ThreadView
from consensus_core.rules.text.edits import Edit
from consensus_core.rules.wire import SPARSE
from consensus_core.services.builds import committing, mending
from consensus_core.services.plans.posting import compose, post, save_thread
from consensus_core.services.runs import auto_answering

_QUOTE = "its visible words; add Prefix or Suffix if they repeat"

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
    """A thread, and whether the reply reopened or resolved it.

    On a build, `note` says whether the reply stored a new round.
    """

    reopened: bool
    resolved: bool
    note: str | None = attrs.field(default=None, metadata=SPARSE)


@operation("GET /api/plans/{Id}/threads", who=Right.READ, runs="tool")
def list_threads(
    call: Call,
    *,
    id: PlanId,
    status: Annotated[
        ThreadFilter, About("which threads; mine means those that wait on you")
    ] = "all",
) -> ThreadList:
    """List a plan's threads with their replies, and whom each waits on."""
    project, plan = call.plan(id)
    found = call.db.threads.of(plan.id)
    view = call.viewpoint(project, plan, [ThreadSummary.of(each) for each in found])
    return ThreadList(threads=view.threads(found, status))


@operation("POST /api/plans/{Id}/threads", who=Right.WRITE, creates=True, runs="tool")
def thread(
    call: Call,
    *,
    id: PlanId,
    text: Annotated[str, About("the comment, in markdown; optional with Edits")] = "",
    anchor: Annotated[Anchor | str | None, About(f"the passage: {_QUOTE}")] = None,
    question: Annotated[bool, About("ask for an answer, not a change")] = False,
    edits: Suggestion = None,
    resolve: Resolve = False,
) -> ThreadAnswer:
    """Start a thread on a passage. With no Anchor, it goes on its first edit or the whole plan."""
    project, plan = call.plan(id)
    plans.check_is_plan(plan, "threads")
    threads.check_opening(
        call.caller, asks=question, suggests=edits is not None, anchored=anchor is not None
    )
    new = threads.start(call.new_id("thr"), compose(call, plan, text, edits), question=question)
    if anchor is not None:
        document = call.db.plans.document(plan.id)
        new = threads.start_on(new, document, call.compute(place, document, anchor), plan.revision)
    elif edits:
        document = call.db.plans.document(plan.id)
        if span := call.compute(passage_of, call.text(plan), document, edits[0]):
            new = threads.start_on(new, document, span, plan.revision)
    if resolve:
        new = _resolved(call, project, plan, new)
    return ThreadAnswer(thread=post(call, project, plan, new, "resolved" if resolve else "thread"))


@operation(
    "POST /api/plans/{Id}/threads/{Thread}/replies",
    who=Right.WRITE,
    creates=True,
    runs="tool",
    body_limit=REQUEST_BYTES,
)
def reply(
    call: Call,
    *,
    id: PlanId,
    thread: ThreadId,
    text: Annotated[str, About("the reply, in markdown; optional with Edits")] = "",
    edits: Suggestion = None,
    resolve: Resolve = False,
    snapshot: SentDiff = None,
) -> Replied:
    """Reply on a thread. If it was resolved or applied, this reopens it."""
    project, plan = call.plan(id)
    before = call.thread(plan, thread)
    auto_answering.check_reply(call, plan, before)
    after = committing.worked_on(call, threads.reply(before, compose(call, plan, text, edits)))
    if resolve:
        after, note = _resolved(call, project, plan, after), None
    else:
        after, note = mending.after_reply(call, project, plan, after, snapshot)
    reopened = before.resolved is not None
    kind = "resolved" if resolve else "reopened" if reopened else "reply"
    return Replied(
        thread=post(call, project, plan, after, kind),
        reopened=reopened,
        resolved=resolve,
        note=note,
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
    if found.line_anchor:
        raise Conflict("that thread is on a line of a build, and cannot move into the plan")
    span = call.compute(place, document, anchor)
    moved = attrs.evolve(threads.reanchor(found, document, span, call.caller, call.now), former=())
    return ThreadAnswer(thread=save_thread(call, project, plan, moved, "anchored"))


@operation("POST /api/plans/{Id}/threads/{Thread}/resolve", who=Right.RESOLVE)
def resolve(
    call: Call, *, id: PlanId, thread: ThreadId, last_reply: LastReply = None
) -> ThreadAnswer:
    """Agree to the outcome in a thread's last reply. It then waits to be applied."""
    project, plan = call.plan(id)
    found = call.thread(plan, thread)
    settled = _resolved(call, project, plan, found)
    threads.check_last_reply(found, last_reply)
    return ThreadAnswer(thread=save_thread(call, project, plan, settled, "resolved"))


@operation("DELETE /api/plans/{Id}/threads/{Thread}", who=Right.MANAGE, destructive=True)
def delete_thread(call: Call, *, id: PlanId, thread: ThreadId) -> Deleted:
    """Delete a thread permanently. Its changes to the text stay."""
    _, plan = call.plan(id)
    found = call.thread(plan, thread)
    call.db.threads.delete(plan.id, found.id)
    call.db.plans.save(attrs.evolve(plan, updated=call.now))
    call.announce("thread-deleted", plan, found)
    return Deleted(deleted=found.id)


def _resolved(call: Call, project: Project, plan: Plan, contested: Thread) -> Thread:
    threads.check_resolver(contested, call.caller, project.roles)
    return committing.once_resolved(call, project, plan, threads.resolve(contested, call.stamp))
