"""Councils, the dialog that convenes one, and who may sit on one."""

from typing import Any

from flask import Blueprint, request

from consensus_core import ConsensusError, NotFound, answers
from consensus_core.rules import limits
from consensus_core.rules.councils import minutes, upkeep, verdicts
from consensus_core.rules.councils.groups import MODES
from consensus_web.page import group_form
from consensus_web.page.frame import Frame

_CHOICES = ("plan", "thread", "project", "group", "mode", "llm", "research")
_EVERY_CONNECTION = "*"
_MODES = {mode: f"{mode.capitalize()}: {about}" for mode, about in MODES.items()}
_LISTED = 100

routes = Blueprint("councils", __name__)


@routes.get("/councils")
def councils() -> str:
    """List the latest councils, and offer more if there are any."""
    frame = Frame()
    shown = min(max(request.args.get("shown", _LISTED, type=int), 1), limits.RESULTS - 1)
    found = frame.client.list_consensus_runs(limit=shown + 1).runs
    more = shown + _LISTED if shown + 1 < limits.RESULTS else None
    return frame.render(
        "councils.html", councils=found[:shown], is_cut=len(found) > shown, more=more
    )


@routes.get("/councils/<council_id>")
def council(council_id: str) -> str:
    """Show a council's vote, its verdict and its rounds, as they come."""
    frame = Frame()
    run = frame.client.read_consensus_run(id=council_id).run
    return frame.render(
        "council.html",
        run=run,
        rounds=minutes.rounds(run, run.speeches),
        outcome=run.vote and verdicts.outcome(run.vote),
    )


@routes.get("/councils/groups")
def groups() -> str:
    """List the groups and the personas, with a form for a new one of each."""
    frame = Frame()
    personas = _personas(frame)
    return frame.render(
        "groups.html",
        found=frame.client.list_groups(),
        personas=personas,
        member_name=upkeep.member_name,
        groups_with=upkeep.groups_with,
        form=group_form.of(None, personas, frame.llms),
        modes=_MODES,
    )


@routes.get("/dialogs/groups/<group_id>")
def edit_group(group_id: str) -> str:
    """Show a group's fields."""
    frame = Frame()
    group = frame.client.read_group(id=group_id).group
    form = group_form.of(group, _personas(frame), frame.llms)
    return frame.render("dialogs/group.html", group=group, form=form, modes=_MODES)


@routes.get("/dialogs/personas/<persona_id>")
def edit_persona(persona_id: str) -> str:
    """Show a persona's fields."""
    frame = Frame()
    if not (persona := _personas(frame).get(persona_id)):
        raise NotFound("no such persona")
    return frame.render("dialogs/persona.html", persona=persona)


@routes.get("/dialogs/council")
def convene() -> str:
    """Ask for the question and who is to sit, and say what that would take."""
    frame = Frame()
    chosen = {name: request.args.get(name, "") for name in _CHOICES}
    found = frame.client.list_groups()
    asked, preview, obstacle = _asking(frame, chosen), None, None
    try:
        # The question changes who sits, but not how many.
        preview = frame.client.preview_consensus(**asked, question="?")
    except ConsensusError as refusal:
        obstacle = refusal.for_people
    return frame.render(
        "dialogs/council.html",
        chosen=chosen,
        asked=asked,
        groups={name: name for name in (*(each.name for each in found.groups), *found.panels)},
        llms={each.id: each.name for each in frame.llms},
        projects={each.id: each.name for each in frame.projects if frame.role(each.id)},
        modes=_MODES,
        preview=preview,
        obstacle=obstacle,
        every=_EVERY_CONNECTION,
    )


def _personas(frame: Frame) -> dict[str, answers.Persona]:
    return {each.id: each for each in frame.client.list_personas().personas}


def _asking(frame: Frame, chosen: dict[str, str]) -> dict[str, Any]:
    llms = tuple(each.id for each in frame.llms if chosen["llm"] in (each.id, _EVERY_CONNECTION))
    research = {
        "project": answers.Research(enabled=True, search_api="project"),
        "searxng": answers.Research(enabled=True, search_api="searxng"),
    }.get(chosen["research"])
    return {name: chosen[name] or None for name in ("plan", "thread", "project", "group")} | {
        "mode": chosen["mode"] if chosen["mode"] in MODES else None,
        "settings": answers.GroupSettings(providers=llms or None, research=research),
    }
