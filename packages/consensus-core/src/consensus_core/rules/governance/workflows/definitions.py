"""Reads a workflow's definition as stages of nodes, or refuses it."""

import re
from collections.abc import Iterator, Sequence

import attrs

from consensus_core.rules.errors import Invalid
from consensus_core.rules.governance.boards import (
    LONGEST_APPROVAL,
    MOST_PARTICIPANTS,
)
from consensus_core.rules.governance.workflows import placeholders
from consensus_core.rules.governance.workflows.nodes import (
    INPUT,
    Act,
    Config,
    Guard,
    Hitl,
    Node,
    NodeType,
    Parallel,
    Reviewers,
    Stages,
    Trigger,
    before,
    flat,
    pull_request_trigger,
    weighs,
)
from consensus_core.rules.wire import Camel, Json, WireError, from_wire, wire_fields, wire_name

_MOST_NODES = 100
_ONLY_RECORDED = ("team", "project", "policyPack")
_ID = re.compile(r"[A-Za-z0-9_-]{1,60}")
_SOURCE = re.compile(r"manual|(github|linear|chat|cron)\.[\w.-]{1,60}")
_RANGES = {
    "agent_count": (1, 10),
    "quorum": (0, 1),
    "risk_threshold": (0, 1),
    "hitl_threshold": (0, 1),
    "block_above_risk": (0, 1),
    "number_of_reviewers": (1, 1000),
    "consensus_cost": (0, 1_000_000),
    "threshold": (0, 1),
    "required_votes": (1, MOST_PARTICIPANTS),
    "timeout_sec": (1, LONGEST_APPROVAL),
}
_CONFIGS: dict[NodeType, type[Config]] = {
    "trigger": Trigger, "agent": Reviewers, "group": Parallel, "guard": Guard, "hitl": Hitl,
    "action": Act,
}  # fmt: skip


@attrs.frozen(kw_only=True)
class _Written(Camel):
    id: str
    type: NodeType
    label: str = ""
    config: Json = attrs.Factory(dict)


def read(definition: Json) -> Stages:
    """Read a definition, or refuse it with all that is wrong."""
    stages: list[list[Node]] = []
    try:
        written = from_wire(definition.get("nodes") or [], Sequence[Json], path="nodes")  # type: ignore[type-abstract]
        for place, fields in enumerate(written[: _MOST_NODES + 1]):
            node = _node(fields, f"nodes[{place}]")
            if isinstance(group := node.config, Parallel):
                inside = enumerate(group.children[: _MOST_NODES + 1])
                path = f"nodes[{place}].config.children"
                stages.append(
                    [_node(each, f"{path}[{n}]")._replace(group=group) for n, each in inside]
                )
            stages.append([node])
        problems = list(_problems(stages))
    except WireError as error:
        problems = error.problems
    if problems:
        raise refusal(problems)
    return stages


def refusal(problems: Sequence[str]) -> Invalid:
    """Word the refusal of a definition. People wrote its JSON, so its keys are theirs too."""
    refused = Invalid.listing(problems, "the definition is not valid")
    first = re.sub(r"^nodes\[(\d+)\]\.?", lambda at: f"in step {int(at[1]) + 1}, ", problems[0])
    refused.plain = f"these steps cannot run: {re.sub('^nodes', 'the list', first)}"
    return refused


def labels(definition: Json) -> dict[str, str]:
    """Give each node's label by its id, in order, even if the definition is no longer valid."""
    found: dict[str, str] = {}
    for node in definition.get("nodes") or ():
        found |= labels({"nodes": (node.get("config") or {}).get("children")})
        found[node["id"]] = node.get("label") or node["id"]
    return found


