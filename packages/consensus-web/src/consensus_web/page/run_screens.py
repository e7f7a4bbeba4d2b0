"""Runs, and the dialog that starts one."""

from contextlib import suppress

from flask import Blueprint, request

from consensus_core import Conflict, ConsensusError, NotFound, answers
from consensus_core.rules.plans import rounds
from consensus_core.rules.runs import tasks
from consensus_web.page import build_layout, build_screens
from consensus_web.page.frame import Frame

_LISTED = 50
_EXCHANGES = 20

routes = Blueprint("runs", __name__)


@routes.get("/runs")
def runs() -> str:
    """Show the queue, and the runs that are over."""
    frame = Frame()
    asked = {name: request.args.get(name) for name in ("plan", "before")}
    found = frame.client.list_runs(plan=asked["plan"], before=asked["before"], limit=_LISTED)
    return frame.render("runs.html", runs=found.runs, next_before=found.next_before, **asked)


@routes.get("/runs/<run_id>")
def run(run_id: str) -> str:
    """Show a run's transcript as it grows."""
    frame = Frame()
    found, left = frame.client.read_run(id=run_id).run, None
    if found.plan and found.is_over and found.writes == "files" and not found.log:
        with suppress(NotFound):  # a run outlasts its plan
            left = build_screens.leftovers(found.plan.id)
    return frame.render("run.html", run=found, left=left)


@routes.get("/projects/<project_id>/explain")
def explain(project_id: str) -> str:
    """Show the caller's questions about a project as a conversation."""
    frame = Frame()
    asked = frame.client.list_runs(project=project_id, task="explain", by=frame.me.id).runs
    return frame.render(
        "explain.html",
        project=frame.project(project_id),
        talk=[frame.client.read_run(id=each.id).run for each in reversed(asked[:_EXCHANGES])],
        is_cut_short=len(asked) > _EXCHANGES,
        over=[each.id for each in asked if each.is_over],
        plan=request.args.get("plan"),
    )


@routes.get("/dialogs/projects/<project_id>/press")
def press(project_id: str) -> str:
    """Ask how to press a task, and show what its model would be told."""
    frame, plan = Frame(), request.args.get("Plan") or None
    whole = frame.client.read_plan(id=plan) if plan else None
    is_built = whole and build_layout.can_verify(whole.threads)
    offered = [t for t in frame.tasks(project_id, on_plan=bool(plan)) if is_built or not t.verifies]
    if not (offered and frame.llms):
        raise Conflict("there is no task to start, or no connection to run it on")
    task = tasks.lookup(offered, request.args.get("Task", "")) or offered[0]
    llm = _connection(frame, project_id, task)
    package, obstacle = None, None
    try:
        package = frame.client.package_run(task=task.id, llm=llm.id, project=project_id, plan=plan)
        if task.builds and whole:
            rounds.check_agreed(whole.plan, whole.threads)
    except ConsensusError as refusal:
        obstacle = refusal.for_people
    return frame.render(
        "dialogs/press.html",
        project=frame.project(project_id),
        plan=plan,
        offered=offered,
        task=task,
        llm=llm,
        package=package,
        obstacle=obstacle,
        left=build_screens.leftovers(plan) if plan and task.builds else None,
        lists=frame.client.run_lists(project=project_id, plan=plan, llm=llm.id),
    )


def _connection(frame: Frame, project_id: str, task: tasks.Task) -> answers.Llm:
    """Offer the connection that was chosen, or the project's; but for a review, another."""
    usual = frame.usual_llm(project_id) or frame.llms[0]
    other = next((each for each in frame.llms if each != usual and task.only_comments), usual)
    return next((each for each in frame.llms if each.id == request.args.get("Llm")), other)
