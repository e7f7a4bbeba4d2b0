"""A project's tree.

The Context folder comes first at the root, holds only documents and is their only home. Other
folders hold folders and plans, and a plan holds only its Subplans. An item in the archive or the
trash keeps what was under it. A change gives the items that it alters, for the store to save.
"""

from collections import defaultdict
from collections.abc import Iterable, Iterator, Sequence
from datetime import datetime
from typing import Literal, Self, TypeAlias

import attrs

from consensus_core.rules import limits
from consensus_core.rules.errors import Conflict, Invalid, NotFound
from consensus_core.rules.plans import naming
from consensus_core.rules.plans.field_changes import FieldChanges, recorded
from consensus_core.rules.plans.projects import Project
from consensus_core.rules.wire import HIDDEN, SPARSE

ItemKind: TypeAlias = Literal["folder", "plan", "document"]
Shelf: TypeAlias = Literal["tree", "archive", "trash"]


@attrs.frozen(kw_only=True)
class Item:
    """The place of a folder, plan or document. Only a folder has its name here."""

    id: str
    kind: ItemKind
    project: str
    parent: str | None = None
    position: int = 0
    name: str | None = None
    shelf: Shelf = "tree"
    # Where an item in the archive or the trash came from.
    former_parent: str | None = None
    name_changes: FieldChanges = attrs.field(default=(), metadata=HIDDEN, repr=False)

    def renamed(self, name: str, now: datetime) -> Self:
        """Rename a folder, and record that for merges."""
        changes = recorded(self.name_changes, self.name or name, name, now)
        return attrs.evolve(self, name=name, name_changes=changes)


@attrs.frozen(kw_only=True)
class Node:
    """An item with all that is under it."""

    kind: ItemKind
    id: str
    name: str | None = attrs.field(default=None, metadata=SPARSE)
    items: "tuple[Node, ...] | None" = attrs.field(default=None, metadata=SPARSE)


def context_items(project: Project) -> list[Item]:
    """Give the Context folder and the Readme, which every project starts with."""
    folder = Item(id=project.context_folder, kind="folder", project=project.id, name="Context")
    return [folder, Item(id=project.context, kind="document", project=project.id, parent=folder.id)]


def check_not_context(project: Project, item_id: str) -> None:
    """Refuse the Readme and the Context folder, which stay as and where they are."""
    if item_id == project.context:
        raise Conflict("the Readme cannot be renamed, moved, copied or removed")
    if item_id == project.context_folder:
        raise Conflict("the Context folder cannot be renamed, moved, copied or removed")


def check_in_tree(item: Item) -> None:
    """Refuse to rearrange what is archived."""
    if item.shelf != "tree":
        raise Conflict("the plan is archived; restore it first")


def check_archivable(item: Item) -> None:
    """Refuse to archive anything but a plan in the tree."""
    if item.kind != "plan":
        raise Conflict(f"a {item.kind} cannot be archived; only a plan can")
    check_in_tree(item)


def check_restorable(item: Item) -> None:
    """Refuse to restore anything but a plan at the top of the archive."""
    if item.shelf != "archive":
        raise NotFound("no such plan in the archive")
    if item.parent:
        raise Conflict("a Subplan is restored only with its plan; restore that plan")


