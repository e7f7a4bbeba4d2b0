import pytest

from consensus_core import Invalid
from consensus_core.rules.governance.workflows.nodes import flat
from consensus_core.rules.governance.workflows.templates import input_example, nodes_of
from support.values.workflows import stages


@pytest.mark.parametrize(
    ("template", "with_models", "types"),
    [
        ("github_pr_merge_guard", True, "trigger agent guard hitl action"),
        ("template-github-pr", False, "trigger guard hitl action"),
        ("plan_review", True, "trigger action guard hitl action action"),
        ("plan_review", False, "trigger action guard hitl action"),
    ],
)
def test_a_template_is_a_valid_definition_with_models_or_without(template, with_models, types):
    assert [
        each.type for each in flat(stages(*nodes_of(template, with_models=with_models)))
    ] == types.split()


def test_an_unknown_template_is_refused_with_those_that_exist():
    with pytest.raises(Invalid, match="github_pr_merge_guard and plan_review"):
        nodes_of("linear_task_decomp", with_models=True)


@pytest.mark.parametrize("with_models", [True, False])
def test_only_a_templates_own_nodes_have_an_example_of_their_input(with_models):
    nodes = nodes_of("plan_review", with_models=with_models)
    assert input_example({"nodes": nodes}) == {"plan": "its id"}
    assert input_example({"nodes": nodes[:-1]}) == {}
