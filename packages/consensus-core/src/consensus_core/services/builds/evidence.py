"""Getting a build's diff: from its reporter, from its runs, or from the project's folder."""

from collections.abc import Collection, Sequence
from datetime import datetime
from typing import NamedTuple

import attrs

from consensus_core.kernel.call import Call
from consensus_core.ports import Outside
from consensus_core.rules.builds import masking, snapshots
from consensus_core.rules.builds.rounds import BuildRound, DiffSource
from consensus_core.rules.builds.snapshots import BuildRange, Snapshot
from consensus_core.rules.errors import Unavailable
from consensus_core.rules.plans.plans import Plan
from consensus_core.rules.plans.projects import Project
from consensus_core.rules.plans.threads import Thread
from consensus_core.rules.runs import commits
from consensus_core.rules.runs.commits import RunChanges
from consensus_core.rules.runs.scope import Scope

_NO_FOLDER = "no diff was sent, and the project has no folder to take one from"


class Taken(NamedTuple):
    """A diff, who took it, and for a run's, the changes that it was made from."""

    source: DiffSource
    diff: Snapshot
    footprints: tuple[RunChanges, ...] = ()


def of_report(call: Call, project: Project, wanted: BuildRange, sent: Snapshot | None) -> Taken:
    """Take the diff that a reporter sent, or else the project's folder's."""
    if sent and not sent.trouble:
        return Taken("reporter", call.compute(snapshots.within_limit, sent))
    diff = Snapshot(trouble=_NO_FOLDER)
    if project.path:
        diff = call.compute(call.world.git.snapshot, project.path, wanted)
    if diff.trouble:
        return Taken("none", Snapshot(trouble=(sent or diff).trouble))
    return Taken("server", diff)


def of_runs(
    call: Call, project: Project, plan: Plan, log: Thread | None, last: BuildRound | None
) -> Taken:
    """Take the diff of all that runs have changed for a build."""
    if last and last.source in ("reporter", "server"):
        # The run mends another agent's build, whose own work is no run's.
        wanted = BuildRange(since=last.since, earlier=last.diff.commits)
        return of_report(call, project, wanted, None)
    others = [each for each in call.db.threads.of(plan.id) if not (log and each.id == log.id)]
    stored, live = call.db.runs.footprints(plan.id), at_work(call, plan)
    taken = {f.started for x in others for f in commits.covered(x, stored, project.path or "")}
    own = [f for f in stored if f.started not in taken - live and f.folder == project.path]
    earlier = [each for each in last.footprints if each.folder == project.path] if last else []
    by_start = {f.started: _up_to_date(call, f, live) for f in (*earlier, *own)}
    return from_footprints(call, project, [by_start[start] for start in sorted(by_start)])


def from_footprints(call: Call, project: Project, footprints: Sequence[RunChanges]) -> Taken:
    """Take the diff of some runs' changes."""
    if project.path is None:
        return Taken("none", Snapshot(trouble=_NO_FOLDER))
    diff = call.compute(call.world.git.snapshot_of, project.path, commits.changes(footprints))
    return Taken("none" if diff.trouble else "run", diff, tuple(footprints))


def at_work(call: Call, plan: Plan) -> set[datetime]:
    """Give the start of each run that is still at work on a plan."""
    live = call.db.runs.live()
    return {run.started for run in live if run.started and run.plan and run.plan.id == plan.id}


def masked(call: Call, project: Project, diff: Snapshot) -> Snapshot:
    """Make a diff fit to store and show."""
    secrets = tuple(call.world.models.secrets(call.connections).values())
    return call.compute(_masked, call.world.outside, in_view(project, diff), secrets)


def in_view(project: Project, diff: Snapshot) -> Snapshot:
    """Apply the project's Include and Exclude as they are now."""
    scope = Scope(folder="", include=project.include, exclude=project.exclude)
    return masking.in_view(diff, scope)


def _masked(outside: Outside, diff: Snapshot, secrets: Collection[str]) -> Snapshot:
    if not any(file.hunks for file in diff.files):
        return attrs.evolve(diff, known=())
    try:
        return masking.masked(diff, outside.scanner, secrets)
    except ModuleNotFoundError as missing:
        raise Unavailable(f"a diff is stored only with its secrets masked; {missing}") from None


def _up_to_date(call: Call, footprint: RunChanges, live: Collection[datetime]) -> RunChanges:
    if footprint.started not in live:
        return footprint
    changes = footprint.changes
    if footprint.start:
        changes = call.compute(call.world.git.changes_since, footprint.folder, footprint.start)
    return attrs.evolve(footprint, changes=changes, start=None, leftover=False)
