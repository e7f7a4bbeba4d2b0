"""Claude Code. Its plan hooks are on the tool ExitPlanMode.

PreToolUse puts the review's address where Claude Code's own prompt will show it. PermissionRequest
waits for the verdict, while that prompt is open. PostToolUse follows a yes from either one, and
speaks to the model, which an allow cannot do.

Claude Code cuts a long PostToolUse message to its first 2 KB, and gives the model a file with the
rest. So it needs no limit of ours, as long as instructions come first.
"""

import os
from collections.abc import Iterator
from functools import partial
from pathlib import Path
from typing import TYPE_CHECKING

from consensus_core.rules.wire import Json
from consensus_tui.agents import settings_files
from consensus_tui.agents.descriptor import (
    Agent,
    Approval,
    BuildStarted,
    Change,
    Commands,
    OwnToolCall,
    PlanEvent,
    PlanHook,
    Proposal,
)
from consensus_tui.agents.tool_calls import ToolHook, deny_as_claude, powershell_tool

if TYPE_CHECKING:
    from consensus_core.rules.plans.plans import BuildMode

_TOOL = "ExitPlanMode"
_OUR_TOOLS = f"mcp__{settings_files.NAME}"
_MODES: dict["BuildMode", str] = {"ask": "default", "accept-edits": "acceptEdits"}


def _settings_file() -> Path:
    return Path(os.environ.get("CLAUDE_CONFIG_DIR") or Path.home() / ".claude", "settings.json")


def _settings() -> list[Change]:
    chosen = os.environ.get("CLAUDE_CONFIG_DIR")
    return [
        settings_files.json_file(
            Path(chosen or Path.home(), ".claude.json"), settings_files.set_mcp_server
        ),
        settings_files.json_file(_settings_file(), _set_hooks, _allow_tools),
    ]


def _set_hooks(settings: Json, commands: Commands | None) -> None:
    command = commands and commands.hook
    # On Windows too, where it uses the bash that comes with git.
    set_hook = partial(settings_files.set_hook, settings, command=command, runs_in="bash")
    set_hook("PreToolUse", matcher=_TOOL)
    set_hook("PermissionRequest", matcher=f"{_TOOL}|{_OUR_TOOLS}__.*", **settings_files.WAITING)
    set_hook("PostToolUse", matcher=_TOOL)
    settings_files.set_guard(settings, "PreToolUse", commands, _TOOL_HOOK.matcher, runs_in="bash")


def _allow_tools(settings: Json, commands: Commands | None) -> None:
    with (
        settings_files.inside(settings, "permissions", {}) as permissions,
        settings_files.inside(permissions, "allow", []) as allowed,
    ):
        if commands and _OUR_TOOLS not in allowed:
            allowed.append(_OUR_TOOLS)
        elif not commands and _OUR_TOOLS in allowed:
            allowed.remove(_OUR_TOOLS)


def _obstacles() -> Iterator[str]:
    if settings_files.read_json(_settings_file()).get("disableAllHooks"):
        yield f"Hooks are turned off. Remove disableAllHooks from {_settings_file()}."


def _read(event: Json) -> PlanEvent | None:
    tool = event.get("tool_name", _TOOL)
    # Plan mode asks about every tool that writes, even one that the settings allow.
    if tool.startswith(f"{_OUR_TOOLS}__") and event.get("permission_mode") == "plan":
        return OwnToolCall(allow=_decision({"behavior": "allow"}))
    if tool != _TOOL:
        return None
    if event.get("hook_event_name") == "PostToolUse":
        return BuildStarted(conversation=event["session_id"])
    given = event["tool_input"]
    file = Path(given["planFilePath"]) if given.get("planFilePath") else None
    return Proposal(
        conversation=event["session_id"],
        text=given.get("plan"),
        file=file,
        is_preview=event.get("hook_event_name") == "PreToolUse",
    )


def _send_back(message: str) -> Json:
    return _decision({"behavior": "deny", "message": message})


def _approve(event: Json, approval: Approval) -> Json:
    # Claude Code ignores an allow that has no updatedInput.
    allow: Json = {
        "behavior": "allow",
        "updatedInput": {**event["tool_input"], "plan": approval.text},
    }
    if approval.mode:
        change = {"type": "setMode", "mode": _MODES[approval.mode], "destination": "session"}
        allow["updatedPermissions"] = [change]
    return {**_decision(allow), "systemMessage": approval.message}


def _tell(message: str) -> Json:
    return {"hookSpecificOutput": {"hookEventName": "PostToolUse", "additionalContext": message}}


def _decision(decision: Json) -> Json:
    return {"hookSpecificOutput": {"hookEventName": "PermissionRequest", "decision": decision}}


def _own_folders() -> list[Path]:
    folder = Path(os.environ.get("CLAUDE_CONFIG_DIR") or Path.home() / ".claude")
    return [folder / "plans", folder / "projects"]


_TOOL_HOOK = ToolHook(
    tools={
        "Bash": "shell",
        **powershell_tool("PowerShell"),
        "Read": "read",
        "Write": "write",
        "Edit": "write",
        "MultiEdit": "write",
        "NotebookEdit": "write",
    },
    deny=deny_as_claude,
    own_folders=_own_folders,
)

AGENT = Agent(
    name="claude",
    title="Claude Code",
    byline="claude-code",
    programs=("claude",),
    shell_variables=("CLAUDECODE",),
    settings=_settings,
    tool_hook=_TOOL_HOOK,
    plan_hook=PlanHook(
        read=_read,
        send_back=_send_back,
        approve=_approve,
        tell=_tell,
        show=lambda message: {"systemMessage": message},
        again=f"call {_TOOL} again.",
        modes=tuple(_MODES),
        arrives="From plan mode",
        after_approval="Builds, in the mode that you chose",
    ),
    next_step="Start Claude Code again. Each plan from plan mode will then open for your review.",
    obstacles=_obstacles,
    tried="2.1.358",
)
