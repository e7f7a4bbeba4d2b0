"""A run's record.

    queued --> running --> done, failed or stopped
    queued --> stopped

A run is `claimed` from when a process takes it up until that process has let go of all that it
started. So a stopped run can still hold its place for a moment.
"""

from collections.abc import Collection
from datetime import datetime
from typing import Literal, Self, TypeAlias

import attrs

from consensus_core.rules.access.callers import Caller
from consensus_core.rules.access.tokens import Writes
from consensus_core.rules.errors import Forbidden
from consensus_core.rules.runs.conversation import Usage
from consensus_core.rules.values import derived
from consensus_core.rules.wire import HIDDEN, SPARSE

Status: TypeAlias = Literal["queued", "running", "done", "failed", "stopped"]


@attrs.frozen(kw_only=True)
class Named:
    """A connection or a task, as it was called when a run was pressed."""

    id: str
    name: str


@attrs.frozen(kw_only=True)
class RunProject(Named):
    """The project of a run, and its folder."""

    path: str | None


@attrs.frozen(kw_only=True)
class RunPlan:
    """The plan of a run."""

    id: str
    title: str
    state: str | None = attrs.field(default=None, metadata=SPARSE)


@attrs.frozen(kw_only=True)
class Behind:
    """The run that another waits for. Its plan's title is given only within one project."""

    id: str
    task: str
    plan: str | None


@attrs.frozen(kw_only=True)
class Pulled:
    """What git said to the pull before a run."""

    pull: str


def _duration(run: "Run") -> int | None:
    return round((run.ended - (run.started or run.ended)).total_seconds()) if run.ended else None


@attrs.frozen(kw_only=True)
class Run:
    """One press of a task. `note` says what a run that is done has left undone."""

    id: str
    llm: Named
    task: Named
    writes: Writes
    text: str = ""
    by: str
    service: str
    token: str
    project: RunProject
    plan: RunPlan | None = None
    command: str
    status: Status = "queued"
    pressed: datetime
    queued: datetime | None = None
    behind: Behind | None = None
    started: datetime | None = None
    ended: datetime | None = None
    duration: int | None = derived(_duration)
    git: Pulled | None = None
    exit: int | None = None
    error: str | None = None
    note: str | None = attrs.field(default=None, metadata=SPARSE)
    # The id of the build log that has what it built, or its opinion.
    log: str | None = attrs.field(default=None, metadata=SPARSE)
    # While it waits to ask its provider again: until when, and why.
    waiting_until: datetime | None = attrs.field(default=None, metadata=SPARSE)
    waiting_reason: str | None = attrs.field(default=None, metadata=SPARSE)
    rounds: int | None = None
    usage: Usage | None = None
    output_length: int = 0
    account: str = attrs.field(default="", metadata=HIDDEN, repr=False)
    needs_server: bool = attrs.field(default=False, metadata=HIDDEN, repr=False)
    claimed: bool = attrs.field(default=False, metadata=HIDDEN, repr=False)
    # That of its token.
    digest: str | None = attrs.field(default=None, metadata=HIDDEN, repr=False)
    # If nobody pressed it: the ids of the posts that it answers, and the tokens that it may spend.
    posts: tuple[str, ...] = attrs.field(default=(), metadata=HIDDEN, repr=False)
    allowance: int | None = attrs.field(default=None, metadata=HIDDEN, repr=False)

    @property
    def is_over(self) -> bool:
        """Whether it is done, failed or stopped."""
        return self.status not in ("queued", "running")

    @property
    def is_live(self) -> bool:
        """Whether it has a place in the queue."""
        return self.claimed or not self.is_over

    @property
    def standing(self) -> str:
        """Its status, in a word for people."""
        return "Waiting" if self.waiting_until else self.status.capitalize()

    def begun(self, now: datetime) -> Self:
        """Give it its turn."""
        return attrs.evolve(self, status="running", started=self.started or now)

    def over(self, status: Status, now: datetime, error: str | None = None) -> Self:
        """End it, or put it back in the queue. The first end stands."""
        run = attrs.evolve(self, waiting_until=None, waiting_reason=None)
        if status == "queued" and not self.is_over:
            return attrs.evolve(run, status=status, started=None)
        return run if self.is_over else attrs.evolve(run, status=status, ended=now, error=error)


@attrs.frozen(kw_only=True)
class RunFilter:
    """Which runs of some projects. `before` is the id of a run that was pressed later."""

    projects: Collection[str]
    plan: str | None = None
    llm: str | None = None
    task: str | None = None
    account: str | None = None
    before: str | None = None
    live: bool = False


def check_own(run: Run, caller: Caller) -> None:
    """Refuse a caller who neither pressed a run nor is the Administrator."""
    if not caller.looks_after(run.account):
        raise Forbidden("this is for the one who started the run, and the Administrator")
