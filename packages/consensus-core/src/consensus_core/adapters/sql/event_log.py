"""The event log. Writers take turns, so positions have no gaps and are in commit order."""

from collections.abc import Collection

from sqlalchemy import bindparam, func, insert, select

from consensus_core.adapters.sql import bodies
from consensus_core.adapters.sql.records import Records, Rows, each_of
from consensus_core.adapters.sql.tables import events
from consensus_core.rules.events import Event

_LAST = func.coalesce(func.max(events.c.position), 0)
_END = select(_LAST)
_APPEND = insert(events).values(position=select(_LAST + 1).scalar_subquery()).inline()
_SOME = select(events.c.position, events.c.body).limit(bindparam("limit"))
_AFTER = _SOME.where(events.c.position > bindparam("position")).order_by(events.c.position)
_LATEST = _SOME.where(
    events.c.kind == bindparam("kind"), events.c.audience.in_(each_of("projects"))
).order_by(events.c.position.desc())


class SqlEvents(Records):
    """The `EventLog` port."""

    def append(self, event: Event) -> None:
        self._change(_APPEND, kind=event.kind, audience=event.audience, body=bodies.dump(event))

    def end(self) -> int:
        return int(self._value(_END))

    def after(self, position: int, limit: int) -> list[Event]:
        return _events(self._run(_AFTER, position=position, limit=limit))

    def latest(self, kind: str, project_ids: Collection[str], limit: int) -> list[Event]:
        return _events(self._run(_LATEST, kind=kind, projects=[*project_ids], limit=limit))


def _events(rows: Rows) -> list[Event]:
    return [bodies.load(body, Event, cursor=str(position)) for position, body in rows]
