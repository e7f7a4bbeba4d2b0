"""Reporting a build."""

from collections.abc import Sequence
from typing import Annotated

import attrs

from consensus_core.kernel.call import Call
from consensus_core.kernel.operation import About
from consensus_core.kernel.registry import operation
from consensus_core.operations.builds.common import BuildReported, Commits, SentDiff, reported
from consensus_core.operations.common import PlanId
from consensus_core.rules.access.roles import Right
from consensus_core.rules.builds.rounds import BuildRound
from consensus_core.rules.builds.snapshots import REQUEST_BYTES, BuildRange
from consensus_core.rules.plans import builds, plans, threads
from consensus_core.rules.plans.builds import Build, Check, Step
from consensus_core.rules.plans.plans import Plan
from consensus_core.rules.plans.threads import Thread
from consensus_core.services.builds import agreement, committing, evidence, logs, mending, recording
from consensus_core.services.plans.posting import compose, post


@operation(
    "POST /api/plans/{Id}/builds",
    who=Right.WRITE,
    creates=True,
    runs="tool",
    body_limit=REQUEST_BYTES,
)
def report_build(
    call: Call,
    *,
    id: PlanId,
    revision: Annotated[int, About("the revision that you built")],
    summary: Annotated[str, About("what you built, in markdown")] = "",
    commits: Commits = None,
    steps: Annotated[Sequence[Step], About("each step of the plan, and its outcome")] = (),
    checks: Annotated[Sequence[Check], About("the tests and checks that you ran")] = (),
    snapshot: SentDiff = None,
) -> BuildReported:
    """Report what you built, and get its diff checked against the plan. Fix or explain each flag.

    With no Commits, the diff is the work since the approval. Report again for the next round.
    """
    project, plan = call.plan(id)
    plans.check_is_plan(plan, "builds")
    call.text(plan, revision)
    grant = call.caller.grant
    run = call.db.runs.get(grant.run) if grant and grant.writes == "files" else None
    log = logs.still_open(call, plan, for_run=run is not None)
    last = logs.last_round(call, plan, log)
    so_far = log.build if log and log.build else Build(revision=revision)
    build = attrs.evolve(
        committing.tied(call, so_far),
        revision=revision,
        summary=summary.strip(),
        commits=commits or None,
        checks=(*checks,),
        steps=(*steps,),
        round=so_far.round + 1,
    )
    said = compose(call, plan, builds.describe(build))
    if run and run.plan and run.plan.id == plan.id:  # else its changes are not on record
        taken = evidence.of_runs(call, project, plan, log, last)
    else:
        wanted = _range(call, plan, revision, build.commits, log, last)
        taken = evidence.of_report(call, project, wanted, snapshot)
    kind = "reply" if log else "thread"
    log = threads.reply(log, said) if log else threads.start(call.new_id("thr"), said)
    log, built = recording.record(call, project, plan, log, build, taken, call.stamp)
    return reported(post(call, project, plan, log, kind), built)


@operation("GET /api/plans/{Id}/build/range", who=Right.READ)
def build_range(
    call: Call,
    *,
    id: PlanId,
    revision: Annotated[int | None, About("the revision built; by default the current")] = None,
    commits: Commits = None,
    thread: Annotated[str | None, About("ask about a reply on this thread instead")] = None,
) -> BuildRange:
    """Say which commits and changes a report would cover, for a client that makes the diff."""
    _, plan = call.plan(id)
    if thread:
        found = mending.mendable(call, plan, call.thread(plan, thread))
        return found.wanted if found else BuildRange()
    revision = plan.revision if revision is None else revision
    log = logs.still_open(call, plan, for_run=False)
    last = logs.last_round(call, plan, log)
    return _range(call, plan, revision, builds.check_commits(commits or None), log, last)


def _range(
    call: Call,
    plan: Plan,
    revision: int,
    commits: str | None,
    log: Thread | None,
    last: BuildRound | None,
) -> BuildRange:
    since = agreement.began(call, plan, revision, last)
    if last and last.diff.trouble:  # a round with no diff says nothing of what came before it
        numbers = (x.number for x in call.db.builds.listed(plan.id, last.log) if x.source != "none")
        last = call.db.builds.get(plan.id, last.log, max(numbers, default=0))
    if last:
        return BuildRange(commits=commits, since=since, earlier=last.diff.commits)
    named = builds.fixed_commits(log.build) if log and log.build else None
    return BuildRange(commits=commits, since=since, earlier_range=named)
