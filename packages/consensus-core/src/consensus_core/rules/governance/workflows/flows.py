"""A workflow, a run of it, and what the outputs so far let that run do next.

Doubt never becomes approval: an action runs only if every guard before it allowed it, or people
said yes after that guard. Anything else that people say ends the run.
"""

from collections.abc import Sequence
from datetime import datetime
from typing import Literal, TypeAlias

import attrs

from consensus_core.rules import secrets
from consensus_core.rules.governance import votes
from consensus_core.rules.governance.guards import GuardResult
from consensus_core.rules.governance.votes import GuardDecision, GuardVote
from consensus_core.rules.governance.workflows import nodes
from consensus_core.rules.governance.workflows.nodes import INPUT, Act, Guard, Hitl, Node, Stages
from consensus_core.rules.wire import HIDDEN, SPARSE, Camel, Json, from_wire

FlowStatus: TypeAlias = Literal["pending", "running", "waiting", "completed", "failed", "cancelled"]

SERVICE = "Workflow"
MOST_UNFINISHED = 100
# Marks the output of a guard whose block is the policy's, which no workflow may lift.
RULED_OUT = "ruledOut"
_USUAL_THRESHOLD = 0.7


@attrs.frozen(kw_only=True)
class Workflow(Camel):
    """One version of a definition. It has its author's rights, in its board's project."""

    id: str
    name: str
    board_id: str
    definition: Json
    template_id: str | None = attrs.field(default=None, metadata=SPARSE)
    created_by: str
    created_at: datetime
    updated_at: datetime
    version: int = attrs.field(default=1, metadata=SPARSE)
    # Whether it was replaced or deleted, and is kept only for the record of its runs.
    retired: bool = attrs.field(default=False, metadata=SPARSE)
    # The definition with nothing masked.
    source: Json = attrs.field(factory=dict, metadata=HIDDEN, repr=False)
    author: str = attrs.field(default="", metadata=HIDDEN, repr=False)


@attrs.frozen(kw_only=True)
class Starter:
    """Who starts a run: their account, byline, names as an agent, and whose credits pay."""

    account: str = ""
    speaker: str = ""
    aliases: tuple[str, ...] = ()
    holder: str = ""
    is_vouched_for: bool = False


@attrs.frozen(kw_only=True)
class WorkflowRun(Camel):
    """A run. `cursor` has its input and each finished node's output, with secrets masked."""

    id: str
    run_id: str
    workflow_id: str
    board_id: str
    status: FlowStatus = "pending"
    cursor: Json
    started_by: str
    created_at: datetime
    completed_at: datetime | None = None
    result: Json | None = None
    workflow_version: int = attrs.field(default=1, metadata=SPARSE)
    scheduled: bool = attrs.field(default=False, metadata=SPARSE)
    # While it waits: why that is for the Owners, or why too few can answer, and what to do.
    notice: str | None = attrs.field(default=None, metadata=SPARSE)
    # While a reviewer waits to ask its provider again: until when, and why.
    waiting_until: datetime | None = attrs.field(default=None, metadata=SPARSE)
    waiting_reason: str | None = attrs.field(default=None, metadata=SPARSE)
    starter: Starter = attrs.field(factory=Starter, metadata=HIDDEN, repr=False)
    # The cursor with nothing masked, which is dropped at the end.
    outputs: Json = attrs.field(factory=dict, metadata=HIDDEN, repr=False)
    # When each node was first begun.
    begun: dict[str, datetime] = attrs.field(factory=dict, metadata=HIDDEN, repr=False)

    @property
    def is_moving(self) -> bool:
        """Whether a process should be working on it."""
        return self.status in ("pending", "running")


def retired_key(workflow_id: str, version: int) -> str:
    """Give the key under which a version is kept once it is retired."""
    return f"{workflow_id}@{version}"


def due(stages: Stages, outputs: Json) -> list[Node]:
    """List the nodes to run now. With none, the run is complete."""
    if _answers(nodes.flat(stages), outputs) - {"ALLOW"}:
        return []
    unfinished = ([node for node in stage if node.id not in outputs] for stage in stages)
    return next(filter(None, unfinished), [])


def unreadable(workflow: Workflow, run: WorkflowRun) -> str | None:
    """Say why a run cannot go on, if it needs a secret that could not be decrypted."""
    if secrets.is_unreadable(workflow.source):
        return secrets.advice("workflow", workflow.name)
    if secrets.is_unreadable(*run.outputs.values()):
        return "this server has no key to decrypt what the run was given; give its input again"
    return None


def subject(earlier: Sequence[Node], outputs: Json) -> Json:
    """Give the payload under review: the last trigger's, or with none, the input."""
    triggers = [outputs[node.id]["payload"] for node in earlier if node.type == "trigger"]
    payload: Json = triggers[-1] if triggers else outputs[INPUT]
    return payload


