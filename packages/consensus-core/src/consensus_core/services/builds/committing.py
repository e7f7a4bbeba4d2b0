"""Committing what a run's build changed."""

import operator
from collections.abc import Callable, Sequence
from contextlib import suppress
from functools import partial
from typing import Any

import attrs

from consensus_core.kernel.call import Call, attempt
from consensus_core.ports import World
from consensus_core.rules.builds.snapshots import BuildCommit
from consensus_core.rules.errors import ConsensusError, Unavailable
from consensus_core.rules.plans import threads
from consensus_core.rules.plans.builds import Build, Committed
from consensus_core.rules.plans.plans import Plan
from consensus_core.rules.plans.projects import Project
from consensus_core.rules.plans.threads import Applied, Thread
from consensus_core.rules.runs import commits
from consensus_core.rules.runs.commits import FileChange, FolderState, RunChanges
from consensus_core.rules.runs.runs import Run
from consensus_core.rules.values import recast
from consensus_core.services.builds import logs


def once_resolved(call: Call, project: Project, plan: Plan, thread: Thread) -> Thread:
    """End a build: settle its line threads, and have it committed if the project asks for that."""
    if thread.build:
        _settle_line_threads(call, plan, thread)
    is_due = project.auto_commit and thread.build and thread.build.worked
    return mark_for_commit(call, plan, thread) if is_due else thread


def worked_on(call: Call, thread: Thread) -> Thread:
    """Tie a build log to the run that posts in it, if that is one that writes files."""
    return attrs.evolve(thread, build=tied(call, thread.build)) if thread.build else thread


def tied(call: Call, build: Build) -> Build:
    """Do the same for a log's account of its build."""
    grant = call.caller.grant
    if not (grant and grant.writes == "files"):
        return build
    return attrs.evolve(build, run=build.run or grant.run, worked=call.now)


def is_due(call: Call, project: Project, plan: Plan, log: Thread) -> bool:
    """Tell whether a log's runs changed files that nobody has committed, by hand or otherwise."""
    covered = commits.covered(log, call.db.runs.footprints(plan.id), project.path or "")
    if not (covered and project.path):
        return False
    changes = commits.changes(covered)
    return call.compute(call.world.git.uncommitted, project.path, changes).uncommitted


def save_footprint(
    call: Call, run: Run, changes: Sequence[FileChange], start: FolderState | None = None
) -> None:
    """Keep what a run has changed so far, as leftovers until a build log has them."""
    plan, folder = run.plan and call.db.plans.get(run.plan.id), run.project.path
    if plan and folder and run.started:
        kept = [each for each in call.db.runs.footprints(plan.id) if each.started != run.started]
        new = RunChanges(
            folder=folder, started=run.started, changes=tuple(changes), start=start, leftover=True
        )
        call.db.runs.save_footprints(plan.id, [*kept, new] if changes or start else kept)


def commit_pending(
    world: World, plan_id: str, retry: Callable[[Callable[[], None]], None] = operator.call
) -> None:
    """Commit each of a plan's build logs that waits for that, and whose run is over.

    Each outcome is saved through `retry`, since git would not give it a second time.
    """
    with attempt(world) as call:
        project, plan = call.plan(plan_id)
        on = [run for run in call.db.runs.live() if run.plan and run.plan.id == plan_id]
        due = [each for each in call.db.threads.of(plan_id) if commits.is_due(each, on)]
        footprints = call.db.runs.footprints(plan_id)
    for log in due:
        taken = commits.covered(log, footprints, project.path or "")
        outcome, is_in = _commit(world, project, plan, log, taken)
        made = _described(world, project, outcome) if is_in else None
        retry(partial(_save_outcome, world, plan, log, outcome, made, taken if is_in else None))


def _save_outcome(
    world: World,
    plan: Plan,
    log: Thread,
    outcome: Committed,
    made: BuildCommit | None,
    committed: list[RunChanges] | None,
) -> None:
    with attempt(world, writes=True) as call:
        if (current := call.db.threads.get(plan.id, log.id)) and current.build:
            is_left = current.build.commit_due and bool(outcome.error) and committed is None
            build = attrs.evolve(current.build, commit_due=is_left)
            done = attrs.evolve(current, git=outcome, build=build)
            call.db.threads.save_places(plan.id, [done])
            if made and (last := logs.last_round(call, plan, done)):
                diff = attrs.evolve(last.diff, commits=(*last.diff.commits, made))
                call.db.builds.save(plan.id, [attrs.evolve(last, diff=diff)])
            left = [f for f in call.db.runs.footprints(plan.id) if f not in (committed or ())]
            call.db.runs.save_footprints(plan.id, left)
            call.announce("committed", plan, log)


def mark_for_commit(call: Call, plan: Plan, log: Thread) -> Thread:
    """Mark a log in this transaction, so that a crash leaves it showing as not committed."""

    def commit() -> None:
        with suppress(ConsensusError):  # the resolve stands, and the thread says how it went
            commit_pending(call.world, plan.id)

    def with_outcome(later: Call, answer: Any) -> Any:
        """Amend whichever answer the operation gave; each has the log as its `thread`."""
        now = later.db.threads.get(plan.id, log.id) or log
        return attrs.evolve(
            answer, thread=attrs.evolve(answer.thread, git=now.git, build=now.build)
        )

    call.then(commit, amend=with_outcome)
    earlier = log.git or Committed()
    return attrs.evolve(log, git=attrs.evolve(earlier, pending=True, error=None, at=call.now))


def _settle_line_threads(call: Call, plan: Plan, log: Thread) -> None:
    closed = recast(call.stamp, Applied, outcome="Settled when the build was accepted.")
    for thread in logs.line_threads(call, plan, log):
        if thread.state != "applied":
            resolved = thread if thread.resolved else threads.resolve(thread, call.stamp)
            call.db.threads.save(plan.id, [threads.apply(resolved, closed)])
            call.announce("applied", plan, thread)


def _described(world: World, project: Project, outcome: Committed) -> BuildCommit | None:
    """Read back the commit that was just made, so that `why` knows it."""
    with suppress(ConsensusError, ModuleNotFoundError):
        origin = world.git.trace(project.path or "", outcome.commit or "")
        return origin.commit if origin else None
    return None


def _commit(
    world: World, project: Project, plan: Plan, log: Thread, taken: list[RunChanges]
) -> tuple[Committed, bool]:
    """Commit and perhaps push. Give the outcome, and whether the changes are in."""
    folder, is_in = project.path, False
    outcome = Committed(commit=log.git.commit if log.git else None, at=world.clock())
    if folder is None:
        return attrs.evolve(outcome, error="the project has no folder"), False
    try:
        outcome = attrs.evolve(outcome, branch=world.git.branch(folder))
        made = world.git.commit(folder, commits.changes(taken), commits.message(plan, log))
        outcome, is_in = attrs.evolve(outcome, commit=made or outcome.commit), bool(made)
        if project.git_sync and (outcome.commit or (log.build and log.build.commits)):
            outcome = attrs.evolve(outcome, pushed=False)
            world.git.push(folder)
            outcome = attrs.evolve(outcome, pushed=True)
    except Unavailable as failure:
        outcome = attrs.evolve(outcome, error=failure.message)
    return outcome, is_in
