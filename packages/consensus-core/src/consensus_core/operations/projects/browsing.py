"""Reading a part of the trees, at a cost that does not grow with the rest."""

from collections import defaultdict
from collections.abc import Iterator, Mapping, Sequence
from typing import Annotated

import attrs

from consensus_core.kernel.call import Call
from consensus_core.kernel.operation import About
from consensus_core.kernel.registry import operation
from consensus_core.operations.common import ItemId
from consensus_core.rules import limits
from consensus_core.rules.access.roles import Right
from consensus_core.rules.errors import NotFound
from consensus_core.rules.plans.browsing import TreeGap, TreeRow, archive_id, shown_ranges
from consensus_core.rules.plans.projects import Project
from consensus_core.rules.plans.tree import Item, Shelf
from consensus_core.rules.plans.views import ListedNode, ProjectRef
from consensus_core.rules.values import recast
from consensus_core.services.plans import awaiting
from consensus_core.services.plans.listing import summaries

_USUAL_ROWS = 12
_MOST_ROWS = 100_000


@attrs.frozen(kw_only=True)
class OpenTree:
    """The `rows` in all that is open, by its id; and the open projects that have an archive."""

    rows: dict[str, tuple[TreeRow, ...]]
    with_archive: tuple[str, ...]


@attrs.frozen(kw_only=True)
class Location:
    """An item, what is `above` it from the root down, and its nearest `siblings` with itself."""

    project: ProjectRef
    above: tuple[ListedNode, ...]
    node: ListedNode
    siblings: tuple[ListedNode, ...]


@operation("POST /api/tree", who=Right.READ, only_reads=True)
def read_tree(
    call: Call,
    *,
    open: Annotated[Sequence[str], About("ids of projects and items, or PROJECT/archive")] = (),
    reveal: Annotated[Sequence[str], About("items to show, with their ancestors open")] = (),
    rows: Annotated[
        dict[str, int] | None, About(f"by id, how many items to list, if not {_USUAL_ROWS}")
    ] = None,
) -> OpenTree:
    """List the contents of the projects, folders and plans in Open."""
    limits.check_range(len(reveal), 0, limits.RESULTS, "the number of items in Reveal")
    for size in (rows or {}).values():
        limits.check_range(size, 1, _MOST_ROWS, "each of Rows")
    reader, archived = _Reader(call, open, rows or {}), []
    homes = {home.id: home for home in call.projects()}
    for item in filter(None, map(call.db.projects.item, reveal)):
        if item.project in homes and item.shelf != "trash":
            reader.reveal(item)
    for home in (each for each in homes.values() if each.id in reader.open):
        reader.read(home, "tree", None)
        if call.db.projects.count_children(home.id, "archive", None):
            archived.append(home.id)
            reader.read(home, "archive", None)
    return OpenTree(rows=reader.rows, with_archive=tuple(archived))


@operation("GET /api/items/{Id}/location", who=Right.READ)
def locate_item(call: Call, *, id: ItemId) -> Location:
    """Find a folder, plan or document in its tree: its ancestors and nearest siblings."""
    records = call.db.projects
    item = records.item(id)
    if item is None or item.shelf == "trash":
        raise NotFound("no such item")
    home, index = call.project(item.project), records.index(item)
    # Moving it down one place puts it before the second that follows.
    near = records.children(home.id, item.shelf, item.parent, range(max(index - 1, 0), index + 3))

    def node(each: Item) -> ListedNode:
        return recast(call.db.plans.get(each.id) or each, ListedNode)

    return Location(
        project=recast(home, ProjectRef),
        above=tuple(map(node, _lineage(call, item)))[:0:-1],
        node=node(item),
        siblings=tuple(node(each) for each, _ in near),
    )


class _Reader:
    """Reads down from a project, into whatever is open."""

    def __init__(self, call: Call, opened: Sequence[str], sizes: Mapping[str, int]) -> None:
        self._call, self._sizes, self.open = call, sizes, set(opened)
        self._revealed: defaultdict[str, list[int]] = defaultdict(list)
        self.rows: dict[str, tuple[TreeRow, ...]] = {}

    def reveal(self, item: Item) -> None:
        self.open.add(item.project)
        for each in _lineage(self._call, item):
            holder = _holder_id(each.project, each.shelf, each.parent)
            self.open.add(holder)
            self._revealed[holder].append(self._call.db.projects.index(each))

    def read(self, home: Project, shelf: Shelf, parent: str | None) -> None:
        if (holder := _holder_id(home.id, shelf, parent)) not in self.open:
            return
        call, found = self._call, list(self._children(home, shelf, parent, holder))
        plans = [plan for row in found if (plan := call.db.plans.get(row.id))]
        by_id = {each.id: each for each in summaries(call, [home], plans)}
        for index, row in enumerate(found):
            if plan := by_id.get(row.id):
                waiting = plan.tally.waiting_on[call.caller.speaker]
                waiting += bool(awaiting.review_due(call, home, plan))
                waiting += bool(awaiting.returned(call, home, plan))
                waiting = 0 if plan.archived else waiting
                found[index] = attrs.evolve(row, name=plan.title, plan=plan, waiting=waiting)
            if row.has_items or not plan:
                self.read(home, shelf, row.id)
        self.rows[holder] = tuple(found)

    def _children(
        self, home: Project, shelf: Shelf, parent: str | None, holder: str
    ) -> Iterator[TreeRow]:
        records = self._call.db.projects
        total = records.count_children(home.id, shelf, parent)
        end, following = 0, ""
        for part in shown_ranges(
            total, self._sizes.get(holder, _USUAL_ROWS), self._revealed[holder]
        ):
            found = records.children(home.id, shelf, parent, range(part.start, part.stop + 1))
            gap = TreeGap(count=part.start - end, first=following) if part.start > end else None
            for item, has_items in found[: len(part)]:
                yield recast(item, TreeRow, name=item.name or "", has_items=has_items, gap=gap)
                gap = None
            end, following = part.stop, found[-1][0].id if found else ""


def _holder_id(project_id: str, shelf: Shelf, parent: str | None) -> str:
    return parent or (archive_id(project_id) if shelf == "archive" else project_id)


def _lineage(call: Call, item: Item) -> list[Item]:
    """List an item and its ancestors, upward."""
    parent = call.db.projects.item(item.parent) if item.parent else None
    return [item, *(_lineage(call, parent) if parent else ())]
