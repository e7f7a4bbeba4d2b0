import pytest

from consensus_core.rules.governance import guards, overruling
from consensus_core.rules.governance.agents import Agent
from consensus_core.rules.governance.votes import GuardDecision
from consensus_core.rules.governance.workflows import flows
from consensus_core.rules.governance.workflows.nodes import Act
from consensus_core.rules.wire import to_wire
from support.values import NOW
from support.values.guards import policy, vote


def held(outcome="REQUIRE_HUMAN"):
    ruling = GuardDecision(outcome, 0.8, "Risky")
    return guards.result("aud", "deployment", ruling, (vote("REWRITE", 0.8),), "run")


def bot(status="active", scopes=()):
    return Agent(id="bot", name="", kind="internal", scopes=scopes, status=status, created_at=NOW)


@pytest.mark.parametrize(
    ("rules", "agent", "alone", "in_a_run"),
    [
        (policy(), bot(), None, None),
        (policy(block_above_risk=0.8), bot(), None, None),
        (policy(block_above_risk=0.5), bot(), "BLOCK", "BLOCK"),
        (policy(), bot("suspended"), "BLOCK", "BLOCK"),
        (policy(), bot(scopes=("publish",)), "BLOCK", "BLOCK"),
        (None, bot(), "REWRITE", None),
    ],
)
def test_a_held_action_is_judged_by_the_present_policy_and_agents(rules, agent, alone, in_a_run):
    rulings = (
        overruling.of_guard(held(), rules, [agent]),
        overruling.of_run([held()], rules, [agent]),
    )
    assert [each and each.outcome for each in rulings] == [alone, in_a_run]


def test_a_workflow_decides_what_follows_a_block_for_scopes_that_its_guard_gave():
    assert overruling.of_run([held("BLOCK")], None, [bot(scopes=("publish",))]) is None


def test_a_later_ruling_stops_even_an_action_that_heeds_no_guard():
    stopped = flows.obstacle([], {}, Act(require_guard_pass=False), overruling.refusal("no"))
    assert stopped == {"skipped": True, "decision": "BLOCK", "reason": "No"}


def test_a_runs_input_is_never_taken_for_a_guards_decision():
    cursor = {"input": to_wire(held("ALLOW")), "check": to_wire(held()), "ask": {"skipped": True}}
    run = flows.WorkflowRun(
        id="r",
        run_id="r",
        workflow_id="w",
        board_id="b",
        cursor=cursor,
        started_by="",
        created_at=NOW,
    )
    assert flows.judged(run) == [held()]