class Tree:
    """A project's items: all of them, or those that a change needs to know."""

    def __init__(self, project: Project, items: Iterable[Item]) -> None:
        self.project = project
        self.items = {item.id: item for item in items}
        self._children: defaultdict[tuple[Shelf, str | None], list[Item]] = defaultdict(list)
        for item in sorted(self.items.values(), key=lambda item: item.position):
            self._children[item.shelf, item.parent].append(item)

    def children(self, parent: str | None, shelf: Shelf = "tree") -> list[Item]:
        """List what stands directly in an item, or at the root of a shelf."""
        return self._children.get((shelf, parent), [])

    def walk(self, roots: Iterable[Item]) -> Iterator[Item]:
        """Give the items and all that is under them, in reading order."""
        for item in roots:
            yield item
            yield from self.walk(self.children(item.id, item.shelf))

    def node(self, item: Item) -> Node:
        """Nest an item."""
        inside = self.nodes(item.id, item.shelf)
        shown = inside if inside or item.kind == "folder" else None
        return Node(kind=item.kind, id=item.id, name=item.name, items=shown)

    def nodes(self, parent: str | None, shelf: Shelf = "tree") -> tuple[Node, ...]:
        """Nest what stands in an item, or on a shelf."""
        return tuple(map(self.node, self.children(parent, shelf)))

    def lineage(self, item_id: str | None) -> list[str]:
        """List an item's id and its ancestors', upward."""
        return [item_id, *self.lineage(self.items[item_id].parent)] if item_id else []

    def height(self, item: Item) -> int:
        """Count the levels of an item and what is under it."""
        return 1 + max(map(self.height, self.children(item.id, item.shelf)), default=0)

    def is_bare(self) -> bool:
        """Tell whether there is nothing but the Context folder, the Readme and the trash."""
        own = (self.project.context, self.project.context_folder)
        return all(item.id in own or item.shelf == "trash" for item in self.items.values())

    def check_empty(self, folder: Item) -> None:
        """Refuse to delete a folder that holds anything."""
        if self.children(folder.id):
            raise Conflict("the folder is not empty; move or delete what is in it")

    def check_dispensable(self, projects: int) -> None:
        """Refuse to delete this project if it is the last of some, or holds anything."""
        if projects == 1:
            raise Conflict("the last project cannot be deleted")
        if not self.is_bare():
            raise Conflict(
                "the project is not empty; move or delete what is in its tree and archive"
            )

    def objection(self, kind: ItemKind, parent: str | None, height: int = 1) -> str | None:
        """Say why an item cannot go into `parent`, if it cannot."""
        refusal = self._refusal(kind, parent, height)
        return refusal.message if refusal else None

    def check_place(self, kind: ItemKind, parent: str | None, height: int = 1) -> None:
        """Refuse to put an item where it cannot go."""
        if refusal := self._refusal(kind, parent, height):
            raise refusal

    def named_apart(self, item: Item, parent: str | None) -> Item:
        """Rename the copy of a folder, if a folder in `parent` has its name."""
        taken = {sibling.name for sibling in self.children(parent)}
        return attrs.evolve(item, name=naming.copied(item.name, taken)) if item.name else item

    def received(
        self, source: "Tree", item: Item, parent: str | None, before: str | None = None
    ) -> list[Item]:
        """Take an item, with all under it, from this tree or another: before a child, or last."""
        moving = list(source.walk([item]))
        if before == item.id or parent in {each.id for each in moving}:
            raise Invalid("an item cannot be moved into or before itself")
        self.check_place(item.kind, parent, source.height(item))
        siblings = [sibling for sibling in self.children(parent) if sibling.id != item.id]
        index = next(
            (i for i, sibling in enumerate(siblings) if sibling.id == before), len(siblings)
        )
        if before == self.project.context_folder and parent is None:
            index += 1
        root, *rest = self._shelved(moving, "tree")
        placed = [attrs.evolve(root, parent=parent, former_parent=None), *siblings[index:]]
        first = _end(siblings[:index])
        return [*(attrs.evolve(each, position=first + i) for i, each in enumerate(placed)), *rest]

    def put_away(self, item: Item, shelf: Shelf) -> list[Item]:
        """Take an item, with all under it, out of the tree into the archive or the trash."""
        root, *rest = self._shelved(self.walk([item]), shelf)
        position = _end(self.children(None, shelf))
        return [
            attrs.evolve(root, parent=None, former_parent=item.parent, position=position),
            *rest,
        ]

    def adopt(self, item: Item, root: str | None = None) -> Item:
        """Add an imported item: under its parent or `root` if it can go there, else by default."""
        parent = item.parent
        if item.shelf != "tree":
            holder = self.items.get(parent) if parent else None
            fits = holder and holder.shelf == item.shelf and self._has_room(parent, 1)
            parent = parent if fits else None
        elif self.objection(item.kind, parent := parent or root):
            parent = self.default_parent(item.kind)
        position = _end(self.children(parent, item.shelf))
        item = attrs.evolve(item, project=self.project.id, parent=parent, position=position)
        self.items[item.id] = item
        self._children[item.shelf, parent].append(item)
        return item

    def way_back(self, source: "Tree", item: Item) -> str | None:
        """Choose the parent for an item that is restored: its old one, if that can hold it."""
        if self.objection(item.kind, item.former_parent, source.height(item)) is None:
            return item.former_parent
        return self.default_parent(item.kind)

    def default_parent(self, kind: ItemKind) -> str | None:
        """Choose where an item goes when no place is named."""
        return self.project.context_folder if kind == "document" else None

    def _refusal(self, kind: ItemKind, parent: str | None, height: int) -> Invalid | None:
        holder = self.items.get(parent) if parent else None
        context = self.project.context_folder
        if parent is not None and (holder is None or holder.shelf != "tree"):
            return Invalid(
                "Parent is not a folder or plan in this project's tree",
                plain="that place is no longer in the project; choose another",
            )
        if (kind == "document") != (parent == context):
            rule = "documents, and nothing else, go in the Context folder"
            return Invalid(f"{rule} ({context})", plain=rule)
        if holder and holder.kind != "folder" and (holder.kind, kind) != ("plan", "plan"):
            return Invalid(f"a {holder.kind} cannot hold a {kind}")
        if not self._has_room(parent, height):
            return Invalid(f"the tree would be too deep; the limit is {limits.TREE_DEPTH} levels")
        return None

    def _has_room(self, parent: str | None, height: int) -> bool:
        return len(self.lineage(parent)) + height <= limits.TREE_DEPTH

    def _shelved(self, items: Iterable[Item], shelf: Shelf) -> list[Item]:
        return [attrs.evolve(item, shelf=shelf, project=self.project.id) for item in items]


def _end(siblings: Sequence[Item]) -> int:
    return siblings[-1].position + 1 if siblings else 0
