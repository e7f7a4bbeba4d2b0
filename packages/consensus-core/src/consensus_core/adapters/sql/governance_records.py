"""Boards and what is on them, and the ledger."""

from collections.abc import Callable, Collection
from datetime import datetime
from typing import Any, Generic, NamedTuple, TypeVar

from sqlalchemy import Connection, bindparam, delete, func, insert, select

from consensus_core.adapters.sql import bodies, secret_fields
from consensus_core.adapters.sql.audit_log import SqlAudit
from consensus_core.adapters.sql.keyring import Keyring
from consensus_core.adapters.sql.records import Records, Rows, each_of
from consensus_core.adapters.sql.tables import governed, ledger
from consensus_core.ports import AuditLog, Ledger, Repository
from consensus_core.rules.governance.agents import Agent
from consensus_core.rules.governance.approvals import Approval
from consensus_core.rules.governance.boards import Board
from consensus_core.rules.governance.jobs import Claim, Job, JobSubmission, JobVote
from consensus_core.rules.governance.ledger import UNIT, Balance, LedgerEntry
from consensus_core.rules.governance.workflows.destinations import Destination
from consensus_core.rules.governance.workflows.flows import Workflow, WorkflowRun, retired_key
from consensus_core.rules.governance.workflows.schedules import Schedule
from consensus_core.rules.secrets import UNREADABLE
from consensus_core.rules.wire import format_time

T = TypeVar("T")

_OF_KIND = governed.c.kind == bindparam("kind")
_THIS = governed.c.id == bindparam("key")
_BODIES = select(governed.c.body).where(_OF_KIND)
_GET = _BODIES.where(_THIS)
_ALL = _BODIES.order_by(governed.c.number)
_KEYS = select(governed.c.id).where(_OF_KIND)
_KEYS_UNDER = _KEYS.where(governed.c.parent.in_(each_of("parents")))
_ON = _BODIES.where(governed.c.board.in_(each_of("boards"))).order_by(governed.c.number.desc())
_LATEST_ON = _ON.limit(bindparam("limit"))
# These two are sorted here, since an ORDER BY would draw the planner to the wrong index.
_NUMBERED = select(governed.c.number, governed.c.body).where(_OF_KIND)
_UNDER = _NUMBERED.where(governed.c.parent == bindparam("parent"))
_DUE = _NUMBERED.where(governed.c.due <= bindparam("until"))
_NEXT_DUE = select(func.min(governed.c.due)).where(_OF_KIND)
_DELETE = delete(governed).where(_OF_KIND, _THIS)
_ADD_ENTRY = insert(ledger)
_PURSE = (
    select(ledger.c.type, func.sum(ledger.c.millionths))
    .where(ledger.c.agent == bindparam("agent"))
    .group_by(ledger.c.type)
)
_ENTRIES = (
    select(ledger.c.body).where(ledger.c.board.in_(each_of("boards"))).order_by(ledger.c.number)
)
_EVER = "9999"


class Place(NamedTuple):
    """The columns that a value is found by."""

    id: str
    board: str | None = None
    parent: str | None = None
    due: datetime | None = None


