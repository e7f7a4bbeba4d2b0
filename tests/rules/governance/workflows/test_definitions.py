import pytest

from consensus_core import Invalid
from consensus_core.rules.governance.workflows.definitions import labels
from support.values.workflows import node, stages

GUARD, REVIEWERS, ACTION = node("guard"), node("agent"), node("action")


def test_nodes_run_in_order_and_a_groups_children_side_by_side():
    group = node("group", children=[REVIEWERS, node("agent", "more")], linkedGuardId="guard")
    read = stages(
        node("trigger", team="Core"), group, GUARD, node("action", body={"a": "{{ guard.reason }}"})
    )
    assert [[each.id for each in stage] for stage in read] == [
        ["trigger"],
        ["agent", "more"],
        ["group"],
        ["guard"],
        ["action"],
    ]


@pytest.mark.parametrize(
    ("nodes", "cause"),
    [
        ([], "from 1 to 100 nodes"),
        ([node("action", f"n{n}") for n in range(101)], "from 1 to 100 nodes"),
        ([node("loop")], r"nodes\[0\].type must be one of"),
        ([GUARD, GUARD], "an id of its own"),
        ([node("guard", "input")], "an id of its own"),
        ([node("guard", riskTreshold=0.1)], "config has no riskTreshold"),
        ([node("agent", agentCount=11)], "agentCount must be from 1 to 10"),
        ([node("agent", personaMode="manual")], "personaNames is required"),
        ([node("trigger", source="email.new")], "source must be manual"),
        ([node("hitl", autoDecisionOnExpiry="ALLOW")], "must be one of BLOCK, REWRITE"),
        ([node("group", children=[])], "must not be empty"),
        ([node("group", children=[node("hitl")])], "a group holds only"),
        ([GUARD, node("group", children=[REVIEWERS], linkedGuardId="guard")], "a guard after the group"),
        ([node("action", action="webhook")], "destination is required"),
        ([node("action", action="github.merge_pr")], "needs a github. trigger"),
        ([node("action", requireGuardPass=True), GUARD], "needs a guard node before it"),
        ([node("action", requireFinalHumanApprovalYes=True)], "needs a hitl node before it"),
        ([node("agent", prompt="{{ input x }}")], "a placeholder must be written as"),
        ([node("agent", prompt="{{ guard.reason }}"), GUARD], "names guard, which is neither"),
    ],
)  # fmt: skip
def test_a_faulty_definition_is_refused_when_it_is_made(nodes, cause):
    with pytest.raises(Invalid, match=cause):
        stages(*nodes)


@pytest.mark.parametrize(
    ("nodes", "cause"),
    [
        ([GUARD, REVIEWERS, ACTION], "no guard before it weighs the votes of agent"),
        ([node("group", children=[REVIEWERS, GUARD]), ACTION], "no guard before it weighs"),
        ([node("group", children=[REVIEWERS], linkedGuardId="last"), GUARD, ACTION, node("guard", "last")], "no guard before it weighs"),
        ([node("group", children=[GUARD, ACTION])], "would not wait for guard"),
    ],
)  # fmt: skip
def test_an_action_that_an_objection_could_not_stop_is_refused(nodes, cause):
    with pytest.raises(Invalid, match=cause):
        stages(*nodes)


def test_labels_come_in_the_order_of_running_even_from_an_invalid_definition():
    group = node("group", children=[REVIEWERS | {"label": "Review"}])
    found = labels({"nodes": [group, node("loop")]})
    assert list(found.items()) == [("agent", "Review"), ("group", "group"), ("loop", "loop")]
