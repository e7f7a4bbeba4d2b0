"""Reserved ids.

A reserved id is an item of no project, on a shelf of its own, with its holder as its parent. Plans
and threads are found through their items, so a query of any project or shelf passes it by.
"""

from collections.abc import Collection

from sqlalchemy import bindparam, delete, insert, select

from consensus_core.adapters.sql.records import Records, batches, each_of
from consensus_core.adapters.sql.tables import STAGED, items

_PLACE = {"project": "", "shelf": STAGED}
_RESERVE = insert(items).values(kind="plan", position=0, **_PLACE)
_HOLDERS = select(items.c.id, items.c.parent, items.c.shelf).where(items.c.id.in_(each_of("ids")))
_ALL_HOLDERS = select(items.c.parent).filter_by(**_PLACE).distinct()
_SOME = select(items.c.id).filter_by(parent=bindparam("holder"), **_PLACE).limit(bindparam("limit"))
_DISCARD = delete(items).where(items.c.id.in_(_SOME))


class SqlStaging(Records):
    """The `StagingRecords` port."""

    def reserve(self, holder: str, item_ids: Collection[str]) -> None:
        self._run_each(_RESERVE, [{"id": each, "parent": holder} for each in item_ids])

    def holders(self, item_ids: Collection[str]) -> dict[str, str]:
        rows = (row for batch in batches(item_ids) for row in self._run(_HOLDERS, ids=batch))
        return {item_id: holder for item_id, holder, shelf in rows if shelf == STAGED}

    def all_holders(self) -> list[str]:
        return [holder for (holder,) in self._rows(_ALL_HOLDERS)]

    def discard(self, holder: str, limit: int) -> int:
        return self._run(_DISCARD, holder=holder, limit=limit).rowcount
