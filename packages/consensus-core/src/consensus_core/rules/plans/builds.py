"""A build log: what an agent built from one revision of a plan."""

import re
from datetime import datetime
from typing import Literal, TypeAlias

import attrs

from consensus_core.rules import limits
from consensus_core.rules.errors import Invalid
from consensus_core.rules.plans.field_changes import TICK
from consensus_core.rules.stamps import Stamp
from consensus_core.rules.wire import HIDDEN, SPARSE

Side: TypeAlias = Literal["old", "new"]

# One or two git revisions. Never a leading hyphen, which git would read as an option.
_COMMITS = re.compile(r"\w[\w./~^@{}-]{0,199}", re.ASCII)
_HASH = r"[0-9a-fA-F]{4,64}[~^0-9]*"
_HASHES = re.compile(rf"{_HASH}(\.{{2,3}}{_HASH})?")


@attrs.frozen
class Step:
    """A step of the plan, and what became of it."""

    title: str
    status: Literal["done", "changed", "skipped"]
    note: str = attrs.field(default="", metadata=SPARSE)


@attrs.frozen
class Check:
    """A test or other check that was run."""

    name: str
    passed: bool
    note: str = attrs.field(default="", metadata=SPARSE)


@attrs.frozen(kw_only=True)
class Dismissal(Stamp):
    """A person's reason for passing over the flag that has a `key`, in every round."""

    key: str
    reason: str


@attrs.frozen(kw_only=True)
class LineAnchor:
    """A line in a round of the build log `log`. If it is `gone`, this is where it last stood."""

    log: str
    round: int
    path: str
    line: int
    # A line that the build removed is on the old side, and has its number in the old file.
    side: Side = attrs.field(default="new", metadata=SPARSE)
    code: str
    gone: bool = attrs.field(default=False, metadata=SPARSE)

    @property
    def place(self) -> str:
        """Its path and line, in words."""
        where = f"{'removed ' * (self.side == 'old')}line {self.line} of {self.path}"
        return f"{where} in round {self.round}, which is gone" if self.gone else where


@attrs.frozen(kw_only=True)
class Build:
    """The agent's latest account: the revision built, the commits, the checks and the steps.

    `round` is the latest round, and `flags` counts its flags that are not dismissed. `commit_due`
    says that a run has changed files since the last commit of this log.
    """

    revision: int
    summary: str = attrs.field(default="", metadata=SPARSE)
    commits: str | None = None
    checks: tuple[Check, ...] = ()
    steps: tuple[Step, ...] = ()
    run: str | None = attrs.field(default=None, metadata=SPARSE)
    # When a run that writes files last posted in the log. No import has one, and so none commits.
    worked: datetime | None = attrs.field(default=None, metadata=HIDDEN, repr=False)
    round: int = attrs.field(default=0, metadata=SPARSE)
    flags: int = attrs.field(default=0, metadata=SPARSE)
    dismissed: tuple[Dismissal, ...] = attrs.field(default=(), metadata=SPARSE)
    # For each flag, the last dismissal that was undone, so that a merge does not bring it back.
    withdrawn: tuple[Dismissal, ...] = attrs.field(default=(), metadata=SPARSE)
    commit_due: bool = attrs.field(default=False, metadata=SPARSE)
    # Account ids, each with the round that it has marked as reviewed.
    reviewed: tuple[tuple[str, int], ...] = attrs.field(default=(), metadata=HIDDEN, repr=False)


@attrs.frozen(kw_only=True)
class Committed:
    """How the commit of a build went. With no `commit` and no `error`, nothing had changed."""

    commit: str | None = None
    branch: str | None = None
    pushed: bool | None = None
    error: str | None = None
    at: datetime | None = None
    pending: bool = attrs.field(default=False, metadata=SPARSE)


def dismiss(build: Build, new: Dismissal) -> Build:
    """Dismiss a flag, as later than its earlier dismissals whatever the clock says."""
    earlier = (x.at + TICK for x in (*build.dismissed, *build.withdrawn) if x.key == new.key)
    new = attrs.evolve(new, at=max([new.at, *earlier]))
    return attrs.evolve(build, dismissed=(*(x for x in build.dismissed if x.key != new.key), new))


def restore(build: Build, key: str) -> Build:
    """Undo the dismissal of a flag."""
    undone = (each for each in build.dismissed if each.key == key)
    return attrs.evolve(
        build,
        dismissed=tuple(each for each in build.dismissed if each.key != key),
        withdrawn=(*(each for each in build.withdrawn if each.key != key), *undone),
    )


def fixed_commits(build: Build) -> str | None:
    """Give a build's Commits if they are hashes. A name such as HEAD may have moved since."""
    return build.commits if build.commits and _HASHES.fullmatch(build.commits) else None


def check_commits(commits: str | None) -> str | None:
    """Pass through a commit or a range."""
    if commits is not None and not _COMMITS.fullmatch(commits):
        raise Invalid("Commits must be a git commit or a range, such as 1a2b3c4..5d6e7f8")
    return commits


def describe(build: Build) -> str:
    """Check a build, and write it out as a post in its log."""
    check_commits(build.commits)
    title = f"Round {build.round}" if build.round > 1 else "Build log"
    commits = f", in `{build.commits}`" if build.commits else ""
    steps = [
        _line(step.status, limits.label(step.title, "a step's Title"), step.note)
        for step in build.steps
    ]
    checks = [
        _line("passed" if c.passed else "failed", limits.label(c.name, "a check's Name"), c.note)
        for c in build.checks
    ]
    parts = [f"**{title}** for revision {build.revision}{commits}", build.summary]
    for heading, lines in (("Steps", steps), ("Checks", checks)):
        if lines:
            parts.append(f"{heading}:\n\n" + "\n".join(lines))
    return limits.remark("\n\n".join(filter(None, parts)), "the build log")


def _line(status: str, title: str, note: str) -> str:
    return " ".join(f"- **{status}**: {title}{f' ({note})' if note.strip() else ''}".split())
