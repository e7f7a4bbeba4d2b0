"""Boards and their policies."""

from collections.abc import Sequence
from itertools import islice
from typing import Annotated

import attrs

from consensus_core.kernel.call import Call
from consensus_core.kernel.operation import About
from consensus_core.operations.governance.common import BoardId, ForNewBoard, OnlyBoard, governing
from consensus_core.rules import limits
from consensus_core.rules.access.roles import Right
from consensus_core.rules.errors import Conflict, NotFound
from consensus_core.rules.governance import approvers as approver_rules
from consensus_core.rules.governance import audit, explaining
from consensus_core.rules.governance import boards as rules
from consensus_core.rules.governance.approvals import Approval
from consensus_core.rules.governance.audit import Labels
from consensus_core.rules.governance.boards import Board, Policy, Voter, Weighting
from consensus_core.rules.governance.guards import GuardResult
from consensus_core.rules.governance.jobs import Job, JobSubmission, as_of
from consensus_core.rules.values import recast
from consensus_core.rules.wire import SPARSE, Camel, to_wire
from consensus_core.services.governance import audit_log, board_access, job_records, rosters


@attrs.frozen(kw_only=True)
class WholeBoard(Board):
    """A board with the latest of what is on it, oldest first."""

    jobs: tuple[Job, ...]
    submissions: tuple[JobSubmission, ...]
    guard_results: tuple[GuardResult, ...]
    approvals: tuple[Approval, ...]
    # Those of its policy's participants who are meant as people.
    approvers: tuple[str, ...] = attrs.field(default=(), metadata=SPARSE)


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
    return BoardList(boards=tuple(rosters.shown(call, each) for each in board_access.boards(call)))


@governing("POST /api/governance/boards", who=Right.WRITE, tool="board.create", creates=True)
def board_create(
    call: Call, *, id: Annotated[str, About("its name")], project: ForNewBoard = None
) -> Board:
    """Create a board. Otherwise one is created on first use."""
    if call.db.governance.boards.get(id.strip()):
        raise Conflict(f"a board is named {id.strip()} already")
    board = board_access.board_for_use(call, id, project)
    audit_log.note(call, board, "BOARD_CREATED", {})
    return board


@governing("GET /api/governance/boards/{id}", who=Right.READ, tool="board.get")
def board_get(
    call: Call,
    *,
    id: Annotated[str, About("the board's id")],
    limit: Annotated[int, About("the most of each kind")] = 100,
) -> BoardAnswer:
    """Read a board: its policy, jobs, submissions, guards' decisions and approvals."""
    limits.check_range(limit, 1, audit.MOST_RESULTS, "limit")
    board, kept = board_access.board(call, id), call.db.governance
    posted = [as_of(job, call.now) for job in kept.jobs.on([id], limit)]
    decided = islice(kept.audit.newest(Labels("FINAL_DECISION", id), None), limit)
    people = rosters.of(call, board).named(board.policy)
    whole = recast(
        rosters.shown(call, board),
        WholeBoard,
        approvers=tuple(account.login if account else name for name, account in people.items()),
        jobs=tuple(posted),
        submissions=tuple(each for job in posted for each in job_records.submissions_to(call, job)),
        guard_results=tuple(map(explaining.result_of, decided))[::-1],
        approvals=tuple(rosters.current(call, each) for each in kept.approvals.on([id], limit)),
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
        About("the only logins that may approve, and evaluators with their weights"),
    ],
    quorum: Annotated[float, About("from 0 to 1: the share that must say yes")],
    weighting_mode: Annotated[Weighting, About("by weight, reputation, or both")] = "hybrid",
    risk_threshold: Annotated[
        float, About("a greater risk is blocked, unless the votes ask for a rewrite")
    ] = 0.7,
    hitl_required_above_risk: Annotated[float, About("at or above this risk, people decide")] = 0.7,
    required_approvals: Annotated[
        int | None, About("how many people must answer; by default the quorum of those named")
    ] = None,
    timeout_sec: Annotated[
        int, About("the seconds that people have to answer")
    ] = rules.APPROVAL_SECONDS,
    approvers: Annotated[
        Sequence[str], About("more approvers' logins; each must be an Owner or a Member")
    ] = (),
    block_above_risk: Annotated[float | None, About("a greater risk is always blocked")] = None,
    project: ForNewBoard = None,
) -> Policy:
    """Set or replace a board's policy: how its guards weigh votes, and when people decide."""
    board = board_access.board_for_use(call, board_id, project)
    names = (
        [p.id] if isinstance(p, Voter) else approver_rules.split([p]) or [p] for p in participants
    )
    given = Policy(
        board_id=board.id,
        policy_id=policy_id,
        participants=tuple(name for some in names for name in some),
        weights=tuple(each for each in participants if isinstance(each, Voter)),
        quorum=quorum,
        weighting_mode=weighting_mode,
        risk_threshold=risk_threshold,
        hitl_required_above_risk=hitl_required_above_risk,
        required_approvals=required_approvals,
        timeout_sec=timeout_sec,
        block_above_risk=block_above_risk,
        assigned_at=call.now,
    )
    roster = rosters.of(call, board)
    policy = rules.checked(roster.assigned(rules.checked(given), approvers))
    roster.required(policy, None)  # which refuses to ask for more people than it names
    call.db.governance.boards.save(attrs.evolve(board, policy=policy))
    audit_log.note(call, board, "POLICY_ASSIGNED", to_wire(policy))
    return roster.shown(policy)


@governing(
    "DELETE /api/governance/boards/{boardId}/policy",
    who=Right.MANAGE,
    tool="policy.remove",
    destructive=True,
)
def policy_remove(call: Call, *, board_id: Annotated[str, About("the board")]) -> Board:
    """Take a board's policy away. The worst vote then decides, and any Owner or Member approves."""
    board = board_access.board(call, board_id)
    if board.policy is None:
        raise NotFound("that board has no policy")
    call.db.governance.boards.save(bare := attrs.evolve(board, policy=None))
    audit_log.note(call, board, "POLICY_REMOVED", {"policyId": board.policy.policy_id})
    return bare


@governing("GET /api/governance/policies", who=Right.READ, tool="policy.list")
def policy_list(call: Call, *, board_id: OnlyBoard = None) -> tuple[Policy, ...]:
    """List the boards' policies."""
    boards = (rosters.shown(call, each) for each in board_access.boards(call, board_id))
    return tuple(each.policy for each in boards if each.policy)
