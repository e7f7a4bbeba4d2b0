"""Settings and receipts."""

import json
from collections.abc import Sequence
from datetime import datetime
from functools import lru_cache

from sqlalchemy import Connection as SqlConnection
from sqlalchemy import bindparam, delete, select

from consensus_core.adapters.sql import bodies, locks, secret_fields
from consensus_core.adapters.sql.keyring import Keyring, Keys
from consensus_core.adapters.sql.records import Records
from consensus_core.adapters.sql.secret_fields import CONNECTIONS
from consensus_core.adapters.sql.tables import (
    receipts,
    settings,
)
from consensus_core.ports import Receipt
from consensus_core.rules.runs.budgets import Meter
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

    def __init__(self, connection: SqlConnection, keyring: Keyring) -> None:
        super().__init__(connection)
        self._keyring = keyring

    def projects_root(self) -> str | None:
        root: str | None = json.loads(self._setting("projects_root") or "null")
        return root

    def save_projects_root(self, root: str) -> None:
        self._save("projects_root", root)

    def default_states(self) -> tuple[str, ...] | None:
        body = self._setting("states")
        return tuple(json.loads(body)) if body else None

    def save_default_states(self, states: Sequence[str]) -> None:
        self._save("states", states)

    def connections(self) -> list[Connection]:
        body = self._setting(CONNECTIONS) or "[]"
        keys = self._keyring.keys() if secret_fields.may_be_encrypted(body) else ()
        return list(_connections(body, keys))

    def save_connections(self, connections: Sequence[Connection]) -> None:
        body, stored = bodies.dump(list(connections)), self._setting(CONNECTIONS)
        body = secret_fields.encrypted(CONNECTIONS, body, self._keyring, stored)
        self._upsert(settings, ("name",), [{"name": CONNECTIONS, "body": body}])

    def meter(self) -> Meter:
        return bodies.load(self._setting("meter") or "{}", Meter)

    def save_meter(self, meter: Meter) -> None:
        self._save("meter", meter)

    def task_changes(self) -> TaskChanges:
        return bodies.load(self._setting("tasks") or "{}", TaskChanges)

    def save_task_changes(self, changes: TaskChanges) -> None:
        self._save("tasks", changes)

    def has_workers(self) -> bool:
        return locks.has_workers(self._connection)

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
def _connections(body: str, keys: Keys) -> Sequence[Connection]:
    return bodies.load_all(secret_fields.decrypted(body, keys), Connection)
