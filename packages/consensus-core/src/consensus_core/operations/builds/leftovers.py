"""What a run left in the folder when it stopped."""

from collections.abc import Sequence

import attrs

from consensus_core.kernel.call import Call
from consensus_core.kernel.registry import operation
from consensus_core.operations.common import PlanId
from consensus_core.rules.access.roles import Right
from consensus_core.rules.builds.diffs import FileDiff
from consensus_core.rules.errors import Conflict
from consensus_core.rules.plans.plans import Plan
from consensus_core.rules.plans.projects import Project
from consensus_core.rules.runs import commits
from consensus_core.rules.runs.commits import RunChanges
from consensus_core.services.builds import evidence, logs, recording, run_rounds


@attrs.frozen(kw_only=True)
class Leftovers:
    """The uncommitted changes of the runs on a plan that ended with no build log."""

    files: tuple[FileDiff, ...]


@operation("GET /api/plans/{Id}/leftovers", who=Right.READ)
def list_leftovers(call: Call, *, id: PlanId) -> Leftovers:
    """Show what stopped or failed runs changed. It becomes part of the next build by default."""
    project, plan = call.plan(id)
    return _shown(call, project, run_rounds.leftovers(call, project, plan))


@operation("POST /api/plans/{Id}/leftovers/keep", who=Right.APPROVE, for_people=True)
def keep_leftovers(call: Call, *, id: PlanId) -> Leftovers:
    """Keep what stopped or failed runs changed, as a part of the next build."""
    project, plan = call.plan(id)
    left = run_rounds.leftovers(call, project, plan)
    shown, stored = _shown(call, project, left), call.db.runs.footprints(plan.id)
    kept = [attrs.evolve(each, leftover=False) if each in left else each for each in stored]
    call.db.runs.save_footprints(plan.id, kept)
    if last := logs.last_round(call, plan, logs.still_open(call, plan, for_run=True)):
        warnings = tuple(each for each in last.warnings if each.kind != "leftovers")
        call.db.builds.save(plan.id, [attrs.evolve(last, warnings=warnings)])
    call.announce("build", plan)
    return shown


@operation(
    "POST /api/plans/{Id}/leftovers/discard", who=Right.APPROVE, for_people=True, destructive=True
)
def discard_leftovers(call: Call, *, id: PlanId) -> Leftovers:
    """Undo what stopped or failed runs changed in the folder. Other changes there stay."""
    project, plan = call.plan(id)
    left = run_rounds.leftovers(call, project, plan)
    if not (left and project.path):
        return Leftovers(files=())
    live = (run for run in call.db.runs.live() if run.started and run.writes == "files")
    if any(run.project.path == project.path for run in live):
        raise Conflict("a run is at work in the folder; stop it, or wait for it to end")
    shown = _shown(call, project, left)
    call.compute(call.world.git.discard, project.path, commits.changes(left))
    stored = call.db.runs.footprints(plan.id)
    call.db.runs.save_footprints(plan.id, [each for each in stored if each not in left])
    _take_out_of_build(call, project, plan, left)
    call.announce("build", plan)
    return shown


def _shown(call: Call, project: Project, left: Sequence[RunChanges]) -> Leftovers:
    if not (left and project.path):
        return Leftovers(files=())
    diff = call.compute(call.world.git.uncommitted, project.path, commits.changes(left))
    if diff.trouble:
        raise Conflict(f"the leftovers cannot be shown: {diff.trouble}")
    return Leftovers(files=evidence.masked(call, project, diff).files)


def _take_out_of_build(
    call: Call, project: Project, plan: Plan, left: Sequence[RunChanges]
) -> None:
    log = logs.still_open(call, plan, for_run=True)
    if log and log.build and (last := logs.last_round(call, plan, log)):
        gone = {each.started for each in left}
        kept = [each for each in last.footprints if each.started not in gone]
        if len(kept) < len(last.footprints):
            build = attrs.evolve(log.build, round=last.number + 1)
            taken = evidence.from_footprints(call, project, kept)
            recording.record(call, project, plan, log, build, taken, call.stamp)
