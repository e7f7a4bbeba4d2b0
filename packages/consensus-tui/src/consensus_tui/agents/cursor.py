"""Cursor. It has no plan hook, so it submits its plans through MCP."""

from pathlib import Path

from consensus_tui.agents import settings_files
from consensus_tui.agents.descriptor import Agent, Change


def _settings() -> list[Change]:
    file = Path.home() / ".cursor/mcp.json"
    return [settings_files.json_file(file, settings_files.set_mcp_server)]


AGENT = Agent(
    name="cursor",
    title="Cursor",
    byline="cursor",
    programs=("cursor", "cursor-agent"),
    shell_variables=("CURSOR_AGENT",),
    settings=_settings,
    mcp_arguments=("--folder", "${workspaceFolder}"),
    next_step='Start Cursor again. It has no plan hook, so say "submit the plan to Consensus".',
)
