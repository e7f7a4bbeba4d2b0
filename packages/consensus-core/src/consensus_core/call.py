"""One call of an operation: who makes it, its transaction, and what it may reach.

An operation reads as straight-line code in one transaction. It loads projects, plans and items
through the call, which checks the operation's declared right in each project that it touches.
"""

from collections.abc import Callable, Iterable, Iterator, Sequence
from contextlib import contextmanager
from datetime import datetime
from typing import Any, NamedTuple, TypeVar, TypeVarTuple

import attrs

from consensus_core import weight
from consensus_core.ports import Transaction, World
from consensus_core.rules.access import accounts, roles, tokens
from consensus_core.rules.access.accounts import Account
from consensus_core.rules.access.callers import Caller, Credentials, identify
from consensus_core.rules.access.roles import Right
from consensus_core.rules.errors import ConsensusError, Forbidden, NotFound, Unauthorized
from consensus_core.rules.events import Event
from consensus_core.rules.plans import plans, projects, turns
from consensus_core.rules.plans.plans import Plan
from consensus_core.rules.plans.projects import Project
from consensus_core.rules.plans.reviewers import Team
from consensus_core.rules.plans.threads import Thread
from consensus_core.rules.plans.tree import Item, Tree
from consensus_core.rules.plans.turns import Gist
from consensus_core.rules.plans.views import Summary, Viewpoint
from consensus_core.rules.runs.connections import Connection
from consensus_core.rules.runs.tasks import Task
from consensus_core.rules.stamps import Stamp
from consensus_core.rules.values import remembered

T = TypeVar("T")
Args = TypeVarTuple("Args")


class Detour(Exception):
    """Leaves a write transaction for slow work, after which the operation starts again."""

    def __init__(self, work: Callable[..., Any], arguments: tuple[Any, ...]) -> None:
        super().__init__()
        self.work, self.arguments = work, arguments


class Memo:
    """The results of a call's detours, kept for its next attempt."""

    def __init__(self, started: datetime, patience: int = 10) -> None:
        self.started = started
        # So that a busy plan cannot starve a writer, the work is done in place after this many.
        self._patience = patience
        self._results: list[tuple[Callable[..., Any], tuple[Any, ...], Any]] = []

    def take(self, detour: Detour) -> None:
        """Do a detour's work. A refusal is kept too, to be raised where the work was asked for."""
        try:
            result = detour.work(*detour.arguments)
        except ConsensusError as refusal:
            result = refusal
        self._results.append((detour.work, detour.arguments, result))

    def recall(self, work: Callable[..., Any], arguments: tuple[Any, ...]) -> Any:
        """Give the result for exactly these arguments, or leave to get it."""
        for known_work, known_arguments, result in self._results:
            if (known_work, known_arguments) == (work, arguments):
                if isinstance(result, ConsensusError):
                    raise result
                return result
        if len(self._results) >= self._patience:
            return work(*arguments)
        raise Detour(work, arguments)


class Sequel(NamedTuple):
    """Work to do once a call has committed, and how to bring its answer up to date afterwards."""

    work: Callable[[], None]
    amend: Callable[["Call", Any], Any] | None


