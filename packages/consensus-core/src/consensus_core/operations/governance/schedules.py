"""Schedules."""

from typing import Annotated

import attrs

from consensus_core.call import Call
from consensus_core.operations.governance import common, flow_steps, workflows
from consensus_core.operations.governance.common import governing
from consensus_core.operations.governance.workflows import Input, WorkflowId
from consensus_core.registry import About
from consensus_core.rules import limits
from consensus_core.rules.access.roles import Right
from consensus_core.rules.errors import Invalid, NotFound
from consensus_core.rules.governance import jobs
from consensus_core.rules.governance.workflows.schedules import Schedule
from consensus_core.rules.wire import Camel, to_wire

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
    """Run a workflow on a schedule, in place of any that it has."""
    (board, workflow), outside = workflows.load(call, workflow_id), call.world.outside
    expression = limits.label(cron_expression, "cronExpression")
    zone = outside.local_zone() if timezone is None else limits.label(timezone, "timezone")
    if (first := next(outside.firings(expression, zone, call.now), None)) is None:
        raise Invalid("cronExpression names a time that never comes")
    schedule = Schedule(
        id=call.new_id("crn"),
        workflow_id=workflow.id,
        board_id=board.id,
        cron_expression=expression,
        timezone=zone,
        next_run_at=first,
        input=jobs.attachment(input, "input"),
        starter=flow_steps.starter(call),
    )
    call.db.governance.schedules.save(schedule)
    common.note(call, board, "CRON_REGISTERED", to_wire(schedule))
    call.then(call.world.worker.wake)
    return schedule


@governing("GET /api/governance/schedules", who=Right.READ, tool="cron.list")
def cron_list(call: Call) -> ScheduleList:
    """List the schedules."""
    return ScheduleList(schedules=tuple(call.db.governance.schedules.on(common.board_ids(call))))


@governing(f"DELETE {_ROUTE}", who=Right.WRITE, tool="cron.remove", destructive=True)
def cron_remove(call: Call, *, workflow_id: WorkflowId) -> Schedule:
    """Take a workflow's schedule away."""
    board, _ = workflows.load(call, workflow_id)
    if (schedule := call.db.governance.schedules.get(workflow_id)) is None:
        raise NotFound("that workflow has no schedule")
    call.db.governance.schedules.delete(workflow_id)
    removed = {"workflowId": workflow_id}
    common.note(call, board, "CRON_REMOVED", removed, agent=common.holder(call))
    return attrs.evolve(schedule, enabled=False, next_run_at=None)
