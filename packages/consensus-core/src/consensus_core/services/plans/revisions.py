"""Making a plan's next revision, from a whole text or from edits."""

from collections.abc import Sequence

import attrs

from consensus_core.kernel.call import Call
from consensus_core.rules import limits
from consensus_core.rules.errors import Invalid
from consensus_core.rules.plans import plans, revising, rounds, sets, turns
from consensus_core.rules.plans.plans import Plan
from consensus_core.rules.plans.projects import Project
from consensus_core.rules.plans.responses import Response, reported, without_claims
from consensus_core.rules.plans.revising import Draft
from consensus_core.rules.plans.threads import Thread
from consensus_core.rules.plans.turns import ThreadSummary
from consensus_core.rules.runs.transcripts import MASK
from consensus_core.rules.text.edits import Edit
from consensus_core.services.plans import storage

# How many revisions back a restore is recognised, since each has to be read.
_RESTORABLE = 100


def text_or_edits(text: str | None, edits: Sequence[Edit] | None) -> str | Sequence[Edit] | None:
    """Give whichever of the two was sent."""
    if text is not None and edits is not None:
        raise Invalid("give Text or Edits, not both")
    return edits if text is None else limits.plan_text(text)


def prepare(
    call: Call,
    plan: Plan,
    change: str | Sequence[Edit],
    revision: int | None,
    *,
    merge: bool,
    again: str,
) -> Draft:
    """Work out the text after a change made from `revision`, or refuse it as stale."""
    sets.check_not_lead(plan)
    current = call.text(plan)
    # A run was shown the text with its secrets masked, and would write the masks over them.
    if call.caller.grant and isinstance(change, str) and change.count(MASK) > current.count(MASK):
        raise Invalid(f"{MASK} stands for a secret that you were not shown; send Edits around it")
    if revision == plan.revision:
        base = current
    elif merge and revision and (earlier := call.db.plans.revision(plan.id, revision)):
        base = earlier.text
    else:
        raise plans.stale(plan, revision, again)
    new = call.compute(revising.redraft, current, call.db.plans.document(plan.id), base, change)
    if not isinstance(new, Draft):
        raise plans.stale(plan, revision, again, conflicts=new)
    return new


def owed(call: Call, project: Project, plan: Plan) -> list[Thread]:
    """List the threads that wait on the caller, or on which they promised or claimed a change."""
    found = call.db.threads.of(plan.id)
    view = call.viewpoint(project, plan, [ThreadSummary.of(each) for each in found])
    return [
        thread
        for thread in found
        if view.me in turns.turn(ThreadSummary.of(thread), view.speakers)
        or rounds.has_promised(thread, view.me)
        or any(claim.speaker == view.me for claim in thread.claims)
    ]


def write(
    call: Call,
    plan: Plan,
    new: Draft,
    responses: Sequence[Response],
    *,
    reports: bool,
    note: str | None = None,
    repin: bool = True,
) -> tuple[Plan, list[Thread]]:
    """Save a draft as the next revision, and give the threads that took a reply for it.

    A thread takes a reply if a change is claimed for it; and with `reports`, if it asked for one.
    """
    restored = None
    if call.caller.is_person and new.differs:
        restored = call.db.plans.revision_with(plan.id, new.text, plan.revision - _RESTORABLE)
    plan, revision = revising.revise(plan, new, call.new_id("rev"), call.stamp)
    revision = attrs.evolve(
        revision,
        note=f"Restored revision {restored}" if restored else note,
        restores=bool(restored),
        causes=tuple(each.cause for each in responses if each.matters and not restored),
    )
    replying = [each for each in responses if each.claimed or (reports and each.words)]
    answered = [reported(each, new, revision, call.new_id("rep")) for each in replying]
    lapsed = [each.thread for each in responses if each.thread.claims and each not in replying]
    call.db.threads.save_places(
        plan.id, [without_claims(each, revision.speaker) for each in lapsed]
    )
    storage.save_revision(call, plan, revision, new, answered, repin=repin)
    call.announce("text", plan)
    for thread in answered:
        call.announce("reply", plan, thread)
    return plan, answered
