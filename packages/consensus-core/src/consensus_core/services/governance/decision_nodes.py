"""What a workflow's guard and hitl nodes write, each in one transaction with its checkpoint."""

import attrs

from consensus_core.kernel.call import Call
from consensus_core.rules.governance import agents, guards, ledger, overruling, payloads, votes
from consensus_core.rules.governance.approvals import Approval, HeldBy
from consensus_core.rules.governance.boards import Board
from consensus_core.rules.governance.guards import Examined
from consensus_core.rules.governance.payloads import Action
from consensus_core.rules.governance.votes import Finding, GuardVote
from consensus_core.rules.governance.workflows import flows, nodes
from consensus_core.rules.governance.workflows.flows import WorkflowRun
from consensus_core.rules.governance.workflows.nodes import Guard, Hitl, Node, Stages
from consensus_core.rules.wire import from_wire, to_wire
from consensus_core.services.governance import (
    actors,
    guard_evaluation,
    job_records,
    rosters,
    workflow_steps,
)


def guard(
    call: Call,
    run: WorkflowRun,
    node: Node,
    config: Guard,
    examined: Examined,
    reviews: list[GuardVote],
) -> None:
    """Decide by the worse of the rules' ruling and the reviewers'."""
    board, by, kind = workflow_steps.board_of(call, run), run.starter, config.guard_type
    if cost := ledger.exact(config.consensus_cost, "consensusCost"):
        purse = call.db.governance.ledger.purse(by.holder)
        job_records.pay(
            call, board, ledger.spending(by.holder, purse, "WORKFLOW_FEE", cost, node.label)
        )
    rulings = [votes.decide(examined.votes, board.policy)]
    if reviews:
        weighed = votes.review(reviews, board.policy, config.quorum, config.risk_threshold)
        workflow_steps.note(call, run, "RISK_SCORE", {"nodeId": node.id, "risk": weighed.risk})
        reached = {"nodeId": node.id, "quorum": config.quorum, "weightedYes": weighed.yes}
        workflow_steps.note(call, run, "CONSENSUS_QUORUM", reached | {"decision": weighed.outcome})
        rulings.append(weighed)
    if why := agents.objection(actors.registered(call, by.aliases), kind):
        rulings = [overruling.refusal(why)]
    ruling = votes.capped(votes.strictest(rulings, config.block_above_risk), board.policy)
    result = guards.result(call.new_id("aud"), kind, ruling, (*examined.votes, *reviews), run.id)
    guard_evaluation.record(call, board, examined, result, by.aliases[0], {"nodeId": node.id})
    output = to_wire(result) | {"payload": examined.shown.payload}
    if board.policy and board.policy.rules_out(ruling.risk):
        output[flows.RULED_OUT] = True
    workflow_steps.finish_node(call, run, node.id, output, to_wire(result))


def hitl(call: Call, run: WorkflowRun, stages: Stages, node: Node, config: Hitl) -> None:
    """Pause a run for people, if there is reason to."""
    if not flows.must_ask(stages, run.outputs, node, config):
        workflow_steps.finish_node(call, run, node.id, {"skipped": True}, {"skipped": True})
        return
    board, by, earlier = workflow_steps.board_of(call, run), run.starter, nodes.before(stages, node)
    held = [run.outputs[each.id] for each in flows.unsettled(earlier, run.outputs)]
    lead = max(held, key=lambda each: votes.OUTCOMES.index(each["decision"]), default=None)
    ahead = [each.label for each in flows.at_stake(stages, run.outputs, node)]
    action = Action(
        type=lead["guard_type"] if lead else "workflow",
        payload=lead["payload"] if lead else flows.subject(earlier, run.cursor),
    )
    reasons = [each["reason"] for each in held] + [f"Next: {', '.join(ahead)}"] * bool(ahead)
    left_out, least = by.account if by.is_vouched_for else None, config.required_votes or 1
    required = rosters.of(call, board).required(board.policy, left_out, least)
    timed_by = board.policy if board.policy and config.follows_board else config
    approval = Approval(
        id=call.new_id("apr"),
        run_id=run.id,
        board_id=board.id,
        workflow_id=run.workflow_id,
        audit_id=lead["audit_id"] if lead else None,
        asked_by=by.speaker,
        asker=by.account,
        held_by=_held_by(call, board, run),
        action=action,
        digest=payloads.digest(Action(type=action.type, payload=run.outputs)),
        reason=". ".join(reasons) or node.label,
        findings=tuple(
            from_wire(finding, Finding)
            for each in held
            for vote in each["votes"]
            for finding in vote.get("findings", ())
        ),
        required_votes=required,
        mode="vote" if required > 1 or "vote" in (config.mode, config.prompt_mode) else "approval",
        timeout_sec=timed_by.timeout_sec,
        auto_decision_on_expiry=config.auto_decision_on_expiry,
        started_at=call.now,
    )
    guard_evaluation.ask(call, board, rosters.current(call, approval))
    paused = {"nodeId": node.id, "approvalId": approval.id}
    workflow_steps.save(call, attrs.evolve(run, status="waiting"), "WAITING_HUMAN_APPROVAL", paused)


def _held_by(call: Call, board: Board, run: WorkflowRun) -> HeldBy:
    """Name a run's workflow, and the first plan of its project that the input names."""
    given = (each for each in run.outputs[nodes.INPUT].values() if isinstance(each, str))
    plans = filter(None, map(call.db.plans.get, given))
    plan = next((each for each in plans if each.project == board.project), None)
    return HeldBy(
        workflow=workflow_steps.workflow_of(call, run).name,
        scheduled=run.scheduled,
        plan_id=plan.id if plan else None,
        plan_title=plan.title if plan else None,
    )
