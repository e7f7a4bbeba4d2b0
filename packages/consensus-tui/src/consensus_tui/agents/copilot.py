"""GitHub Copilot CLI. Its plan hooks are on the tool exit_plan_mode.

It denies a tool whose hook exits with an error, so a crash is never an approval.
"""

import json
import os
from collections.abc import Iterator
from pathlib import Path

from consensus_core.rules.wire import Json
from consensus_tui.agents import settings_files, shells
from consensus_tui.agents.descriptor import (
    Agent,
    BuildStarted,
    Change,
    Commands,
    PlanEvent,
    PlanHook,
    Proposal,
)
from consensus_tui.agents.tool_calls import ToolHook, powershell_tool

_TOOL = "exit_plan_mode"


def _folder() -> Path:
    return Path(os.environ.get("COPILOT_HOME") or Path.home() / ".copilot")


def _settings() -> list[Change]:
    return [
        settings_files.json_file(_folder() / "mcp-config.json", _set_mcp_server),
        settings_files.own_file(_folder() / "hooks/consensus.json", _hooks),
    ]


def _set_mcp_server(settings: Json, commands: Commands | None) -> None:
    with settings_files.inside(settings, "mcpServers", {}) as servers:
        settings_files.set_mcp_entry(servers, commands, type="stdio", tools=["*"])


def _hooks(commands: Commands) -> str:
    shell = shells.native()
    ours = {"type": "command", "matcher": _TOOL, shell: shells.command(shell, commands.hook)}
    # Its saved permissions are for one folder each, so a hook allows our tools everywhere.
    allow = {
        "type": "command",
        "matcher": f"{settings_files.NAME}-[a-z_]+",
        shell: shells.answer(shell, {"permissionDecision": "allow"}),
    }
    waiting = {"timeoutSec": settings_files.HOOK_SECONDS}
    before: list[Json] = [{**ours, **waiting}, allow]
    if commands.guard:
        guard = {"matcher": _TOOL_HOOK.matcher, shell: shells.command(shell, commands.guard)}
        before.append({"type": "command", **guard, **waiting})
    hooks = {"preToolUse": before, "postToolUse": [ours]}
    whole = {"description": settings_files.OUR_MARK, "version": 1, "hooks": hooks}
    return f"{json.dumps(whole, indent=2)}\n"


def _obstacles() -> Iterator[str]:
    file = _folder() / "settings.json"
    if settings_files.read_json(file).get("disableAllHooks"):
        yield f"Hooks are turned off. Remove disableAllHooks from {file}."


def _read(event: Json) -> PlanEvent | None:
    if event.get("toolName") != _TOOL:
        return None
    conversation = event["sessionId"]
    if "toolResult" in event:
        # The tool also succeeds when the person turns the plan down.
        result = event["toolResult"]["textResultForLlm"]
        started = BuildStarted(
            conversation=conversation, is_put_off="without automatic execution" in result
        )
        return started if result.startswith("Plan approved") else None
    return Proposal(
        conversation=conversation, file=_folder() / "session-state" / conversation / "plan.md"
    )


def _decision(decision: str, reason: str) -> Json:
    return {"permissionDecision": decision, "permissionDecisionReason": reason}


_TOOL_HOOK = ToolHook(
    tools={
        "bash": "shell",
        **powershell_tool("powershell"),
        "view": "read",
        "create": "write",
        "edit": "write",
        "apply_patch": "patch",
    },
    deny=lambda reason: _decision("deny", reason),
    keys=("sessionId", "toolName", "toolArgs"),
    own_folders=lambda: [_folder() / "session-state"],
)

AGENT = Agent(
    name="copilot",
    title="Copilot CLI",
    byline="copilot",
    programs=("copilot",),
    shell_variables=("COPILOT_CLI",),
    settings=_settings,
    plan_hook=PlanHook(
        read=_read,
        send_back=lambda message: _decision("deny", message),
        approve=lambda _, __: _decision("allow", "Approved in Consensus."),
        tell=lambda message: {"additionalContext": message},
        undecided=lambda reason: _decision("ask", reason),
        again=f"call {_TOOL} again.",
        # It takes at most 10 KB of context from a hook.
        message_bytes=9_000,
        arrives="From plan mode",
        after_approval="Asks you once more, in its own prompt",
    ),
    tool_hook=_TOOL_HOOK,
    next_step="Start Copilot CLI again. Each plan from plan mode will then open for your review.",
    obstacles=_obstacles,
    tried="1.0.102",
)
