"""Reviewing a build."""

from typing import Annotated, TypeAlias

import attrs

from consensus_core.kernel.call import Call
from consensus_core.kernel.operation import About
from consensus_core.kernel.registry import operation
from consensus_core.operations.builds.common import BuildReported, LogId, reported
from consensus_core.operations.common import PlanId, ThreadAnswer
from consensus_core.rules import limits
from consensus_core.rules.access.roles import Right
from consensus_core.rules.builds import line_anchors, rounds
from consensus_core.rules.builds.rounds import BuildRound
from consensus_core.rules.errors import Conflict, Invalid, NotFound
from consensus_core.rules.plans import builds, threads
from consensus_core.rules.plans.builds import Dismissal, Side
from consensus_core.rules.plans.plans import Plan
from consensus_core.rules.plans.threads import Thread
from consensus_core.rules.values import recast
from consensus_core.services.builds import evidence, logs
from consensus_core.services.plans.posting import compose, post, save_thread

FlagName: TypeAlias = Annotated[str, About("the flag's Key, or the flagged path or value")]
SeenRound: TypeAlias = Annotated[
    int | None, About("the round that you read; by default the latest")
]

_LISTED = 20


@operation("POST /api/plans/{Id}/build/comments", who=Right.WRITE, creates=True)
def comment_on_build(
    call: Call,
    *,
    id: PlanId,
    path: Annotated[str, About("a file of the build's diff")],
    line: Annotated[int, About("a line that the diff shows, by its number in that file")],
    text: Annotated[str, About("the comment, in markdown")],
    side: Annotated[Side, About("old for a removed line, by its old number")] = "new",
    question: Annotated[bool, About("ask for an answer, not a change")] = False,
    thread: LogId = None,
    round: SeenRound = None,
) -> ThreadAnswer:
    """Start a thread on a line of a build. If the build was accepted, this reopens it."""
    project, plan = call.plan(id)
    log, _ = logs.find(call, plan, thread)
    seen, last = _round(call, plan, log, round), _round(call, plan, log, None)
    in_view = attrs.evolve(seen, diff=evidence.in_view(project, seen.diff))
    anchor = line_anchors.place(in_view, path, line, side)
    anchor = anchor if seen.number == last.number else line_anchors.carry(anchor, seen, last)
    new = threads.start(call.new_id("thr"), compose(call, plan, text), question=question)
    if log.resolved:
        said = compose(call, plan, "A comment on one of its lines reopened this build.")
        save_thread(call, project, plan, threads.reply(log, said), "reopened")
    new = attrs.evolve(new, line_anchor=anchor)
    return ThreadAnswer(thread=post(call, project, plan, new, "thread"))


@operation("POST /api/plans/{Id}/build/dismiss", who=Right.RESOLVE, for_people=True)
def dismiss_flag(
    call: Call,
    *,
    id: PlanId,
    flag: FlagName,
    reason: Annotated[str, About("why the build may stay as it is")],
    thread: LogId = None,
) -> BuildReported:
    """Dismiss a flag of a build, in this round and every later one."""
    return _decide(call, id, thread, flag, limits.label(reason, "Reason"))


@operation("POST /api/plans/{Id}/build/restore", who=Right.RESOLVE, for_people=True)
def restore_flag(call: Call, *, id: PlanId, flag: FlagName, thread: LogId = None) -> BuildReported:
    """Undo the dismissal of a flag."""
    return _decide(call, id, thread, flag, None)


@operation("POST /api/plans/{Id}/build/reviewed", who=Right.READ, for_people=True)
def mark_build_reviewed(
    call: Call,
    *,
    id: PlanId,
    thread: LogId = None,
    round: SeenRound = None,
) -> ThreadAnswer:
    """Note that you have read a round, so that `read_build` shows what changes after it."""
    project, plan = call.plan(id)
    log, build = logs.find(call, plan, thread)
    marks = dict(build.reviewed) | {call.caller.account.id: _round(call, plan, log, round).number}
    log = attrs.evolve(log, build=attrs.evolve(build, reviewed=tuple(marks.items())))
    return ThreadAnswer(thread=save_thread(call, project, plan, log, "build"))


def _round(call: Call, plan: Plan, log: Thread, number: int | None) -> BuildRound:
    if number is None and (last := logs.last_round(call, plan, log)):
        return last
    if number is None:
        raise Conflict("this log has no stored diff; report the build again to store one")
    if (found := call.db.builds.get(plan.id, log.id, number)) is None:
        raise NotFound(f"the build has no round {number}")
    return found


def _decide(
    call: Call, plan_id: str, log_id: str | None, name: str, reason: str | None
) -> BuildReported:
    project, plan = call.plan(plan_id)
    log, build = logs.find(call, plan, log_id)
    threads.check_resolver(log, call.caller, project.roles)
    last = _round(call, plan, log, None)
    keys = [f.key for f in last.check.flags] if reason else [x.key for x in build.dismissed]
    found = [key for key in keys if key == name] or [k for k in keys if k.partition(":")[2] == name]
    if len(found) != 1:
        kind = "flags" if reason else "dismissed flags"
        raise Invalid(
            f"Flag must name one of the build's {kind}",
            plain="that flag has changed since you saw it; look at the build again",
            candidates=keys[:_LISTED],
        )
    if reason:
        build = builds.dismiss(build, recast(call.stamp, Dismissal, key=found[0], reason=reason))
    else:
        build = builds.restore(build, found[0])
    log = attrs.evolve(log, build=build)
    return reported(save_thread(call, project, plan, rounds.summed_up(log, last), "build"), last)
