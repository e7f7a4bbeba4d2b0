"""The steps of a decision that guards and workflows share: examine, record, and ask people."""

from consensus_core.kernel.call import Call
from consensus_core.ports import Outside
from consensus_core.rules.governance import approvals, audit, guards
from consensus_core.rules.governance.approvals import Approval
from consensus_core.rules.governance.boards import Board
from consensus_core.rules.governance.guards import Examined, GuardResult
from consensus_core.rules.governance.payloads import Action
from consensus_core.rules.wire import Json, to_wire
from consensus_core.services.governance import audit_log, rosters


def examine(outside: Outside, action: Action) -> Examined:
    """Gather the votes on an action. It may be slow, and so is for outside a transaction."""
    return guards.examine(action, outside.scanner, outside.evaluators)


def record(
    call: Call, board: Board, examined: Examined, result: GuardResult, agent: str, about: Json
) -> None:
    """Write a decision to the audit: what was proposed, each vote, and the outcome."""
    ids = {"auditId": result.audit_id} | ({"runId": result.run_id} if result.run_id else {})
    proposed = {"action": audit.abridged(to_wire(examined.shown)), "digest": examined.digest}
    audit_log.note(call, board, "PROPOSED_ACTION", about | ids | proposed, agent=agent)
    for vote in result.votes:
        audit_log.note(call, board, "EVALUATOR_VOTE", ids | to_wire(vote), agent=agent)
    audit_log.note(call, board, "FINAL_DECISION", ids | to_wire(result), agent=agent)


def approvals_of(call: Call, run_id: str) -> list[Approval]:
    """List a run's approvals as they now stand, oldest first."""
    return [rosters.current(call, each) for each in call.db.governance.approvals.under(run_id)]


def ask(call: Call, board: Board, approval: Approval) -> None:
    """Put a question to people."""
    asked = {"digest": approval.digest, "requiredVotes": approval.required_votes}
    keep(call, board, approval, "HITL_APPROVAL_REQUESTED", asked)


def withdraw(call: Call, board: Board, approval: Approval) -> None:
    """Take a question back, if it is still open."""
    if approval.status == "pending":
        keep(call, board, approvals.withdrawn(approval, call.now), "HITL_APPROVAL_WITHDRAWN", {})


def keep(call: Call, board: Board, approval: Approval, kind: str, details: Json) -> None:
    """Save an approval, with the event that changed it."""
    call.db.governance.approvals.save(approval)
    ids = {"runId": approval.run_id, "approvalId": approval.id, "auditId": approval.audit_id}
    audit_log.note(call, board, kind, ids | details)
