"""Projects and their items."""

from collections.abc import Iterable, Sequence

import attrs
from sqlalchemy import bindparam, delete, func, insert, select, update

from consensus_core.adapters.sql import bodies
from consensus_core.adapters.sql.records import Records, batches, each_of
from consensus_core.adapters.sql.tables import items, projects
from consensus_core.rules.plans.projects import Project
from consensus_core.rules.plans.tree import Item

_THIS = projects.c.id == bindparam("project")
_ALL = select(projects.c.body).order_by(projects.c.position)
_GET = select(projects.c.body).where(_THIS)
_UPDATE = update(projects).where(_THIS)
_ADD = insert(projects).values(
    position=select(func.coalesce(func.max(projects.c.position), 0) + 1).scalar_subquery()
)
_DELETE = delete(projects).where(_THIS)
_ITEM = select(items).where(items.c.id == bindparam("id"))
_ITEMS = select(items).where(items.c.project == bindparam("project"))
_LAST = _ITEMS.where(items.c.shelf == "tree").order_by(items.c.position.desc()).limit(1)
_LAST_IN = _LAST.where(items.c.parent == bindparam("parent"))
_LAST_AT_ROOT = _LAST.where(items.c.parent.is_(None))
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
        row = self._run(_ITEM, id=item_id).mappings().first()
        return Item(**row) if row else None

    def items(self, project_id: str) -> list[Item]:
        return [Item(**row) for row in self._run(_ITEMS, project=project_id).mappings()]

    def last_child(self, project_id: str, parent: str | None) -> Item | None:
        statement = _LAST_IN if parent else _LAST_AT_ROOT
        row = self._run(statement, project=project_id, parent=parent).mappings().first()
        return Item(**row) if row else None

    def save_items(self, changed: Iterable[Item]) -> None:
        self._upsert(items, ("id",), [attrs.asdict(item) for item in changed])

    def delete_items(self, item_ids: Iterable[str]) -> None:
        for batch in batches(item_ids):
            self._run(_DELETE_ITEMS, ids=batch)
