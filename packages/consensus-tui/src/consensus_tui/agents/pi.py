"""Pi. It has no plan mode, so an extension gives it a tool that submits a plan."""

import os
from pathlib import Path

from consensus_core.rules.wire import Json
from consensus_tui.agents import plugins, settings_files
from consensus_tui.agents.descriptor import Agent, Change, Commands

_TOOL_HOOK = plugins.tool_hook({"bash": "shell", "read": "read", "write": "write", "edit": "write"})


def _settings() -> list[Change]:
    folder = Path(os.environ.get("PI_CODING_AGENT_DIR") or "~/.pi/agent").expanduser()
    return [
        settings_files.json_file(folder / "mcp.json", _set_mcp_server),
        plugins.plugin_file(folder / "extensions/consensus.js", "pi.js", _TOOL_HOOK),
    ]


def _set_mcp_server(settings: Json, commands: Commands | None) -> None:
    with settings_files.inside(settings, "mcpServers", {}) as servers:
        # By default Pi offers MCP tools only to scripts, and our messages name the tools.
        settings_files.set_mcp_entry(servers, commands, exposure="direct")


AGENT = Agent(
    name="pi",
    title="Pi",
    byline="pi",
    programs=("pi",),
    shell_variables=("PI_CODING_AGENT",),
    settings=_settings,
    plan_hook=plugins.plan_hook(after_approval="Builds"),
    tool_hook=_TOOL_HOOK,
    next_step="Start Pi again, and ask it for a plan. It will send the plan for your review.",
    tried="1.11.0",
)
