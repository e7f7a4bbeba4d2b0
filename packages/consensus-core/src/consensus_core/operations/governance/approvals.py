"""Approvals: people decide what a guard or a workflow has held."""

from collections.abc import Iterator
from typing import Annotated, TypeAlias

import attrs

from consensus_core.kernel.call import CHECK_SECONDS, Call, attempt
from consensus_core.kernel.operation import About
from consensus_core.operations.governance.common import Wait, governing
from consensus_core.rules import limits
from consensus_core.rules.access.roles import Right
from consensus_core.rules.errors import Conflict, NotFound
from consensus_core.rules.governance import agents, approvals, payloads, refusals, votes, wording
from consensus_core.rules.governance.approvals import Approval, HumanVote
from consensus_core.rules.governance.boards import Board
from consensus_core.rules.governance.votes import Choice, Outcome
from consensus_core.rules.governance.workflows.flows import FlowStatus
from consensus_core.rules.plans.projects import Project
from consensus_core.rules.wire import SPARSE, Camel, to_wire
from consensus_core.services.governance import (
    actors,
    board_access,
    guard_evaluation,
    rechecks,
    rosters,
    workflow_steps,
)

RunId: TypeAlias = Annotated[str, About("from the guard's answer, or a workflow run's id")]

_RESUME_SECONDS = 30


@attrs.frozen(kw_only=True)
class VoteCounted(Camel):
    """A vote, and where it leaves the approval. Once that is complete, the worst vote applies."""

    run_id: str
    decision: Choice
    approver: str
    asserted: bool
    idempotency_key: str
    votes_received: int
    votes_required: int
    complete: bool
    effective_decision: Choice | None
    resumed: bool
    resume_status: FlowStatus | None = None
    duplicate: bool = attrs.field(default=False, metadata=SPARSE)
    # Whether the policy or a limit on the agent stopped it, although people said yes.
    overruled: bool = attrs.field(default=False, metadata=SPARSE)
    # What came of it, in words for people.
    summary: str = ""


@attrs.frozen(kw_only=True)
class ApprovalAnswer(Camel):
    """An approval, and its decision: REQUIRE_HUMAN for as long as it waits."""

    decision: Outcome
    reason: str
    approval: Approval


@governing(
    "POST /api/governance/approvals/{runId}", who=Right.APPROVE, tool="human.approve", slow=True
)
def human_approve(
    call: Call,
    *,
    run_id: RunId,
    reply_text: Annotated[str, About("YES, NO or REWRITE")],
    idempotency_key: Annotated[str, About("any text; a repeat with it is not counted again")],
    approver: Annotated[str | None, About("who answered; ignored if you are signed in")] = None,
    approval_id: Annotated[str | None, About("refused unless this approval is pending")] = None,
    note: Annotated[str, About("why, or what to change; whoever asked is told")] = "",
) -> VoteCounted:
    """Give a person's answer to a held action. Pass on only what your user really said."""
    # An approval's own id may stand for a runId that no URL can hold, such as `..`.
    named = call.db.governance.approvals.get(run_id) if run_id == approval_id else None
    cycles = _cycles(call, named.run_id if named else run_id)
    approval, board = cycles[-1], board_access.board(call, cycles[-1].board_id)
    vote = approvals.ballot(call.caller, approver, reply_text, idempotency_key, call.now)
    if note.strip():
        checked = refusals.label(note, "note", "a note")
        vote = attrs.evolve(vote, note=payloads.masked(checked, call.world.outside.scanner))
    for cycle in cycles:
        if first := approvals.replayed(cycle, vote):
            return attrs.evolve(_answer(call, cycle, first), duplicate=True)
    if approval_id not in (None, approval.id):
        raise Conflict("that approval has ended, and another waits in its place; read it first")
    approval = _rechecked(call, board, approvals.counted(approval, vote))
    why = {"overruled": approval.overruled} if approval.overruled else {}
    guard_evaluation.keep(call, board, approval, "HITL_APPROVAL_REPLY", to_wire(vote) | why)
    if approval.status == "resolved":
        workflow_steps.resume(call, approval)
    return _answer(call, approval, vote)


