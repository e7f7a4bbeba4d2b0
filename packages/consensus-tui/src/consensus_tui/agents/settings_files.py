"""Edits that several agents' settings files share. Each edit keeps everything else in the file."""

import json
import os
import re
from collections.abc import Callable, Iterator, MutableMapping, Sequence
from contextlib import contextmanager, suppress
from pathlib import Path
from typing import Any

from consensus_core import Invalid
from consensus_core.rules import limits
from consensus_core.rules.wire import Json
from consensus_tui.agents import shells, tool_calls
from consensus_tui.agents.descriptor import Change, Commands

NAME = "consensus"
OUR_MARK = "Written by `consensus setup`, which replaces any edits."
HOOK_SECONDS = 4 * 24 * 60 * 60
# The fields of a hook that waits for a person, as Claude Code and Codex spell them.
WAITING: Json = {"timeout": HOOK_SECONDS, "statusMessage": "Review in Consensus"}

# Most agents go ahead after a hook that fails, but not after this status.
_REFUSED = 2
_OUR_HOOK = re.compile(r"consensus[\w.-]*'? hook \w")
_OUR_GUARD = re.compile(rf"consensus[\w.-]*'? {tool_calls.COMMAND} \w")


def config_folder() -> Path:
    """Give the folder in which programs that follow XDG keep their settings."""
    return Path(os.environ.get("XDG_CONFIG_HOME") or Path.home() / ".config")


def read_json(file: Path) -> Json:
    """Read a settings file. One that is missing or unreadable counts as empty."""
    with suppress(OSError, Invalid):
        if isinstance(settings := limits.parse_json(file.read_bytes(), "it"), dict):
            return settings
    return {}


def own_file(file: Path, write: Callable[[Commands], str]) -> Change:
    """Describe a file that is wholly ours. It must hold `OUR_MARK`, or it is not touched."""

    def rewrite(content: bytes, commands: Commands | None) -> bytes:
        if content and OUR_MARK.encode() not in content:
            raise Invalid("it was not written by Consensus")
        return write(commands).encode() if commands else b""

    return Change(file, rewrite)


def json_file(file: Path, *edits: Callable[[Json, Commands | None], None]) -> Change:
    """Describe a JSON file by the edits to make in it."""

    def rewrite(content: bytes, commands: Commands | None) -> bytes:
        before, after = (limits.parse_json(content.strip() or b"{}", "it") for _ in range(2))
        if not isinstance(after, dict):
            raise Invalid("it does not hold a JSON object")
        for edit in edits:
            edit(after, commands)
        text = f"{json.dumps(after, indent=2, ensure_ascii=False)}\n"
        return content if after == before else text.encode(errors="backslashreplace")

    return Change(file, rewrite)


@contextmanager
def inside(holder: MutableMapping[str, Any], key: str, empty: Any) -> Iterator[Any]:
    """Edit a table or a list, which is made if it is missing and goes if we leave it empty."""
    was_empty = key in holder and not holder[key]
    part = holder.setdefault(key, empty)
    if not isinstance(part, list if isinstance(empty, list) else dict):
        raise Invalid(f"its {key} is not in the form that the agent documents")
    yield part
    if not (part or was_empty):
        del holder[key]


def set_mcp_entry(
    servers: MutableMapping[str, Any], commands: Commands | None, **more: object
) -> None:
    """Add our entry to a table of MCP servers, or remove it. A person's own keys in it stay."""
    if commands is None:
        servers.pop(NAME, None)
        return
    command, *arguments = commands.mcp
    with inside(servers, NAME, {}) as entry:
        for key, value in {"command": command, "args": arguments, **more}.items():
            if entry.get(key) != value:
                entry[key] = value


def set_mcp_server(settings: Json, commands: Commands | None) -> None:
    """Add our entry to `mcpServers`, in the form that most agents take, or remove it."""
    with inside(settings, "mcpServers", {}) as servers:
        set_mcp_entry(servers, commands, type="stdio")


def set_hook(
    settings: Json,
    event: str,
    command: Sequence[str] | None,
    matcher: str | None = None,
    *,
    if_it_crashes: Json | None = None,
    runs_in: shells.Shell | None = None,
    **fields: object,
) -> None:
    """Set our hook on an event, in Claude Code's layout. With no command, remove it.

    `runs_in` is the shell of an agent that does not use the system's own.
    """
    line = command and shells.command(runs_in or shells.native(), command, if_it_crashes)
    _set_hook(settings, event, line, matcher, _OUR_HOOK, fields)


def set_guard(
    settings: Json,
    event: str,
    commands: Commands | None,
    matcher: str,
    timeout: int = HOOK_SECONDS,
    *,
    runs_in: shells.Shell | None = None,
) -> None:
    """Set our before-tool hook in the same layout, or remove it if the commands have none."""
    guard = commands and commands.guard
    command = guard and shells.command(runs_in or shells.native(), guard, _REFUSED)
    _set_hook(settings, event, command, matcher, _OUR_GUARD, {"timeout": timeout})


def _set_hook(
    settings: Json,
    event: str,
    command: object,
    matcher: str | None,
    pattern: re.Pattern[str],
    fields: Json,
) -> None:
    def is_ours(hook: object) -> bool:
        return isinstance(hook, dict) and bool(pattern.search(str(hook.get("command"))))

    with inside(settings, "hooks", {}) as hooks, inside(hooks, event, []) as groups:
        hook = command and {"type": "command", "command": command, **fields}
        ours = {**({"matcher": matcher} if matcher else {}), "hooks": [hook]}
        for each in [each for each in groups if isinstance(each, dict) and each != ours]:
            if isinstance(each.get("hooks"), list) and any(map(is_ours, each["hooks"])):
                each["hooks"] = [other for other in each["hooks"] if not is_ours(other)]
                if not each["hooks"]:
                    groups.remove(each)
        if hook and ours not in groups:
            groups.append(ours)
