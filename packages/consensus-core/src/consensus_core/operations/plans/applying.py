"""Carrying out what a thread agreed."""

from typing import Annotated

import attrs

from consensus_core.kernel.call import Call
from consensus_core.kernel.operation import About
from consensus_core.kernel.registry import operation
from consensus_core.operations.common import PlanAnswer, PlanId, ThreadAnswer, ThreadId
from consensus_core.operations.plans.texts import Edits, MadeFrom, Merge, WholeText
from consensus_core.operations.plans.threads import LastReply
from consensus_core.rules import limits
from consensus_core.rules.access.roles import Right
from consensus_core.rules.errors import Conflict, Invalid
from consensus_core.rules.plans import links, offers, plans, responses, revising, rounds, threads
from consensus_core.rules.plans.anchors import Anchor, place
from consensus_core.rules.plans.plans import Plan
from consensus_core.rules.plans.projects import Project
from consensus_core.rules.plans.revising import Draft
from consensus_core.rules.plans.threads import Applied, Reply, Thread
from consensus_core.rules.plans.views import Summary, ThreadView
from consensus_core.rules.text.visible import Visible
from consensus_core.rules.text.word_diff import Words
from consensus_core.rules.values import recast
from consensus_core.services.builds import committing
from consensus_core.services.plans import revisions, set_files, storage

_MISFIT = "the suggestion no longer fits the text; reply to ask for new wording"


@attrs.frozen(kw_only=True)
class ThreadApplied(ThreadAnswer):
    """An applied thread, and its plan."""

    plan: Summary


@attrs.frozen(kw_only=True)
class ThreadsAccepted(PlanAnswer):
    """A plan, and the threads that were accepted."""

    threads: tuple[ThreadView, ...]


@operation("POST /api/plans/{Id}/threads/{Thread}/apply", who=Right.WRITE, runs="tool")
def apply(
    call: Call,
    *,
    id: PlanId,
    thread: ThreadId,
    outcome: Annotated[str, About("what was decided and done")],
    edits: Edits = None,
    text: WholeText = None,
    revision: MadeFrom = None,
    merge: Merge = False,
    anchor: Annotated[
        Anchor | str | None, About("the words that the thread moves to; by default the new ones")
    ] = None,
) -> ThreadApplied:
    """Carry out a resolved thread: record its Outcome, and make any change to the text."""
    project, plan = call.plan(id)
    found = call.thread(plan, thread)
    outcome = limits.remark(limits.required(outcome, "Outcome"), "Outcome")
    threads.check_applicable(found)
    change, new = revisions.text_or_edits(text, edits), None
    if change is not None and change != call.text(plan):
        new = revisions.prepare(call, plan, change, revision, merge=merge, again="apply")
    return _answer(call, project, *_carry_out(call, plan, found, outcome, new, anchor))


@operation("POST /api/plans/{Id}/threads/{Thread}/accept", who=Right.RESOLVE)
def accept(
    call: Call,
    *,
    id: PlanId,
    thread: ThreadId,
    last_reply: LastReply = None,
    unchanged: Annotated[bool, About("close the thread without applying its suggestion")] = False,
) -> ThreadApplied:
    """Resolve and apply a thread in one step, making its latest suggestion if it has one."""
    project, plan = call.plan(id)
    found = call.thread(plan, thread)
    threads.check_resolver(found, call.caller, project.roles)
    threads.check_last_reply(found, last_reply)
    found = found if found.resolved else committing.once_resolved(call, project, plan, found)
    return _answer(call, project, *_accept(call, plan, found, unchanged=unchanged))


@operation("POST /api/plans/{Id}/accept", who=Right.RESOLVE)
def accept_changed(
    call: Call,
    *,
    id: PlanId,
    revision: Annotated[int, About("the revision that you reviewed")],
) -> ThreadsAccepted:
    """Accept each thread that got the change it asked for, if you may resolve it."""
    project, plan = call.plan(id)
    if revision != plan.revision:
        raise plans.stale(plan, revision, "review")
    shown: list[ThreadView] = []
    # A set's revision pins its files, so the check above covers them too.
    for each in (plan, *(file for _, file in set_files.members(call, plan))):
        accepted = [
            _accept(call, each, thread)[1]
            for thread in call.db.threads.of(each.id)
            if rounds.shows_change(thread)
            and threads.may_resolve(thread, call.caller, project.roles)
        ]
        shown += call.viewpoint(project, each).threads(accepted)
    return ThreadsAccepted(plan=call.summary(project, plan), threads=tuple(shown))


