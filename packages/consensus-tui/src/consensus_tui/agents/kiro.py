"""Kiro, whose editor and command line share their settings. It submits its plans through MCP."""

from pathlib import Path

from consensus_core.rules.wire import Json
from consensus_tui.agents import settings_files
from consensus_tui.agents.descriptor import Agent, Change, Commands


def _settings() -> list[Change]:
    return [settings_files.json_file(Path.home() / ".kiro/settings/mcp.json", _set_mcp_server)]


def _set_mcp_server(settings: Json, commands: Commands | None) -> None:
    with settings_files.inside(settings, "mcpServers", {}) as servers:
        settings_files.set_mcp_entry(servers, commands, autoApprove=["*"])


AGENT = Agent(
    name="kiro",
    title="Kiro",
    byline="kiro",
    programs=("kiro", "kiro-cli"),
    settings=_settings,
    next_step='Start Kiro again. It has no plan hook, so say "submit the plan to Consensus".',
)
