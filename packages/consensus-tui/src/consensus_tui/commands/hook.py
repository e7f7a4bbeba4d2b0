"""The plan-mode hooks. Whatever goes wrong, they never approve."""

import json
import sys
from pathlib import Path

import click

from consensus_core import ConsensusError
from consensus_core.rules import limits
from consensus_core.rules.wire import Json
from consensus_tui.agents import note_files
from consensus_tui.agents.catalog import AGENTS
from consensus_tui.agents.descriptor import OwnToolCall, Proposal
from consensus_tui.shared import output
from consensus_tui.shared.session import Session, with_session

# A little under the four days that `setup` gives the hook, so that it ends by itself.
_TIMEOUT_SECONDS = 345_000
_HOOKS = {name: agent.plan_hook for name, agent in AGENTS.items() if agent.plan_hook}


@click.command()
@click.argument("agent", type=click.Choice(list(_HOOKS)))
@click.option("--timeout", type=float, default=_TIMEOUT_SECONDS, help="The most seconds to wait.")
@with_session
def hook(session: Session, *, agent: str, timeout: float) -> None:
    """Hold an agent's plan for review. The agent runs this; see `consensus setup`."""
    byline, plan_hook = AGENTS[agent].byline, _HOOKS[agent]
    session.service = session.named_service or byline
    answers: list[Json] = []

    def answer(decision: Json) -> None:
        answers.append(decision)
        click.echo(json.dumps(decision))

    try:
        event = limits.parse_json(sys.stdin.buffer.read(), "the event")
        session.folder = Path(event.get("cwd") or ".")
        read = plan_hook.read(event)
        if isinstance(read, OwnToolCall):
            answer(read.allow)
        elif read and (isinstance(read, Proposal) or note_files.is_owed(session, byline, read)):
            # Most events lead to nothing, and loading the review would be most of their cost.
            from consensus_tui.agents.plan_hook import Handler  # noqa: PLC0415

            Handler(session, byline, plan_hook, event, answer).handle(read, timeout)
    except (Exception, KeyboardInterrupt) as error:  # noqa: BLE001
        reason = str(error) if isinstance(error, ConsensusError | OSError) else repr(error)
        output.mention(message := f"Consensus made no decision: {reason}")
        if plan_hook.undecided and not answers:
            answer(plan_hook.undecided(message))
    if plan_hook.no_decision is not None and not answers:
        answer(plan_hook.no_decision)
