"""OpenCode. One plugin gives it both the MCP server and a tool that submits a plan."""

from consensus_tui.agents import plugins, settings_files
from consensus_tui.agents.descriptor import Agent, Change

_TOOL_HOOK = plugins.tool_hook(
    {"bash": "shell", "read": "read", "write": "write", "edit": "write", "apply_patch": "patch"}
)


def _settings() -> list[Change]:
    file = settings_files.config_folder() / "opencode/plugins/consensus.js"
    return [plugins.plugin_file(file, "opencode.js", _TOOL_HOOK)]


AGENT = Agent(
    name="opencode",
    title="OpenCode",
    byline="opencode",
    programs=("opencode",),
    shell_variables=("OPENCODE",),
    settings=_settings,
    # It cuts a tool's result at 50 KB.
    plan_hook=plugins.plan_hook(after_approval="Switches to its build agent", message_bytes=45_000),
    tool_hook=_TOOL_HOOK,
    next_step="Start OpenCode again. It will then send each plan that it writes for your review.",
    tried="1.19.5",
)
