import pytest
from attrs import evolve

from consensus_core.rules.governance.workflows import flows
from consensus_core.rules.governance.workflows.nodes import Act, flat
from consensus_core.rules.secrets import UNREADABLE_OBJECT
from consensus_core.rules.wire import to_wire
from support.values import NOW
from support.values.guards import vote
from support.values.workflows import node, stages

RELEASE = stages(node("guard"), node("hitl"), node("action"))


def outputs(guard, people=None, risk=0.2, **more):
    return {
        "guard": {"decision": guard, "risk_score": risk, "reason": "Why"},
        "hitl": {"decision": people},
        **more,
    }


@pytest.mark.parametrize(
    ("so_far", "due"),
    [
        ({}, ["guard"]),
        (outputs("REWRITE", "ALLOW"), ["action"]),
        (outputs("ALLOW", "BLOCK"), []),
        (outputs("ALLOW", "REWRITE"), []),
        (outputs("ALLOW", action={}), []),
    ],
)
def test_a_run_goes_on_from_its_outputs_and_any_answer_but_yes_ends_it(so_far, due):
    assert [each.id for each in flows.due(RELEASE, so_far)] == due


@pytest.mark.parametrize(
    ("nodes", "so_far", "asks"),
    [
        ([node("hitl")], {}, False),
        ([node("hitl", threshold=0.5)], {}, True),
        ([node("guard"), node("hitl")], outputs("ALLOW", risk=0.69), False),
        ([node("guard"), node("hitl")], outputs("ALLOW", risk=0.7), True),
        ([node("guard"), node("hitl")], outputs("REQUIRE_HUMAN", risk=0), True),
        ([node("guard", hitlThreshold=0.2), node("hitl")], outputs("ALLOW"), True),
        ([node("guard", hitlThreshold=0.2), node("hitl", threshold=0.3)], outputs("ALLOW"), False),
        ([node("hitl"), node("action", requireFinalHumanApprovalYes=True)], {}, True),
    ],
)  # fmt: skip
def test_people_are_asked_if_a_guard_did_not_allow_it_or_the_risk_reaches_the_threshold(
    nodes, so_far, asks
):
    read = stages(*nodes)
    hitl = next(each for each in flat(read) if each.type == "hitl")
    assert flows.must_ask(read, so_far, hitl, hitl.config) is asks


@pytest.mark.parametrize(
    ("guard", "people", "must_pass", "runs"),
    [
        ("ALLOW", None, None, True),
        ("REQUIRE_HUMAN", None, None, False),
        ("BLOCK", "ALLOW", None, True),
        ("REWRITE", "ALLOW", True, True),
        ("BLOCK", "ALLOW", True, False),
        ("BLOCK", None, False, True),
    ],
)
def test_an_action_runs_if_its_guards_allowed_it_or_people_said_yes_after_them(
    guard, people, must_pass, runs
):
    obstacle = flows.obstacle(
        flat(RELEASE)[:2], outputs(guard, people), Act(require_guard_pass=must_pass)
    )
    assert obstacle == (None if runs else {"skipped": True, "decision": guard, "reason": "Why"})


def test_a_yes_does_not_cover_a_guard_that_comes_after_it():
    earlier = flat(stages(node("hitl"), node("guard")))
    assert flows.obstacle(earlier, outputs("REWRITE", "ALLOW"), Act())["skipped"]


@pytest.mark.parametrize(
    ("so_far", "decision", "skipped"),
    [
        (outputs("REWRITE", "ALLOW", action={}), "ALLOW", []),
        (outputs("ALLOW", "BLOCK"), "BLOCK", ["action"]),
        (outputs("BLOCK", "ALLOW", action={"skipped": True, "decision": "BLOCK"}), "BLOCK", ["action"]),
    ],
)  # fmt: skip
def test_the_result_has_the_decision_and_the_actions_not_taken(so_far, decision, skipped):
    assert flows.result(RELEASE, so_far) == {"decision": decision, "skipped": skipped}


def test_the_subject_is_the_triggers_payload_or_else_the_input():
    so_far = {"input": {"number": 7}, "trigger": {"payload": {"diff": "x"}}}
    assert flows.subject(flat(stages(node("trigger"))), so_far) == {"diff": "x"}
    assert flows.subject([], so_far) == {"number": 7}


@pytest.mark.parametrize(("last", "names"), [(None, ["a", "b"]), (1, ["b"])])
def test_a_guard_weighs_the_last_reviewers_that_are_not_another_guards(last, names):
    linked = node("group", children=[node("agent", "theirs")], linkedGuardId="other")
    *earlier, guard, _ = flat(
        stages(node("agent"), linked, node("guard", numberOfReviewers=last), node("guard", "other"))
    )
    so_far = to_wire(
        {
            "agent": {"votes": [vote("NO"), vote("YES", name="b")]},
            "theirs": {"votes": [vote("NO", name="c")]},
        }
    )
    assert [each.evaluator for each in flows.reviews(earlier, so_far, guard)] == names


def test_a_run_cannot_go_on_if_its_definition_or_its_input_cannot_be_decrypted():
    workflow = flows.Workflow(
        id="wf",
        name="Release",
        board_id="shop",
        definition={},
        created_by="owner",
        created_at=NOW,
        updated_at=NOW,
    )
    run = flows.WorkflowRun(
        id="run",
        run_id="run",
        workflow_id="wf",
        board_id="shop",
        cursor={},
        started_by="owner",
        created_at=NOW,
    )
    assert flows.unreadable(workflow, run) is None
    assert "Release" in flows.unreadable(evolve(workflow, source=UNREADABLE_OBJECT), run)
    locked = evolve(run, outputs={"input": UNREADABLE_OBJECT})
    assert flows.unreadable(workflow, locked).endswith("give its input again")


def test_nobody_is_asked_about_what_the_policy_has_ruled_out():
    _, ask, action = flat(RELEASE)
    blocked = outputs("BLOCK")
    assert flows.at_stake(RELEASE, blocked, ask) == [action]
    assert flows.must_ask(RELEASE, blocked, ask, ask.config)
    blocked["guard"][flows.RULED_OUT] = True
    assert flows.at_stake(RELEASE, blocked, ask) == []
    assert not flows.must_ask(RELEASE, blocked, ask, ask.config)
