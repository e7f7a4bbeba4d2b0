"""What runs add to a build: a Work run's round at its end, and a Verify run's opinion."""

from collections.abc import Iterator
from textwrap import indent
from urllib.parse import unquote

import attrs

from consensus_core.kernel.call import Call
from consensus_core.rules.builds.patches import as_patch
from consensus_core.rules.builds.rounds import BuildRound, ModelOpinion
from consensus_core.rules.errors import Conflict
from consensus_core.rules.plans import builds, threads
from consensus_core.rules.plans.builds import Build
from consensus_core.rules.plans.plans import Plan
from consensus_core.rules.plans.projects import Project
from consensus_core.rules.plans.threads import Reply, Thread
from consensus_core.rules.runs.commits import RunChanges
from consensus_core.rules.runs.fitting import Section
from consensus_core.rules.runs.runs import Run
from consensus_core.rules.stamps import Stamp
from consensus_core.rules.values import recast
from consensus_core.services.builds import evidence, logs, recording

_UNREPORTED = "The run ended without a report. Consensus recorded what it changed."


def close(call: Call, run: Run, plan_id: str, revision: int, *, finished: bool) -> str | None:
    """Record what a run built, and give its log's id. With no log, its changes are leftovers."""
    project, plan = call.plan(plan_id)
    footprints = call.db.runs.footprints(plan.id)
    log = posted = _posted_in(call, plan, run)
    if not (posted or (finished and any(f.started == run.started for f in footprints))):
        return None
    log = log or logs.still_open(call, plan, for_run=True)
    kept = [attrs.evolve(f, leftover=False) if f.started == run.started else f for f in footprints]
    call.db.runs.save_footprints(plan.id, kept)
    last = logs.last_round(call, plan, log)
    taken = evidence.of_runs(call, project, plan, log, last)
    if log and last and evidence.masked(call, project, taken.diff).files == last.diff.files:
        return log.id
    build = log.build if log and log.build else Build(revision=revision)
    build = attrs.evolve(build, round=build.round + 1, run=build.run or run.id, worked=call.now)
    by = Stamp(by=run.by, service=run.service, token=run.token, at=call.now, account=run.account)
    if not posted:
        text = builds.describe(Build(revision=revision, round=build.round, summary=_UNREPORTED))
        post = recast(by, Reply, id=call.new_id("rep"), text=text)
        log = threads.reply(log, post) if log else threads.start(call.new_id("thr"), post)
    if log is None:
        return None
    log, _ = recording.record(call, project, plan, log, build, taken, by)
    call.announce("reply" if len(log.replies) > 1 or posted else "thread", plan, log)
    return log.id


def leftovers(call: Call, project: Project, plan: Plan) -> list[RunChanges]:
    """List the changes of runs that ended with no build log, and that nobody has accepted."""
    live, found = evidence.at_work(call, plan), call.db.threads.of(plan.id)
    accepted = [x.build.worked for x in found if x.resolved and x.build and x.build.worked]
    return [
        each
        for each in call.db.runs.footprints(plan.id)
        if each.leftover and each.folder == project.path and each.started not in live
        if all(each.started > worked for worked in accepted)
    ]


def to_verify(call: Call, plan: Plan) -> BuildRound:
    """Load the round that Verify would read, or refuse."""
    last = logs.last_round(call, plan, logs.latest(call, plan))
    if last is None:
        raise Conflict("the plan has no build to verify")
    if not last.unread_steps:
        raise Conflict("there is nothing to verify: every step names a file, so the diff covers it")
    return last


def keep_opinion(call: Call, run: Run, read: BuildRound, model: str, text: str) -> str | None:
    """Keep a model's words with the round that it read, and give the log's id."""
    plan = call.db.plans.get(run.plan.id) if run.plan else None
    if not (plan and (current := call.db.builds.get(plan.id, read.log, read.number))):
        return None
    opinion = ModelOpinion(
        llm=run.llm.name, model=model, run=run.id, at=call.now, steps=read.unread_steps, text=text
    )
    call.db.builds.save(plan.id, [attrs.evolve(current, opinions=(*current.opinions, opinion))])
    call.announce("build", plan, call.thread(plan, read.log))
    return read.log


def of_leftovers(call: Call, project: Project, plan: Plan) -> Section:
    """Tell a Work run which files an earlier one left half done."""
    paths = {unquote(c.path) for each in leftovers(call, project, plan) for c in each.changes}
    heading = "Files that an earlier run changed and did not finish"
    return Section(heading=heading, rank=3, items=[f"- {path}" for path in sorted(paths)])


def of_unread_steps(call: Call, project: Project, plan: Plan) -> Iterator[Section]:
    """Give a Verify run the steps to read, and the diff to read them against."""
    if (last := logs.last_round(call, plan, logs.latest(call, plan))) is None:
        return
    steps = [
        indent(f"{step.number}. {step.title}", "- ")
        for step in last.check.steps
        if step.number in last.unread_steps
    ]
    lead = f"Of revision {last.revision}, which is what was built."
    yield Section(heading="Steps with no evidence", lead=lead, items=steps)
    patch = as_patch(evidence.in_view(project, last.diff).files)
    lead = " ".join([f"Round {last.number}.", *(each.text for each in last.warnings)])
    yield Section(heading="The build's diff", rank=2, lead=lead, quoted=patch)


def _posted_in(call: Call, plan: Plan, run: Run) -> Thread | None:
    for log in reversed(call.db.threads.of(plan.id)):
        if log.build and log.build.worked and run.started and log.build.worked >= run.started:
            return log
    return None
