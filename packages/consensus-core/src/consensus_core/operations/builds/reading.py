"""Reading a build."""

from collections.abc import Sequence
from typing import Annotated

import attrs

from consensus_core.kernel.call import Call
from consensus_core.kernel.operation import About
from consensus_core.kernel.registry import operation
from consensus_core.operations.builds.common import BuildReported, LogId, reported
from consensus_core.operations.common import PlanId
from consensus_core.rules.access.roles import Right
from consensus_core.rules.builds import interdiff, rounds
from consensus_core.rules.builds.diffs import FileDiff
from consensus_core.rules.builds.interdiff import RoundChange
from consensus_core.rules.builds.results import BuildCheck
from consensus_core.rules.builds.rounds import BuildRound, DiffSource, ModelOpinion
from consensus_core.rules.builds.snapshots import BuildCommit, Snapshot
from consensus_core.rules.errors import NotFound
from consensus_core.rules.plans.builds import Build
from consensus_core.rules.plans.plans import Plan, SignOff
from consensus_core.rules.plans.threads import Thread
from consensus_core.rules.plans.views import PlanRef, ThreadView
from consensus_core.rules.stamps import Stamp
from consensus_core.rules.values import recast
from consensus_core.services.builds import agreement, committing, evidence, logs


@attrs.frozen(kw_only=True)
class ListedRound(Stamp):
    """A round of a build, and how many of its flags are open."""

    number: int
    revision: int
    source: DiffSource
    flags: int


@attrs.frozen(kw_only=True)
class BuildReview(BuildReported):
    """A round of a build, with all that a reviewer needs.

    `changes` is what changed since the round `since`, if there is one. `commit_due` says that runs
    have changed files which are not committed; `commit_build` takes them once the log is resolved.
    `opinions` are a model's words on the steps with no evidence.
    """

    plan: PlanRef
    revision: int
    approvals: tuple[SignOff, ...]
    rounds: tuple[ListedRound, ...]
    base: str | None
    head: str | None
    commits: tuple[BuildCommit, ...]
    uncommitted: bool
    files: tuple[FileDiff, ...]
    left_out: tuple[str, ...]
    cut_short: bool
    line_threads: tuple[ThreadView, ...]
    since: int | None
    changes: tuple[RoundChange, ...]
    opinions: tuple[ModelOpinion, ...]
    commit_due: bool


@operation("GET /api/plans/{Id}/build", who=Right.READ, runs="open")
def read_build(
    call: Call,
    *,
    id: PlanId,
    thread: LogId = None,
    round: Annotated[int | None, About("the round; by default the latest")] = None,
    since: Annotated[
        int | None, About("the round to compare with; by default the last that you reviewed")
    ] = None,
) -> BuildReview:
    """Read a round of a build: its flags, steps, diff and line threads, and what changed since."""
    project, plan = call.plan(id)
    log, build = logs.find(call, plan, thread)
    listed, on_lines = call.db.builds.listed(plan.id, log.id), logs.line_threads(call, plan, log)
    if listed or round is not None:
        built = _round(call, plan, log, build.round if round is None else round)
    else:
        built = _never_taken(log, build)
    if since is None:
        seen = _reviewed(call.caller.account.id, call.caller.speaker, [log, *on_lines], listed)
        since = seen if 0 < seen < built.number else None
    diff, view = evidence.in_view(project, built.diff), call.viewpoint(project, plan)
    earlier = None if since is None else _round(call, plan, log, since).diff
    return recast(
        reported(view.thread(log), built),
        BuildReview,
        plan=recast(plan, PlanRef),
        revision=built.revision,
        approvals=agreement.load(call, plan, built.revision, built.set_revision).approvals,
        rounds=tuple(
            recast(x, ListedRound, flags=len(rounds.still_open(x.check, build.dismissed).flags))
            for x in listed
        ),
        base=diff.base,
        head=diff.head,
        commits=diff.commits,
        uncommitted=diff.uncommitted,
        files=diff.files,
        left_out=diff.left_out,
        cut_short=diff.cut_short,
        line_threads=view.threads(on_lines),
        since=since,
        commit_due=committing.is_due(call, project, plan, log),
        changes=call.compute(interdiff.between, evidence.in_view(project, earlier), diff)
        if earlier
        else (),
        opinions=built.opinions,
    )


def _round(call: Call, plan: Plan, log: Thread, number: int) -> BuildRound:
    if (found := call.db.builds.get(plan.id, log.id, number)) is None:
        raise NotFound(f"the build has no round {number}")
    return found


def _never_taken(log: Thread, build: Build) -> BuildRound:
    diff = Snapshot(trouble="this log has no stored diff; report the build again to store one")
    return recast(
        log.replies[0],
        BuildRound,
        log=log.id,
        number=0,
        revision=build.revision,
        since=log.created,
        source="none",
        diff=diff,
        check=BuildCheck(unmatched_claims=build.steps),
        warnings=tuple(rounds.of_diff(diff)),
    )


def _reviewed(
    account: str, speaker: str, threads: Sequence[Thread], listed: Sequence[BuildRound]
) -> int:
    """Find the last round that someone marked as reviewed, or posted on. Looking does not count."""
    builds = [each.build for each in threads if each.build]
    stamps = [*(s for t in threads for s in t.stamps), *(d for b in builds for d in b.dismissed)]
    acted = max((each.at for each in stamps if each.speaker == speaker), default=None)
    marked = (number for build in builds for who, number in build.reviewed if who == account)
    return max([0, *marked, *(each.number for each in listed if acted and each.at <= acted)])
