"""Loading two revisions of a plan, and comparing them as the caller sees them."""

from consensus_core.kernel.call import Call
from consensus_core.rules.errors import NotFound
from consensus_core.rules.plans import baselines, changes, file_changes
from consensus_core.rules.plans.changes import Change
from consensus_core.rules.plans.plans import Plan, RevisionText
from consensus_core.rules.plans.threads import Thread
from consensus_core.rules.text.source import Reading


def between(call: Call, plan: Plan, start: int, end: int) -> list[RevisionText]:
    """Load two revisions and all between them, oldest first."""
    found = call.db.plans.texts(plan.id, min(start, end), max(start, end))
    if not {start, end} <= {each.revision for each in found}:
        raise NotFound("no such revision")
    return found


def reading(call: Call, plan: Plan) -> Reading:
    """Load the current text as it reads, so that a comparison parses only what differs from it."""
    return Reading(call.text(plan), call.db.plans.document(plan.id))


def by_block(call: Call, plan: Plan, start: int, end: int) -> tuple[Change, ...]:
    """Compare any two revisions."""
    revisions = between(call, plan, start, end)
    linked, known = _linked(call, plan), reading(call, plan)
    found = call.compute(changes.changes, revisions, start, end, linked, _viewer(call), known)
    return found + _of_pictures(call, revisions, start, end)


def since_baseline(call: Call, plan: Plan, end: int) -> tuple[int, tuple[Change, ...]]:
    """Give the caller's baseline, and what changed from it up to a revision."""
    baseline = baselines.of(plan, call.caller.account.id)
    return since(call, plan, baseline or call.db.plans.revisions(plan.id)[0].revision, end)


def since(call: Call, plan: Plan, baseline: int, end: int) -> tuple[int, tuple[Change, ...]]:
    """Give where a review starts, and what changed from there up to a revision."""
    start = min(baseline, end)
    revisions = between(call, plan, start, end)
    if start == end:
        return start, ()
    linked, known = _linked(call, plan), reading(call, plan)
    found = call.compute(changes.for_review, revisions, linked, _viewer(call), known)
    return start, found + _of_pictures(call, revisions, start, end)


def _of_pictures(
    call: Call, revisions: list[RevisionText], start: int, end: int
) -> tuple[Change, ...]:
    if revisions[0].pictures == revisions[-1].pictures:
        return ()
    return call.compute(file_changes.of_pictures, revisions, start, end)


def _linked(call: Call, plan: Plan) -> list[Thread]:
    return [thread for thread in call.db.threads.of(plan.id) if thread.links]


def _viewer(call: Call) -> str | None:
    return call.caller.account.id if call.caller.is_person else None
