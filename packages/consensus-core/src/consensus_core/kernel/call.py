"""One call of an operation: who makes it, its transaction, and what it may reach.

An operation reads as straight-line code in one transaction. It loads projects, plans and items
through the call, which checks the operation's declared right in each project that it touches.
"""

from collections.abc import Callable, Iterable, Iterator, Mapping, Sequence
from contextlib import AbstractContextManager, closing, contextmanager
from copy import copy
from datetime import datetime
from typing import Any, NamedTuple, TypeVar, TypeVarTuple

import attrs

from consensus_core import offload
from consensus_core.kernel.compute import ComputeCache, ComputeNeeded
from consensus_core.kernel.stages import stages_of
from consensus_core.ports import Transaction, World
from consensus_core.rules.access import accounts, roles, tokens
from consensus_core.rules.access.accounts import Account
from consensus_core.rules.access.callers import Caller, Credentials, identify
from consensus_core.rules.access.roles import Right, Roles
from consensus_core.rules.errors import Forbidden, NotFound, Unauthorized
from consensus_core.rules.events import PROGRESS_LASTS, Event
from consensus_core.rules.plans import plans, projects, samples, turns
from consensus_core.rules.plans.plans import Plan
from consensus_core.rules.plans.projects import Project
from consensus_core.rules.plans.reviewers import Team
from consensus_core.rules.plans.stages import Stage
from consensus_core.rules.plans.threads import Thread
from consensus_core.rules.plans.tree import Item, Tree
from consensus_core.rules.plans.turns import ThreadSummary
from consensus_core.rules.plans.views import Summary, Viewpoint
from consensus_core.rules.runs.connections import Connection
from consensus_core.rules.runs.tasks import Task
from consensus_core.rules.stamps import Stamp
from consensus_core.rules.values import remembered

T = TypeVar("T")
Args = TypeVarTuple("Args")

# How often a waiting call asks whether its caller has hung up.
CHECK_SECONDS = 2
_EVENTS_AT_ONCE = 1000


