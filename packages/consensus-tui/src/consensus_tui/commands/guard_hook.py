"""The before-tool hook. It prints a refusal or nothing, and whatever goes wrong is a refusal."""

import json
import sys
from pathlib import Path

import click

from consensus_core import ConsensusError
from consensus_core.rules import limits
from consensus_tui.agents import guarding
from consensus_tui.agents.catalog import AGENTS
from consensus_tui.agents.tool_calls import COMMAND
from consensus_tui.shared.session import Session, with_session

# An agent goes ahead when its own limit for a hook runs out, so the hook must end well before.
_TIMEOUT_SECONDS = 24 * 60 * 60
_HOOKS = {name: agent.tool_hook for name, agent in AGENTS.items() if agent.tool_hook}


@click.command(COMMAND, hidden=True)
@click.argument("agent", type=click.Choice(list(_HOOKS)))
@click.option("--hold-writes", is_flag=True, help="Hold writes while its plan is sent back.")
@click.option("--timeout", type=float, default=_TIMEOUT_SECONDS, help="The most seconds to wait.")
@with_session
def guard_hook(session: Session, *, agent: str, hold_writes: bool, timeout: float) -> None:
    """Judge an agent's tool call. The agent runs this; see `consensus setup --guard`."""
    hook = _HOOKS[agent]
    session.service = session.named_service or AGENTS[agent].byline
    try:
        event = limits.parse_json(sys.stdin.buffer.read(), "the event")
        session.folder = Path(event.get("cwd") or ".")
        call = hook.read(event)
        reason = call and guarding.refusal(
            session, call, hook.own_folders(), hold_writes=hold_writes, timeout=timeout
        )
    except (Exception, KeyboardInterrupt) as error:  # noqa: BLE001
        cause = str(error) if isinstance(error, ConsensusError | OSError) else repr(error)
        reason = f"Consensus could not allow this call: {cause}. Tell your user."
    if reason:
        click.echo(json.dumps(hook.deny(reason)))
