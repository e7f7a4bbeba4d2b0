"""Finding a plan's build logs and their rounds."""

from consensus_core.kernel.call import Call
from consensus_core.rules.builds.rounds import BuildRound
from consensus_core.rules.errors import Conflict, NotFound
from consensus_core.rules.plans.builds import Build
from consensus_core.rules.plans.plans import Plan
from consensus_core.rules.plans.threads import Thread


def find(call: Call, plan: Plan, thread_id: str | None) -> tuple[Thread, Build]:
    """Load a build log, or the log of a line thread; by default, the plan's latest."""
    log = call.thread(plan, thread_id) if thread_id else latest(call, plan)
    if log is None:
        raise NotFound("the plan has no build log")
    log = call.thread(plan, log.line_anchor.log) if log.line_anchor else log
    if log.build is None:
        raise Conflict("that thread is not a build log")
    return log, log.build


def latest(call: Call, plan: Plan) -> Thread | None:
    """Find a plan's latest build log."""
    return next(iter(_latest_first(call, plan)), None)


def still_open(call: Call, plan: Plan, *, for_run: bool) -> Thread | None:
    """Find the log that a report would add a round to. A run's log takes only runs' reports."""
    logs = (
        each
        for each in _latest_first(call, plan)
        if each.build and not each.resolved and (for_run or not each.build.worked)
    )
    return next(logs, None)


def last_round(call: Call, plan: Plan, log: Thread | None) -> BuildRound | None:
    """Load a log's latest round. A log from 0.1.0 has none."""
    return call.db.builds.get(plan.id, log.id, log.build.round) if log and log.build else None


def line_threads(call: Call, plan: Plan, log: Thread) -> list[Thread]:
    """List the threads on the lines of a build."""
    found = call.db.threads.of(plan.id)
    return [each for each in found if each.line_anchor and each.line_anchor.log == log.id]


def _latest_first(call: Call, plan: Plan) -> list[Thread]:
    """List a plan's logs by their times. A merge may store an older one after a newer."""
    logs = (each for each in reversed(call.db.threads.of(plan.id)) if each.build)
    return sorted(logs, key=lambda each: each.created, reverse=True)
