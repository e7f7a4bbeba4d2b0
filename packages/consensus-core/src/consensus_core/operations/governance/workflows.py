"""Workflows: guards, models, people and actions, in order."""

from typing import Annotated, TypeAlias

import attrs

from consensus_core.call import Call
from consensus_core.operations.governance import common, flow_steps, vetting
from consensus_core.operations.governance.common import ForNewBoard, OnlyBoard, Wait, governing
from consensus_core.ports import Outside
from consensus_core.registry import About
from consensus_core.rules import limits
from consensus_core.rules.access.roles import Right
from consensus_core.rules.errors import Conflict, Invalid, NotFound
from consensus_core.rules.governance import jobs, payloads
from consensus_core.rules.governance.boards import Board
from consensus_core.rules.governance.workflows import definitions, templates
from consensus_core.rules.governance.workflows.flows import Workflow, WorkflowRun
from consensus_core.rules.wire import Camel, Json

WorkflowId: TypeAlias = Annotated[str, About("the workflow's id")]
Input: TypeAlias = Annotated[Json | None, About("the payload, and what {{ input.x }} stands for")]


@attrs.frozen(kw_only=True)
class WorkflowList(Camel):
    """Workflows, oldest first."""

    workflows: tuple[Workflow, ...]


@attrs.frozen(kw_only=True)
class WorkflowRuns(Camel):
    """The latest runs, oldest first."""

    runs: tuple[WorkflowRun, ...]


@governing("POST /api/governance/workflows", who=Right.WRITE, tool="workflow.create", creates=True)
def workflow_create(
    call: Call,
    *,
    name: Annotated[str, About("its name")],
    definition: Annotated[Json, About("{boardId, nodes: [{id, type, label, config}]}")],
    template_id: Annotated[
        str | None, About("github_pr_merge_guard or plan_review, for a definition with no nodes")
    ] = None,
    project: ForNewBoard = None,
) -> Workflow:
    """Make a workflow of trigger, agent, group, guard, hitl and action nodes, which run in order.

    An action is noop, operation, council, webhook or github.merge_pr. It acts with your rights.
    """
    named = jobs.attachment(definition, "definition").get("boardId")
    if not isinstance(named, str | None):
        raise Invalid("definition.boardId must be a string")
    usual = common.usual_board if named is None else common.board_for_use
    board = usual(call, "workflow-system" if named is None else named, project)
    common.holder(call)  # which refuses a suspended agent
    source = definition | {"boardId": board.id}
    if template_id is not None and not source.get("nodes"):
        source["nodes"] = templates.nodes_of(template_id, with_models=vetting.has_models(call))
    vetting.check(call, board, definitions.read(source))
    workflow = Workflow(
        id=call.new_id("wfl"),
        name=limits.label(name, "name"),
        board_id=board.id,
        definition=call.compute(masked, call.world.outside, source),
        source=source,
        template_id=template_id and limits.label(template_id, "templateId"),
        created_by=call.caller.speaker,
        author=call.caller.account.id,
        created_at=call.now,
        updated_at=call.now,
    )
    call.db.governance.workflows.save(workflow)
    common.note(call, board, "WORKFLOW_CREATED", {"workflowId": workflow.id, "name": workflow.name})
    return workflow


@governing("GET /api/governance/workflows", who=Right.READ, tool="workflow.list")
def workflow_list(call: Call, *, board_id: OnlyBoard = None) -> WorkflowList:
    """List workflows."""
    found = call.db.governance.workflows.on(common.board_ids(call, board_id))
    return WorkflowList(workflows=tuple(found))


@governing(
    "POST /api/governance/workflows/{workflowId}/runs",
    who=Right.WRITE,
    tool="workflow.run",
    slow=True,
)
def workflow_run(
    call: Call, *, workflow_id: WorkflowId, input: Input = None, wait: Wait = 50
) -> WorkflowRun:
    """Run a workflow, and answer once it ends or waits for people. Read on with run.get."""
    limits.check_range(wait, 0, limits.WAIT_SECONDS, "wait")
    (board, workflow), given = load(call, workflow_id), input or {}
    shown = call.compute(masked, call.world.outside, given)
    run = flow_steps.start(call, board, workflow, flow_steps.starter(call), given, shown)
    call.then(
        lambda: call.world.worker.wake(run.id),
        amend=(lambda later, _: flow_steps.once_still(later, run.id, wait)) if wait else None,
    )
    return run


@governing("GET /api/governance/workflow-runs", who=Right.READ, tool="workflow.runs")
def workflow_runs(
    call: Call, *, board_id: OnlyBoard = None, limit: Annotated[int, About("the most")] = 20
) -> WorkflowRuns:
    """List the latest runs of workflows."""
    limits.check_range(limit, 1, limits.RESULTS, "limit")
    return WorkflowRuns(
        runs=tuple(call.db.governance.flows.on(common.board_ids(call, board_id), limit))
    )


@governing(
    "POST /api/governance/workflow-runs/{runId}/cancel", who=Right.WRITE, tool="workflow.cancel"
)
def workflow_cancel(call: Call, *, run_id: Annotated[str, About("the run's id")]) -> WorkflowRun:
    """Stop a run that you started; an Owner may stop any. What it has done stays done."""
    if (run := call.db.governance.flows.get(run_id)) is None:
        raise NotFound("no such run")
    is_own = run.starter.account == call.caller.account.id
    common.board(call, run.board_id, None if is_own else Right.MANAGE)
    if run.completed_at:
        raise Conflict(f"that run is {run.status} already")
    call.then(call.world.worker.wake)
    return flow_steps.end(call, run, "cancelled", {"decision": "BLOCK"})


def load(call: Call, workflow_id: str) -> tuple[Board, Workflow]:
    """Load a workflow, and its board."""
    if (workflow := call.db.governance.workflows.get(workflow_id)) is None:
        raise NotFound("no such workflow")
    return common.board(call, workflow.board_id), workflow


def masked(outside: Outside, data: Json) -> Json:
    """Give JSON with nothing sensitive left in it."""
    shown: Json = payloads.masked(data, outside.scanner)
    return shown
