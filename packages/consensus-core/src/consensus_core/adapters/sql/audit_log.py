"""The audit. Its head is recorded apart from its rows, so that losing the last of them shows."""

import json
from collections.abc import Collection, Iterator
from typing import Any

from sqlalchemy import Row, Select, false, insert, select

from consensus_core.adapters.sql.server_records import Settings
from consensus_core.adapters.sql.tables import audit
from consensus_core.rules.errors import Unavailable
from consensus_core.rules.governance.audit import AuditEvent, Head, Labels, Link, matches
from consensus_core.rules.wire import from_wire

_APPEND = insert(audit)
_PAGE = 200


class SqlAudit(Settings):
    """The `AuditLog` port."""

    def head(self) -> Head:
        return Head(*json.loads(self._setting("audit") or "[]"))

    def append(self, link: Link) -> None:
        self._run(
            _APPEND, number=link.number, body=link.body, hash=link.hash, **link.labels._asdict()
        )
        self._save("audit", [link.number, link.hash])

    def links(self) -> Iterator[Link]:
        for row in self._pages(select(audit), backwards=False):
            labels = Labels(*(getattr(row, name) for name in Labels._fields))
            yield Link(row.number, row.body, row.hash, labels)

    def boards(self, labels: Labels) -> list[str]:
        query = select(audit.c.board).filter_by(**_given(labels))
        return [*filter(None, set(self._run(query).scalars()))]

    def newest(
        self, labels: Labels, board_ids: Collection[str | None] | None, words: str = ""
    ) -> Iterator[AuditEvent]:
        query = select(audit.c.number, audit.c.body).filter_by(**_given(labels))
        if board_ids is not None:
            on_none = audit.c.board.is_(None) if None in board_ids else false()
            query = query.where(audit.c.board.in_([*filter(None, board_ids)]) | on_none)
        for row in self._pages(query, backwards=True):
            # Here and not in SQL, since SQLite knows the case of ASCII alone.
            if matches(row.body, words):
                yield _event(row)

    def _pages(
        self, query: Select[*tuple[Any, ...]], *, backwards: bool
    ) -> Iterator[Row[*tuple[Any, ...]]]:
        number = audit.c.number
        query = page = query.order_by(number.desc() if backwards else number).limit(_PAGE)
        while rows := self._run(page).all():
            yield from rows
            page = query.where(number < rows[-1].number if backwards else number > rows[-1].number)


def _given(labels: Labels) -> dict[str, str]:
    return {name: value for name, value in labels._asdict().items() if value is not None}


def _event(row: Row[*tuple[Any, ...]]) -> AuditEvent:
    try:
        return from_wire(json.loads(row.body), AuditEvent)
    except ValueError:
        raise Unavailable(
            f"audit event {row.number} is damaged; run `consensus audit verify`"
        ) from None
