"""Settings and receipts."""

import json
from collections.abc import Sequence
from datetime import datetime
from functools import lru_cache

from sqlalchemy import bindparam, delete, select

from consensus_core.adapters.sql import bodies, holds
from consensus_core.adapters.sql.records import Records
from consensus_core.adapters.sql.tables import (
    receipts,
    settings,
)
from consensus_core.ports import Receipt
from consensus_core.rules.runs.connections import Connection
from consensus_core.rules.runs.tasks import TaskChanges
from consensus_core.rules.wire import format_time

_SETTING = select(settings.c.body).where(settings.c.name == bindparam("name"))
_RECEIPT = select(receipts.c.body).where(
    receipts.c.caller == bindparam("caller"),
    receipts.c.key == bindparam("key"),
    receipts.c.at >= bindparam("since"),
)
_FORGET = delete(receipts).where(receipts.c.at < bindparam("since"))


class Settings(Records):
    """Records of which some are few enough to be kept as one setting."""

    def _setting(self, name: str) -> str | None:
        body: str | None = self._value(_SETTING, name=name)
        return body

    def _save(self, name: str, value: object) -> None:
        self._upsert(settings, ("name",), [{"name": name, "body": bodies.dump(value)}])


class SqlServer(Settings):
    """The `ServerRecords` port."""

    def default_states(self) -> tuple[str, ...] | None:
        body = self._setting("states")
        return tuple(json.loads(body)) if body else None

    def save_default_states(self, states: Sequence[str]) -> None:
        self._save("states", states)

    def connections(self) -> list[Connection]:
        return list(_connections(self._setting("connections")))

    def save_connections(self, connections: Sequence[Connection]) -> None:
        self._save("connections", list(connections))

    def task_changes(self) -> TaskChanges:
        return bodies.load(self._setting("tasks") or "{}", TaskChanges)

    def save_task_changes(self, changes: TaskChanges) -> None:
        self._save("tasks", changes)

    def has_workers(self) -> bool:
        return holds.has_workers(self._connection)

    def receipt(self, caller: str, key: str, since: datetime) -> Receipt | None:
        body = self._run(_RECEIPT, caller=caller, key=key, since=format_time(since)).scalar()
        return Receipt(*json.loads(body)) if body else None

    def save_receipt(
        self, caller: str, key: str, receipt: Receipt, now: datetime, since: datetime
    ) -> None:
        self._run(_FORGET, since=format_time(since))
        row = {"caller": caller, "key": key, "at": format_time(now), "body": json.dumps(receipt)}
        self._upsert(receipts, ("caller", "key"), [row])


@lru_cache(maxsize=8)  # each is a speaker, so every look at a thread reads them
def _connections(body: str | None) -> Sequence[Connection]:
    return bodies.load_all(body, Connection)
