"""For agents with no command hooks: a JavaScript plugin whose tool `submit_plan` runs our hook.

A plugin is `review.js`, which runs the hooks, followed by the agent's own script.
"""

import json
from collections.abc import Mapping
from pathlib import Path

from consensus_core.rules.wire import Json
from consensus_tui.agents import settings_files
from consensus_tui.agents.descriptor import Change, Commands, PlanHook, Proposal
from consensus_tui.agents.tool_calls import Kind, ToolHook

_TOOL = "submit_plan"
_UNDECIDED = "The plan is not approved. Do not build it; ask the user what to do."


def plugin_file(file: Path, script: str, guarded: ToolHook) -> Change:
    """Describe the plugin that `setup` writes, given the name of the agent's own script."""

    def write(commands: Commands) -> str:
        constants = {
            "COMMANDS": commands._asdict(),
            "GUARDED": [*guarded.tools],
            "UNDECIDED": _UNDECIDED,
        }
        head = "".join(
            f"const {name} = {json.dumps(value)};\n" for name, value in constants.items()
        )
        scripts = (
            Path(__file__).with_name(each).read_text("utf-8") for each in ("review.js", script)
        )
        return "\n".join([f"// {settings_files.OUR_MARK}\n{head}", *scripts])

    return settings_files.own_file(file, write)


def plan_hook(*, after_approval: str, message_bytes: int | None = None) -> PlanHook:
    """Describe what the plugin and the hook say to each other."""
    return PlanHook(
        read=_read,
        send_back=lambda message: {"approved": False, "message": message},
        approve=lambda _, approval: {"approved": True, "message": approval.message},
        undecided=lambda reason: {"approved": False, "message": f"{_UNDECIDED} {reason}"},
        again=f"call {_TOOL} again, with the whole plan.",
        message_bytes=message_bytes,
        arrives=f"Through the tool `{_TOOL}`",
        after_approval=after_approval,
    )


def tool_hook(tools: Mapping[str, Kind]) -> ToolHook:
    """Describe what the plugin and the guard say to each other, given the tools to judge."""
    return ToolHook(tools=tools, deny=lambda reason: {"reason": reason})


def _read(event: Json) -> Proposal | None:
    if event.get("tool_name") != _TOOL:
        return None
    return Proposal(conversation=event["session_id"], text=event.get("plan"))
