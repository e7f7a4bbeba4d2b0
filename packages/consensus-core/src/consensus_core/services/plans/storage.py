"""Loading and saving whole plans, for the operations that make, copy and revise them."""

from collections.abc import Iterable, Sequence

import attrs

from consensus_core.kernel.call import Call
from consensus_core.rules.exchange.history import Bundle, History
from consensus_core.rules.ids import ITEM_ID_KINDS
from consensus_core.rules.plans import plans, revising, sets
from consensus_core.rules.plans.addresses import Origin
from consensus_core.rules.plans.pictures import Picture
from consensus_core.rules.plans.plans import Plan, PlanKind, RevisionText, SetFile
from consensus_core.rules.plans.projects import Project
from consensus_core.rules.plans.revising import Draft
from consensus_core.rules.plans.threads import Thread
from consensus_core.rules.plans.tree import Item
from consensus_core.rules.text.visible import Visible
from consensus_core.services.plans import set_files


def start_plan(
    call: Call,
    item: Item,
    title: str,
    state: str | None,
    text: str,
    document: Visible,
    *,
    origin: Origin | None = None,
    pictures: tuple[Picture, ...] = (),
    files: tuple[SetFile, ...] = (),
) -> Plan:
    """Save the plan or document of a saved item, at its first revision."""
    first = plans.first_revision(call.new_id("rev"), text, call.stamp)
    first = attrs.evolve(first, origin=origin, pictures=pictures, files=files)
    plan = plans.create(item.id, title, state, item.project, first)
    plan = plans.at_head(attrs.evolve(plan, origin=origin), first, document)
    call.db.plans.add_revisions(plan, [first], document)
    return plan


def save_revision(
    call: Call,
    plan: Plan,
    revision: RevisionText,
    new: Draft,
    answered: Sequence[Thread] = (),
    *,
    repin: bool = True,
) -> None:
    """Save a plan's next revision and the threads that it answered, and carry the others along.

    A file's set takes a revision too. Without `repin`, that is left to the caller.
    """
    if lead := set_files.lead_of(call, plan):
        revision = attrs.evolve(revision, may_tick=lead.was_approved and bool(plan.progress))
    call.db.plans.add_revisions(plan, [revision], new.after)
    done = {thread.id for thread in answered}
    others = [thread for thread in call.db.threads.of(plan.id) if thread.id not in done]
    moves = zip(others, revising.carried(others, new.alignment), strict=True)
    call.db.threads.save_places(plan.id, [after for before, after in moves if after != before])
    call.db.threads.save(plan.id, answered)
    if lead and repin and (pin := lead.file(plan.id)) and not pin.removed:
        pin_files(call, revising.judged_after(lead, new), f"Changed {pin.path}")


def pin_files(call: Call, lead: Plan, note: str) -> None:
    """Give a set a revision that pins its files as they now stand, unless it has one."""
    pins = tuple(
        pin if pin.removed else sets.pinned(file, pin.path)
        for pin, file in set_files.members(call, lead)
    )
    current, text = call.text(lead), sets.manifest(pins)
    if (sets.present(pins), text) != (sets.present(lead.files), current):
        new = revising.draft(current, call.db.plans.document(lead.id), text)
        lead = attrs.evolve(lead, files=pins)
        lead, revision = revising.revise(lead, new, call.new_id("rev"), call.stamp)
        save_revision(call, lead, attrs.evolve(revision, note=note), new)
        call.announce("text", lead)


def load_history(call: Call, plan: Plan) -> History:
    """Load all of a plan."""
    revisions = tuple(call.db.plans.texts(plan.id, 1, plan.revision))
    threads = tuple(call.db.threads.of(plan.id))
    return History(
        plan,
        revisions,
        threads,
        call.db.plans.document(plan.id),
        call.db.pictures.of(plan.id) if any(each.pictures for each in revisions) else {},
        tuple(call.db.builds.of(plan.id)) if any(each.build for each in threads) else (),
    )


def load_bundle(call: Call, items: Iterable[Item]) -> Bundle:
    """Load some items with all that they hold."""
    items = tuple(items)
    records = filter(None, (call.db.plans.get(item.id) for item in items))
    return Bundle(items, tuple(load_history(call, plan) for plan in records))


def save_history(call: Call, history: History, stored_revisions: int = 0) -> None:
    """Save all of a plan whose item is saved."""
    plan = plans.at_head(history.plan, history.revisions[-1], history.document)
    call.db.plans.add_revisions(plan, history.revisions[stored_revisions:], history.document)
    call.db.pictures.add(plan.id, history.pictures)
    call.db.threads.save(history.plan.id, history.threads)
    call.db.builds.save(history.plan.id, history.builds)


def place_new(call: Call, project: Project, kind: PlanKind, parent: str | None) -> Item:
    """Make the item for a new plan or document, at the end of `parent`."""
    parent = parent or (project.context_folder if kind == "document" else None)
    tree = call.branch(project, parent)
    tree.check_place(kind, parent)
    new_id = call.new_id(ITEM_ID_KINDS[kind])
    return tree.adopt(Item(id=new_id, kind=kind, project=project.id, parent=parent))
