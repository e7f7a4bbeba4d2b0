"""Commands for the user to run next, with the options that led this one to its data."""

from collections.abc import Iterator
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


def after_refusal(message: str) -> Iterator[str]:
    """Say what to do about a refusal of the API, which names no command."""
    if message in ("sign in", "unknown token"):
        yield within("`consensus login URL` saves a token for a server.")
    if message == "unknown token":
        yield "A sign-in link works only once. The Administrator can make another."
    if message == "no such plan":
        yield within("`consensus plans` lists the plans.")
    if message == "no such connection":
        yield within("`consensus models list` lists the connections.")
    if message == "no approval is pending for that runId":
        yield within("`consensus approvals` lists what is held.")
    if message.endswith("ask someone who is"):
        yield within("To add someone, run `consensus roles set LOGIN member`.")


def to_approve(run_id: str) -> str:
    """Say how to answer a held action."""
    return f"To decide: {command(f'consensus approve {platforms.quote(run_id)}')}"
