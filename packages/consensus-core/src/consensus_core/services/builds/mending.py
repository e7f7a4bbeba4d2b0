"""Recording the next round of a build when its agent mends the work and only replies."""

from typing import NamedTuple

import attrs

from consensus_core.kernel.call import Call
from consensus_core.rules.builds import fingerprints, mends, rounds
from consensus_core.rules.builds.rounds import BuildRound
from consensus_core.rules.builds.snapshots import BuildRange, Snapshot
from consensus_core.rules.plans import threads
from consensus_core.rules.plans.builds import Build
from consensus_core.rules.plans.plans import Plan
from consensus_core.rules.plans.projects import Project
from consensus_core.rules.plans.threads import Thread
from consensus_core.services.builds import evidence, logs, recording
from consensus_core.services.plans.posting import compose

_REPORT = "If you changed the code, call report_build with its Commits."
# One to find the build itself, and one to find another.
_BUILDS_ASKED = 2


class Mendable(NamedTuple):
    """A build that a reply may add a round to, and the work that the round would cover."""

    log: Thread
    build: Build
    last: BuildRound
    wanted: BuildRange


def mendable(call: Call, plan: Plan, thread: Thread) -> Mendable | None:
    """Find the build that the caller's reply on a thread may add to. A run records its own."""
    log = call.db.threads.get(plan.id, thread.line_anchor.log) if thread.line_anchor else thread
    last = logs.last_round(call, plan, log)
    if not (log and log.build and last) or log.build.worked or last.copied or last.diff.trouble:
        return None
    caller = call.caller
    is_builder = caller.service or caller.speaker == last.speaker
    if caller.grant or not is_builder or (thread.line_anchor and log.resolved):
        return None
    known = mends.last_round(last, with_working_tree=log.build.commits is None)
    return Mendable(log, log.build, last, BuildRange(earlier=last.diff.commits, last_round=known))


def after_reply(
    call: Call, project: Project, plan: Plan, replied: Thread, sent: Snapshot | None
) -> tuple[Thread, str | None]:
    """Record a round if the work has changed. Give the thread, and a note for the agent."""
    if (found := mendable(call, plan, replied)) is None:
        return replied, None
    log, build, last, wanted = found
    taken = evidence.of_report(call, project, wanted, sent)
    diff = taken.diff
    if diff.trouble == mends.MIXED or _has_another_builds(call, project, plan, last, diff):
        warnings = tuple(dict.fromkeys([*last.warnings, mends.OUTDATED]))
        call.db.builds.save(plan.id, [attrs.evolve(last, warnings=warnings)])
        return replied, f"No new diff was stored, because {mends.MIXED}. {_REPORT}"
    if diff.trouble or not mends.continues(last.diff, diff):
        return replied, f"No new diff was stored, because the build's work was not found. {_REPORT}"
    if not mends.differs(last.diff, diff):
        has_more = diff.passed_over or len(diff.others) > len(last.diff.others)
        return replied, f"The build's files have not changed. {_REPORT}" if has_more else None
    build = attrs.evolve(build, round=last.number + 1, commits=build.commits and _range(diff))
    if anchor := replied.line_anchor:
        said = f"**Round {build.round}** was recorded with a reply on a line thread."
        log = threads.reply(log, compose(call, plan, said))
        call.db.threads.save(plan.id, [replied])
    diff = attrs.evolve(diff, others_lines=last.diff.others_lines)
    taken = taken._replace(diff=diff)
    log, new = recording.record(call, project, plan, log, build, taken, call.stamp)
    if anchor:
        call.announce("reply", plan, log)
    flags = ", ".join(each.key for each in rounds.still_open(new.check, build.dismissed).flags)
    note = f"Your changes were stored as round {new.number}. Open flags: {flags or 'none'}."
    return call.thread(plan, replied.id), " ".join([note, *(each.text for each in new.warnings)])


def _has_another_builds(
    call: Call, project: Project, plan: Plan, last: BuildRound, diff: Snapshot
) -> bool:
    """Tell whether a commit that is new to a build has been reported for another."""
    known = {each.authorship for each in last.diff.commits}
    marks = [fingerprints.of_authored(x) for x in diff.commits if x.authorship not in known]
    having = call.db.builds.having(marks, [project.id], _BUILDS_ASKED) if marks else []
    return any(each != (plan.id, last.log) for each in having)


def _range(diff: Snapshot) -> str | None:
    latest = diff.commits[0].id if diff.commits else diff.head
    return latest and (f"{diff.base[:12]}..{latest[:12]}" if diff.base else latest[:12])
