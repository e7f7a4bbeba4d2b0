"""A workflow run's checkpoints: its start, each node's output, its pauses and its end."""

import attrs

from consensus_core.kernel.call import Call
from consensus_core.ports import Outside
from consensus_core.rules.errors import NotFound, TooMany
from consensus_core.rules.events import Event
from consensus_core.rules.governance import agents, approvals, payloads
from consensus_core.rules.governance.approvals import Approval
from consensus_core.rules.governance.boards import Board
from consensus_core.rules.governance.workflows import flows, nodes
from consensus_core.rules.governance.workflows.flows import (
    FlowStatus,
    Starter,
    Workflow,
    WorkflowRun,
)
from consensus_core.rules.runs import connections
from consensus_core.rules.runs.connections import Connection
from consensus_core.rules.wire import Json
from consensus_core.services.governance import (
    actors,
    audit_log,
    board_access,
    guard_evaluation,
)

_ENDINGS = {"completed": "COMPLETED", "failed": "FAILED", "cancelled": "CANCELLED"}


def starter(call: Call) -> Starter:
    """Describe the caller as the one who starts a run."""
    return Starter(
        account=actors.asker(call),
        speaker=call.caller.speaker,
        aliases=agents.aliases(call.caller, call.credentials),
        holder=actors.holder(call),
        is_vouched_for=call.caller.is_vouched_for,
    )


def start(
    call: Call,
    board: Board,
    workflow: Workflow,
    by: Starter,
    given: Json,
    shown: Json,
    *,
    scheduled: bool = False,
) -> WorkflowRun:
    """Save a new run, with its input as it was given and as it may be shown."""
    if len(call.db.governance.flows.under(workflow.id)) >= flows.MOST_UNFINISHED:
        raise TooMany(
            f"the workflow has {flows.MOST_UNFINISHED} unfinished runs, which is the limit"
        )
    run = WorkflowRun(
        id=(run_id := call.new_id("wfr")),
        run_id=run_id,
        workflow_id=workflow.id,
        workflow_version=workflow.version,
        scheduled=scheduled,
        board_id=board.id,
        cursor={nodes.INPUT: shown},
        outputs={nodes.INPUT: given},
        started_by=by.speaker,
        starter=by,
        created_at=call.now,
    )
    return save(call, run, "STARTED", {"startedBy": by.speaker})


def save(call: Call, run: WorkflowRun, change: str, details: Json) -> WorkflowRun:
    """Save a run, with the event that changed it."""
    call.db.governance.flows.save(run)
    note(call, run, f"WORKFLOW_{change}", details)
    return run


def save_progress(call: Call, run: WorkflowRun) -> None:
    """Save a change that screens show, and that the audit need not keep."""
    board = board_of(call, run)
    call.db.governance.flows.save(run)
    call.log(Event(kind="board", progress=True, board=board.id, audience=board.project))


def note(call: Call, run: WorkflowRun, kind: str, details: Json) -> None:
    """Add an event of a run's to the audit."""
    ids = {"runId": run.id, "workflowId": run.workflow_id}
    audit_log.note(call, board_of(call, run), kind, ids | details)


def finish_node(
    call: Call, run: WorkflowRun, node_id: str, output: Json, shown: Json
) -> WorkflowRun:
    """Save a node's output."""
    run = attrs.evolve(
        run, outputs=run.outputs | {node_id: output}, cursor=run.cursor | {node_id: shown}
    )
    return save(call, run, "NODE_EXECUTED", {"nodeId": node_id})


def resume(call: Call, approval: Approval) -> None:
    """Let a run go on that waited for an approval which has now ended."""
    run = call.db.governance.flows.get(approval.run_id)
    if not (run and run.status == "waiting"):
        return
    (paused,) = run.begun.keys() - run.outputs.keys()
    said = [vote.approver for vote in approval.received_votes]
    approvers = said if approval.status == "resolved" else [approvals.TIMEOUT_APPROVER]
    answer = {"approvalId": approval.id, "decision": approval.decision, "approvers": approvers}
    if approval.overruled:
        answer["reason"] = approval.overruled
    run = save(call, attrs.evolve(run, status="running"), "RESUMED", answer)
    finish_node(call, run, paused, answer, answer)


def end(call: Call, run: WorkflowRun, status: FlowStatus, result: Json) -> WorkflowRun:
    """End a run, and any approval that it waits for."""
    for approval in call.db.governance.approvals.under(run.id):
        guard_evaluation.withdraw(call, board_of(call, run), approval)
    run = attrs.evolve(run, status=status, result=result, completed_at=call.now, outputs={})
    run = attrs.evolve(run, waiting_until=None, waiting_reason=None)
    return save(call, run, _ENDINGS[status], result)


def once_still(call: Call, run_id: str, seconds: float) -> WorkflowRun:
    """Read a run once it has ended or waits for people, or else when time is up."""
    while (run := call.db.governance.flows.get(run_id)) and run.is_moving:
        if not call.pause_within(seconds):
            break
    if run is None:
        raise NotFound("no such run")
    return run


def board_of(call: Call, run: WorkflowRun) -> Board:
    """Load a run's board, whoever calls."""
    if (board := call.db.governance.boards.get(run.board_id)) is None:
        raise NotFound("no such board")
    return board


def workflow_of(call: Call, run: WorkflowRun) -> Workflow:
    """Load the version of a workflow that a run followed, even if that is now retired."""
    kept = call.db.governance.workflows
    retired = kept.get(flows.retired_key(run.workflow_id, run.workflow_version))
    if (workflow := retired or kept.get(run.workflow_id)) is None:
        raise NotFound("no such workflow")
    return workflow


def connection(call: Call, board: Board, name: str | None) -> Connection | None:
    """Choose a model: by a connection's name or model; else the project's, or any that there is."""
    every, project = call.connections, call.db.projects.get(board.project)
    by_model = next((each for each in every if name and each.model == name), None)
    named = connections.lookup(every, name or "") or by_model
    own = connections.lookup(every, (project.llm if project else None) or "")
    return named or own or next(iter(every), None) or call.world.models.from_environment()


def load(call: Call, workflow_id: str) -> tuple[Board, Workflow]:
    """Load a workflow, and its board."""
    if (workflow := call.db.governance.workflows.get(workflow_id)) is None or workflow.retired:
        raise NotFound("no such workflow")
    return board_access.board(call, workflow.board_id), workflow


def masked(outside: Outside, data: Json) -> Json:
    """Give JSON with nothing sensitive left in it."""
    shown: Json = payloads.masked(data, outside.scanner)
    return shown