def _node(fields: Json, path: str) -> Node:
    written = from_wire(fields, _Written, path=path)
    config = from_wire(written.config, _CONFIGS[written.type], path=f"{path}.config")
    known = [wire_name(field.name, Camel) for field in wire_fields(type(config))]
    # A mistyped setting would otherwise loosen a guard without a word.
    if unknown := written.config.keys() - {*known, *_ONLY_RECORDED}:
        raise WireError([f"{path}.config has no {min(unknown)}; it takes {', '.join(known)}"])
    if isinstance(config, Hitl):
        config = attrs.evolve(config, follows_board=written.config.get("timeoutSec") is None)
    return Node(written.id, written.type, written.label or written.id, config)


def _problems(stages: Stages) -> Iterator[str]:
    every = flat(stages)
    ids = [node.id for node in every]
    if not 0 < len(every) <= _MOST_NODES:
        yield f"nodes must have from 1 to {_MOST_NODES} nodes"
        return
    for node in every:
        earlier = before(stages, node)
        guards_after = {n.id for n in every[every.index(node) :] if n.type == "guard"}
        if not _ID.fullmatch(node.id) or node.id == INPUT or ids.count(node.id) > 1:
            yield f"{node.id!r} must be an id of its own, in letters, digits, _ and -; not {INPUT}"
        beside = [each for each in every if node.group and each.group is node.group]
        unheard = _unheard(earlier, beside) if node.type == "action" else ()
        for problem in (
            *_own_problems(node),
            *_problems_of_order(node, earlier, guards_after),
            *unheard,
        ):
            yield f"{node.id}: {problem}"


def _own_problems(node: Node) -> Iterator[str]:
    config = node.config
    for name, (least, most) in _RANGES.items():
        if (number := getattr(config, name, None)) is not None and not least <= number <= most:
            yield f"{wire_name(name, Camel)} must be from {least} to {most}"
    if node.group and node.type not in ("agent", "guard", "action"):
        yield "a group holds only agent, guard and action nodes"
    match config:
        case Trigger(source=source) if not _SOURCE.fullmatch(source):
            yield "source must be manual, or start with github., linear., chat. or cron."
        case Reviewers(persona_mode="manual", persona_names=() | ""):
            yield "personaNames is required with the personaMode manual"
        case Parallel(children=()):
            yield "children must not be empty"
        case Act(action="webhook", destination=""):
            yield "destination is required for a webhook"


def _problems_of_order(
    node: Node, earlier: Sequence[Node], guards_after: set[str]
) -> Iterator[str]:
    config = node.config
    uses = [getattr(config, name, None) for name in ("payload", "prompt", "arguments", "body")]
    if placeholders.has_stray(uses):
        yield "a placeholder must be written as {{ input.key.0 }}"
    for root in sorted(placeholders.roots(uses) - {INPUT, *(each.id for each in earlier)}):
        yield f"a placeholder names {root}, which is neither {INPUT} nor an earlier node"
    if isinstance(config, Parallel) and config.linked_guard_id not in (None, *guards_after):
        yield "linkedGuardId must name a guard after the group"
    if not isinstance(config, Act):
        return
    if config.require_final_human_approval_yes and all(each.type != "hitl" for each in earlier):
        yield "requireFinalHumanApprovalYes needs a hitl node before it"
    if config.require_guard_pass and all(each.type != "guard" for each in earlier):
        yield "requireGuardPass needs a guard node before it"
    if config.action == "github.merge_pr" and not pull_request_trigger(earlier):
        yield "github.merge_pr needs a github. trigger before it, to say which commit to merge"


def _unheard(earlier: Sequence[Node], beside: Sequence[Node]) -> Iterator[str]:
    """Name those whose objection would not stop an action."""
    for each in (node for node in beside if node.type != "action"):
        yield f"it would not wait for {each.id}, which is in the same group"
    for place, each in enumerate(earlier):
        later = [
            n
            for n in earlier[place:]
            if n.type == "guard" and not (n.group and n.group is each.group)
        ]
        if each.type == "agent" and not any(weighs(guard, each) for guard in later):
            yield f"no guard before it weighs the votes of {each.id}"
