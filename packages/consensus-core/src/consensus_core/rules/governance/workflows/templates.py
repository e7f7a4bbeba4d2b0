"""The workflows that ship. Those of their nodes that need a model are left out if there is none."""

from consensus_core.rules.errors import Invalid
from consensus_core.rules.wire import Json

TEMPLATES = {
    "github_pr_merge_guard": "Guard a pull request, and merge it",
    "plan_review": "Review a plan",
}
INPUTS: dict[str, Json] = {
    "github_pr_merge_guard": {"repo": "owner/name", "number": 7},
    "plan_review": {"plan": "its id"},
}
_ALIASES = {"template-github-pr": "github_pr_merge_guard"}
_PLAN = "{{ input.plan }}"


def input_example(definition: Json) -> Json:
    """Give an example of the input for a template's nodes. Any other definition has none."""
    for name, example in INPUTS.items():
        if any(definition["nodes"] == nodes_of(name, with_models=each) for each in (True, False)):
            return example
    return {}


def nodes_of(template_id: str, *, with_models: bool) -> list[Json]:
    """Give a template's nodes."""
    name = _ALIASES.get(template_id, template_id)
    if name not in TEMPLATES:
        raise Invalid(f"no such template; there are {' and '.join(TEMPLATES)}")
    if name == "plan_review":
        return _plan_review(with_models=with_models)
    return _pull_request(with_models=with_models)


def _pull_request(*, with_models: bool) -> list[Json]:
    limits = {"quorum": 0.6, "riskThreshold": 0.7, "hitlThreshold": 0.6, "blockAboveRisk": 0.92}
    review = _node("review", "agent", "Have models review it", guardType="code_merge")
    return [
        _node("fetch_pr", "trigger", "Fetch the pull request", source="github.pull_request"),
        *[review] * with_models,
        _node("evaluate_guard", "guard", "Guard the merge", guardType="code_merge", **limits),
        _node("hitl_approval", "hitl", "Ask a person", threshold=0.5),
        _node("merge_action", "action", "Merge", action="github.merge_pr", requireGuardPass=True),
    ]


def _plan_review(*, with_models: bool) -> list[Json]:
    text = {"text": "{{ read.answer.Text }}", "profanityFilter": False}
    council = _node(
        "council", "action", "Have a council review it", action="council", arguments={"plan": _PLAN}
    )
    return [
        _node("start", "trigger", "Start"),
        _operation("read", "Read the plan", "read_plan"),
        _node("scan", "guard", "Look for secrets in it", guardType="publish", payload=text),
        _node("approval", "hitl", "Ask a person"),
        *[council] * with_models,
        _operation("ask", "Ask the Owners for their review", "request_review"),
    ]


def _operation(node_id: str, label: str, name: str) -> Json:
    return _node(
        node_id, "action", label, action="operation", operation=name, arguments={"Id": _PLAN}
    )


def _node(node_id: str, kind: str, label: str, **config: object) -> Json:
    return {"id": node_id, "type": kind, "label": label, "config": config}
