"""Plans, threads and projects as one caller sees them."""

from collections.abc import Callable, Mapping, Sequence
from datetime import datetime
from typing import Literal, Self, TypeAlias

import attrs

from consensus_core.rules.access.accounts import AccountType
from consensus_core.rules.access.callers import Caller
from consensus_core.rules.access.licences import Licence
from consensus_core.rules.access.tokens import Writes
from consensus_core.rules.plans import stages, turns
from consensus_core.rules.plans.plans import Plan, SetFile
from consensus_core.rules.plans.projects import Project, ProjectSettings
from consensus_core.rules.plans.reviewers import Reviewer, Team
from consensus_core.rules.plans.stages import Stage
from consensus_core.rules.plans.threads import Thread, may_resolve
from consensus_core.rules.plans.tree import ItemKind, Node, Tree
from consensus_core.rules.plans.turns import Participant, Tally, ThreadSummary
from consensus_core.rules.values import recast
from consensus_core.rules.wire import SPARSE

ThreadFilter: TypeAlias = Literal[
    "all", "contested", "reopened", "resolved", "applied", "detached", "mine"
]


@attrs.frozen(kw_only=True)
class Me:
    """The caller. `speaker` is the byline of what they post."""

    name: str
    display: str
    role: AccountType
    type: AccountType
    admin: bool
    speaker: str
    id: str
    service: str | None = attrs.field(default=None, metadata=SPARSE)
    token: str | None = attrs.field(default=None, metadata=SPARSE)
    councils: bool = attrs.field(default=False, metadata=SPARSE)
    writes: Writes | None = attrs.field(default=None, metadata=SPARSE)
    plan: Licence | None = attrs.field(default=None, metadata=SPARSE)

    @classmethod
    def of(cls, caller: Caller) -> Self:
        """Show a caller to themselves."""
        account = caller.account
        return recast(
            account,
            cls,
            name=account.login,
            role=account.type,
            admin=caller.is_administrator,
            speaker=caller.speaker,
            service=caller.service,
            token=caller.token_name,
            writes=caller.grant.writes if caller.grant else None,
        )


@attrs.frozen(kw_only=True)
class ThreadView(Thread):
    """A thread, whom it waits on, and whether the caller's role lets them resolve it."""

    turn: tuple[str, ...]
    waiting_on_me: bool
    may_resolve: bool = attrs.field(default=True, metadata=SPARSE)


@attrs.frozen(kw_only=True)
class Summary(Plan):
    """A plan without its text, and the tally of its threads."""

    tally: Tally
    state_line: str
    stage: Stage | None = attrs.field(default=None, metadata=SPARSE)
    reviewers: tuple[Reviewer, ...] = attrs.field(default=(), metadata=SPARSE)


@attrs.frozen(kw_only=True)
class PlanRef:
    """Enough of a plan to name it."""

    id: str
    title: str
    state: str | None
    revision: int


@attrs.frozen(kw_only=True)
class ProjectRef:
    """Enough of a project to name it."""

    id: str
    name: str


@attrs.frozen(kw_only=True)
class ProjectView(Project):
    """A project with the ids in its tree and its archive."""

    items: tuple[Node, ...]
    archive: tuple[Node, ...]


@attrs.frozen(kw_only=True)
class ListedNode:
    """A folder, or a plan or document with its summary."""

    kind: ItemKind
    id: str
    name: str | None = attrs.field(default=None, metadata=SPARSE)
    items: "tuple[ListedNode, ...] | None" = attrs.field(default=None, metadata=SPARSE)
    title: str | None = attrs.field(default=None, metadata=SPARSE)
    state: str | None = None
    tally: Tally | None = attrs.field(default=None, metadata=SPARSE)
    state_line: str | None = attrs.field(default=None, metadata=SPARSE)
    stage: Stage | None = attrs.field(default=None, metadata=SPARSE)
    created: datetime | None = attrs.field(default=None, metadata=SPARSE)
    updated: datetime | None = attrs.field(default=None, metadata=SPARSE)
    archived: bool = attrs.field(default=False, metadata=SPARSE)
    files: tuple[SetFile, ...] = attrs.field(default=(), metadata=SPARSE)

    def keeps(self, item_id: str) -> bool:
        """Tell whether this is a set, and an item is a file that cannot be taken from under it."""
        return any(each.id == item_id and not each.removed for each in self.files)


