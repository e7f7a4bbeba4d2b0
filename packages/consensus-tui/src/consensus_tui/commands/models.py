"""Connections to models, and the tasks."""

import sys
from collections.abc import Callable, Sequence
from typing import Any, get_args

import click

from consensus_core import Invalid, Unavailable, answers
from consensus_core.rules.runs.connections import PROGRAMS, Kind
from consensus_tui.commands.councils import warn_of_groups
from consensus_tui.shared import hints, output
from consensus_tui.shared.session import Session, json_option, with_session

_FIELDS = (
    click.option("--name", help="The connection's name, which its posts show."),
    click.option("--model", help="The model's name. Without it, `add` lists the choices."),
    click.option("--command", help="The program to start."),
    click.option("--arguments", help="More arguments for the program, quoted as in a shell."),
    click.option("--url", help="The provider's address."),
    click.option(
        "--key", "asks_key", is_flag=True, help="Ask for an API key, or read it from stdin."
    ),
    click.option("--key-env", help="The server's environment variable that holds the key."),
    click.option("--context", type=int, help="The model's context window, in tokens."),
    click.option("--timeout", type=int, help="The time limit for a run, in seconds."),
    click.option("--daily-tokens", type=int, help="The daily token budget, or 0 for none."),
)


def _with_fields(command: Callable[..., None]) -> Callable[..., None]:
    for option in reversed(_FIELDS):
        command = option(command)
    return command


@click.group()
def models() -> None:
    """List, add, change, check and remove connections to models."""


@models.command("list")
@json_option
@with_session
def list_models(session: Session, *, as_json: bool) -> None:
    """List the connections."""
    found = session.client.list_llms()
    if as_json:
        return output.say_json(found)
    rows = [
        (c.name, c.kind, c.model, c.running.task.name if c.running else "", _spent(c))
        for c in found.llms
    ]
    for each in found.llms:
        if each.warning:
            output.mention(each.warning)
    empty = f"None yet. Try: {hints.command('consensus models add claude-cli')}"
    return output.table(("Name", "Kind", "Model", "Running", "Tokens today"), rows, empty=empty)


@models.command("add")
@click.argument("kind", type=click.Choice(get_args(Kind)))
@_with_fields
@with_session
def add_model(session: Session, /, *, asks_key: bool, **fields: Any) -> None:
    """Save a connection."""
    fields["key"] = _key() if asks_key else None
    if not (fields["model"] or fields["kind"] in PROGRAMS):
        fields["model"] = _chosen(session, fields)
    added = session.client.create_llm(**fields).llm
    check = hints.command(f"consensus models check {added.name}")
    output.say(f"Added. To try it: {check}")


@models.command("change")
@click.argument("connection")
@_with_fields
@with_session
def change_model(session: Session, /, *, connection: str, asks_key: bool, **fields: Any) -> None:
    """Change a connection."""
    session.client.update_llm(id=connection, **fields, key=_key() if asks_key else None)
    output.say("Changed.")


@models.command("choose")
@click.argument("connection")
@with_session
def choose_model(session: Session, *, connection: str) -> None:
    """Choose a connection's model from its provider's list."""
    session.client.update_llm(id=connection, model=_chosen(session, {"id": connection}))
    check = hints.command(f"consensus models check {connection}")
    output.say(f"Changed. To try it: {check}")


@models.command("check")
@click.argument("connection")
@with_session
def check_model(session: Session, *, connection: str) -> None:
    """Test a connection. Exits with 1 if it does not work."""
    with output.progress(f"Checking {connection}"):
        found = session.client.check_saved_llm(id=connection)
    output.say(f"It works: {found.result}." if found.ok else f"It does not work: {found.error}")
    sys.exit(not found.ok)


@models.command("use")
@click.argument("connection")
@with_session
def use_model(session: Session, *, connection: str) -> None:
    """Make a connection this project's default."""
    if (project := session.project()) is None:
        raise Invalid("this folder has no project; name one with --project")
    session.client.update_project(project=project, llm=connection)
    output.say("Changed.")


@models.command("remove")
@click.argument("connection")
@click.option("--yes", "-y", is_flag=True, help="Do not ask, even if a council's group uses it.")
@with_session
def remove_model(session: Session, *, connection: str, yes: bool) -> None:
    """Delete a connection."""
    warn_of_groups(session.client, connection, asks=not yes)
    session.client.delete_llm(id=connection)
    output.say("Removed.")


@click.command()
@json_option
@with_session
def tasks(session: Session, *, as_json: bool) -> None:
    """List the tasks that `consensus run` can start."""
    found = session.client.list_tasks(project=session.known_project())
    if as_json:
        return output.say_json(found)
    rows = [(task.id, task.writes, output.brief(task.prompt)) for task in found.tasks]
    return output.table(("Id", "Writes", "Asks"), rows, empty="The project enables none.")


def _spent(llm: answers.Llm) -> str:
    budget = f" of {llm.daily_tokens:,}" if llm.daily_tokens else ""
    return "" if llm.tokens_today is None else f"{llm.tokens_today:,}{budget}"


def _chosen(session: Session, fields: dict[str, Any]) -> str:
    """Show the provider's models, and ask for one. Without a terminal, refuse instead."""
    offered: Sequence[str] = ()
    try:
        offered = session.client.list_provider_models(**fields).models
    except Unavailable as failure:
        output.mention(f"The models cannot be listed: {failure.message}")
    numbered = {str(number): name for number, name in enumerate(offered, 1)}
    for number, name in numbered.items():
        output.mention(f"{number:>3}  {name}")
    if not sys.stdin.isatty():
        change = hints.command(f"consensus models change {fields.get('id')} --model NAME")
        how = change if "id" in fields else "--model"
        raise Invalid(f"Model is required; name one with {how}")
    while True:
        said = click.prompt("Model, by number or name" if offered else "Model", err=True).strip()
        if said in numbered or not said.isdigit():
            return str(numbered.get(said, said))
        output.mention(f"There is no model {said} in the list.")


def _key() -> str:
    """Read a key. As an argument it would stay in the shell's history."""
    return str(click.prompt("API key", hide_input=True) if sys.stdin.isatty() else sys.stdin.read())