class AfterCommit(NamedTuple):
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
        cache: ComputeCache,
        *,
        writes: bool,
        takes_links: bool = False,
    ) -> None:
        self.world = world
        self.new_id = world.new_id
        self.started = cache.started
        self.credentials = credentials
        self.right, self._cache, self._writes = right, cache, writes
        self._takes_links = takes_links
        self._db: Transaction | None = None
        self.after_commit: list[AfterCommit] = []
        # Whether the declared right has been checked against a project or an account.
        self.right_checked = False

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

    def has_hung_up(self) -> bool:
        """Tell whether the caller has closed its connection, as a killed process does."""
        is_connected = self.credentials.is_connected
        return is_connected is not None and not is_connected()

    def compute(self, work: Callable[[*Args], T], *arguments: *Args) -> T:
        """Do slow work, such as a parse, outside the transaction.

        A writer is rolled back, and runs again once the result is in. If what it loads has changed
        meanwhile, so have the arguments, and the work is done afresh: a result is never stale.
        """
        offload.check(*arguments)
        if self._writes:
            result: T = self._cache.recall(work, arguments)
            return result
        self.release()
        return work(*arguments)

    def prepare(self, work: Callable[[*Args], AbstractContextManager[T]], *arguments: *Args) -> T:
        """Like `compute`, for a writer's one piece of work that has transactions of its own.

        The context is left when the operation has ended, however it does, or the arguments change.
        """
        offload.check(*arguments)
        prepared: T = self._cache.prepared(work, arguments)
        return prepared

    def then(
        self, work: Callable[[], None], *, amend: Callable[["Call", T], T] | None = None
    ) -> None:
        """Do something once this call has committed, and before it answers, in the order asked."""
        self.after_commit.append(AfterCommit(work, amend))

    def reading_as(self, account: Account) -> "Call":
        """See this call's transaction as a person would, such as to read their inbox for them."""
        db, other = self.db, copy(self)
        vars(other).update(_db=db, right=Right.READ, caller=Caller(account))
        return other

    def check(self, held: Roles, right: Right | None = None) -> None:
        """Refuse a caller whose role in a project lacks a right: by default, the declared one."""
        roles.check_project_right(self.caller, right or self.right, held)
        self._count_as_checked(right or self.right)

    def check_maker(self, account_id: str, deed: str) -> None:
        """Refuse all but the maker and the Administrator. Outside a project, that is the right."""
        roles.check_maker(self.caller, account_id, deed)
        self._count_as_checked(Right.OWN_RUN)

    def reads_no_project(self) -> None:
        """Say that this call reads only what every account may, so that no role is needed."""
        self._count_as_checked(Right.READ)

    def _count_as_checked(self, right: Right) -> None:
        self.right_checked = self.right_checked or roles.implies(right, self.right)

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
        self._count_as_checked(Right.OWN_ACCOUNT)
        return account

    @property
    def stamp(self) -> Stamp:
        """The caller's signature on what this attempt writes."""
        return self.caller.stamp(self.now)

    @property
    def names(self) -> dict[str, str]:
        """Each account's display name, by login."""
        return {account.login: account.display for account in self.accounts}

    @property
    def command_options(self) -> Mapping[str, str]:
        """What the caller's commands need to reach this home. A stranger has a home elsewhere."""
        return {} if self.credentials.stranger else self.world.command_options

    def projects(self, only: str | None = None) -> list[Project]:
        """List the projects that the caller may read, or just the one that they name."""
        if only is not None:
            return [self.project(only)]
        return [each for each in self.listed_projects() if each.roles.of(self.caller)]

    def listed_projects(self) -> list[Project]:
        """List the projects whose trees the caller may see: for the Administrator, all."""
        self._count_as_checked(Right.READ)
        reached = (each for each in self.db.projects.all() if self.caller.reaches(each.id))
        return [each for each in reached if roles.sees(self.caller, each.roles)]

    def project(self, reference: str | None) -> Project:
        """Load a project by its id or name. With neither, the server's owner gets the first."""
        if reference is None:
            reference = self.caller.grant.project if self.caller.grant else self.caller.within
        if reference is None and not self.caller.owns_server:
            raise NotFound("no such project; name one in Project")
        if reference is None:
            project = self.db.projects.all()[0]
        else:
            by_id = self.db.projects.get(reference)
            project = by_id or projects.named(self.listed_projects(), reference)
        if not self.caller.reaches(project.id):
            raise Forbidden("a run stays inside its own project")
        self.check(project.roles)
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
        return self.viewpoint(project, plan).summary(plan, self.stage(plan))

    def stage(self, plan: Plan) -> Stage | None:
        """Say where a plan stands."""
        return stages_of(self.db, [plan])[plan.id]

    def viewpoint(
        self, project: Project, plan: Plan, gists: Sequence[ThreadSummary] | None = None
    ) -> Viewpoint:
        """See a plan as the caller does."""
        gists = self.db.threads.gists([plan.id])[plan.id] if gists is None else gists
        speakers = turns.participants(
            self.accounts, project.roles, gists, self.caller, self.connections
        )
        caller = self.caller
        bystanders = samples.bystanders(plan, speakers)
        return Viewpoint(gists, speakers, caller.speaker, self.team(project), caller, bystanders)

    def team(self, project: Project) -> Team:
        """See the accounts by their roles in a project."""
        return Team(self.accounts, project.roles)

    def log(self, event: Event) -> None:
        """Log an event. One of progress will expire, and takes the place of those that have."""
        self.db.events.append(event, self.now + PROGRESS_LASTS if event.progress else None)
        if event.progress:
            self.db.events.drop_expired(self.now)

    def events_after(self, position: int) -> Iterator[Event]:
        """Read the log from a position to its end, a page at a time."""
        while page := self.db.events.after(position, _EVENTS_AT_ONCE):
            yield from page
            position = page[-1].position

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
    cache: ComputeCache | None = None,
    *,
    writes: bool = False,
    takes_links: bool = False,
) -> Iterator[Call]:
    """Give a call, by default the server's own. A writer commits unless the block raises."""
    call = Call(
        world,
        credentials or Credentials(),
        right,
        cache or ComputeCache(world.clock()),
        writes=writes,
        takes_links=takes_links,
    )
    try:
        yield call
        if writes:
            call.db.commit()
    finally:
        call.release()


def write(world: World, work: Callable[[Call], T]) -> T:
    """Do some work of the server's own in one transaction, as often as `compute` needs."""
    with closing(ComputeCache(world.clock())) as cache:
        while True:
            try:
                with attempt(world, cache=cache, writes=True) as call:
                    return work(call)
            except ComputeNeeded as needed:
                cache.take(needed)
