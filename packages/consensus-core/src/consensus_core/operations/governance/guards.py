"""Guards: before an agent acts, they allow it, block it, or ask a person."""

import inspect
from collections.abc import Callable
from typing import Annotated, TypeAlias

import attrs

from consensus_core.kernel.call import Call
from consensus_core.kernel.operation import About
from consensus_core.operations.governance.common import BoardId, ForNewBoard, governing
from consensus_core.rules import limits
from consensus_core.rules.access.roles import Right
from consensus_core.rules.errors import Conflict
from consensus_core.rules.governance import agents, approvals, guards, overruling, payloads, votes
from consensus_core.rules.governance.approvals import Approval
from consensus_core.rules.governance.boards import APPROVAL_SECONDS, Board
from consensus_core.rules.governance.guards import Examined, GuardResult
from consensus_core.rules.governance.payloads import Action
from consensus_core.services.governance import actors, board_access, guard_evaluation, rosters

Proposed: TypeAlias = Annotated[Action, About("its type, and its payload")]
RunId: TypeAlias = Annotated[str | None, About("an id for the approval, if one is needed")]
AgentId: TypeAlias = Annotated[str | None, About("a registered agent; by default you")]
PolicyPack: TypeAlias = Annotated[str | None, About("recorded, with no effect")]


@governing("POST /api/governance/guards/evaluate", who=Right.WRITE, tool="guard.evaluate")
def guard_evaluate(
    call: Call,
    *,
    board_id: BoardId,
    action: Proposed,
    run_id: RunId = None,
    agent_id: AgentId = None,
    policy_pack: PolicyPack = None,
    project: ForNewBoard = None,
) -> GuardResult:
    """Judge an action of any type that has an evaluator. Go ahead only on ALLOW.

    On REQUIRE_HUMAN, call approval.wait with the runId.
    """
    board, outside = board_access.board_for_use(call, board_id, project), call.world.outside
    given = {"runId": run_id, "agentId": agent_id, "policyPack": policy_pack}
    labels = {key: limits.label(value, key) for key, value in given.items() if value is not None}
    examined = call.compute(guard_evaluation.examine, outside, action)
    names = agents.aliases(call.caller, call.credentials)
    if agent_id is not None and not actors.registered(call, [agent_id]):
        why: str | None = f"no agent is registered as {agent_id}"
    else:
        why = agents.objection(actors.registered(call, [agent_id, *names]), action.type)
    cast = () if why else examined.votes
    ruling = overruling.refusal(why) if why else votes.decide(cast, board.policy)
    result = guards.result(call.new_id("aud"), action.type, ruling, cast, labels.get("runId"))
    if ruling.outcome == "REQUIRE_HUMAN":
        approval: Approval | None = _approval(call, board, examined, result, agent_id)
    else:
        approval = _objection(call, board, examined, result)
    result = approvals.applied(approval, result) if approval else result
    guard_evaluation.record(
        call,
        board,
        examined,
        result,
        agent_id or names[0],
        payloads.masked(labels, outside.scanner),
    )
    if approval and approval.audit_id == result.audit_id:
        guard_evaluation.ask(call, board, approval)
        call.then(call.world.worker.wake)
    return result


def _of_domain(domain: str, description: str) -> Callable[..., GuardResult]:
    """Declare `guard.DOMAIN`, which is `guard.evaluate` with the type filled in."""

    def guard(call: Call, *, action: Action, **others: str) -> GuardResult:
        return guard_evaluate(call, action=attrs.evolve(action, type=domain), **others)

    vars(guard)["__signature__"] = inspect.signature(guard_evaluate)
    guard.__name__, guard.__doc__ = f"guard_{domain}", description
    route = f"POST /api/governance/guards/{domain}"
    return governing(route, who=Right.WRITE, tool=f"guard.{domain}")(guard)


_of_domain(
    "send_email",
    """Judge an email for secrets, personal numbers, attachments and risky claims.

    Payload: to, cc, bcc, subject, body, attachments, recipientAllowlist, recipientBlocklist,
    attachmentPolicy (allow, warn or block), secretsScanning.""",
)
_of_domain(
    "code_merge",
    """Judge a merge for failing tests, secrets, risky code and sensitive files.

    Payload: filesChanged, diff, tests_passed, ciRequired, repo, branch, protectedBranches,
    sensitiveFilePatterns, requiredReviewers, approvedBy.""",
)
_of_domain(
    "publish",
    """Judge content for secrets, personal numbers, profanity and risky claims.

    Payload: title, content, channel, profanityFilter, piiDetection, blockedWords.""",
)
_of_domain(
    "support_reply",
    """Judge a reply to a customer for refunds, legal threats and risky claims.

    Payload: replyText, ticketId, customerTier (free, pro or enterprise), escalationKeywords,
    autoEscalate.""",
)
_of_domain(
    "agent_action",
    """Judge a use of a tool. An irreversible one is blocked.

    Payload: toolName, toolInput, toolAllowlist, toolBlocklist, irreversible, risk_level,
    external_side_effect. With workspaceRoot, also command, reads, writes and deletes.""",
)
_of_domain(
    "deployment",
    """Judge a deployment. One to production is flagged.

    Payload: service, version, deployEnv, ci_passed, requires_rollback, rollbackEnabled,
    rolloutStrategy (canary, blue-green, rolling or all-at-once), requireProdApproval.""",
)
_of_domain(
    "permission_escalation",
    """Judge a grant for wildcards, break-glass and powerful roles.

    Payload: targetUser, requestedPermissions, resource, target_role, breakGlass, permEnv,
    maxEscalationLevel (1 to 5), requireMfa, mfaVerified.""",
)


def _objection(
    call: Call, board: Board, examined: Examined, result: GuardResult
) -> Approval | None:
    """Find people's no to what would now be allowed, as when a late evaluator is on time."""
    if result.decision != "ALLOW" or result.run_id is None:
        return None
    asked = guard_evaluation.approvals_of(call, result.run_id)
    return approvals.objection([a for a in asked if a.board_id == board.id], examined.digest)


def _approval(
    call: Call, board: Board, examined: Examined, result: GuardResult, agent_id: str | None
) -> Approval:
    """Find what people were asked about this very payload under this runId, or word a question."""
    run_id, caller = result.run_id or call.new_id("run"), call.caller
    asker = actors.asker(call)
    earlier = guard_evaluation.approvals_of(call, run_id)[-1:]
    if call.db.governance.flows.get(run_id) or any(each.board_id != board.id for each in earlier):
        raise Conflict("that runId belongs to a workflow or to another board; use a new one")
    if earlier and approvals.covers(earlier[0], examined.digest, asker, call.now):
        return earlier[0]
    left_out = asker if caller.is_vouched_for else None
    required = rosters.of(call, board).required(board.policy, left_out)
    asked = Approval(
        id=call.new_id("apr"),
        run_id=run_id,
        board_id=board.id,
        audit_id=result.audit_id,
        asked_by=caller.speaker,
        asker=asker,
        aliases=tuple(filter(None, (agent_id, *agents.aliases(caller, call.credentials)))),
        action=examined.shown,
        digest=examined.digest,
        reason=result.reason,
        findings=tuple(each for vote in result.votes for each in vote.findings),
        required_votes=required,
        mode="vote" if required > 1 else "approval",
        timeout_sec=board.policy.timeout_sec if board.policy else APPROVAL_SECONDS,
        started_at=call.now,
    )
    return rosters.current(call, asked)
