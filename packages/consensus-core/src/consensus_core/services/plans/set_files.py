"""Finding a set's files and a file's set, and reading a plan or a whole set."""

from collections.abc import Iterable, Iterator

import attrs

from consensus_core.kernel.call import Call
from consensus_core.rules.errors import NotFound
from consensus_core.rules.plans import baselines, sets
from consensus_core.rules.plans.pictures import Picture
from consensus_core.rules.plans.plans import Plan, RevisionText, SetFile
from consensus_core.rules.plans.sets import SetRef
from consensus_core.rules.plans.threads import Thread
from consensus_core.rules.values import recast


@attrs.frozen(kw_only=True)
class PlanText:
    """One plan's text at some revision, its path in the repository if known, and its threads."""

    plan: str
    path: str | None
    revision: int
    text: str
    threads: tuple[Thread, ...]
    pictures: tuple[Picture, ...] = ()


def lead_of(call: Call, plan: Plan) -> Plan | None:
    """Find the set that a plan is a file of, or was until it was removed."""
    item = call.db.projects.item(plan.id) if plan.origin else None
    lead = call.db.plans.get(item.parent) if item and item.parent else None
    return lead if lead and lead.file(plan.id) else None


def reference(call: Call, plan: Plan) -> SetRef | None:
    """Name a file's set, and its path there."""
    lead = lead_of(call, plan)
    pin = lead and lead.file(plan.id)
    return recast(lead, SetRef, path=pin.path, removed=pin.removed) if lead and pin else None


def members(
    call: Call, lead: Plan, pins: Iterable[SetFile] | None = None
) -> Iterator[tuple[SetFile, Plan]]:
    """Load a set's files, the removed ones too: by default those of its current revision."""
    for pin in lead.files if pins is None else pins:
        # Only a Subplan is under the lead's rights, and an imported revision may name any plan.
        item = call.db.projects.item(pin.id)
        if item and item.parent == lead.id and (file := call.db.plans.get(pin.id)):
            yield pin, file


def revision(call: Call, plan: Plan, number: int | None = None) -> RevisionText:
    """Load one of a plan's revisions, by default the current one."""
    found = call.db.plans.revision(plan.id, plan.revision if number is None else number)
    if found is None:
        raise NotFound("no such revision")
    return found


def texts(call: Call, plan: Plan, number: int | None = None) -> list[PlanText]:
    """Read a plan at a revision; or for a set, its list and then each file as that pinned it.

    The threads are as they stand now. The list has no path, and removed files are left out.
    """
    own = revision(call, plan, number)
    files = members(call, plan, sets.present(own.files))
    return [
        PlanText(
            plan=each.id,
            path=found.origin.path if found.origin and not found.files else None,
            revision=found.revision,
            text=found.text,
            threads=tuple(call.db.threads.of(each.id)),
            pictures=found.pictures,
        )
        for each, found in [
            (plan, own),
            *((file, _at(revision(call, file, pin.revision), pin, own)) for pin, file in files),
        ]
    ]


def threads(call: Call, plan: Plan) -> list[Thread]:
    """List a plan's threads, with those of its files. Removing a file settles none of them."""
    plans = [plan, *(file for _, file in members(call, plan))]
    return [thread for each in plans for thread in call.db.threads.of(each.id)]


def mark_files_reviewed(call: Call, lead: Plan, number: int) -> None:
    """Move the caller's baseline on each file to where one revision of the lead pinned it."""
    pins = sets.present(revision(call, lead, number).files) if lead.files else []
    for pin, file in members(call, lead, pins):
        call.db.plans.save(baselines.marked(file, pin.revision, call.stamp))


def check_not_file(call: Call, plan: Plan, action: str) -> None:
    """Refuse to do to one file what can only be done to its set."""
    if lead := lead_of(call, plan):
        raise sets.only_as_a_whole(lead, action)


def check_may_leave(call: Call, item_id: str, action: str) -> None:
    """Refuse to take a file from under its set, unless it has been removed from the set."""
    plan = call.db.plans.get(item_id)
    if plan and (found := reference(call, plan)) and not found.removed:
        check_not_file(call, plan, action)


def _at(file: RevisionText, pin: SetFile, lead: RevisionText) -> RevisionText:
    """Give a file the path that it had in a revision of its set. A rename is no revision of it."""
    return attrs.evolve(file, origin=sets.origin_of(pin.path, lead.origin))
