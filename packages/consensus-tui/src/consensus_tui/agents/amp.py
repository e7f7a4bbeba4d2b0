"""Amp. It submits its plans through MCP."""

from consensus_core.rules.wire import Json
from consensus_tui.agents import settings_files
from consensus_tui.agents.descriptor import Agent, Change, Commands


def _settings() -> list[Change]:
    file = settings_files.config_folder() / "amp/settings.json"
    return [settings_files.json_file(file, _set_mcp_server)]


def _set_mcp_server(settings: Json, commands: Commands | None) -> None:
    with settings_files.inside(settings, "amp.mcpServers", {}) as servers:
        settings_files.set_mcp_entry(servers, commands)


AGENT = Agent(
    name="amp",
    title="Amp",
    byline="amp",
    programs=("amp",),
    shell_variables=("AMP_CURRENT_THREAD_ID",),
    settings=_settings,
    next_step='Start Amp again. It has no plan hook, so say "submit the plan to Consensus".',
)
