"""The part of an agent's descriptor that says how it reports a tool call before making it."""

import json
import re
from collections.abc import Callable, Mapping, Sequence
from contextlib import suppress
from pathlib import Path
from typing import Literal, NamedTuple, TypeAlias

from consensus_core import Invalid
from consensus_core.rules.wire import Json
from consensus_tui.agents import shells

Kind: TypeAlias = Literal["shell", "write", "patch", "read"]

COMMAND = "guard-hook"

_PATCHED = re.compile(
    r"^\s*\*\*\* (Add File|Update File|Delete File|Move to): (.*\S)", re.MULTILINE
)
# The names that agents give to the same argument.
_SCRIPT = ("command", "cmd", "patchText", "patch", "input")
_FILE = ("file_path", "filePath", "notebook_path", "path")
_FOLDER = ("workdir", "dir_path")
_NEW_TEXT = ("content", "file_text", "new_string", "newString", "new_str", "newText", "new_source")


class ToolCall(NamedTuple):
    """What an agent is about to do. Its paths start from `folder`."""

    conversation: str
    tool: str
    folder: str = "."
    command: str | None = None
    reads: tuple[str, ...] = ()
    writes: tuple[str, ...] = ()
    deletes: tuple[str, ...] = ()
    new_text: str = ""


class ToolHook(NamedTuple):
    """How to read an agent's before-tool events, and how to refuse a call."""

    # The tools that are judged, by the agent's names for them.
    tools: Mapping[str, Kind]
    deny: Callable[[str], Json]
    # An event's keys for the conversation, the tool's name and its arguments.
    keys: tuple[str, str, str] = ("session_id", "tool_name", "tool_input")
    # Folders outside the project where the agent keeps its plans and notes.
    own_folders: Callable[[], list[Path]] = list

    @property
    def matcher(self) -> str:
        """A pattern for the tools' names, so that the hook is not started for any other."""
        return f"^({'|'.join(self.tools)})$"

    def read(self, event: Json) -> ToolCall | None:
        """Read an event. Give None for a tool that is not judged."""
        if missing := [key for key in self.keys[:2] if not isinstance(event.get(key), str)]:
            raise Invalid(f"the event has no {missing[0]}")
        conversation, tool, given = map(event.get, self.keys)
        call = ToolCall(conversation=str(conversation), tool=str(tool))
        if (kind := self.tools.get(call.tool)) is None:
            return None
        given = _arguments(given)
        text = _first(given, _FILE if kind in ("read", "write") else _SCRIPT)
        if text is None:
            raise Invalid(f"the call of {call.tool} names no command or file")
        if kind == "shell":
            return call._replace(command=text, folder=_first(given, _FOLDER) or ".")
        if kind == "patch":
            named = _PATCHED.findall(text)
            deletes = tuple(path for verb, path in named if verb == "Delete File")
            writes = tuple(path for _, path in named if path not in deletes)
            return call._replace(writes=writes, deletes=deletes, new_text=text)
        if kind == "read":
            return call._replace(reads=(text,))
        return call._replace(writes=(text,), new_text=_first(given, _NEW_TEXT) or "")


def powershell_tool(tool: str) -> dict[str, Kind]:
    """Describe an agent's tool for PowerShell, which is judged only where it is the usual shell."""
    return {tool: "shell"} if shells.native() == "powershell" else {}


def deny_as_claude(reason: str) -> Json:
    """Refuse a call in the form that Claude Code and Codex read."""
    decision = {"permissionDecision": "deny", "permissionDecisionReason": reason}
    return {"hookSpecificOutput": {"hookEventName": "PreToolUse", **decision}}


def _arguments(given: object) -> Json:
    """Read a tool's arguments. They may come as a string of JSON, or as a bare script or patch."""
    with suppress(ValueError):
        if isinstance(given, str) and isinstance(decoded := json.loads(given), dict):
            return decoded
    return given if isinstance(given, dict) else {"input": given}


def _first(given: Json, keys: Sequence[str]) -> str | None:
    return next((given[key] for key in keys if isinstance(given.get(key), str)), None)