@governing("GET /api/governance/approvals/{runId}", who=Right.READ, tool="approval.wait", slow=True)
def approval_wait(
    call: Call,
    *,
    run_id: RunId,
    wait: Wait = 50,
    withdraw_on_hang_up: Annotated[
        bool, About("take back your own question if your connection closes while you wait")
    ] = False,
) -> ApprovalAnswer:
    """Wait for people to decide. Go ahead only on ALLOW, and only with the same payload."""
    limits.check_range(wait, 0, limits.WAIT_SECONDS, "wait")
    while True:
        approval = _cycles(call, run_id)[-1]
        board = board_access.board(call, approval.board_id)
        seconds = min(wait, (approval.deadline - call.started).total_seconds())
        if approval.status != "pending" or (call.now - call.started).total_seconds() >= seconds:
            return _standing(call, board, approval)
        if withdraw_on_hang_up and call.has_hung_up():
            _withdraw(call, run_id)
        waited = (call.now - call.started).total_seconds()
        call.pause_within(min(seconds, waited + CHECK_SECONDS) if withdraw_on_hang_up else seconds)


def waiting_on_caller(call: Call, projects: dict[str, Project]) -> list[tuple[Project, Approval]]:
    """List the approvals in some projects that the caller could vote on now."""
    return [
        (project, approval)
        for project, approval in _pending(call, projects)
        if approvals.waits_on(approval, call.caller, call.now)
    ]


def warnings_for_caller(call: Call, projects: dict[str, Project]) -> list[tuple[Project, Approval]]:
    """List the approvals that have a notice, for an asker or an Owner who cannot vote on them."""
    me = call.caller.account
    return [
        (project, approval)
        for project, approval in _pending(call, projects)
        if approval.notice
        and (approval.asker == me.id or project.roles.grants(me, Right.MANAGE))
        and not approvals.waits_on(approval, call.caller, call.now)
    ]


def _pending(call: Call, projects: dict[str, Project]) -> Iterator[tuple[Project, Approval]]:
    for approval in call.db.governance.approvals.due() if call.caller.is_person else ():
        board = call.db.governance.boards.get(approval.board_id)
        project = projects.get(board.project) if board else None
        if project and project.roles.grants(call.caller.account, Right.APPROVE):
            yield project, rosters.current(call, approval)


def _withdraw(waiting: Call, run_id: str) -> None:
    """Take back the caller's question. A workflow's stays, since its run still waits."""
    waiting.release()
    with attempt(waiting.world, waiting.credentials, writes=True) as call:
        approval = _cycles(call, run_id)[-1]
        if approval.asker == call.caller.account.id and approval.workflow_id is None:
            guard_evaluation.withdraw(call, board_access.board(call, approval.board_id), approval)


def _rechecked(call: Call, board: Board, approval: Approval) -> Approval:
    """Let a yes stand only if nothing has ruled the action out since it was held."""
    if approval.decision == "ALLOW" and (ruling := rechecks.of_approval(call, board, approval)):
        return approvals.overruled(approval, ruling)
    return approval


def _standing(call: Call, board: Board, approval: Approval) -> ApprovalAnswer:
    why = agents.objection(actors.registered(call, agents.aliases(call.caller, call.credentials)))
    if approvals.has_lapsed(approval, call.now):
        why = "that yes is too old; ask the guard again"
    if why and approval.decision == "ALLOW":
        return ApprovalAnswer(decision="BLOCK", reason=why, approval=approval)
    now = _rechecked(call, board, approval)
    reason = ". ".join(filter(None, (approvals.account_of(now), now.notice)))
    return ApprovalAnswer(decision=now.decision, reason=reason, approval=approval)


def _cycles(call: Call, run_id: str) -> list[Approval]:
    if found := guard_evaluation.approvals_of(call, run_id):
        return found
    raise NotFound("no approval is pending for that runId", plain="nothing waits for that answer")


def _answer(call: Call, approval: Approval, vote: HumanVote) -> VoteCounted:
    complete = approval.status == "resolved"
    resumed = complete and approval.workflow_id is not None

    def with_status(later: Call, answer: VoteCounted) -> VoteCounted:
        run = workflow_steps.once_still(later, approval.run_id, _RESUME_SECONDS)
        outcome = wording.run_outcome(run, workflow_steps.workflow_of(later, run))
        return attrs.evolve(answer, resume_status=run.status, summary=f"{answer.summary} {outcome}")

    if resumed:
        call.then(lambda: call.world.worker.wake(approval.run_id), amend=with_status)
    choices = {outcome: choice for choice, outcome in votes.OUTCOME_OF.items()}
    return VoteCounted(
        run_id=approval.run_id,
        decision=vote.decision,
        approver=vote.approver,
        asserted=vote.asserted,
        idempotency_key=vote.idempotency_key,
        votes_received=len(approval.received_votes),
        votes_required=approval.required_votes,
        complete=complete,
        effective_decision=choices[approval.decision] if complete else None,
        resumed=resumed,
        overruled=approval.overruled is not None,
        summary=wording.after_answer(approval),
    )
