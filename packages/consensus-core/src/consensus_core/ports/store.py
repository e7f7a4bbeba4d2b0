"""The database."""

from collections.abc import Collection, Iterable, Mapping, Sequence
from contextlib import AbstractContextManager
from datetime import datetime
from typing import NamedTuple, Protocol

from consensus_core.ports.governance import GovernanceRecords
from consensus_core.rules.access.accounts import Account
from consensus_core.rules.access.clerk import Heard
from consensus_core.rules.access.tokens import Token
from consensus_core.rules.councils.councils import Council, Speech
from consensus_core.rules.councils.groups import Group
from consensus_core.rules.councils.personas import Persona
from consensus_core.rules.events import Event
from consensus_core.rules.plans.plans import Plan, Revision, RevisionText
from consensus_core.rules.plans.projects import Project
from consensus_core.rules.plans.rounds import Submission
from consensus_core.rules.plans.threads import Thread, ThreadState
from consensus_core.rules.plans.tree import Item, Shelf
from consensus_core.rules.plans.turns import Gist
from consensus_core.rules.runs.commits import Footprint
from consensus_core.rules.runs.connections import Connection
from consensus_core.rules.runs.runs import Run, RunFilter
from consensus_core.rules.runs.tasks import TaskChanges
from consensus_core.rules.runs.transcripts import Entry
from consensus_core.rules.text.visible import Visible
from consensus_core.rules.wire import Json


class Receipt(NamedTuple):
    """The answer to a write that came with an idempotency key, and a digest of its request."""

    request: str
    status: int
    # None if it held a secret.
    body: Json | None


class Match(NamedTuple):
    """A plan, or one of its threads, that a search found."""

    plan: str
    thread: str | None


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

    def default_states(self) -> tuple[str, ...] | None:
        """Give the states of a new project, if they were ever set."""

    def save_default_states(self, states: Sequence[str]) -> None:
        """Set the states of a new project."""

    def connections(self) -> list[Connection]:
        """List the connections to models."""

    def save_connections(self, connections: Sequence[Connection]) -> None:
        """Replace the connections."""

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


class ProjectRecords(Protocol):
    """Projects and the items in their trees."""

    def all(self) -> list[Project]:
        """List the projects in display order."""

    def get(self, project_id: str) -> Project | None:
        """Find a project."""

    def save(self, project: Project) -> None:
        """Save a project. A new one goes last."""

    def reorder(self, project_ids: Sequence[str]) -> None:
        """Set the display order."""

    def delete(self, project_id: str) -> None:
        """Remove a project. What it has in the trash stays there."""

    def item(self, item_id: str) -> Item | None:
        """Find an item, on any shelf."""

    def items(self, project_id: str) -> list[Item]:
        """List a project's items, on every shelf."""

    def last_child(self, project_id: str, parent: str | None) -> Item | None:
        """Find the last item that stands in another, or at the root of a tree."""

    def save_items(self, changed: Iterable[Item]) -> None:
        """Save items."""

    def delete_items(self, item_ids: Iterable[str]) -> None:
        """Remove items for good, each with its plan, revisions and threads."""


class PlanRecords(Protocol):
    """Plans and documents. A plan's item is saved before it."""

    def get(self, plan_id: str) -> Plan | None:
        """Find a plan, on any shelf."""

    def on(self, shelves: Collection[Shelf], project_ids: Collection[str]) -> list[Plan]:
        """List the plans on some shelves of some projects, latest change first."""

    def trashed(self) -> list[Plan]:
        """List the trash, that of deleted projects too, latest change first."""

    def in_review(self, project_ids: Collection[str]) -> list[Plan]:
        """List the plans in some trees that wait for a verdict."""

    def save(self, plan: Plan) -> None:
        """Save a plan's record."""

    def add_revisions(self, plan: Plan, added: Sequence[RevisionText], document: Visible) -> None:
        """Save a plan with more revisions, and how its text now reads."""

    def document(self, plan_id: str) -> Visible:
        """Give a plan's current text as it reads."""

    def revision(self, plan_id: str, number: int) -> RevisionText | None:
        """Find one revision."""

    def revisions(self, plan_id: str) -> list[Revision]:
        """List a plan's revisions without their texts, oldest first."""

    def texts(self, plan_id: str, first: int, last: int) -> list[RevisionText]:
        """List a range of revisions with their texts, oldest first."""

    def revisions_by(self, account_id: str) -> list[tuple[str, Revision]]:
        """List the revisions that an account made, by plan id."""

    def submission(self, project_id: str, key: str) -> Submission | None:
        """Find what a key submitted last."""

    def save_submission(self, submission: Submission) -> None:
        """Save a key's latest submission."""