def reviews(earlier: Sequence[Node], outputs: Json, guard: Node) -> list[GuardVote]:
    """Gather the votes of the reviewers that are a guard's to weigh."""
    cast = [
        from_wire(vote, GuardVote)
        for node in earlier
        if node.type == "agent" and nodes.weighs(guard, node)
        for vote in outputs[node.id]["votes"]
    ]
    last = guard.config.number_of_reviewers if isinstance(guard.config, Guard) else None
    return cast[-last:] if last else cast


def judged(run: WorkflowRun) -> list[GuardResult]:
    """List what a run's guards have decided so far."""
    outputs = (output for key, output in run.cursor.items() if key != INPUT)
    return [from_wire(each, GuardResult) for each in outputs if "guard_type" in each]


def unsettled(earlier: Sequence[Node], outputs: Json) -> list[Node]:
    """List the guards since people last said yes."""
    guards: list[Node] = []
    for node in earlier:
        guards = [] if _answers([node], outputs) else guards + [node] * (node.type == "guard")
    return guards


def must_ask(stages: Stages, outputs: Json, node: Node, config: Hitl) -> bool:
    """Tell whether a hitl node pauses the run."""
    every, earlier = nodes.flat(stages), nodes.before(stages, node)
    later = [each.config for each in every[every.index(node) :] if isinstance(each.config, Act)]
    if later and not at_stake(stages, outputs, node):
        return False
    if any(each.require_final_human_approval_yes for each in later):
        return True
    if not any(each.type == "guard" for each in earlier):
        return _first(config.threshold, _USUAL_THRESHOLD) <= votes.UNKNOWN_RISK
    return any(
        outputs[each.id]["decision"] != "ALLOW"
        or outputs[each.id]["risk_score"]
        >= _first(config.threshold, each.config.hitl_threshold, each.config.risk_threshold)
        for each in unsettled(earlier, outputs)
        if isinstance(each.config, Guard)
    )


def at_stake(stages: Stages, outputs: Json, node: Node) -> list[Node]:
    """List the actions after a hitl node that a yes could let run."""
    every, earlier = nodes.flat(stages), nodes.before(stages, node)
    if _ruled_out(earlier, outputs):
        return []
    is_blocked = any(outputs[n.id]["decision"] == "BLOCK" for n in earlier if n.type == "guard")
    return [
        each
        for each in every[every.index(node) :]
        if isinstance(each.config, Act) and not (is_blocked and each.config.require_guard_pass)
    ]


def obstacle(
    earlier: Sequence[Node], outputs: Json, config: Act, overruled: GuardDecision | None = None
) -> Json | None:
    """Give the output of an action that must not run: by its guards, or by a later ruling."""
    guards = [node for node in earlier if node.type == "guard"]
    blocking = [node for node in guards if outputs[node.id]["decision"] == "BLOCK"]
    doubting = [n for n in unsettled(earlier, outputs) if outputs[n.id]["decision"] != "ALLOW"]
    held_by = {True: blocking + doubting, None: doubting, False: []}[config.require_guard_pass]
    if held_by := _ruled_out(earlier, outputs) + held_by:
        verdict = outputs[held_by[0].id]
        return {"skipped": True, "decision": verdict["decision"], "reason": verdict["reason"]}
    if overruled:
        return {"skipped": True, "decision": overruled.outcome, "reason": overruled.reason}
    return None


def result(stages: Stages, outputs: Json) -> Json:
    """Sum up a complete run: its decision, and the actions that were not taken."""
    every = nodes.flat(stages)
    ran = [node for node in every if node.id in outputs]
    actions = {node.id: outputs.get(node.id) for node in every if node.type == "action"}
    held = {key: out for key, out in actions.items() if out is None or out.get("skipped") is True}
    decisions = [
        *_answers(ran, outputs),
        *(outputs[node.id]["decision"] for node in unsettled(ran, outputs)),
        *(out["decision"] for out in held.values() if out),
    ]
    return {"decision": max(["ALLOW", *decisions], key=votes.OUTCOMES.index), "skipped": [*held]}


def _ruled_out(earlier: Sequence[Node], outputs: Json) -> list[Node]:
    return [node for node in earlier if node.type == "guard" and RULED_OUT in outputs[node.id]]


def _answers(some: Sequence[Node], outputs: Json) -> set[str]:
    """Gather what people decided at some nodes."""
    said = (outputs.get(node.id, {}).get("decision") for node in some if node.type == "hitl")
    return set(filter(None, said))


def _first(*numbers: float | None) -> float:
    return next(number for number in numbers if number is not None)
