"""Factory's Droid. It submits its plans through MCP."""

from pathlib import Path

from consensus_tui.agents import settings_files
from consensus_tui.agents.descriptor import Agent, Change


def _settings() -> list[Change]:
    file = Path.home() / ".factory/mcp.json"
    return [settings_files.json_file(file, settings_files.set_mcp_server)]


AGENT = Agent(
    name="droid",
    title="Droid",
    byline="droid",
    programs=("droid",),
    settings=_settings,
    next_step='Start Droid again, and say "submit the plan to Consensus".',
)
