"""Checking each link between a coding agent and a reviewer."""

from collections.abc import Callable, Iterator
from contextlib import closing
from functools import partial
from pathlib import Path
from typing import NamedTuple

import click

from consensus_core import ConsensusError, Home
from consensus_core.rules import platforms
from consensus_tui.agents import installing
from consensus_tui.agents.catalog import AGENTS
from consensus_tui.agents.descriptor import Agent, Commands
from consensus_tui.shared import hints, output
from consensus_tui.shared.session import Session, explained, home_option


class _Finding(NamedTuple):
    is_good: bool
    text: str


@click.command()
@click.argument("agent", type=click.Choice(list(AGENTS)), required=False)
@click.option("--server", help="The server that was given to `setup`, if any.")
@home_option
def doctor(*, agent: str | None, server: str | None, home: Path | None) -> None:
    """Check the server and each coding agent's connection, and say how to fix what is broken.

    This changes no settings. Exits with 1 if it finds a problem.
    """
    found = [a for a in AGENTS.values() if a.is_installed() or installing.is_connected(a)]
    with explained():
        results = [_report("Consensus", _check_server(home, server))]
        for each in [AGENTS[agent]] if agent else found:
            setup = hints.within(f"`consensus setup {each.name}`")
            if agent or installing.is_connected(each) or not _is_readable(each):
                results.append(_report(each.title, _check_agent(each, Home(home), server, setup)))
            else:
                output.say(f"{each.title} is installed, and not connected. To connect it: {setup}")
    if not (agent or found):
        output.say("No coding agent was found. `consensus setup --help` lists those it knows.")
    if not all(results):
        raise SystemExit(1)


def _report(title: str, findings: Iterator[_Finding]) -> bool:
    output.say(title, bold=True)
    is_good = True
    try:
        for each in findings:
            output.say(f"  {'ok     ' if each.is_good else 'problem'}  {each.text}")
            is_good &= each.is_good
    except (ConsensusError, OSError) as error:
        output.say(f"  problem  {error}")
        return False
    return is_good


def _check_server(home: Path | None, server: str | None) -> Iterator[_Finding]:
    with closing(Session(home=home, server=server)) as session:
        if session.server:
            address = session.home.address(session.server)
            remedy = hints.within(
                f"Check that it runs, and sign in with `consensus login {address}`."
            )
            yield _attempt(lambda: session.client.me(), f"{address} answers.", remedy)  # noqa: PLW0108
            return
        running = session.home.server()
        good = f"{running} answers." if running else "The database opens. A hook starts the server."
        remedy = hints.within("Run `consensus stop`, then `consensus serve`, to see why.")
        yield (opened := _attempt(lambda: session.client.me(), good, remedy))  # noqa: PLW0108
        stored = session.client.read_settings() if opened.is_good else None
        for warning in stored.warnings if stored else ():
            yield _Finding(is_good=False, text=f"In consensus.json, {warning}")


def _check_agent(agent: Agent, home: Home, server: str | None, setup: str) -> Iterator[_Finding]:
    commands = installing.commands_for(agent, home, server)
    edits = installing.edits(agent, commands)
    for edit in edits:
        if edit.after == edit.before:
            yield _Finding(is_good=True, text=f"{edit.file} is up to date.")
        else:
            state = "is not what setup would write now" if edit.before else "is missing"
            yield _Finding(is_good=False, text=f"{edit.file} {state}. Run {setup}.")
    yield from (_Finding(is_good=False, text=each) for each in agent.obstacles())
    # Only then are these the commands that the agent runs.
    if all(edit.after == edit.before for edit in edits):
        yield from _check_commands(agent, commands)


def _check_commands(agent: Agent, commands: Commands) -> Iterator[_Finding]:
    remedy = f"Mend any problem above, or run `{platforms.join(commands.mcp)}` to see why."
    yield _attempt(partial(installing.test_mcp, commands), "The MCP server answers.", remedy)
    if agent.plan_hook:
        remedy = "Install Consensus again."
        yield _attempt(partial(installing.test_hook, commands), "The plan hook runs.", remedy)


def _is_readable(agent: Agent) -> bool:
    return _attempt(partial(installing.edits, agent, None), "", "").is_good


def _attempt(check: Callable[[], object], good: str, remedy: str) -> _Finding:
    try:
        check()
    except (ConsensusError, OSError) as error:
        return _Finding(is_good=False, text=f"{str(error).rstrip('.')}. {remedy}")
    return _Finding(is_good=True, text=good)
