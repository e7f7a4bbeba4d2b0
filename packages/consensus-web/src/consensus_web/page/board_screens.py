"""Boards, and the decisions, jobs, workflows and audit on them."""

import json
from urllib.parse import urlencode

from flask import Blueprint, g, request

from consensus_core import NotFound, answers, from_wire, to_wire
from consensus_core.answers import GuardResult, WorkflowRun
from consensus_core.rules import limits
from consensus_core.rules.governance import resolving, wording
from consensus_core.rules.governance.domains import DOMAINS
from consensus_core.rules.governance.workflows import definitions, templates
from consensus_core.rules.governance.workflows.nodes import INPUT
from consensus_core.rules.stamps import split_byline
from consensus_web.page.frame import Frame

_SHOWN = 10
_EVENTS_SHOWN = 100

routes = Blueprint("boards", __name__)
routes.add_app_template_global(wording, "governance")  # type: ignore[arg-type]


@routes.app_template_global()
def record_address(approval: answers.Approval) -> str:
    """Link to a held action by an id of ours, since its caller's may hold any character."""
    return f"/records/{approval.run_id if approval.workflow_id else approval.audit_id}"


@routes.app_template_global()
def with_query(**changes: object) -> str:
    """Link to this screen with some of its query changed."""
    query = {key: value for key, value in (request.args.to_dict() | changes).items() if value}
    return f"{request.path}?{urlencode(query)}"


@routes.app_template_global()
def board_name(board: answers.Board) -> str:
    """Name a board."""
    names = (each.name for each in g.frame.projects if each.id == board.project)
    return wording.board_name(board, next(names, "A deleted project"))


@routes.app_template_filter()
def login(speaker: str) -> str:
    """Give the login in a byline."""
    return split_byline(speaker)[0]


@routes.app_template_filter()
def editable(data: object) -> str:
    """Write JSON as its author did: in their order, and with no escapes."""
    return json.dumps(data, ensure_ascii=False, indent=2)


@routes.get("/boards")
def boards() -> str:
    """List the boards, the latest decisions, the agents and the destinations."""
    frame = Frame()
    client = frame.client
    return frame.render(
        "governance/boards.html",
        boards={each.id: each for each in client.board_list().boards},
        summary=client.audit_summary(limit=_SHOWN, settled=True, before=request.args.get("before")),
        agents=client.agent_list().agents,
        action_types=[*DOMAINS],
        balances=client.consensus_ledger().balances,
        destinations=client.destination_list().destinations
        if frame.can("destination_list")
        else (),
    )


@routes.get("/board")
def board() -> str:
    """Show a board. Its id is in the query, since that may hold any character."""
    frame, name, before = Frame(), request.args.get("id", ""), request.args.get("before")
    client, whole = frame.client, frame.client.board_get(id=name, limit=1).board
    weighed = {each.id: to_wire(each) for each in whole.policy.weights} if whole.policy else {}
    approvers = [each for each in whole.approvers if each not in weighed]
    named = whole.policy.participants if whole.policy else ()
    people = {each.lower() for each in approvers}
    shown = {kind: _count(kind) for kind in ("jobs", "runs")}
    return frame.render(
        "governance/board.html",
        board=whole,
        approvers=approvers,
        approver_names=[g.names.get(each, each) for each in whole.approvers],
        participants=[weighed.get(n, n) for n in named if n.lower() not in people and "," not in n],
        summary=client.audit_summary(board_id=name, limit=_SHOWN, settled=True, before=before),
        workflows={each.id: each for each in client.workflow_list(board_id=name).workflows},
        schedules={each.workflow_id: each for each in client.cron_list(board_id=name).schedules},
        runs=client.workflow_runs(board_id=name, limit=shown["runs"] + 1).runs[::-1],
        jobs=client.consensus_list_jobs(board_id=name).jobs[::-1],
        shown=shown,
        templates=templates.TEMPLATES,
    )


@routes.get("/workflows/<workflow_id>")
def workflow(workflow_id: str) -> str:
    """Show a workflow, to run, schedule, change or delete."""
    frame = Frame()
    client = frame.client
    found = next((w for w in client.workflow_list().workflows if w.id == workflow_id), None)
    if found is None:
        raise NotFound("no such workflow")
    home = client.board_get(id=found.board_id, limit=1).board
    schedules = client.cron_list(board_id=home.id).schedules
    inputs = templates.input_example(found.definition)
    plans = frame.readable_plans() if "plan" in inputs else []
    return frame.render(
        "governance/workflow.html",
        board=home,
        workflow=found,
        steps=definitions.labels(found.definition),
        schedule=next((s for s in schedules if s.workflow_id == found.id), None),
        inputs=inputs,
        plans=[each for each in plans if each.project == home.project and each.kind == "plan"],
    )


@routes.get("/records/<path:record_id>")
def record(record_id: str) -> str:
    """Show a job, a guard's decision or a workflow's run, with its events."""
    frame = Frame()
    client, history = frame.client, frame.client.run_get(id=record_id)
    fields = history.run or {}
    board_id = history.job.board_id if history.job else fields["boardId"]
    home = client.board_get(id=board_id, limit=1).board
    shared = {"history": history, "board": home}
    if job := history.job:
        manages = frame.can("policy_assign", home.project)
        picks = job.consensus_policy.is_picked and not history.resolution
        picks = picks and resolving.may_pick(job, frame.me.name, manages=manages)
        return frame.render("governance/job.html", job=job, picks=picks, manages=manages, **shared)
    if history.workflow is None:
        result = from_wire(fields, GuardResult)
        return frame.render("governance/decision.html", result=result, **shared)
    run, steps = from_wire(fields, WorkflowRun), definitions.labels(history.workflow.definition)
    return frame.render(
        "governance/run.html",
        run=run,
        workflow=history.workflow,
        steps=steps,
        titles={p.id: p.title for p in frame.readable_plans()}
        if "plan" in run.cursor[INPUT]
        else {},
        votes={
            step: [from_wire(each, answers.GuardVote) for each in output.get("votes", ())]
            for step, output in run.cursor.items()
            if step in steps
        },
        **shared,
    )


@routes.get("/audit")
def audit() -> str:
    """Search the audit, and verify it when asked."""
    frame, query, only = Frame(), request.args.get("query", ""), request.args.get("board")
    client, before = frame.client, request.args.get("before")
    return frame.render(
        "governance/audit.html",
        query=query,
        board=only and client.board_get(id=only, limit=1).board,
        found=client.audit_search(
            query=query, limit=_EVENTS_SHOWN, board_id=only or None, before=before
        ),
        verified=client.audit_verify() if "verify" in request.args else None,
    )


def _count(name: str) -> int:
    """Read how many of a list to show. One more is fetched, to tell whether it goes on."""
    return min(max(request.args.get(name, _SHOWN, type=int), 1), limits.RESULTS - 1)