class ThreadRecords(Protocol):
    """Threads. Their ids are unique within a plan."""

    def get(self, plan_id: str, thread_id: str) -> Thread | None:
        """Find a thread."""

    def of(self, plan_id: str) -> list[Thread]:
        """List a plan's threads, oldest first."""

    def gists(self, plan_ids: Collection[str]) -> Mapping[str, list[Gist]]:
        """Give the gists of each plan's threads, oldest first."""

    def unanswered(
        self, project_ids: Collection[str], states: Collection[ThreadState], speaker: str
    ) -> list[tuple[str, Thread]]:
        """List threads in some trees by plan id, less the contested that `speaker` ended."""

    def settled(self, project_id: str, limit: int) -> list[tuple[str, Thread]]:
        """List a project's resolved and applied threads but for build logs, the latest first."""

    def stamped_by(self, account_id: str) -> list[tuple[str, Thread]]:
        """List the threads that an account may have had a part in, by plan id."""

    def save(self, plan_id: str, changed: Iterable[Thread]) -> None:
        """Save threads."""

    def save_places(self, plan_id: str, changed: Iterable[Thread]) -> None:
        """Save threads on which nothing new was said, so that the search index can stay."""

    def delete(self, plan_id: str, thread_id: str) -> None:
        """Remove a thread."""


class RunRecords(Protocol):
    """Runs, which go with their project; and what they changed, which goes with its plan."""

    def get(self, run_id: str) -> Run | None:
        """Find a run."""

    def live(self) -> list[Run]:
        """List the runs that have a place in the queue, in press order."""

    def listed(self, wanted: RunFilter, limit: int) -> list[Run]:
        """List runs, the latest press first."""

    def save(self, run: Run) -> None:
        """Save a run."""

    def delete(self, run_id: str) -> None:
        """Remove a run with its transcript."""

    def prompt(self, run_id: str) -> str:
        """Give a run's package."""

    def save_prompt(self, run_id: str, prompt: str) -> None:
        """Set a saved run's package."""

    def entries(self, run_id: str) -> list[Entry]:
        """Give a run's transcript."""

    def save_entries(self, run_id: str, entries: Mapping[int, Entry]) -> None:
        """Save entries of a transcript, by their place."""

    def footprints(self, plan_id: str) -> list[Footprint]:
        """List what runs on a plan changed that is not committed yet, oldest first."""

    def save_footprints(self, plan_id: str, kept: Sequence[Footprint]) -> None:
        """Replace that list."""


class CouncilRecords(Protocol):
    """Councils with their speeches, and the groups and personas that they are made from."""

    def get(self, council_id: str) -> Council | None:
        """Find a council."""

    def running(self) -> list[str]:
        """List the ids of the councils that are not over."""

    def listed(self, audiences: Collection[str], plan_id: str | None, limit: int) -> list[Council]:
        """List the councils of some audiences, the latest first."""

    def save(self, council: Council) -> None:
        """Save a council."""

    def delete(self, council_id: str) -> None:
        """Remove a council with its speeches."""

    def brief(self, council_id: str) -> str:
        """Give what a council was told of its plan."""

    def save_brief(self, council_id: str, brief: str) -> None:
        """Set a saved council's brief."""

    def speeches(self, council_id: str) -> list[Speech]:
        """List a council's speeches in the order that they came."""

    def add_speech(self, council_id: str, speech: Speech) -> None:
        """Save a speech."""

    def groups(self) -> list[Group]:
        """List the groups."""

    def save_groups(self, groups: Sequence[Group]) -> None:
        """Replace the groups."""

    def personas(self) -> list[Persona]:
        """List this server's own personas."""

    def save_personas(self, personas: Sequence[Persona]) -> None:
        """Replace them."""


class SearchIndex(Protocol):
    """The full-text index, which saving plans and threads keeps up to date."""

    def find(self, wanted: Sequence[str], project_ids: Collection[str], limit: int) -> list[Match]:
        """Find what has every term, outside the trash: titles, then texts, then threads."""


class EventLog(Protocol):
    """Every change, in the order of its commit. A position is a cursor read as a number."""

    def append(self, event: Event) -> None:
        """Add an event, to be seen when the transaction commits."""

    def end(self) -> int:
        """Give the position of the last event."""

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
    def threads(self) -> ThreadRecords:
        """Threads."""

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

    def begin(self, *, write: bool) -> Transaction:
        """Start a transaction."""

    def follow(self, position: int, timeout: float) -> list[Event]:
        """Wait until any process logs events past a position. Give none if time runs out first."""

    def holding(self, name: str) -> AbstractContextManager[bool]:
        """Hold a name against all other processes, if it is free. A crash lets go of it."""

    def close(self) -> None:
        """Let go of the database."""
