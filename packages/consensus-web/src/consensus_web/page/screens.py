"""The screens that are not about one plan."""

from flask import Blueprint, request

from consensus_core.rules.settings import not_in_effect
from consensus_web import request_checks
from consensus_web.page.frame import Frame, badge

_JUMPS = 8
_DECISIONS = 50

routes = Blueprint("screens", __name__)


@routes.get("/")
def waiting() -> str:
    """Show what waits on the caller."""
    frame = Frame()
    plans = [plan for plan in frame.readable_plans() if plan.kind == "plan"]
    files = {pin.id for plan in plans for pin in plan.files}
    return frame.render("waiting.html", recent=[p for p in plans if p.id not in files][:_JUMPS])


@routes.get("/projects/<project_id>/decisions")
def decisions(project_id: str) -> str:
    """Show what a project has settled."""
    frame, offset = Frame(), request.args.get("offset", 0, type=int)
    found = frame.client.decisions(project=project_id, limit=_DECISIONS, offset=offset)
    project = frame.project(project_id)
    return frame.render("decisions.html", project=project, found=found, offset=offset)


@routes.get("/projects/<project_id>/settings")
def project_settings(project_id: str) -> str:
    """Show a project's settings."""
    frame = Frame()
    is_owner = frame.can("read_webhook", project_id) and not frame.me.service
    return frame.render(
        "project_settings.html",
        project=frame.project(project_id),
        tasks=frame.client.list_tasks().tasks,
        webhook=frame.client.read_webhook(project=project_id) if is_owner else None,
        auto_answer=frame.client.read_auto_answer(project=project_id) if is_owner else None,
    )


@routes.get("/settings")
def settings() -> str:
    """Show the server's settings, and where the server runs with others."""
    frame = Frame()
    stored, running = frame.client.read_settings(), request_checks.running_settings()
    differing = not_in_effect(running, stored.settings)
    return frame.render("settings.html", stored=stored, running=running, differing=differing)


@routes.get("/trash")
def trash() -> str:
    """Show the trash."""
    frame = Frame()
    listed = frame.client.list_trash()
    return frame.render("trash.html", plans=listed.plans, entries=listed.entries)


@routes.get("/parts/sidebar")
def sidebar() -> str:
    """Show the sidebar alone, as it stands beside some screen."""
    here, current = request.args.get("here"), request.args.get("current") or None
    html = Frame().render("parts/sidebar.html", is_alone=True, here=here, current=current)
    return f'<div id="app">{html}</div>'  # as on a screen, so that its regions are the same


@routes.get("/parts/count")
def count() -> str:
    """Say how many things wait, as the sidebar does."""
    return badge(request_checks.caller().count_waiting())