class Call:
    """One attempt at an operation."""

    def __init__(
        self,
        world: World,
        credentials: Credentials,
        right: Right,
        memo: Memo,
        *,
        writes: bool,
        takes_links: bool = False,
    ) -> None:
        self.world = world
        self.new_id = world.new_id
        self.started = memo.started
        self.credentials = credentials
        self.right, self._memo, self._writes = right, memo, writes
        self._takes_links = takes_links
        self._db: Transaction | None = None
        self.sequel: Sequel | None = None

    @property
    def db(self) -> Transaction:
        """The transaction, begun on first use."""
        if self._db is None:
            self._db = self.world.store.begin(write=self._writes)
        return self._db

    def release(self) -> None:
        """End the transaction without committing, before something slow."""
        if self._db is not None:
            db, self._db = self._db, None
            db.close()

    def pause(self, position: int, timeout: float) -> bool:
        """Wait for an event past a position, then see the store afresh. False at the timeout."""
        self.release()
        for stale in ("now", "accounts", "connections", "tasks", "caller"):
            vars(self).pop(stale, None)
        return bool(self.world.store.follow(position, timeout))

    def pause_within(self, seconds: float) -> bool:
        """Wait for the next event, unless this call is then older than some seconds."""
        left = seconds - (self.now - self.started).total_seconds()
        return left > 0 and self.pause(self.db.events.end(), left)

    def compute(self, work: Callable[[*Args], T], *arguments: *Args) -> T:
        """Do slow work, such as a parse, outside the transaction.

        A writer is rolled back, and runs again once the result is in. If what it loads has changed
        meanwhile, so have the arguments, and the work is done afresh: a result is never stale.
        """
        weight.check(*arguments)
        if self._writes:
            result: T = self._memo.recall(work, arguments)
            return result
        self.release()
        return work(*arguments)

    def then(
        self, work: Callable[[], None], *, amend: Callable[["Call", T], T] | None = None
    ) -> None:
        """Do something once this call has committed, and before it answers."""
        self.sequel = Sequel(work, amend)

    @remembered
    def now(self) -> datetime:
        """The time of this attempt."""
        return self.world.clock()

    @remembered
    def accounts(self) -> list[Account]:
        """Every account."""
        return self.db.accounts.all()

    @remembered
    def connections(self) -> list[Connection]:
        """Every connection to a model."""
        return self.db.server.connections()

    @remembered
    def tasks(self) -> tuple[Task, ...]:
        """Every task."""
        return self.db.server.task_changes().tasks

    @remembered
    def caller(self) -> Caller:
        """Who is calling."""
        secret = self.credentials.secret
        token = None if secret is None else self.db.accounts.token(tokens.digest(secret))
        live = token if token and token.is_live(self.now) else None
        if live and live.kind == "link" and not self._takes_links:
            raise Unauthorized("that is a sign-in link; open it, or give it to `consensus login`")
        caller = identify(self.credentials, self.accounts, live)
        caller = attrs.evolve(caller, appointed=self.is_appointed(caller.account))
        if caller.through_clerk and self.world.settings.read().clerk_api:
            roles.check_licence(caller, (project.roles for project in self.db.projects.all()))
        return caller

    def is_appointed(self, account: Account) -> bool:
        """Tell whether the settings name an account as the Administrator."""
        return account.type == "user" and account.has_email(self.world.settings.read().admin_email)

    def account(self, name: str) -> Account:
        """Load an account by its id or login: the caller's own, or any for the Administrator."""
        account = accounts.find(self.accounts, name)
        roles.check_own_account(self.caller, account)
        return account

    @property
    def stamp(self) -> Stamp:
        """The caller's signature on what this attempt writes."""
        return self.caller.stamp(self.now)

    @property
    def names(self) -> dict[str, str]:
        """Each account's display name, by login."""
        return {account.login: account.display for account in self.accounts}

    def projects(self, only: str | None = None) -> list[Project]:
        """List the projects that the caller may read, or just the one that they name."""
        if only is not None:
            return [self.project(only)]
        return [each for each in self.listed_projects() if each.roles.of(self.caller)]

    def listed_projects(self) -> list[Project]:
        """List the projects whose trees the caller may see: for the Administrator, all."""
        reached = (each for each in self.db.projects.all() if self.caller.reaches(each.id))
        return [each for each in reached if roles.sees(self.caller, each.roles)]

    def project(self, reference: str | None) -> Project:
        """Load a project by its id or name. With neither, the server's owner gets the first."""
        if reference is None:
            reference = self.caller.grant.project if self.caller.grant else self.caller.within
        if reference is None and not self.caller.owns_server:
            raise NotFound("no such project; name one in Project")
        if reference is None:
            return self.db.projects.all()[0]
        project = self.db.projects.get(reference) or projects.named(
            self.listed_projects(), reference
        )
        if not self.caller.reaches(project.id):
            raise Forbidden("a run stays inside its own project")
        roles.check_project_right(self.caller, self.right, project.roles)
        return project

    def plan(self, plan_id: str) -> tuple[Project, Plan]:
        """Load a plan or document. A writer is refused an archived one."""
        plan = self.db.plans.get(plan_id)
        if plan is None or plan.trashed:
            raise NotFound("no such plan")
        project = self.project(plan.project)
        if self._writes:
            plans.check_writable(plan)
        return project, plan

    def thread(self, plan: Plan, thread_id: str) -> Thread:
        """Load one of a plan's threads."""
        thread = self.db.threads.get(plan.id, thread_id)
        if thread is None:
            raise NotFound("no such thread")
        return thread

    def text(self, plan: Plan, revision: int | None = None) -> str:
        """Load a plan's markdown, by default the current one."""
        found = self.db.plans.revision(plan.id, plan.revision if revision is None else revision)
        if found is None:
            raise NotFound("no such revision")
        return found.text

    def item(self, item_id: str) -> tuple[Tree, Item]:
        """Load an item of a tree or an archive, and all of its project's items."""
        item = self.db.projects.item(item_id)
        if item is None or item.shelf == "trash":
            raise NotFound("no such item")
        return self.tree(self.project(item.project)), item

    def tree(self, project: Project) -> Tree:
        """Load all of a project's items."""
        return Tree(project, self.db.projects.items(project.id))

    def branch(self, project: Project, parent: str | None) -> Tree:
        """Load just enough of a tree to add to the end of `parent`, however large the project."""
        known = [self.db.projects.last_child(project.id, parent)]
        while parent and (item := self.db.projects.item(parent)) and item.project == project.id:
            known.append(item)
            parent = item.parent
        return Tree(project, filter(None, known))

    def reshape(self, project: Project, items: Iterable[Item] = ()) -> Project:
        """Save a change to a project or its tree, as its next version."""
        project = projects.advanced(project, self.now)
        self.db.projects.save(project)
        self.db.projects.save_items(items)
        self.announce_project(project)
        return project

    def summary(self, project: Project, plan: Plan) -> Summary:
        """Show a plan with the tally of its threads."""
        return self.viewpoint(project, plan).summary(plan)

    def viewpoint(
        self, project: Project, plan: Plan, gists: Sequence[Gist] | None = None
    ) -> Viewpoint:
        """See a plan as the caller does."""
        gists = self.db.threads.gists([plan.id])[plan.id] if gists is None else gists
        speakers = turns.participants(
            self.accounts, project.roles, gists, self.caller, self.connections
        )
        return Viewpoint(gists, speakers, self.caller.speaker, self.team(project))

    def team(self, project: Project) -> Team:
        """See the accounts by their roles in a project."""
        return Team(self.accounts, project.roles)

    def announce(self, kind: str, plan: Plan, thread: Thread | None = None) -> None:
        """Log a change to a plan or one of its threads."""
        thread_id = thread.id if thread else None
        self.db.events.append(
            Event(kind=kind, plan=plan.id, thread=thread_id, audience=plan.project)
        )

    def announce_project(self, project: Project) -> None:
        """Log a change to a project or its tree."""
        self.db.events.append(Event(kind="project", project=project.id, audience=project.id))

    def announce_users(self) -> None:
        """Log a change to the accounts or their tokens. Each stream then checks who follows it."""
        self.db.events.append(Event(kind="users"))


@contextmanager
def attempt(
    world: World,
    credentials: Credentials | None = None,
    right: Right = Right.READ,
    memo: Memo | None = None,
    *,
    writes: bool = False,
    takes_links: bool = False,
) -> Iterator[Call]:
    """Give a call, by default the server's own. A writer commits unless the block raises."""
    call = Call(
        world,
        credentials or Credentials(),
        right,
        memo or Memo(world.clock()),
        writes=writes,
        takes_links=takes_links,
    )
    try:
        yield call
        if writes:
            call.db.commit()
    finally:
        call.release()
