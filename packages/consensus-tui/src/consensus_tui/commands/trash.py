"""Putting plans in the trash, and taking them out."""

import click

from consensus_core import Invalid, NotFound, answers
from consensus_tui.shared import hints, output
from consensus_tui.shared.naming import find_plan, plan_argument
from consensus_tui.shared.session import Session, json_option, with_session


@click.group()
def trash() -> None:
    """List the trash, put plans in it, restore them, and empty it."""


@trash.command("list")
@json_option
@with_session
def list_trash(session: Session, *, as_json: bool) -> None:
    """List the trash of the projects that you are an Owner of."""
    found = session.client.list_trash()
    if as_json:
        return output.say_json(found)
    rows = [(e.id, e.title, _origin(e), str(e.subplans or "")) for e in found.entries]
    return output.table(("Id", "Title", "From", "Subplans"), rows, empty="The trash is empty.")


@trash.command("add")
@plan_argument
@with_session
def add(session: Session, *, name: str) -> None:
    """Put a plan or document in the trash, with its Subplans."""
    plan = find_plan(session, name)
    session.client.delete_plan(id=plan.id)
    undo = hints.command(f"consensus trash restore {plan.id}")
    output.say(f"“{plan.title}” is in the trash. To undo that: {undo}")


@trash.command()
@click.argument("name", metavar="PLAN")
@click.option("--into", metavar="PROJECT", help="Restore it into this project instead of its own.")
@with_session
def restore(session: Session, *, name: str, into: str | None) -> None:
    """Take a plan or document out of the trash, by its title or its id."""
    entry = _find(session.client.list_trash().entries, name)
    if entry.may_restore and not (entry.project or into):
        raise Invalid(
            f"the project of “{entry.title}” was deleted; say where it goes with --into PROJECT",
            candidates=[each.name for each in session.client.list_projects().projects],
        )
    home = session.client.restore_trashed(id=entry.id, project=into).project
    output.say(f"“{entry.title}” is back, in {home.name}.")


@trash.command()
@click.confirmation_option(prompt="Remove everything in every project's trash, for good?")
@with_session
def empty(session: Session) -> None:
    """Remove everything in the trash, for good."""
    output.say(f"Removed {session.client.empty_trash().emptied}.")


def _find(entries: tuple[answers.TrashEntry, ...], name: str) -> answers.TrashEntry:
    wanted = name.casefold()
    found = [each for each in entries if wanted in (each.id, each.title.casefold())]
    found = found or [each for each in entries if wanted in each.title.casefold()]
    if not found:
        raise NotFound(f"nothing in the trash is named {name!r}; `consensus trash list` shows it")
    if found[1:]:
        choices = [f"{each.id}  {each.title}, from {_origin(each)}" for each in found]
        raise Invalid("several plans in the trash have that title; give an id", candidates=choices)
    return found[0]


def _origin(entry: answers.TrashEntry) -> str:
    return entry.project.name if entry.project else "a deleted project"
