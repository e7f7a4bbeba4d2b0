"""The database."""

from collections.abc import Collection, Sequence
from contextlib import AbstractContextManager
from datetime import datetime
from typing import NamedTuple, Protocol

from consensus_core.ports.auto_answer_records import AutoAnswerRecords
from consensus_core.ports.build_records import BuildRecords
from consensus_core.ports.governance import GovernanceRecords
from consensus_core.ports.notice_records import LeaseRecords, WebhookRecords
from consensus_core.ports.plan_records import Match as Match  # noqa: PLC0414 (programs import it from here)
from consensus_core.ports.plan_records import (
    PictureRecords,
    PlanRecords,
    ProjectRecords,
    SearchIndex,
    ThreadRecords,
)
from consensus_core.ports.shared_records import AssignmentRecords, SignInFailures
from consensus_core.ports.staging_records import StagingRecords
from consensus_core.ports.work_records import CouncilRecords, RunRecords
from consensus_core.rules.access.accounts import Account
from consensus_core.rules.access.clerk import Heard
from consensus_core.rules.access.tokens import Token
from consensus_core.rules.events import Event
from consensus_core.rules.runs.budgets import Meter
from consensus_core.rules.runs.connections import Connection
from consensus_core.rules.runs.tasks import TaskChanges
from consensus_core.rules.wire import Json


class Receipt(NamedTuple):
    """The answer to a write that came with an idempotency key, and a digest of its request."""

    request: str
    status: int
    # None if it held a secret.
    body: Json | None


class AccountRecords(Protocol):
    """Accounts and their tokens."""

    def all(self) -> list[Account]:
        """List the accounts, oldest first."""

    def save(self, account: Account) -> None:
        """Save an account. A new login is written into all that the account has stamped."""

    def delete(self, account_id: str) -> None:
        """Remove an account and its tokens. What it stamped keeps its login."""

    def token(self, digest: str) -> Token | None:
        """Find a token, expired or not."""

    def tokens(self, account_id: str) -> list[Token]:
        """List an account's tokens of every kind, oldest first."""

    def save_token(self, token: Token) -> None:
        """Save a token."""

    def delete_tokens(self, digests: Collection[str]) -> None:
        """Remove tokens."""

    def heard(self, clerk_id: str) -> Heard:
        """Give what Clerk's events have said of a person."""

    def save_heard(self, clerk_id: str, heard: Heard) -> None:
        """Keep what Clerk's events have said of a person."""


class ServerRecords(Protocol):
    """The settings that live in the database, and receipts."""

    def projects_root(self) -> str | None:
        """Give the home's folder of projects, as it was when the database was last opened there."""

    def save_projects_root(self, root: str) -> None:
        """Note the home's folder of projects."""

    def default_states(self) -> tuple[str, ...] | None:
        """Give the states of a new project, if they were ever set."""

    def save_default_states(self, states: Sequence[str]) -> None:
        """Set the states of a new project."""

    def connections(self) -> list[Connection]:
        """List the connections to models."""

    def save_connections(self, connections: Sequence[Connection]) -> None:
        """Replace the connections."""

    def meter(self) -> Meter:
        """Give the tokens that the connections spent on the last day that any did."""

    def save_meter(self, meter: Meter) -> None:
        """Replace that count."""

    def task_changes(self) -> TaskChanges:
        """Give how the tasks differ from the shipped ones."""

    def save_task_changes(self, changes: TaskChanges) -> None:
        """Set how the tasks differ from the shipped ones."""

    def has_workers(self) -> bool:
        """Tell whether a `consensus worker` is there to do the long work."""

    def receipt(self, caller: str, key: str, since: datetime) -> Receipt | None:
        """Find what a caller's key answered, unless that was before `since`."""

    def save_receipt(
        self, caller: str, key: str, receipt: Receipt, now: datetime, since: datetime
    ) -> None:
        """Keep an answer, and forget all from before `since`."""


class EventLog(Protocol):
    """Every change, in the order of its commit. A position is a cursor read as a number."""

    def append(self, event: Event, expires: datetime | None = None) -> None:
        """Add an event, to be seen when the transaction commits."""

    def drop_expired(self, now: datetime) -> None:
        """Remove some of the events that have expired, but never the last of the log."""

    def end(self) -> int:
        """Give the position of the last event."""

    def extend(self, added: Collection[Event]) -> None:
        """Add many events at once."""

    def after(self, position: int, limit: int) -> list[Event]:
        """List the next events."""

    def latest(self, kind: str, project_ids: Collection[str], limit: int) -> list[Event]:
        """List the last events of a kind in some projects, the latest first."""


class Transaction(Protocol):
    """One consistent view of the store. Writers take turns, so what a writer read stays true."""

    @property
    def server(self) -> ServerRecords:
        """Settings and receipts."""

    @property
    def accounts(self) -> AccountRecords:
        """Accounts and their tokens."""

    @property
    def projects(self) -> ProjectRecords:
        """Projects and their items."""

    @property
    def plans(self) -> PlanRecords:
        """Plans and their revisions."""

    @property
    def staging(self) -> StagingRecords:
        """The ids of imports that are under way."""

    @property
    def pictures(self) -> PictureRecords:
        """The pictures of plans."""

    @property
    def threads(self) -> ThreadRecords:
        """Threads."""

    @property
    def builds(self) -> BuildRecords:
        """The rounds of builds."""

    @property
    def runs(self) -> RunRecords:
        """Runs."""

    @property
    def councils(self) -> CouncilRecords:
        """Councils."""

    @property
    def governance(self) -> GovernanceRecords:
        """Boards, and all that is on them."""

    @property
    def leases(self) -> LeaseRecords:
        """The leases of agents that are listening."""

    @property
    def webhooks(self) -> WebhookRecords:
        """Projects' webhooks."""

    @property
    def auto_answers(self) -> AutoAnswerRecords:
        """The projects that answer by themselves."""

    @property
    def assignments(self) -> AssignmentRecords:
        """Which process has which work."""

    @property
    def sign_in_failures(self) -> SignInFailures:
        """Recent sign-ins that failed."""

    @property
    def search(self) -> SearchIndex:
        """The full-text index."""

    @property
    def events(self) -> EventLog:
        """The event log."""

    def commit(self) -> None:
        """Make the writes durable."""

    def close(self) -> None:
        """End the transaction, undoing whatever was not committed."""


class Store(Protocol):
    """The database."""

    @property
    def grace_seconds(self) -> float:
        """How long a living process may need to hold a name again, if the database can drop it."""

    def begin(self, *, write: bool) -> Transaction:
        """Start a transaction."""

    def give_way(self) -> None:
        """Pause between writes, so that a writer who is waiting in any process has its turn."""

    def follow(self, position: int, timeout: float) -> list[Event]:
        """Wait until any process logs events past a position. Give none if time runs out first."""

    def holding(self, name: str) -> AbstractContextManager[bool]:
        """Hold a name against all other processes, if it is free. A crash lets go of it."""

    def is_held(self, name: str) -> bool:
        """Tell whether a name is held."""

    def shrink(self) -> None:
        """Give the space of what was deleted back to the disk, as far as that can be done now."""

    def close(self) -> None:
        """Let go of the database."""
