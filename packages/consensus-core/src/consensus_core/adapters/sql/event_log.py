"""The event log. Writers take turns, so positions are in commit order.

A position follows the last one stored. Only events that expired leave gaps.
"""

from collections.abc import Collection
from datetime import datetime

from sqlalchemy import bindparam, delete, func, insert, select

from consensus_core.adapters.sql import bodies
from consensus_core.adapters.sql.records import Records, Rows, each_of
from consensus_core.adapters.sql.tables import events
from consensus_core.rules.events import Event
from consensus_core.rules.wire import format_time

# A backlog is spread over many writes, so that none of them is slow.
_DROPPED_AT_ONCE = 500

_LAST = func.coalesce(func.max(events.c.position), 0)
_END = select(_LAST)
_APPEND = insert(events).values(position=select(_LAST + 1).scalar_subquery()).inline()
_EXPIRED = select(events.c.position).where(events.c.expires < bindparam("now"))
_DROP = delete(events).where(
    events.c.position.in_(_EXPIRED.limit(_DROPPED_AT_ONCE)),
    events.c.position < _END.correlate(None).scalar_subquery(),  # or its position would come again
)
_SOME = select(events.c.position, events.c.body).limit(bindparam("limit"))
_AFTER = _SOME.where(events.c.position > bindparam("position")).order_by(events.c.position)
_LATEST = _SOME.where(
    events.c.kind == bindparam("kind"), events.c.audience.in_(each_of("projects"))
).order_by(events.c.position.desc())


class SqlEvents(Records):
    """The `EventLog` port."""

    def append(self, event: Event, expires: datetime | None = None) -> None:
        self._change(_APPEND, **_row(event), expires=expires and format_time(expires))

    def drop_expired(self, now: datetime) -> None:
        self._change(_DROP, now=format_time(now))

    def end(self) -> int:
        return int(self._value(_END))

    def extend(self, added: Collection[Event]) -> None:
        self._run_each(_APPEND, [*map(_row, added)])

    def after(self, position: int, limit: int) -> list[Event]:
        return _events(self._run(_AFTER, position=position, limit=limit))

    def latest(self, kind: str, project_ids: Collection[str], limit: int) -> list[Event]:
        return _events(self._run(_LATEST, kind=kind, projects=[*project_ids], limit=limit))


def _row(event: Event) -> dict[str, str | None]:
    return {"kind": event.kind, "audience": event.audience, "body": bodies.dump(event)}


def _events(rows: Rows) -> list[Event]:
    return [bodies.load(body, Event, cursor=str(position)) for position, body in rows]
