"""The trash."""

from collections import Counter
from collections.abc import Iterator, Sequence
from datetime import datetime
from typing import Annotated

import attrs

from consensus_core.kernel.call import Call
from consensus_core.kernel.operation import About
from consensus_core.kernel.registry import operation
from consensus_core.operations.common import PlanId
from consensus_core.operations.projects.items import NodeAnswer, announce_all, node_answer
from consensus_core.rules.access.roles import Right, Roles
from consensus_core.rules.errors import Conflict, Forbidden, NotFound
from consensus_core.rules.events import Event
from consensus_core.rules.plans.plans import Plan
from consensus_core.rules.plans.projects import Project
from consensus_core.rules.plans.tree import ItemKind, Tree, check_not_context
from consensus_core.rules.plans.views import ProjectRef
from consensus_core.rules.values import recast
from consensus_core.rules.wire import SPARSE
from consensus_core.services.plans import set_files


@attrs.frozen(kw_only=True)
class Trashed:
    """The ids of a plan that went to the trash, and of its Subplans."""

    trashed: str
    subplans: tuple[str, ...]


@attrs.frozen(kw_only=True)
class TrashEntry:
    """A plan or document that was put in the trash. With no `project`, that has been deleted."""

    id: str
    kind: ItemKind
    title: str
    updated: datetime
    project: ProjectRef | None
    subplans: int
    may_restore: bool


@attrs.frozen(kw_only=True)
class TrashList:
    """What is in the trash, the latest change first. `entries` counts Subplans with their plan."""

    plans: tuple[Plan, ...]
    entries: tuple[TrashEntry, ...] = attrs.field(default=(), metadata=SPARSE)


@attrs.frozen(kw_only=True)
class Emptied:
    """How many plans and documents are gone."""

    emptied: int


@operation("DELETE /api/plans/{Id}", who=Right.MANAGE, destructive=True)
def delete_plan(call: Call, *, id: PlanId) -> Trashed:
    """Put a plan or document in the trash, with its Subplans. A Readme cannot be deleted."""
    project, plan = call.plan(id)
    check_not_context(project, plan.id)
    set_files.check_may_leave(call, plan.id, "delete")
    tree = call.tree(project)
    moved = tree.put_away(tree.items[plan.id], "trash")
    announce_all(call, "trashed", moved)
    call.reshape(project, moved)
    call.db.events.append(Event(kind="trash"))
    return Trashed(trashed=plan.id, subplans=tuple(item.id for item in moved[1:]))


@operation("GET /api/trash", who=Right.APPOINT)
def list_trash(call: Call) -> TrashList:
    """List the trash of the projects that you are an Owner of. The Administrator sees all of it."""
    is_administrator = call.caller.is_administrator
    owned = {each.id: each for each in call.projects() if _is_owner(call, each.roles)}
    if not (owned or is_administrator):
        raise Forbidden("the trash is for a project's Owners, and the Administrator")
    call.check(next((each.roles for each in owned.values()), Roles()))
    plans = [each for each in call.db.plans.trashed() if is_administrator or each.project in owned]
    return TrashList(plans=tuple(plans), entries=tuple(_entries(call, plans)))


@operation("POST /api/trash/{Id}/restore", who=Right.MANAGE)
def restore_trashed(
    call: Call,
    *,
    id: PlanId,
    project: Annotated[
        str | None,
        About("where it goes; by default its own project, unless that was deleted", usual=False),
    ] = None,
) -> NodeAnswer:
    """Restore a plan or document from the trash, to its old place if that still exists."""
    item = call.db.projects.item(id)
    if item is None or item.shelf != "trash":
        raise NotFound("no such plan in the trash")
    if call.db.projects.get(item.project):
        origin = call.project(item.project)
        target = call.tree(call.project(project) if project else origin)
    else:
        target = call.tree(_new_home(call, project))
    set_files.check_may_leave(call, item.id, "restore")
    source = Tree(target.project, call.db.projects.items(item.project))
    moved = target.received(source, item, target.way_back(source, item))
    announce_all(call, "restored", moved)
    home = call.reshape(target.project, moved)
    call.db.events.append(Event(kind="trash"))
    return node_answer(call.tree(home), item.id)


@operation("DELETE /api/trash", who=Right.OWN_SERVER, destructive=True)
def empty_trash(call: Call) -> Emptied:
    """Permanently remove everything in the trash of every project."""
    gone = [plan.id for plan in call.db.plans.trashed()]
    call.db.projects.delete_items(gone)
    call.db.events.append(Event(kind="trash"))
    call.then(call.world.store.shrink)
    return Emptied(emptied=len(gone))


def _new_home(call: Call, named: str | None) -> Project:
    """Load the project chosen for what outlived its own. We never guess, since others read it."""
    if not call.caller.owns_server:
        raise Forbidden("its project was deleted, so only the server's owner can restore it")
    if not named:
        raise Conflict(
            "its project was deleted; say where it goes with Project",
            plain="its project was deleted; choose a project to restore it into",
            candidates=[each.name for each in call.projects()],
        )
    return call.project(named)


def _is_owner(call: Call, roles: Roles) -> bool:
    return roles.grants(call.caller.account, Right.MANAGE)


def _entries(call: Call, plans: Sequence[Plan]) -> Iterator[TrashEntry]:
    homes = {each.id: each for each in call.db.projects.all()}
    parents = {
        item.id: item.parent
        for project_id in {plan.project for plan in plans}
        for item in call.db.projects.items(project_id)
    }

    def top(item_id: str) -> str:
        return top(parent) if (parent := parents[item_id]) else item_id

    sizes = Counter(top(plan.id) for plan in plans)
    for plan in (each for each in plans if each.id in sizes):
        home = homes.get(plan.project)
        yield recast(
            plan,
            TrashEntry,
            project=recast(home, ProjectRef) if home else None,
            subplans=sizes[plan.id] - 1,
            may_restore=_is_owner(call, home.roles if home else Roles()),
        )
