"""Whether an agent's tool calls are guarded: what its settings say, and what to write in them."""

from typing import Literal, TypeAlias

from consensus_core import Invalid
from consensus_tui.agents.descriptor import Agent, Commands
from consensus_tui.agents.tool_calls import COMMAND

# With "writes", the guard also holds writes while the agent's plan is sent back.
Level: TypeAlias = Literal["off", "on", "writes"]

_HOLD_WRITES = "--hold-writes"


def installed(agent: Agent) -> Level:
    """Read the level from the agent's settings."""
    files = [change.file for change in agent.settings() if change.file.is_file()]
    lines = (line for file in files for line in file.read_bytes().splitlines())
    ours = [line for line in lines if _is_ours(line.decode(errors="replace"), agent)]
    if not ours:
        return "off"
    return "writes" if _HOLD_WRITES.encode() in ours[0] else "on"


def chosen(*, guard: bool | None, hold_writes: bool) -> Level | None:
    """Give the level that the options of `setup` ask for, or None if they leave it as it is."""
    if guard is False and hold_writes:
        raise Invalid(f"{_HOLD_WRITES} is part of the guard, so it cannot go with --no-guard")
    if guard is None and not hold_writes:
        return None
    return "writes" if hold_writes else "on" if guard else "off"


def with_guard(agent: Agent, commands: Commands, level: Level | None) -> Commands:
    """Add the before-tool hook to an agent's commands. With no level, keep the installed one."""
    level = level or installed(agent)
    if level == "off":
        return commands
    if agent.tool_hook is None:
        raise Invalid(f"Consensus has no before-tool hook for {agent.title}; leave out --guard")
    start, _, *rest = commands.hook
    return commands._replace(guard=[start, COMMAND, *rest, *[_HOLD_WRITES] * (level == "writes")])


def _is_ours(line: str, agent: Agent) -> bool:
    return f" {COMMAND} {agent.name} " in line or f'"{COMMAND}", "{agent.name}"' in line
