"""Boards and their policies."""

from collections.abc import Sequence
from itertools import islice
from typing import Annotated

import attrs

from consensus_core.call import Call
from consensus_core.operations.governance import common, jobs
from consensus_core.operations.governance.common import BoardId, ForNewBoard, OnlyBoard, governing
from consensus_core.registry import About
from consensus_core.rules import limits
from consensus_core.rules.access.roles import Right
from consensus_core.rules.governance import approvals, audit, explaining
from consensus_core.rules.governance import boards as rules
from consensus_core.rules.governance.approvals import Approval
from consensus_core.rules.governance.audit import Labels
from consensus_core.rules.governance.boards import Board, Policy, Voter, Weighting
from consensus_core.rules.governance.guards import GuardResult
from consensus_core.rules.governance.jobs import Job, JobSubmission, as_of
from consensus_core.rules.values import recast
from consensus_core.rules.wire import Camel, to_wire


@attrs.frozen(kw_only=True)
class WholeBoard(Board):
    """A board with the latest of what is on it, oldest first."""

    jobs: tuple[Job, ...]
    submissions: tuple[JobSubmission, ...]
    guard_results: tuple[GuardResult, ...]
    approvals: tuple[Approval, ...]


@attrs.frozen(kw_only=True)
class BoardAnswer(Camel):
    """A board."""

    board: WholeBoard


@attrs.frozen(kw_only=True)
class BoardList(Camel):
    """Boards, oldest first."""

    boards: tuple[Board, ...]


@governing("GET /api/governance/boards", who=Right.READ, tool="board.list")
def board_list(call: Call) -> BoardList:
    """List the boards that you may read."""
    return BoardList(boards=tuple(common.boards(call)))


@governing("GET /api/governance/boards/{id}", who=Right.READ, tool="board.get")
def board_get(
    call: Call,
    *,
    id: Annotated[str, About("the board's id")],
    limit: Annotated[int, About("the most of each kind")] = 100,
) -> BoardAnswer:
    """Read a board: its policy, jobs, submissions, guards' decisions and approvals."""
    limits.check_range(limit, 1, audit.MOST_RESULTS, "limit")
    board, kept = common.board(call, id), call.db.governance
    posted = [as_of(job, call.now) for job in kept.jobs.on([id], limit)]
    decided = islice(kept.audit.newest(Labels("FINAL_DECISION", id), None), limit)
    whole = recast(
        board,
        WholeBoard,
        jobs=tuple(posted),
        submissions=tuple(each for job in posted for each in jobs.submissions_to(call, job)),
        guard_results=tuple(map(explaining.result_of, decided))[::-1],
        approvals=tuple(approvals.as_of(each, call.now) for each in kept.approvals.on([id], limit)),
    )
    return BoardAnswer(board=whole)


@governing("PUT /api/governance/boards/{boardId}/policy", who=Right.MANAGE, tool="policy.assign")
def policy_assign(
    call: Call,
    *,
    board_id: BoardId,
    policy_id: Annotated[str, About("the policy's name")],
    participants: Annotated[
        Sequence[str | Voter],
        About("logins, which are then the only approvers; and evaluators, with their weights"),
    ],
    quorum: Annotated[float, About("from 0 to 1: the share that must say yes")],
    weighting_mode: Annotated[Weighting, About("by weight, reputation, or both")] = "hybrid",
    risk_threshold: Annotated[float, About("a greater risk is blocked or rewritten")] = 0.7,
    hitl_required_above_risk: Annotated[float, About("from this risk, people decide")] = 0.7,
    required_approvals: Annotated[
        int | None, About("how many people must answer; by default the quorum of those named")
    ] = None,
    timeout_sec: Annotated[int, About("how long they have")] = rules.APPROVAL_SECONDS,
    project: ForNewBoard = None,
) -> Policy:
    """Set how a board's guards weigh their votes, and when people decide. It replaces the last."""
    board = common.board_for_use(call, board_id, project)
    given = Policy(
        board_id=board.id,
        policy_id=policy_id,
        participants=tuple(each if isinstance(each, str) else each.id for each in participants),
        weights=tuple(each for each in participants if isinstance(each, Voter)),
        quorum=quorum,
        weighting_mode=weighting_mode,
        risk_threshold=risk_threshold,
        hitl_required_above_risk=hitl_required_above_risk,
        required_approvals=required_approvals,
        timeout_sec=timeout_sec,
        assigned_at=call.now,
    )
    # This refuses a policy that asks for more people than it names.
    approvals.panel(policy := rules.checked(given), call.accounts, None)
    call.db.governance.boards.save(attrs.evolve(board, policy=policy))
    common.note(call, board, "POLICY_ASSIGNED", to_wire(policy))
    return policy


@governing("GET /api/governance/policies", who=Right.READ, tool="policy.list")
def policy_list(call: Call, *, board_id: OnlyBoard = None) -> tuple[Policy, ...]:
    """List the boards' policies."""
    return tuple(each.policy for each in common.boards(call, board_id) if each.policy)
