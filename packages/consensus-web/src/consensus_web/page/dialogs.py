"""Dialogs, which are fetched when they are opened so that they show what is true then."""

from collections.abc import Iterator, Sequence
from typing import NamedTuple

from flask import Blueprint, request

from consensus_core import NotFound, Summary, answers
from consensus_core.rules import limits
from consensus_core.rules.plans import rounds
from consensus_core.rules.plans.reviewers import Team
from consensus_web.page import review
from consensus_web.page.frame import Frame

routes = Blueprint("dialogs", __name__, url_prefix="/dialogs")


class Spot(NamedTuple):
    """A node of a tree, the nodes above it, and those beside it."""

    project: answers.ListedProject
    above: tuple[answers.ListedNode, ...]
    node: answers.ListedNode
    siblings: Sequence[answers.ListedNode]


@routes.get("/<any(keys, search, settings, appearance, new_project, new_user):name>")
def simple(name: str) -> str:
    """Show a dialog that is about nothing in particular."""
    return Frame().render(f"dialogs/{name}.html")


@routes.get("/import")
def import_file() -> str:
    """Ask for an export file, and where it goes."""
    frame = Frame()
    projects = frame.client.list_projects().projects
    spots = (spot for project in projects for spot in _spots(project, project.items, ()))
    folders = [
        spot
        for spot in spots
        if spot.node.kind == "folder" and spot.node.id != spot.project.context_folder
    ]
    return frame.render(
        "dialogs/import.html", projects=projects, folders=folders, limit=limits.IMPORT_BYTES
    )


@routes.get("/trash/<plan_id>")
def restore(plan_id: str) -> str:
    """Ask where to restore something whose project was deleted."""
    frame = Frame()
    for entry in frame.client.list_trash().entries:
        if entry.id == plan_id:
            return frame.render("dialogs/restore.html", entry=entry)
    raise NotFound("it is no longer in the trash")


@routes.get("/projects/<project_id>")
def project_menu(project_id: str) -> str:
    """Show what can be done with a project."""
    frame = Frame()
    return frame.render("dialogs/project.html", project=frame.project(project_id))


@routes.get("/projects/<project_id>/new/<any(plan, document, folder):kind>")
def new_item(project_id: str, kind: str) -> str:
    """Ask for the name of something new."""
    frame = Frame()
    return frame.render("dialogs/new_item.html", project=frame.project(project_id), kind=kind)


@routes.get("/items/<item_id>/<any(menu, rename, move, copy):action>")
def item(item_id: str, action: str) -> str:
    """Show what can be done with a folder, plan or document, or ask how to do it."""
    frame = Frame()
    found = frame.client.locate_item(id=item_id)
    spot = Spot(frame.project(found.project.id), found.above, found.node, found.siblings)
    if action not in ("move", "copy"):
        return frame.render(f"dialogs/{action}.html", spot=spot, action=action)
    projects = frame.client.list_projects().projects
    spots = (each for project in projects for each in _spots(project, project.items, ()))
    holders = [each for each in spots if _can_hold(each, spot.node, moving=action == "move")]
    return frame.render("dialogs/place.html", spot=spot, holders=holders, action=action)


@routes.get("/plans/<plan_id>/<any(approve, revise):verdict>")
def sign_off(plan_id: str, verdict: str) -> str:
    """Ask for a verdict on the revision that the page was showing."""
    frame = Frame()
    whole = frame.client.read_plan(id=plan_id)
    awaited = _awaited_after_approval(frame, whole.plan)
    return frame.render(
        "dialogs/sign_off.html",
        whole=whole,
        verdict=verdict,
        diff=frame.client.unreviewed(
            id=plan_id, to=request.args.get("revision", whole.revision, type=int)
        ),
        unapplied=rounds.unapplied(frame.all_threads(whole)),
        file_threads={id: [t.id for t in f.threads] for id, f in frame.files(whole).items()},
        awaited=[each for each in frame.users if each.id in awaited],
    )


@routes.get("/plans/<plan_id>/link/<change_id>")
def link(plan_id: str, change_id: str) -> str:
    """Ask which thread a change is for."""
    frame = Frame()
    whole = frame.client.read_plan(id=plan_id)
    return frame.render("dialogs/link.html", whole=whole, change_id=change_id)


@routes.get("/plans/<plan_id>/reviewers")
def reviewers(plan_id: str) -> str:
    """Ask who should review a plan."""
    frame = Frame()
    plan = frame.client.read_plan(id=plan_id).plan
    eligible = Team(frame.users, frame.project(plan.project).roles).eligible
    return frame.render("dialogs/reviewers.html", plan=plan, eligible=eligible)


def _awaited_after_approval(frame: Frame, plan: Summary) -> set[str]:
    """Give the accounts that a plan would still wait for if the caller approved it."""
    me, team = frame.me, Team(frame.users, frame.project(plan.project).roles)
    return team.awaited_after(review.with_reviewers(plan), me.id)


def _spots(
    project: answers.ListedProject,
    nodes: Sequence[answers.ListedNode],
    above: tuple[answers.ListedNode, ...],
) -> Iterator[Spot]:
    for node in nodes:
        yield Spot(project, above, node, nodes)
        yield from _spots(project, node.items or (), (*above, node))


def _can_hold(spot: Spot, node: answers.ListedNode, *, moving: bool) -> bool:
    """Offer only the places that would be accepted."""
    if moving and node.id in (each.id for each in (spot.node, *spot.above)):
        return False
    if spot.node.id == spot.project.context_folder or node.kind == "document":
        return spot.node.id == spot.project.context_folder and node.kind == "document"
    return spot.node.kind in ("folder", node.kind)
