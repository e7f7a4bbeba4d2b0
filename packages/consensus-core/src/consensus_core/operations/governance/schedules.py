"""Schedules."""

from typing import Annotated

import attrs

from consensus_core.kernel.call import Call
from consensus_core.kernel.operation import About
from consensus_core.operations.governance.common import OnlyBoard, governing
from consensus_core.operations.governance.workflows import Input, WorkflowId
from consensus_core.rules.access.roles import Right
from consensus_core.rules.errors import Invalid, NotFound
from consensus_core.rules.governance import jobs, masking, refusals
from consensus_core.rules.governance.workflows.schedules import Schedule
from consensus_core.rules.wire import Camel, Json, to_wire
from consensus_core.services.governance import actors, audit_log, board_access, workflow_steps

_ROUTE = "/api/governance/workflows/{workflowId}/schedule"


@attrs.frozen(kw_only=True)
class ScheduleList(Camel):
    """Schedules, oldest first."""

    schedules: tuple[Schedule, ...]


@governing(f"PUT {_ROUTE}", who=Right.WRITE, tool="cron.register")
def cron_register(
    call: Call,
    *,
    workflow_id: WorkflowId,
    cron_expression: Annotated[str, About("such as `30 9 * * MON-FRI`, or `@daily`")],
    timezone: Annotated[str | None, About("such as Europe/Paris; by default the server's")] = None,
    input: Input = None,
) -> Schedule:
    """Run a workflow on a schedule, replacing any schedule that it has.

    If you leave out the input or the time zone, the old schedule's is kept.
    """
    (board, workflow), outside = workflow_steps.load(call, workflow_id), call.world.outside
    before, starter = call.db.governance.schedules.get(workflow.id), workflow_steps.starter(call)
    expression = refusals.label(cron_expression, "cronExpression", "the schedule")
    if timezone is None:
        zone = before.timezone if before else outside.local_zone()
    else:
        zone = refusals.label(timezone, "timezone", "the time zone")
    if (first := next(outside.firings(expression, zone, call.now), None)) is None:
        raise Invalid("cronExpression names a time that never comes", plain="that time never comes")
    schedule = Schedule(
        id=call.new_id("crn"),
        workflow_id=workflow.id,
        board_id=board.id,
        cron_expression=expression,
        timezone=zone,
        next_run_at=first,
        input=_input(call, input, before, starter.account),
        starter=starter,
    )
    call.db.governance.schedules.save(schedule)
    audit_log.note(call, board, "CRON_REGISTERED", to_wire(schedule))
    call.then(call.world.worker.wake)
    return _shown(call, schedule)


@governing("GET /api/governance/schedules", who=Right.READ, tool="cron.list")
def cron_list(call: Call, *, board_id: OnlyBoard = None) -> ScheduleList:
    """List the schedules."""
    found = call.db.governance.schedules.on(board_access.board_ids(call, board_id))
    return ScheduleList(schedules=tuple(_shown(call, each) for each in found))


@governing(f"DELETE {_ROUTE}", who=Right.WRITE, tool="cron.remove", destructive=True)
def cron_remove(call: Call, *, workflow_id: WorkflowId) -> Schedule:
    """Take a workflow's schedule away."""
    board, _ = workflow_steps.load(call, workflow_id)
    if (schedule := call.db.governance.schedules.get(workflow_id)) is None:
        raise NotFound("that workflow has no schedule")
    call.db.governance.schedules.delete(workflow_id)
    removed = {"workflowId": workflow_id}
    audit_log.note(call, board, "CRON_REMOVED", removed, agent=actors.holder(call))
    return attrs.evolve(schedule, enabled=False, next_run_at=None)


def _input(call: Call, given: Json | None, before: Schedule | None, account: str) -> Json:
    """Choose a schedule's input. Only whoever gave a secret keeps it while changing the rest."""
    if before is None:
        return jobs.attachment(given, "input")
    shown = _shown(call, before).shown_input
    if given is None or given == shown:
        return before.input
    own = (before.input, shown) if before.starter.account == account else (None, None)
    return jobs.attachment(masking.restored(given, *own), "input")


def _shown(call: Call, schedule: Schedule) -> Schedule:
    if not schedule.input:
        return schedule
    shown = call.compute(workflow_steps.masked, call.world.outside, schedule.input)
    return attrs.evolve(schedule, shown_input=shown)
