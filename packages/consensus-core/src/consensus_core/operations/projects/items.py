"""Arranging a project's tree: folders, moves, copies and the archive."""

from collections.abc import Iterable
from typing import Annotated, TypeAlias

import attrs

from consensus_core.kernel.call import Call
from consensus_core.kernel.operation import About
from consensus_core.kernel.registry import operation
from consensus_core.operations.common import (
    ItemId,
    PlanId,
    ProjectAnswer,
    ProjectName,
    ProjectVersion,
    shown,
)
from consensus_core.rules import limits
from consensus_core.rules.access.roles import Right
from consensus_core.rules.errors import NotFound
from consensus_core.rules.events import Event
from consensus_core.rules.exchange.history import as_copy
from consensus_core.rules.plans import projects
from consensus_core.rules.plans.tree import (
    Item,
    Node,
    Tree,
    check_archivable,
    check_in_tree,
    check_not_context,
    check_restorable,
)
from consensus_core.rules.plans.views import ProjectView, project_view
from consensus_core.services.plans import set_files, storage

FolderId: TypeAlias = Annotated[str, About("the folder's id")]
FolderName: TypeAlias = Annotated[str, About("the folder's name")]
Destination: TypeAlias = Annotated[str, About("the project that it goes into, by id or name")]
Parent: TypeAlias = Annotated[
    str | None, About("the folder or plan that it goes into; by default the root")
]


@attrs.frozen(kw_only=True)
class FolderCreated:
    """A new folder, and its project."""

    folder: Node
    project: ProjectView

    @property
    def id(self) -> str:
        """The folder's id."""
        return self.folder.id


@attrs.frozen(kw_only=True)
class NodeAnswer:
    """An item with all that is under it, and its project."""

    node: Node
    project: ProjectView

    @property
    def id(self) -> str:
        """The item's id."""
        return self.node.id


@operation("POST /api/projects/{Project}/folders", who=Right.MANAGE, creates=True)
def create_folder(
    call: Call,
    *,
    project: ProjectName,
    name: FolderName,
    parent: Annotated[str | None, About("its parent folder; by default the root")] = None,
    version: ProjectVersion = None,
) -> FolderCreated:
    """Make a folder."""
    home, name, parent = call.project(project), limits.label(name, "Name"), parent or None
    projects.check_version(home, version)
    tree = call.branch(home, parent)
    tree.check_place("folder", parent)
    folder = Item(id=call.new_id("fld"), kind="folder", project=home.id, parent=parent, name=name)
    home = call.reshape(home, [tree.adopt(folder)])
    return FolderCreated(folder=tree.node(folder), project=shown(call, home))


@operation("PUT /api/projects/{Project}/folders/{Folder}", who=Right.MANAGE)
def rename_folder(
    call: Call,
    *,
    project: ProjectName,
    folder: FolderId,
    name: FolderName,
    version: ProjectVersion = None,
) -> ProjectAnswer:
    """Rename a folder. The Context folder cannot be renamed."""
    tree, item = _folder(call, project, folder)
    projects.check_version(tree.project, version)
    renamed = item.renamed(limits.label(name, "Name"), call.now)
    return ProjectAnswer(project=shown(call, call.reshape(tree.project, [renamed])))


@operation("DELETE /api/projects/{Project}/folders/{Folder}", who=Right.MANAGE, destructive=True)
def delete_folder(call: Call, *, project: ProjectName, folder: FolderId) -> ProjectAnswer:
    """Delete an empty folder. The Context folder cannot be deleted."""
    tree, item = _folder(call, project, folder)
    tree.check_empty(item)
    call.db.projects.delete_items([item.id])
    return ProjectAnswer(project=shown(call, call.reshape(tree.project)))


@operation("POST /api/items/{Id}/move", who=Right.MANAGE)
def move_item(
    call: Call,
    *,
    id: ItemId,
    project: Destination,
    parent: Parent = None,
    before: Annotated[str | None, About("the item to put it before; by default last")] = None,
) -> ProjectAnswer:
    """Move a folder, plan or document with its contents, within its project or to another."""
    source, item = _loose(call, id)
    check_in_tree(item)
    set_files.check_may_leave(call, item.id, "move")
    target = call.tree(call.project(project))
    home = call.reshape(target.project, target.received(source, item, parent or None, before))
    if home.id != source.project.id:
        call.reshape(source.project)
    return ProjectAnswer(project=shown(call, home))


@operation("POST /api/items/{Id}/copy", who=Right.MANAGE, creates=True)
def copy_item(call: Call, *, id: ItemId, project: Destination, parent: Parent = None) -> NodeAnswer:
    """Copy a folder, plan or document whole, with its threads and revisions. Every id is new."""
    source, item = _loose(call, id)
    target = call.tree(call.project(project))
    copy = storage.load_bundle(call, source.walk([item])).all_new(call.new_id)
    top = target.named_apart(copy.items[0], parent or None)
    placed = target.received(Tree(source.project, (top, *copy.items[1:])), top, parent or None)
    home = call.reshape(target.project, placed)
    for history in copy.histories:
        storage.save_history(call, as_copy(history))
    announce_all(call, "created", placed)
    return node_answer(call.tree(home), placed[0].id)


@operation("POST /api/items/{Id}/archive", who=Right.MANAGE)
def archive_item(call: Call, *, id: PlanId) -> NodeAnswer:
    """Put a plan and its Subplans in the project's archive, where they can only be read."""
    tree, item = _loose(call, id)
    check_archivable(item)
    set_files.check_may_leave(call, item.id, "archive")
    moved = tree.put_away(item, "archive")
    announce_all(call, "archived", moved)
    return node_answer(call.tree(call.reshape(tree.project, moved)), item.id)


@operation("POST /api/items/{Id}/restore", who=Right.MANAGE)
def restore_item(call: Call, *, id: PlanId) -> NodeAnswer:
    """Restore an archived plan and its Subplans to their old place, or else to the root."""
    tree, item = call.item(id)
    check_restorable(item)
    moved = tree.received(tree, item, tree.way_back(tree, item))
    announce_all(call, "restored", moved)
    return node_answer(call.tree(call.reshape(tree.project, moved)), item.id)


def announce_all(call: Call, kind: str, items: Iterable[Item]) -> None:
    """Log the same change to each plan and document among some items."""
    for item in items:
        if item.kind != "folder":
            call.db.events.append(Event(kind=kind, plan=item.id, audience=item.project))


def node_answer(tree: Tree, item_id: str) -> NodeAnswer:
    """Show an item and its project."""
    return NodeAnswer(node=tree.node(tree.items[item_id]), project=project_view(tree))


def _loose(call: Call, item_id: str) -> tuple[Tree, Item]:
    """Load an item that is not fixed in place, as the Readme and the Context folder are."""
    tree, item = call.item(item_id)
    check_not_context(tree.project, item.id)
    return tree, item


def _folder(call: Call, project: str, folder_id: str) -> tuple[Tree, Item]:
    tree = call.tree(call.project(project))
    item = tree.items.get(folder_id)
    if item is None or item.kind != "folder":
        raise NotFound("no such folder")
    check_not_context(tree.project, item.id)
    return tree, item
