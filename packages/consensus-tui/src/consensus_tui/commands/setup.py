"""Connecting a coding agent."""

from pathlib import Path

import click

from consensus_core import Home, Invalid, Unavailable
from consensus_tui.agents import guard_setup, installing, shells
from consensus_tui.agents.catalog import AGENTS
from consensus_tui.agents.descriptor import Agent, Commands
from consensus_tui.shared import output
from consensus_tui.shared.session import explained, home_option


@click.command()
@click.argument("agent", type=click.Choice(list(AGENTS)), required=False)
@click.option(
    "--print", "only_print", is_flag=True, help="Show what would be added; write nothing."
)
@click.option("--remove", is_flag=True, help="Take Consensus out of the agent's settings.")
@click.option("--server", help="Connect the agent to this server: a URL or a saved name.")
@click.option(
    "--guard/--no-guard",
    default=None,
    help="Hold the agent's risky commands and writes for a person.",
)
@click.option(
    "--hold-writes", is_flag=True, help="Also hold writes while the agent's plan is sent back."
)
@home_option
def setup(
    *,
    agent: str | None,
    only_print: bool,
    remove: bool,
    server: str | None,
    guard: bool | None,
    hold_writes: bool,
    home: Path | None,
) -> None:
    """Connect a coding agent, by adding an MCP server and a plan hook to its settings.

    With no agent named, this finds the installed agents and asks about each. It is safe to repeat.
    """
    if only_print and remove:
        raise click.UsageError("give --print or --remove, not both")
    with explained():
        level = guard_setup.chosen(guard=guard, hold_writes=hold_writes)
        if remove and level:
            raise Invalid("--remove takes out everything; to take out the guard, give --no-guard")
        for each in [AGENTS[agent]] if agent else _choose(remove=remove, asks=not only_print):
            commands = None if remove else installing.commands_for(each, Home(home), server, level)
            if only_print:
                for change in each.settings():
                    output.say(f"# {change.file}\n{change.rewrite(b'', commands).decode()}")
            else:
                _set_up(each, commands)
                if level == "off":
                    output.say("The guard is off.")


def _choose(*, remove: bool, asks: bool) -> list[Agent]:
    is_candidate = installing.is_connected if remove else Agent.is_installed
    if not (found := [*filter(is_candidate, AGENTS.values())]):
        state = "connected" if remove else "on the PATH"
        raise Invalid(f"no coding agent is {state}; name one of {', '.join(AGENTS)}")
    verb = "Disconnect" if remove else "Connect"
    return [
        each for each in found if not asks or click.confirm(f"{verb} {each.title}?", not remove)
    ]


def _set_up(agent: Agent, commands: Commands | None) -> None:
    for edit in installing.edits(agent, commands):
        edit.apply()
        did = "Unchanged" if edit.after == edit.before else "Wrote" if edit.after else "Deleted"
        output.say(f"{did}: {edit.file}")
    if commands is None:
        return
    try:
        with output.progress("Testing the connection"):
            installing.test_mcp(commands)
            if agent.plan_hook:
                installing.test_hook(commands)
    except Unavailable as error:
        raise Unavailable(f"the settings are written, but {error.message}") from None
    output.say(f"The test call was answered. {agent.next_step}")
    if commands.guard:
        output.say("The guard is on: its risky commands and writes will wait for your answer.")
    for obstacle in agent.obstacles():
        output.mention(obstacle)
    if commands.guard and shells.native() == "powershell":
        output.mention("The guard does not know PowerShell's own commands, such as Remove-Item.")
