"""Checks a new workflow against the server, and against what its author may do."""

from consensus_core.kernel import registry
from consensus_core.kernel.call import Call
from consensus_core.rules.access.roles import Right, check_server_right
from consensus_core.rules.errors import Invalid, NotFound
from consensus_core.rules.governance import guards, ledger
from consensus_core.rules.governance.boards import Board
from consensus_core.rules.governance.workflows import definitions, destinations, nodes, placeholders
from consensus_core.rules.governance.workflows.destinations import Destination, DestinationKind
from consensus_core.rules.governance.workflows.nodes import Act, Guard, Reviewers, Stages, Trigger
from consensus_core.rules.wire import Json
from consensus_core.services.governance import board_access

_STARTERS = ("workflow_run", "cron_register")


def has_models(call: Call) -> bool:
    """Tell whether there is a connection that the caller's workflows may spend on."""
    return bool(call.connections) and (call.caller.is_administrator or call.caller.account.councils)


def check(call: Call, board: Board, stages: Stages) -> None:
    """Refuse a workflow that could not run."""
    for node in nodes.flat(stages):
        try:
            _check(call, board, node.config)
        except (Invalid, NotFound) as refusal:
            raise definitions.refusal([f"{node.id}: {refusal}"]) from None


def check_no_cycle(call: Call, workflow_id: str, source: Json) -> None:
    """Refuse a change that would have a workflow start itself, even through others."""
    pending, seen = _started_by(source), set()
    while pending:
        if (started := pending.pop()) == workflow_id:
            raise definitions.refusal(["the workflow would start itself, and never end"])
        if started not in seen and (other := call.db.governance.workflows.get(started)):
            seen.add(started)
            pending += _started_by(other.source)


def _started_by(source: Json) -> list[str]:
    starters = {name for each in _STARTERS for name in (each, registry.find(each).tool)}
    configs = [node.get("config") or {} for node in source.get("nodes") or ()]
    own = [each.get("arguments") or {} for each in configs if each.get("operation") in starters]
    inner = [name for each in configs for name in _started_by({"nodes": each.get("children")})]
    return [*(str(each.get("workflowId")) for each in own), *inner]


def destination(call: Call, board: Board, name: str, kind: DestinationKind) -> Destination:
    """Find a destination for a workflow. Only an Owner's may reach outside."""
    board_access.board(call, board.id, Right.MANAGE)
    return destinations.find(call.db.governance.destinations.all(), name, kind, board.project)


def _check(call: Call, board: Board, config: nodes.Config) -> None:
    match config:
        case Guard():
            guards.check_type(config.guard_type, call.world.outside.evaluators, "guardType")
            ledger.exact(config.consensus_cost, "consensusCost")
        case Reviewers():
            check_server_right(call.caller, Right.CONVENE)
        case Act(action="council"):
            check_server_right(call.caller, Right.CONVENE)
            _check_operation("run_consensus", config.arguments)
        case Act(action="operation"):
            _check_operation(config.operation, config.arguments)
        case Act(action="webhook"):
            destination(call, board, config.destination, "webhook")
        case Trigger(reads_github=True):
            destination(call, board, config.destination, "github")


def _check_operation(name: str, arguments: Json) -> None:
    operation = registry.find(name)
    if operation.for_people or operation.secret or operation.name == "human_approve":
        raise Invalid(f"{name} is not for workflows: it needs a person, or answers with a secret")
    # Only a workflow that is named outright can be checked for a cycle.
    if operation.name in _STARTERS and placeholders.roots(arguments.get("workflowId")):
        raise Invalid("workflowId must be written out, with no placeholder")
    keys = {each.key: each for each in operation.parameters}
    if unknown := arguments.keys() - keys.keys():
        raise Invalid(f"{name} takes no {min(unknown)}; it takes {', '.join(keys) or 'nothing'}")
    needed = (key for key, each in keys.items() if each.required and each.name != "project")
    if missing := [key for key in needed if key not in arguments]:
        raise Invalid(f"{name} needs {missing[0]} in arguments")
