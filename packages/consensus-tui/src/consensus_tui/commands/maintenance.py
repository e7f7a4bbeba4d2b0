"""Commands for the home and the shell."""

from pathlib import Path

import click
from click.shell_completion import get_completion_class

from consensus_core import Home
from consensus_tui.shared import output
from consensus_tui.shared.session import explained, home_option, json_option


@click.group()
def servers() -> None:
    """Save servers under names, for --server."""


@servers.command()
@click.argument("name")
@click.argument("url")
@click.option("--token", envvar="CONSENSUS_TOKEN", help="A token to use with it.")
@home_option
def add(*, name: str, url: str, token: str | None, home: Path | None) -> None:
    """Save a server."""
    with explained():
        Home(home).save_server(name, url, token)
    output.say(f"Saved. Use it with --server {name}")


@servers.command()
@click.argument("name")
@home_option
def remove(*, name: str, home: Path | None) -> None:
    """Forget a server."""
    with explained():
        Home(home).save_server(name, None)


@servers.command("list")
@json_option
@home_option
def list_(*, as_json: bool, home: Path | None) -> None:
    """List the saved servers."""
    with explained():
        saved = Home(home).servers()
    if as_json:
        return output.say_json({name: each.url for name, each in saved.items()})
    rows = [(name, each.url, "the default" * each.default) for name, each in saved.items()]
    return output.table(("Name", "URL", ""), rows, empty="No server is saved.")


@click.command()
@home_option
def stop(*, home: Path | None) -> None:
    """Stop the home's server, such as one that a hook started."""
    with explained():
        was_running = Home(home).stop_server()
    output.say("Stopped." if was_running else "No server is running.")


@click.command("migrate-to")
@click.argument("url")
@home_option
def migrate_to(*, url: str, home: Path | None) -> None:
    """Move the home's SQLite database into an empty PostgreSQL database, and use that instead."""
    with explained(), output.progress("Moving"):
        rows = Home(home).migrate_to(url)
    output.say(f"Moved {rows:,} rows. This home now uses PostgreSQL; its old file is kept, sealed.")


@click.command()
@click.argument("shell", type=click.Choice(["bash", "zsh", "fish"]))
@click.pass_context
def completion(context: click.Context, *, shell: str) -> None:
    """Print the script that completes commands and plans.

    In your shell's profile: eval "$(consensus completion bash)"
    """
    if kind := get_completion_class(shell):
        click.echo(
            kind(context.find_root().command, {}, "consensus", "_CONSENSUS_COMPLETE").source()
        )