@attrs.frozen(kw_only=True)
class Readme:
    """A project's Readme, and whether anything is written in it."""

    id: str
    empty: bool


@attrs.frozen(kw_only=True)
class ListedProject(ProjectSettings):
    """A project with all that is needed to draw its tree."""

    context: Readme
    items: tuple[ListedNode, ...]
    archive: tuple[ListedNode, ...]


_FILTERS: dict[ThreadFilter, Callable[[ThreadView], bool]] = {
    "all": lambda _: True,
    "contested": lambda thread: thread.status == "contested",
    "reopened": lambda thread: thread.state == "reopened",
    "resolved": lambda thread: thread.state == "resolved",
    "applied": lambda thread: thread.state == "applied",
    "detached": lambda thread: thread.detached,
    "mine": lambda thread: thread.waiting_on_me,
}


@attrs.frozen
class Viewpoint:
    """One plan's threads and speakers, seen by the speaker `me`."""

    gists: Sequence[ThreadSummary]
    speakers: tuple[Participant, ...]
    me: str
    team: Team
    caller: Caller | None = None
    # Speakers whose turn it never is on this plan.
    bystanders: frozenset[str] = frozenset()

    @property
    def _parties(self) -> list[Participant]:
        return [each for each in self.speakers if each.name not in self.bystanders]

    def thread(self, thread: Thread, gist: ThreadSummary | None = None) -> ThreadView:
        """Show a thread, whose gist may be at hand."""
        turn = turns.turn(gist or ThreadSummary.of(thread), self._parties)
        may = self.caller is None or may_resolve(thread, self.caller, self.team.roles)
        return recast(thread, ThreadView, turn=turn, waiting_on_me=self.me in turn, may_resolve=may)

    def threads(
        self, threads: Sequence[Thread], keep: ThreadFilter = "all"
    ) -> tuple[ThreadView, ...]:
        """Show the threads that pass a filter."""
        return tuple(filter(_FILTERS[keep], map(self.thread, threads)))

    def summary(self, plan: Plan, stage: Stage | None = None) -> Summary:
        """Show the plan. Without its `stage`, it is taken to have no build and to be in no set."""
        tally = turns.tally(self.gists, self._parties)
        tally = attrs.evolve(tally, waiting_on=tally.waiting_on | dict.fromkeys(self.bystanders, 0))
        line = "a document" if plan.kind == "document" else turns.state_line(tally, self.me)
        return recast(
            plan,
            Summary,
            tally=tally,
            state_line=line,
            stage=stage or stages.of(plan),
            reviewers=self.team.reviewers(plan),
        )


def project_view(tree: Tree) -> ProjectView:
    """Show a project with its bare tree."""
    return recast(
        tree.project, ProjectView, items=tree.nodes(None), archive=tree.nodes(None, "archive")
    )


def listed_project(tree: Tree, summaries: Mapping[str, Summary], readme: str) -> ListedProject:
    """Show a project with a summary at each plan and document."""

    def listed(node: Node) -> ListedNode:
        items = None if node.items is None else tuple(map(listed, node.items))
        return recast(summaries.get(node.id, node), ListedNode, items=items)

    return recast(
        tree.project,
        ListedProject,
        context=Readme(id=tree.project.context, empty=not readme.strip()),
        items=tuple(map(listed, tree.nodes(None))),
        archive=tuple(map(listed, tree.nodes(None, "archive"))),
    )
