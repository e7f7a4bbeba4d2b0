"""Judges a held action or a workflow's run again, by the board's present policy and agents."""

from consensus_core.kernel.call import Call
from consensus_core.rules.governance import explaining, overruling
from consensus_core.rules.governance.approvals import Approval
from consensus_core.rules.governance.audit import Labels
from consensus_core.rules.governance.boards import Board
from consensus_core.rules.governance.votes import GuardDecision
from consensus_core.rules.governance.workflows import flows
from consensus_core.rules.governance.workflows.flows import WorkflowRun
from consensus_core.services.governance import actors


def of_approval(call: Call, board: Board, approval: Approval) -> GuardDecision | None:
    """Give the ruling that now stops a held action, even if people say yes."""
    if approval.workflow_id:
        run = call.db.governance.flows.get(approval.run_id)
        return of_run(call, board, run) if run else None
    decided = call.db.governance.audit.newest(
        Labels("FINAL_DECISION", board.id, approval.run_id), None
    )
    for event in decided:
        if (held := explaining.result_of(event)).audit_id == approval.audit_id:
            # An approval from an older format has no aliases, but its event names one.
            askers = actors.registered(call, approval.aliases or [event.actor_agent_id])
            return overruling.of_guard(held, board.policy, askers)
    return None


def of_run(call: Call, board: Board, run: WorkflowRun) -> GuardDecision | None:
    """Give the ruling that now stops a run's actions."""
    starters = actors.registered(call, run.starter.aliases)
    return overruling.of_run(flows.judged(run), board.policy, starters)
