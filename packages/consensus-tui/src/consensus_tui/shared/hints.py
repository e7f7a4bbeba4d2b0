"""Commands for the user to run next, with the options that led this one to its data."""

from typing import Any

import click
from click.core import ParameterSource

from consensus_core import Home
from consensus_core.rules import commands, platforms


def command(line: str) -> str:
    """Complete a command such as "consensus invite"."""
    return commands.completed(line, options())


def within(sentence: str) -> str:
    """Complete each command that a sentence has in backticks."""
    return commands.completed_in(sentence, options())


def options() -> dict[str, str]:
    """Give those that were typed. A variable needs no repeating, since the shell still has it."""
    typed, context = dict[str, Any](), click.get_current_context(silent=True)
    while context:
        for name, value in context.params.items():
            if context.get_parameter_source(name) is ParameterSource.COMMANDLINE:
                typed.setdefault(name, value)
        context = context.parent
    given = Home(typed["home"]).command_options if "home" in typed else {}
    return given | {f"--{name}": typed[name] for name in ("server", "database") if name in typed}


def to_approve(run_id: str) -> str:
    """Say how to answer a held action."""
    return f"To decide: {command(f'consensus approve {platforms.quote(run_id)}')}"
