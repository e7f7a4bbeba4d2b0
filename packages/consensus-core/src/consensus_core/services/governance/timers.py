"""What the clock does: it warns of approvals and ends them, and fires schedules.

Each is read and moved on in one write transaction, so it happens once however many processes look.
"""

import attrs

from consensus_core.kernel.call import Call
from consensus_core.rules.access import accounts
from consensus_core.rules.access.roles import Right
from consensus_core.rules.errors import Invalid, TooMany
from consensus_core.rules.governance import agents, approvals
from consensus_core.rules.governance.approvals import Approval
from consensus_core.rules.governance.boards import Board
from consensus_core.rules.governance.workflows import schedules
from consensus_core.rules.governance.workflows.schedules import Schedule
from consensus_core.services.governance import (
    actors,
    audit_log,
    board_access,
    guard_evaluation,
    workflow_steps,
)


def ring(call: Call) -> list[str]:
    """Do all that is due. Give the ids of the workflow runs that can now move."""
    kept = call.db.governance
    ended = [_advance(call, each) for each in kept.approvals.due(call.now)]
    fired = [_fire(call, each) for each in kept.schedules.due(call.now)]
    return list(filter(None, ended + fired))


def _advance(call: Call, approval: Approval) -> str | None:
    board, now = board_access.board(call, approval.board_id), approvals.as_of(approval, call.now)
    if now.status == "pending":
        warned = attrs.evolve(now, warning_sent_at=call.now)
        guard_evaluation.keep(
            call, board, warned, "HITL_TIMEOUT_WARNING", {"deadline": now.deadline}
        )
        return None
    ending = {"approver": approvals.TIMEOUT_APPROVER, "decision": now.decision}
    guard_evaluation.keep(call, board, now, "HITL_DEADLINE_EXPIRED", ending)
    workflow_steps.resume(call, now)
    return now.workflow_id and now.run_id


def _disable(call: Call, board: Board, schedule: Schedule, reason: str) -> None:
    call.db.governance.schedules.save(attrs.evolve(schedule, enabled=False, next_run_at=None))
    why = {"workflowId": schedule.workflow_id, "reason": reason}
    audit_log.note(call, board, "CRON_DISABLED", why)


def _fire(call: Call, schedule: Schedule) -> str | None:
    (board, workflow), outside = workflow_steps.load(call, schedule.workflow_id), call.world.outside
    account, project = (
        accounts.lookup(call.accounts, schedule.starter.account),
        call.db.projects.get(board.project),
    )
    if not (project and account and project.roles.grants(account, Right.WRITE)):
        _disable(call, board, schedule, "whoever set it may no longer run the workflow")
        return None
    times = (schedule.cron_expression, schedule.timezone)
    try:
        latest = next(outside.firings(*times, call.now - schedules.GRACE), None)
    except Invalid as refusal:  # or it would hold up every other timer
        _disable(call, board, schedule, refusal.message)
        return None
    schedule = attrs.evolve(schedule, next_run_at=next(outside.firings(*times, call.now), None))
    skipped = agents.objection(actors.registered(call, schedule.starter.aliases))
    if latest is None or latest > call.now:
        skipped = "no process was running at its time"
    run_id = None
    try:
        if not skipped:
            shown = workflow_steps.masked(outside, schedule.input)
            run_id = workflow_steps.start(
                call, board, workflow, schedule.starter, schedule.input, shown, scheduled=True
            ).id
            schedule = attrs.evolve(schedule, last_run_at=call.now)
    except TooMany as refusal:
        skipped = refusal.message
    if skipped:
        audit_log.note(call, board, "CRON_SKIPPED", {"workflowId": workflow.id, "reason": skipped})
    call.db.governance.schedules.save(schedule)
    return run_id
