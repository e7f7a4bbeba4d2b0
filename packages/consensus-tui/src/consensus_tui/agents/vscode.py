"""VS Code's agent mode. It submits its plans through MCP."""

from pathlib import Path

import click

from consensus_core.rules.wire import Json
from consensus_tui.agents import settings_files
from consensus_tui.agents.descriptor import Agent, Change, Commands


def _settings() -> list[Change]:
    # On every system, VS Code's folder is beside the one that Click would give us.
    folder = Path(click.get_app_dir("consensus")).with_name("Code")
    return [settings_files.json_file(folder / "User/mcp.json", _set_mcp_server)]


def _set_mcp_server(settings: Json, commands: Commands | None) -> None:
    with settings_files.inside(settings, "servers", {}) as servers:
        settings_files.set_mcp_entry(servers, commands, type="stdio")


AGENT = Agent(
    name="vscode",
    title="VS Code",
    byline="vscode",
    programs=("code",),
    settings=_settings,
    mcp_arguments=("--folder", "${workspaceFolder}"),
    next_step='Start VS Code again. In its chat, say "submit the plan to Consensus".',
)