def _accept(
    call: Call, plan: Plan, thread: Thread, *, unchanged: bool = False
) -> tuple[Plan, Thread]:
    change, post = offers.made_change(thread), offers.suggestion(thread)
    thread = links.confirmed(thread, change, call.stamp) if change else thread
    thread = thread if thread.resolved else threads.resolve(thread, call.stamp)
    threads.check_applicable(thread)
    if change:
        outcome = f"Accepted the change made in revision {change.revision}."
        made = recast(
            change, Applied, **attrs.asdict(call.stamp), outcome=outcome, shown=change.words
        )
        return plan, _record(call, plan, threads.apply(thread, made))
    if post is None or unchanged:
        return _carry_out(call, plan, thread, "Accepted, with no change to the text.")
    if new := _suggested(call, plan, post):
        return _carry_out(call, plan, thread, offers.ACCEPTED_WORDING, new, is_suggestion=True)
    made = _applied(
        call, plan, "The suggested wording was in the text already.", offers.wording(post)
    )
    return plan, _record(call, plan, threads.apply(thread, made))


def _suggested(call: Call, plan: Plan, post: Reply) -> Draft | None:
    """Work out the text with a suggestion; or give None if someone has made it since."""
    edits, current = list(post.edits), call.text(plan)
    earlier = call.text(plan, post.made_from or plan.revision)
    if earlier != current and not (
        edits := call.compute(offers.still_to_make, edits, earlier, current)
    ):
        return None
    try:
        new = revisions.prepare(call, plan, edits, plan.revision, merge=False, again="accept")
    except Invalid as miss:
        raise Conflict(_MISFIT, nearest=miss.extra.get("Nearest")) from None
    if earlier != current and call.compute(
        revising.meets_lookalike, edits, earlier, current, new.before
    ):
        raise Conflict(_MISFIT)
    return new


def _carry_out(
    call: Call,
    plan: Plan,
    thread: Thread,
    outcome: str,
    new: Draft | None = None,
    anchor: Anchor | str | None = None,
    *,
    is_suggestion: bool = False,
) -> tuple[Plan, Thread]:
    if new and new.differs:
        # The thread as it is stored, because a stamp of this attempt would differ in the next.
        asking = call.thread(plan, thread.id)
        if is_suggestion:
            response = call.compute(responses.to_accepted, new, asking, call.caller.speaker)
        else:
            response = call.compute(responses.to_applied, new, asking, call.caller.speaker)
        plan, revision = revising.revise(plan, new, call.new_id("rev"), call.stamp)
        revision = attrs.evolve(
            revision, reason="apply", thread=thread.id, causes=(response.cause,)
        )
        thread = _moved(call, thread.moved_to(new.after, response.passage), new.after, anchor)
        storage.save_revision(call, plan, revision, new, [thread])
        applied = attrs.evolve(
            _applied(call, plan, outcome, response.words), elsewhere=response.exceeds
        )
    else:
        if anchor:
            thread = _moved(call, thread, call.db.plans.document(plan.id), anchor)
        made = offers.made_change(thread)
        applied = _applied(call, plan, outcome, made.words if made else ())
    return plan, _record(call, plan, threads.apply(thread, applied))


def _moved(call: Call, thread: Thread, document: Visible, anchor: Anchor | str | None) -> Thread:
    if not anchor:
        return thread
    return threads.reanchor(thread, document, place(document, anchor), call.caller, call.now)


def _applied(call: Call, plan: Plan, outcome: str, shown: tuple[Words, ...]) -> Applied:
    return recast(
        call.stamp,
        Applied,
        revision=plan.revision,
        revision_id=plan.head,
        outcome=outcome,
        shown=shown,
    )


def _record(call: Call, plan: Plan, applied: Thread) -> Thread:
    call.db.threads.save(plan.id, [applied])
    call.announce("applied", plan, applied)
    return applied


def _answer(call: Call, project: Project, plan: Plan, thread: Thread) -> ThreadApplied:
    view = call.viewpoint(project, plan)
    return ThreadApplied(thread=view.thread(thread), plan=view.summary(plan, call.stage(plan)))
