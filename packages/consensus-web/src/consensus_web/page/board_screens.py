"""Boards, and the decisions, jobs, workflows and audit on them."""

from flask import Blueprint, request

from consensus_core import from_wire, to_wire
from consensus_core.answers import GuardResult, WorkflowRun
from consensus_core.rules.governance import resolving
from consensus_core.rules.governance.workflows import definitions, nodes, templates
from consensus_web.page.frame import Frame

_SHOWN = 50

routes = Blueprint("boards", __name__)


@routes.get("/boards")
def boards() -> str:
    """List the boards, the latest decisions, the agents and the destinations."""
    frame = Frame()
    client = frame.client
    return frame.render(
        "governance/boards.html",
        boards=client.board_list().boards,
        summary=client.audit_summary(limit=10),
        agents=client.agent_list().agents,
        balances=client.consensus_ledger().balances,
        destinations=client.destination_list().destinations
        if frame.can("destination_list")
        else (),
    )


@routes.get("/board")
def board() -> str:
    """Show a board. Its id is in the query, since that may hold any character."""
    frame, name = Frame(), request.args.get("id", "")
    client, whole = frame.client, frame.client.board_get(id=name, limit=_SHOWN).board
    weighed = {each.id: to_wire(each) for each in whole.policy.weights} if whole.policy else {}
    return frame.render(
        "governance/board.html",
        board=whole,
        participants=whole.policy
        and [weighed.get(each, each) for each in whole.policy.participants],
        examples=templates.INPUTS,
        summary=client.audit_summary(board_id=name, limit=_SHOWN),
        workflows={each.id: each for each in client.workflow_list(board_id=name).workflows},
        schedules={each.workflow_id: each for each in client.cron_list().schedules},
        runs=client.workflow_runs(board_id=name).runs,
        templates=templates.TEMPLATES,
    )


@routes.get("/records/<record_id>")
def record(record_id: str) -> str:
    """Show a job, a guard's decision or a workflow's run, with its events."""
    frame = Frame()
    client, history = frame.client, frame.client.run_get(id=record_id)
    fields = history.run or {}
    board_id = history.job.board_id if history.job else fields["boardId"]
    shared = {"history": history, "board": client.board_get(id=board_id, limit=1).board}
    if history.job:
        is_open = history.job.consensus_policy.is_picked and not history.resolution
        picks = is_open and resolving.picker(history.job) == frame.me.name
        return frame.render("governance/job.html", job=history.job, picks=picks, **shared)
    if "workflowId" not in fields:
        result = from_wire(fields, GuardResult)
        told = client.audit_explain(audit_id=result.audit_id, plain=True)
        return frame.render("governance/decision.html", result=result, told=told, **shared)
    run = from_wire(fields, WorkflowRun)
    (workflow,) = (
        w for w in client.workflow_list(board_id=board_id).workflows if w.id == run.workflow_id
    )
    steps = nodes.flat(definitions.read(workflow.definition))
    return frame.render("governance/run.html", run=run, workflow=workflow, steps=steps, **shared)


@routes.get("/audit")
def audit() -> str:
    """Search the audit, and verify it when asked."""
    frame, query = Frame(), request.args.get("query", "")
    return frame.render(
        "governance/audit.html",
        query=query,
        events=frame.client.audit_search(query=query).events,
        verified=frame.client.audit_verify() if "verify" in request.args else None,
    )
