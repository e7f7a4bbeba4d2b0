"""What the clock does: it warns of approvals and ends them, and fires schedules.

Each is read and moved on in one write transaction, so it happens once however many processes look.
"""

import attrs

from consensus_core.call import Call
from consensus_core.operations.governance import common, flow_steps, judging, workflows
from consensus_core.rules.access import accounts
from consensus_core.rules.access.roles import Right, allows
from consensus_core.rules.errors import TooMany
from consensus_core.rules.governance import agents, approvals
from consensus_core.rules.governance.approvals import Approval
from consensus_core.rules.governance.workflows import schedules
from consensus_core.rules.governance.workflows.schedules import Schedule


def ring(call: Call) -> list[str]:
    """Do all that is due. Give the ids of the workflow runs that can now move."""
    kept = call.db.governance
    ended = [_advance(call, each) for each in kept.approvals.due(call.now)]
    fired = [_fire(call, each) for each in kept.schedules.due(call.now)]
    return list(filter(None, ended + fired))


def _advance(call: Call, approval: Approval) -> str | None:
    board, now = common.board(call, approval.board_id), approvals.as_of(approval, call.now)
    if now.status == "pending":
        warned = attrs.evolve(now, warning_sent_at=call.now)
        judging.keep(call, board, warned, "HITL_TIMEOUT_WARNING", {"deadline": now.deadline})
        return None
    ending = {"approver": approvals.TIMEOUT_APPROVER, "decision": now.decision}
    judging.keep(call, board, now, "HITL_DEADLINE_EXPIRED", ending)
    flow_steps.resume(call, now)
    return now.workflow_id and now.run_id


def _fire(call: Call, schedule: Schedule) -> str | None:
    (board, workflow), outside = workflows.load(call, schedule.workflow_id), call.world.outside
    account, project = (
        accounts.lookup(call.accounts, schedule.starter.account),
        call.db.projects.get(board.project),
    )
    role = project.roles.of_account(account) if project and account else None
    if not allows(Right.WRITE, role, administrator=False, owner=False):
        call.db.governance.schedules.save(attrs.evolve(schedule, enabled=False, next_run_at=None))
        why = {"workflowId": workflow.id, "reason": "whoever set it may no longer run the workflow"}
        common.note(call, board, "CRON_DISABLED", why)
        return None
    times = (schedule.cron_expression, schedule.timezone)
    latest = next(outside.firings(*times, call.now - schedules.GRACE), None)
    schedule = attrs.evolve(schedule, next_run_at=next(outside.firings(*times, call.now), None))
    skipped = agents.objection(common.registered(call, schedule.starter.aliases))
    if latest is None or latest > call.now:
        skipped = "no process was running at its time"
    run_id = None
    try:
        if not skipped:
            shown = workflows.masked(outside, schedule.input)
            run_id = flow_steps.start(
                call, board, workflow, schedule.starter, schedule.input, shown
            ).id
            schedule = attrs.evolve(schedule, last_run_at=call.now)
    except TooMany as refusal:
        skipped = refusal.message
    if skipped:
        common.note(call, board, "CRON_SKIPPED", {"workflowId": workflow.id, "reason": skipped})
    call.db.governance.schedules.save(schedule)
    return run_id
