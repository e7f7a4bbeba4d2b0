"""Policies and approvals, with who may answer as that now stands."""

import attrs

from consensus_core.kernel.call import Call
from consensus_core.rules.access.callers import Caller
from consensus_core.rules.access.roles import Roles
from consensus_core.rules.governance import approvals, wording
from consensus_core.rules.governance.approvals import Approval
from consensus_core.rules.governance.approvers import Roster
from consensus_core.rules.governance.boards import Board
from consensus_core.rules.governance.domains import DOMAINS
from consensus_core.rules.governance.workflows import reviewing
from consensus_core.rules.governance.workflows.nodes import Reviewers
from consensus_core.services.governance import rechecks


def of(call: Call, board: Board) -> Roster:
    """Gather what decides who may answer on a board."""
    project = call.db.projects.get(board.project)
    programs = {
        *(each.evaluator for each in DOMAINS.values()),
        *(name for of_type in call.world.outside.evaluators.values() for name in of_type),
        *reviewing.panel(Reviewers(), {}),
        *(each.id for each in call.db.governance.agents.all()),
    }
    return Roster(call.accounts, project.roles if project else Roles(), programs)


def shown(call: Call, board: Board) -> Board:
    """Give a board with its approvers under their present logins."""
    return attrs.evolve(board, policy=board.policy and of(call, board).shown(board.policy))


def current(call: Call, approval: Approval, reader: Caller | None = None) -> Approval:
    """Bring an approval up to date: with the clock, who may answer it, and what a yes can do."""
    approval = approvals.as_of(approval, call.now)
    if approval.status != "pending":
        return attrs.evolve(approval, notice=None)
    if (board := call.db.governance.boards.get(approval.board_id)) is None:
        return approval
    caller = reader or call.caller
    is_signed_in = bool(caller.token) or caller.through_clerk
    signs_in = is_signed_in or not call.world.settings.read().trusts_requests
    approval = of(call, board).applied(approval, board.policy, signs_in=signs_in)
    if ruling := rechecks.of_approval(call, board, approval):
        notice = f"A yes can no longer let this go ahead. {wording.reason(ruling.reason)}"
        return attrs.evolve(approval, notice=f"{notice.rstrip('.')}.")
    return approval
