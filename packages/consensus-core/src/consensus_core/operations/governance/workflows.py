"""Workflows: guards, models, people and actions, in order."""

from collections.abc import Sequence
from typing import Annotated, TypeAlias

import attrs

from consensus_core.kernel.call import Call
from consensus_core.kernel.operation import About
from consensus_core.operations.councils.groups import Removed
from consensus_core.operations.governance.common import ForNewBoard, OnlyBoard, Wait, governing
from consensus_core.rules import limits
from consensus_core.rules.access.roles import Right
from consensus_core.rules.errors import Conflict, Invalid, NotFound
from consensus_core.rules.governance import jobs, masking, refusals
from consensus_core.rules.governance.boards import Board
from consensus_core.rules.governance.workflows import definitions, templates
from consensus_core.rules.governance.workflows.flows import Workflow, WorkflowRun
from consensus_core.rules.wire import Camel, Json
from consensus_core.services.governance import (
    actors,
    audit_log,
    board_access,
    rosters,
    workflow_steps,
    workflow_validation,
)
from consensus_core.services.governance.workflow_steps import load, masked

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
    usual = board_access.usual_board if named is None else board_access.board_for_use
    board = usual(call, "workflow-system" if named is None else named, project)
    actors.holder(call)  # which refuses a suspended agent
    source = definition | {"boardId": board.id}
    if template_id is not None and not source.get("nodes"):
        source["nodes"] = templates.nodes_of(
            template_id, with_models=workflow_validation.has_models(call)
        )
    workflow_validation.check(call, board, definitions.read(source))
    workflow = Workflow(
        id=call.new_id("wfl"),
        name=refusals.label(name, "name", "a workflow's name"),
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
    audit_log.note(
        call, board, "WORKFLOW_CREATED", {"workflowId": workflow.id, "name": workflow.name}
    )
    return workflow


@governing("PUT /api/governance/workflows/{workflowId}", who=Right.WRITE, tool="workflow.update")
def workflow_update(
    call: Call,
    *,
    workflow_id: WorkflowId,
    name: Annotated[str | None, About("its name")] = None,
    nodes: Annotated[Sequence[Json] | None, About("all of its nodes")] = None,
    version: Annotated[int | None, About("refused unless this is still its version")] = None,
) -> Workflow:
    """Change a workflow that you wrote; an Owner may change any.

    Changing the nodes gives it your rights, and is refused while a run is unfinished.
    """
    board, before = _own(call, workflow_id)
    if version not in (None, before.version):
        raise Conflict(
            "the workflow has changed since that version; read it again",
            plain="someone has changed this workflow; copy your edit, and load the page again",
        )
    renamed = before.name if name is None else refusals.label(name, "name", "a workflow's name")
    after = attrs.evolve(before, name=renamed, updated_at=call.now)
    if nodes is not None and [*nodes] != before.definition["nodes"]:
        after = _with_nodes(call, board, after, nodes)
        _retire(call, before)
    call.db.governance.workflows.save(after)
    changed = {"workflowId": after.id, "name": after.name, "version": after.version}
    audit_log.note(call, board, "WORKFLOW_UPDATED", changed)
    return after


@governing(
    "DELETE /api/governance/workflows/{workflowId}",
    who=Right.WRITE,
    tool="workflow.delete",
    destructive=True,
)
def workflow_delete(call: Call, *, workflow_id: WorkflowId) -> Removed:
    """Delete a workflow that you wrote, with its schedule; an Owner may delete any.

    It is refused while a run is unfinished. The records of its runs stay.
    """
    board, workflow = _own(call, workflow_id)
    _retire(call, workflow)
    call.db.governance.workflows.delete(workflow.id)
    call.db.governance.schedules.delete(workflow.id)
    audit_log.note(
        call, board, "WORKFLOW_DELETED", {"workflowId": workflow.id, "name": workflow.name}
    )
    return Removed(deleted=workflow.id)


@governing("GET /api/governance/workflows", who=Right.READ, tool="workflow.list")
def workflow_list(call: Call, *, board_id: OnlyBoard = None) -> WorkflowList:
    """List workflows."""
    found = call.db.governance.workflows.on(board_access.board_ids(call, board_id))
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
    """Run a workflow, and return once it ends or waits for people. Follow it with run.get."""
    limits.check_range(wait, 0, limits.WAIT_SECONDS, "wait")
    (board, workflow), given = load(call, workflow_id), input or {}
    shown = call.compute(masked, call.world.outside, given)
    run = workflow_steps.start(call, board, workflow, workflow_steps.starter(call), given, shown)
    caller = call.caller

    def once_still(later: Call, _: WorkflowRun) -> WorkflowRun:
        still = workflow_steps.once_still(later, run.id, wait)
        for asked in later.db.governance.approvals.under(run.id)[-1:]:
            return attrs.evolve(still, notice=rosters.current(later, asked, caller).notice)
        return still

    call.then(lambda: call.world.worker.wake(run.id), amend=once_still if wait else None)
    return run


@governing("GET /api/governance/workflow-runs", who=Right.READ, tool="workflow.runs")
def workflow_runs(
    call: Call,
    *,
    board_id: OnlyBoard = None,
    limit: Annotated[int, About("the most to return")] = 20,
) -> WorkflowRuns:
    """List the latest runs of workflows."""
    limits.check_range(limit, 1, limits.RESULTS, "limit")
    return WorkflowRuns(
        runs=tuple(call.db.governance.flows.on(board_access.board_ids(call, board_id), limit))
    )


@governing(
    "POST /api/governance/workflow-runs/{runId}/cancel", who=Right.WRITE, tool="workflow.cancel"
)
def workflow_cancel(call: Call, *, run_id: Annotated[str, About("the run's id")]) -> WorkflowRun:
    """Stop a run that you started; an Owner may stop any. What it has done stays done."""
    if (run := call.db.governance.flows.get(run_id)) is None:
        raise NotFound("no such run")
    is_own = run.starter.account == call.caller.account.id
    board_access.board(call, run.board_id, None if is_own else Right.MANAGE)
    if run.completed_at:
        raise Conflict(f"that run is {run.status} already")
    call.then(call.world.worker.wake)
    return workflow_steps.end(call, run, "cancelled", {"decision": "BLOCK"})


def _own(call: Call, workflow_id: str) -> tuple[Board, Workflow]:
    board, workflow = load(call, workflow_id)
    actors.holder(call)  # which refuses a suspended agent
    if workflow.author != call.caller.account.id:
        with refusals.plainly("only its author or an Owner may change this workflow"):
            board_access.board(call, board.id, Right.MANAGE)
    return board, workflow


def _with_nodes(call: Call, board: Board, workflow: Workflow, nodes: Sequence[Json]) -> Workflow:
    """Make the next version. Only its author keeps a masked secret, which may go elsewhere."""
    is_author = workflow.author == call.caller.account.id
    own = (workflow.source["nodes"], workflow.definition["nodes"]) if is_author else (None, None)
    source = workflow.source if is_author else workflow.definition
    source = jobs.attachment(source | {"nodes": masking.restored([*nodes], *own)}, "nodes")
    workflow_validation.check(call, board, definitions.read(source))
    workflow_validation.check_no_cycle(call, workflow.id, source)
    return attrs.evolve(
        workflow,
        definition=call.compute(masked, call.world.outside, source),
        source=source,
        template_id=None,
        version=workflow.version + 1,
        created_by=call.caller.speaker,
        author=call.caller.account.id,
    )


def _retire(call: Call, workflow: Workflow) -> None:
    """Keep a version for the record. A run must not change under those who are asked about it."""
    if call.db.governance.flows.under(workflow.id):
        raise Conflict("a run of this workflow is unfinished; let it end, or cancel it, first")
    call.db.governance.workflows.save(attrs.evolve(workflow, retired=True, source={}))
