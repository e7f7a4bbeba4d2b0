"""What governance stores, and what it needs from outside."""

from collections.abc import Collection, Iterator
from datetime import datetime
from typing import Protocol, TypeVar

from consensus_core.ports.work import Stop
from consensus_core.rules.governance.agents import Agent
from consensus_core.rules.governance.approvals import Approval
from consensus_core.rules.governance.audit import AuditEvent, Head, Labels, Link
from consensus_core.rules.governance.boards import Board
from consensus_core.rules.governance.guards import Evaluator, Evaluators
from consensus_core.rules.governance.jobs import Claim, Job, JobSubmission, JobVote
from consensus_core.rules.governance.ledger import Balance, LedgerEntry
from consensus_core.rules.governance.payloads import Scanner
from consensus_core.rules.governance.workflows.destinations import Destination
from consensus_core.rules.governance.workflows.flows import Workflow, WorkflowRun
from consensus_core.rules.governance.workflows.schedules import Schedule
from consensus_core.rules.wire import Json

T = TypeVar("T")


class Repository(Protocol[T]):
    """The values of one kind. Each list is oldest first."""

    def get(self, key: str) -> T | None:
        """Find one."""

    def all(self) -> list[T]:
        """List them."""

    def keys(self, parents: Collection[str] | None = None) -> list[str]:
        """List their keys, in any order; or only those under some parents."""

    def on(self, board_ids: Collection[str], limit: int | None = None) -> list[T]:
        """List those on some boards; or the latest few."""

    def under(self, parent: str) -> list[T]:
        """List those of a job, a run, a project, or a workflow that has not finished them."""

    def due(self, until: datetime | None = None) -> list[T]:
        """List those that the clock or a worker has yet to see to: ever, or by some time."""

    def save(self, value: T) -> None:
        """Save one."""

    def delete(self, key: str) -> None:
        """Remove one."""


class Ledger(Protocol):
    """Credits."""

    def add(self, entry: LedgerEntry) -> None:
        """Make an entry."""

    def purse(self, agent: str) -> Balance:
        """Sum an agent's entries."""

    def entries(self, board_ids: Collection[str]) -> list[LedgerEntry]:
        """List the entries made on some boards, oldest first."""


class AuditLog(Protocol):
    """The audit's chain."""

    def head(self) -> Head:
        """Give the end of the chain as it was last recorded."""

    def append(self, link: Link) -> None:
        """Add a link, and record it as the end."""

    def links(self) -> Iterator[Link]:
        """Give the whole chain, from its start."""

    def boards(self, labels: Labels) -> list[str]:
        """List the ids of the boards that have events with some labels."""

    def newest(
        self, labels: Labels, board_ids: Collection[str | None] | None, words: str = ""
    ) -> Iterator[AuditEvent]:
        """Give the events that match, newest first: anywhere, or on some boards (None for none)."""


class GovernanceRecords(Protocol):
    """Boards, and all that is on them."""

    boards: Repository[Board]
    agents: Repository[Agent]
    approvals: Repository[Approval]
    jobs: Repository[Job]
    claims: Repository[Claim]
    submissions: Repository[JobSubmission]
    votes: Repository[JobVote]
    workflows: Repository[Workflow]
    flows: Repository[WorkflowRun]
    schedules: Repository[Schedule]
    destinations: Repository[Destination]
    ledger: Ledger
    audit: AuditLog

    def next_due(self) -> datetime | None:
        """Give the earliest time at which an approval or a schedule needs the clock."""


class Outside(Protocol):
    """What guards and workflows use beyond the store. A failure is an `Unavailable`."""

    @property
    def scanner(self) -> Scanner:
        """Finds secrets, and reads diffs."""

    @property
    def evaluators(self) -> Evaluators:
        """The custom evaluators."""

    def add_evaluator(self, action_type: str, name: str, evaluator: Evaluator) -> None:
        """Add one, or replace one of the same type and name."""

    def local_zone(self) -> str:
        """Name this machine's time zone."""

    def firings(self, expression: str, zone: str, after: datetime) -> Iterator[datetime]:
        """Give the times of a cron expression, or refuse it."""

    def post(self, destination: Destination, message_id: str, body: Json, stop: Stop) -> int:
        """Send a signed webhook, and give the status of the answer."""

    def pull_request(self, destination: Destination, repo: str, number: int, stop: Stop) -> Json:
        """Read a pull request, as the payload of a `code_merge`."""

    def merge(self, destination: Destination, pull_request: Json, method: str, stop: Stop) -> Json:
        """Merge exactly the commit that was read, unless that has been done."""


Kept = Repository  # its name in 0.1.0
