"""Gemini CLI. Its plan hooks are on the tool exit_plan_mode.

Gemini CLI lets a tool through when its hook fails, and without a terminal it approves plans by
itself. So every failure answers `ask`. A policy could skip its own prompt after our approval, but
it would also approve a plan whose hook was killed, so `setup` writes none.
"""

import os
from collections.abc import Iterator
from pathlib import Path

from consensus_core import Invalid
from consensus_core.rules.wire import Json
from consensus_tui.agents import settings_files
from consensus_tui.agents.descriptor import (
    Agent,
    BuildStarted,
    Change,
    Commands,
    PlanEvent,
    PlanHook,
    Proposal,
)
from consensus_tui.agents.tool_calls import ToolHook

_TOOL = "exit_plan_mode"
_ASK = {"decision": "ask"}
# Plan mode denies every tool that writes, and an agent answers questions while it is in plan mode.
_POLICY = f"""# {settings_files.OUR_MARK}
[[rule]]
mcpName = "{settings_files.NAME}"
toolName = "*"
decision = "allow"
priority = 100
"""


def _folder() -> Path:
    return Path(os.environ.get("GEMINI_CLI_HOME") or Path.home(), ".gemini")


def _settings() -> list[Change]:
    return [
        settings_files.json_file(_folder() / "settings.json", _set_mcp_server, _set_hooks),
        settings_files.own_file(_folder() / "policies/consensus.toml", lambda _: _POLICY),
    ]


def _set_mcp_server(settings: Json, commands: Commands | None) -> None:
    with settings_files.inside(settings, "mcpServers", {}) as servers:
        settings_files.set_mcp_entry(servers, commands)


def _set_hooks(settings: Json, commands: Commands | None) -> None:
    command, milliseconds = commands and commands.hook, settings_files.HOOK_SECONDS * 1000
    settings_files.set_hook(
        settings,
        "BeforeTool",
        command,
        _TOOL,
        if_it_crashes=_ASK,
        name="Review in Consensus",
        timeout=milliseconds,
    )
    settings_files.set_hook(settings, "AfterTool", command, _TOOL, name="Consensus")
    settings_files.set_guard(settings, "BeforeTool", commands, _TOOL_HOOK.matcher, milliseconds)


def _obstacles() -> Iterator[str]:
    file = _folder() / "settings.json"
    config = settings_files.read_json(file).get("hooksConfig")
    if isinstance(config, dict) and config.get("enabled") is False:
        yield f"Hooks are turned off. Set hooksConfig.enabled to true in {file}."


def _read(event: Json) -> PlanEvent | None:
    if event.get("tool_name") != _TOOL:
        return None
    if event.get("hook_event_name") == "AfterTool":
        # The tool also succeeds when the person turns the plan down.
        said_yes = str(event["tool_response"].get("returnDisplay")).startswith("Plan approved")
        return BuildStarted(conversation=event["session_id"]) if said_yes else None
    return Proposal(conversation=event["session_id"], file=_plan_file(event))


def _plan_file(event: Json) -> Path:
    """Find the plan: in the folder that the settings name, or else beside the session's chats."""
    given, project = event["tool_input"], Path(event["cwd"])
    name = str(given.get("plan_filename") or given["plan_path"]).strip()
    chats = Path(event["transcript_path"]).parent
    folder = _chosen_folder(project) or chats.parent / str(event["session_id"]) / "plans"
    for file in (project / name, folder / name):
        # The model chooses the name, and must not have some other file submitted or rewritten.
        if file.is_file() and file.resolve().is_relative_to(folder.resolve()):
            return file
    raise Invalid(f"there is no plan named {name} in {folder}")


def _chosen_folder(project: Path) -> Path | None:
    for folder in (project / ".gemini", _folder()):
        match settings_files.read_json(folder / "settings.json"):
            case {"general": {"plan": {"directory": str(chosen)}}}:
                return project / chosen
    return None


def _deny(reason: str) -> Json:
    return {"decision": "deny", "reason": reason}


def _tell(message: str) -> Json:
    return {"hookSpecificOutput": {"hookEventName": "AfterTool", "additionalContext": message}}


_TOOL_HOOK = ToolHook(
    tools={
        "run_shell_command": "shell",
        "read_file": "read",
        "write_file": "write",
        "replace": "write",
    },
    deny=_deny,
    own_folders=lambda: [_folder() / "tmp"],
)

AGENT = Agent(
    name="gemini",
    title="Gemini CLI",
    byline="gemini",
    programs=("gemini",),
    shell_variables=("GEMINI_CLI",),
    settings=_settings,
    plan_hook=PlanHook(
        read=_read,
        send_back=_deny,
        approve=lambda _, __: {"decision": "allow", "systemMessage": "Approved in Consensus."},
        tell=_tell,
        undecided=lambda reason: {**_ASK, "systemMessage": reason},
        again=f"call {_TOOL} again.",
        arrives="From plan mode",
        after_approval="Asks you once more, in its own prompt",
    ),
    tool_hook=_TOOL_HOOK,
    next_step="Start Gemini CLI again. Each plan from plan mode will then open for your review.",
    obstacles=_obstacles,
    tried="0.72.0",
)
