"""Projects and their items."""

from collections.abc import Iterable, Sequence
from typing import Any

import attrs
from sqlalchemy import Integer, bindparam, delete, exists, func, insert, select, update

from consensus_core.adapters.sql import bodies
from consensus_core.adapters.sql.records import Records, batches, each_of
from consensus_core.adapters.sql.tables import STAGED, items, projects
from consensus_core.rules.plans.field_changes import FieldChange
from consensus_core.rules.plans.projects import Project
from consensus_core.rules.plans.tree import Item, Shelf

_THIS = projects.c.id == bindparam("project")
_ALL = select(projects.c.body).order_by(projects.c.position)
_GET = select(projects.c.body).where(_THIS)
_UPDATE = update(projects).where(_THIS)
_ADD = insert(projects).values(
    position=select(func.coalesce(func.max(projects.c.position), 0) + 1).scalar_subquery()
)
_DELETE = delete(projects).where(_THIS)
_COLUMNS = items.c.keys()
_SHELVED = select(items).where(items.c.shelf != STAGED)
_ITEM = _SHELVED.where(items.c.id == bindparam("id"))
_AMONG = _SHELVED.where(items.c.id.in_(each_of("ids")))
_ITEMS = select(items).where(items.c.project == bindparam("project"))
_LAST = _ITEMS.where(items.c.shelf == "tree").order_by(items.c.position.desc()).limit(1)
_LAST_IN = _LAST.where(items.c.parent == bindparam("parent"))
_LAST_AT_ROOT = _LAST.where(items.c.parent.is_(None))
_ON_SHELF = (items.c.project == bindparam("project")) & (items.c.shelf == bindparam("shelf"))
# By whether the place is a root, since only `=` and `IS NULL` use the index on both databases.
_IN_PLACE = {
    True: _ON_SHELF & items.c.parent.is_(None),
    False: _ON_SHELF & (items.c.parent == bindparam("parent")),
}
_INNER = items.alias("inner_items")
_HOLDS_ANY = exists().where(
    _INNER.c.project == items.c.project,
    _INNER.c.shelf == items.c.shelf,
    _INNER.c.parent == items.c.id,
)
_CHILDREN = {
    is_root: select(items.c.id, items.c.kind, items.c.position, items.c.name, _HOLDS_ANY)
    .where(place)
    .order_by(items.c.position)
    .offset(bindparam("start", type_=Integer))
    .limit(bindparam("count", type_=Integer))
    for is_root, place in _IN_PLACE.items()
}
_COUNT = {is_root: select(func.count()).where(place) for is_root, place in _IN_PLACE.items()}
_COUNT_BEFORE = {
    is_root: count.where(items.c.position < bindparam("position"))
    for is_root, count in _COUNT.items()
}
_DELETE_ITEMS = delete(items).where(items.c.id.in_(each_of("ids")))


class SqlProjects(Records):
    """The `ProjectRecords` port."""

    def all(self) -> list[Project]:
        return [bodies.recall(body, Project) for (body,) in self._rows(_ALL)]

    def get(self, project_id: str) -> Project | None:
        body = self._value(_GET, project=project_id)
        return bodies.recall(body, Project) if body else None

    def save(self, project: Project) -> None:
        body = bodies.dump(project)
        if not self._run(_UPDATE, project=project.id, body=body).rowcount:
            self._run(_ADD, id=project.id, body=body)

    def reorder(self, project_ids: Sequence[str]) -> None:
        self._run_each(_UPDATE, [{"project": p, "position": n} for n, p in enumerate(project_ids)])

    def delete(self, project_id: str) -> None:
        self._run(_DELETE, project=project_id)

    def item(self, item_id: str) -> Item | None:
        return next(map(_item, self._rows(_ITEM, id=item_id)), None)

    def find_items(self, item_ids: Iterable[str]) -> dict[str, Item]:
        found = (self._run(_AMONG, ids=batch) for batch in batches(item_ids))
        return {row.id: _item(row) for rows in found for row in rows}

    def items(self, project_id: str) -> list[Item]:
        return list(map(_item, self._rows(_ITEMS, project=project_id)))

    def last_child(self, project_id: str, parent: str | None) -> Item | None:
        statement = _LAST_IN if parent else _LAST_AT_ROOT
        row = self._run(statement, project=project_id, parent=parent).first()
        return _item(row) if row else None

    def children(
        self, project_id: str, shelf: Shelf, parent: str | None, indexes: range
    ) -> list[tuple[Item, bool]]:
        place: dict[str, Any] = {"project": project_id, "shelf": shelf, "parent": parent}
        rows = self._rows(_CHILDREN[not parent], start=indexes.start, count=len(indexes), **place)
        return [
            (Item(id=id, kind=kind, position=position, name=name, **place), bool(holds_any))
            for id, kind, position, name, holds_any in rows
        ]

    def count_children(self, project_id: str, shelf: Shelf, parent: str | None) -> int:
        return int(self._value(_COUNT[not parent], project=project_id, shelf=shelf, parent=parent))

    def index(self, item: Item) -> int:
        place = {"project": item.project, "shelf": item.shelf, "parent": item.parent}
        return int(self._value(_COUNT_BEFORE[not item.parent], position=item.position, **place))

    def save_items(self, changed: Iterable[Item]) -> None:
        self._upsert(items, ("id",), [_row(item) for item in changed])

    def delete_items(self, item_ids: Iterable[str]) -> None:
        for batch in batches(item_ids):
            self._run(_DELETE_ITEMS, ids=batch)


def _item(row: Sequence[Any]) -> Item:
    fields = dict(zip(_COLUMNS, row, strict=True))
    changes = fields.pop("name_changes")
    return Item(**fields, name_changes=(*bodies.load_all(changes, FieldChange),) if changes else ())


def _row(item: Item) -> dict[str, Any]:
    changes = bodies.dump(item.name_changes) if item.name_changes else None
    return attrs.asdict(item, recurse=False) | {"name_changes": changes}
