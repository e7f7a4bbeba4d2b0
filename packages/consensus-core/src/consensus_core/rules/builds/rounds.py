"""A round of a build: its diff, our check of it, and what a reader should be warned of."""

from collections.abc import Iterable, Iterator, Sequence
from datetime import datetime
from typing import Literal, TypeAlias

import attrs

from consensus_core.rules import limits
from consensus_core.rules.builds.results import BuildCheck, BuildFlag
from consensus_core.rules.builds.snapshots import DIFF_BYTES, Snapshot
from consensus_core.rules.plans.builds import Dismissal
from consensus_core.rules.plans.plans import Plan, SignOff
from consensus_core.rules.plans.threads import Thread
from consensus_core.rules.runs.commits import RunChanges
from consensus_core.rules.stamps import Stamp
from consensus_core.rules.wire import HIDDEN, SPARSE

# Who took the diff: the reporter from their own worktree, a run from its own changes, or the
# server from the project's Path.
DiffSource: TypeAlias = Literal["reporter", "run", "server", "none"]

_NAMED = 10


@attrs.frozen
class BuildWarning:
    """Something that limits what the check of a build is worth."""

    kind: Literal["unapproved", "no diff", "empty", "cut short", "others", "leftovers", "outdated"]
    text: str


@attrs.frozen(kw_only=True)
class ModelOpinion:
    """What a model made of the steps with no evidence. It is neither evidence nor a claim."""

    llm: str
    model: str
    run: str
    at: datetime
    steps: tuple[int, ...]
    text: str


@attrs.frozen(kw_only=True)
class BuildRound(Stamp):
    """One report of a build, in the log `log`. `since` is when the build's work began."""

    log: str
    number: int
    revision: int
    # For a build that was reported on a file of a set, the revision of the set.
    set_revision: int | None = attrs.field(default=None, metadata=SPARSE)
    since: datetime
    source: DiffSource
    diff: Snapshot
    check: BuildCheck
    warnings: tuple[BuildWarning, ...] = ()
    opinions: tuple[ModelOpinion, ...] = attrs.field(default=(), metadata=SPARSE)
    run: str | None = attrs.field(default=None, metadata=SPARSE)
    # The copy of a plan has the original's builds, but no code was written for it.
    copied: bool = attrs.field(default=False, metadata=SPARSE)
    footprints: tuple[RunChanges, ...] = attrs.field(default=(), metadata=HIDDEN, repr=False)

    @property
    def commit_ids(self) -> set[str]:
        """The hashes of the build's commits."""
        return {commit.id.lower() for commit in self.diff.commits}

    @property
    def unread_steps(self) -> tuple[int, ...]:
        """The numbers of the steps that name no file, of which the diff therefore says nothing."""
        return tuple(step.number for step in self.check.steps if step.evidence == "no evidence")


@attrs.frozen(kw_only=True)
class DismissedFlag(Dismissal):
    """A flag, and who dismissed it and why."""

    flag: BuildFlag


def approvals(plan: Plan, revision: int) -> tuple[SignOff, ...]:
    """List the approvals of a revision, unless it was sent back since or still needs another."""
    current = plan.sign_off
    if current and current.current and revision == plan.revision:
        revision = current.revision
    standing: list[SignOff] = []
    for verdict in plan.sign_offs:
        if verdict.revision == revision:
            standing = [*standing, verdict] if verdict.verdict == "approve" else []
    return () if all(verdict.partial for verdict in standing) else tuple(standing)


def of_approval(given: Sequence[SignOff], revision: int) -> Iterator[BuildWarning]:
    """Warn of a revision that nobody approved."""
    if not given:
        yield BuildWarning("unapproved", f"The plan was not approved at revision {revision}.")


def of_diff(diff: Snapshot) -> Iterator[BuildWarning]:
    """Warn of a diff that is missing, empty or incomplete."""
    if diff.trouble:
        yield BuildWarning("no diff", f"Nothing was checked: {diff.trouble.rstrip('.')}.")
    elif not diff.files:
        yield BuildWarning("empty", "The diff is empty.")
    if diff.cut_short:
        size = limits.describe_size(DIFF_BYTES)
        yield BuildWarning("cut short", f"The diff is over {size}, so only its files are listed.")
    if diff.others:
        commits = _some(f"{each.id[:7]} by {each.author}" for each in diff.others)
        text = f"These commits do not count as the build's: {commits}. Name any that do in Commits."
        yield BuildWarning("others", text)
    if diff.passed_over:
        text = f"These uncommitted files do not count as the build's: {_some(diff.passed_over)}."
        yield BuildWarning("others", f"{text} A further report would take them in.")


def of_shared_commits(plan_ids: Sequence[str]) -> Iterator[BuildWarning]:
    """Warn that the work since an approval has taken in the builds of other plans."""
    if plan_ids:
        text = f"The diff has commits that were also reported for {_some(plan_ids)}."
        yield BuildWarning("others", f"{text} Name this build's own in Commits.")


def of_leftovers(paths: Sequence[str]) -> Iterator[BuildWarning]:
    """Warn of the files that a run which did not finish has left in a build."""
    if paths:
        text = f"An earlier run that did not finish left changes in {_some(paths)}."
        yield BuildWarning("leftovers", f"{text} They are part of this build unless discarded.")


def without_evidence(check: BuildCheck) -> BuildCheck:
    """Keep only the steps and the claims. Without a diff, no file is known to be missing."""
    steps = (attrs.evolve(step, files=(), evidence="no evidence") for step in check.steps)
    return BuildCheck(steps=tuple(steps), unmatched_claims=check.unmatched_claims)


def still_open(check: BuildCheck, dismissed: Iterable[Dismissal]) -> BuildCheck:
    """Leave out the flags that were dismissed."""
    keys = {each.key for each in dismissed}

    def kept(flags: Iterable[BuildFlag]) -> tuple[BuildFlag, ...]:
        return tuple(flag for flag in flags if flag.key not in keys)

    return attrs.evolve(
        check,
        missing=kept(check.missing),
        unplanned=kept(check.unplanned),
        forbidden=kept(check.forbidden),
        unseen=kept(check.unseen),
    )


def summed_up(log: Thread, last: BuildRound) -> Thread:
    """Note on a log which round is its latest, and how many flags of that are open."""
    if log.build is None:
        return log
    flags = still_open(last.check, log.build.dismissed).flags
    return attrs.evolve(log, build=attrs.evolve(log.build, round=last.number, flags=len(flags)))


def united(ours: Sequence[BuildRound], theirs: Sequence[BuildRound]) -> tuple[BuildRound, ...]:
    """Merge two copies of a plan's rounds, and number each log's by their times."""
    by_time = {(each.log, each.at): each for each in (*theirs, *ours)}
    counts: dict[str, int] = {}
    merged = []
    for log, at in sorted(by_time):
        counts[log] = counts.get(log, 0) + 1
        merged.append(attrs.evolve(by_time[log, at], number=counts[log]))
    return tuple(ours) if len(merged) == len(ours) else tuple(merged)


def _some(names: Iterable[str]) -> str:
    listed = list(names)
    more = f" and {len(listed) - _NAMED} more" if listed[_NAMED:] else ""
    return ", ".join(listed[:_NAMED]) + more