class SqlRepository(Records, Generic[T]):
    """The `Kept` port."""

    def __init__(
        self,
        connection: Connection,
        kind: str,
        cls: type[T],
        place: Callable[[T], Place],
        keyring: Keyring,
    ) -> None:
        super().__init__(connection)
        self._kind, self._class, self._place = kind, cls, place
        self._keyring = keyring if kind in secret_fields.PATHS else None

    def get(self, key: str) -> T | None:
        return next(iter(self._values(self._run(_GET, kind=self._kind, key=key))), None)

    def all(self) -> list[T]:
        return self._values(self._run(_ALL, kind=self._kind))

    def keys(self, parents: Collection[str] | None = None) -> list[str]:
        query = _KEYS if parents is None else _KEYS_UNDER
        return [*self._run(query, kind=self._kind, parents=[*(parents or ())]).scalars()]

    def on(self, board_ids: Collection[str], limit: int | None = None) -> list[T]:
        query = _ON if limit is None else _LATEST_ON
        return self._values(self._run(query, kind=self._kind, boards=[*board_ids], limit=limit))[
            ::-1
        ]

    def under(self, parent: str) -> list[T]:
        return self._values(sorted(self._run(_UNDER, kind=self._kind, parent=parent)))

    def due(self, until: datetime | None = None) -> list[T]:
        latest = format_time(until) if until else _EVER
        return self._values(sorted(self._run(_DUE, kind=self._kind, until=latest)))

    def save(self, value: T) -> None:
        place = self._place(value)
        body = bodies.dump(value)
        if self._keyring:
            stored = (
                self._run(_GET, kind=self._kind, key=place.id).scalar()
                if UNREADABLE in body
                else None
            )
            body = secret_fields.encrypted(self._kind, body, self._keyring, stored)
        row = {"kind": self._kind, **place._asdict(), "body": body}
        self._upsert(
            governed, ("kind", "id"), [row | {"due": place.due and format_time(place.due)}]
        )

    def delete(self, key: str) -> None:
        self._run(_DELETE, kind=self._kind, key=key)

    def _values(self, rows: Rows | list[Any]) -> list[T]:
        return [bodies.load(self._decrypted(row.body), self._class) for row in rows]

    def _decrypted(self, body: str) -> str:
        if self._keyring and secret_fields.may_be_encrypted(body):
            return secret_fields.decrypted(body, self._keyring.keys())
        return body


class SqlLedger(Records):
    """The `Ledger` port."""

    def add(self, entry: LedgerEntry) -> None:
        self._run(
            _ADD_ENTRY,
            agent=entry.agent_id,
            type=entry.type,
            board=entry.board_id,
            millionths=int(entry.amount / UNIT),
            body=bodies.dump(entry),
        )

    def purse(self, agent: str) -> Balance:
        return Balance({kind: total * UNIT for kind, total in self._run(_PURSE, agent=agent)})

    def entries(self, board_ids: Collection[str]) -> list[LedgerEntry]:
        found = self._run(_ENTRIES, boards=[*board_ids]).scalars()
        return [bodies.load(body, LedgerEntry) for body in found]


class SqlGovernance(Records):
    """The `GovernanceRecords` port. The names of the kinds are part of the format."""

    def __init__(self, connection: Connection, keyring: Keyring) -> None:
        super().__init__(connection)

        def kept(kind: str, cls: type[T], place: Callable[[T], Place]) -> Repository[T]:
            return SqlRepository(connection, kind, cls, place, keyring)

        self.boards = kept("board", Board, lambda x: Place(x.id, parent=x.project))
        self.agents = kept("agent", Agent, lambda x: Place(x.id))
        self.approvals = kept(
            "approval", Approval, lambda x: Place(x.id, x.board_id, x.run_id, x.due)
        )
        self.jobs = kept("job", Job, lambda x: Place(x.id, x.board_id))
        self.claims = kept("claim", Claim, lambda x: Place(x.id, parent=x.job_id))
        self.submissions = kept("submission", JobSubmission, lambda x: Place(x.id, parent=x.job_id))
        self.votes = kept("vote", JobVote, lambda x: Place(x.id, parent=x.job_id))
        self.workflows = kept("workflow", Workflow, _place_of_workflow)
        self.flows = kept("flow", WorkflowRun, _place_of_run)
        self.schedules = kept(
            "schedule", Schedule, lambda x: Place(x.workflow_id, x.board_id, due=x.next_run_at)
        )
        self.destinations = kept("destination", Destination, lambda x: Place(x.name))
        self.ledger: Ledger = SqlLedger(connection)
        self.audit: AuditLog = SqlAudit(connection)

    def next_due(self) -> datetime | None:
        times = (self._run(_NEXT_DUE, kind=kind).scalar() for kind in ("approval", "schedule"))
        return min(map(datetime.fromisoformat, filter(None, times)), default=None)


def _place_of_workflow(workflow: Workflow) -> Place:
    if workflow.retired:
        return Place(retired_key(workflow.id, workflow.version))
    return Place(workflow.id, workflow.board_id)


def _place_of_run(run: WorkflowRun) -> Place:
    parent = None if run.completed_at else run.workflow_id
    return Place(run.id, run.board_id, parent, run.created_at if run.is_moving else None)
