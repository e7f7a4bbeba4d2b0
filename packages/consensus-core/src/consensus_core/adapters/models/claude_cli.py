"""Claude Code, in print mode."""

import json
import shlex
from collections.abc import Iterator

from consensus_core.adapters.models import programs
from consensus_core.adapters.models.anthropic import usage_of
from consensus_core.ports import Listener, Stop
from consensus_core.rules.runs.connections import Connection, split
from consensus_core.rules.runs.conversation import Access, Request, ToolCall, Turn
from consensus_core.rules.runs.scope import NEVER_WRITTEN, Scope
from consensus_core.rules.runs.transcripts import compact
from consensus_core.rules.wire import Json

inspect = programs.version

# --restricted ignores the settings files, whose rules and hooks could allow more than the task.
_ALWAYS = (
    "--print", "--output-format", "stream-json", "--verbose", "--no-session-persistence",
    "--restricted", "--strict-mcp-config", "--permission-mode", "dontAsk",
)  # fmt: skip


def ask(connection: Connection, request: Request, listener: Listener, stop: Stop) -> Turn:
    """Run it to its end."""
    result: Json = {}

    def follow(event: Json) -> None:
        if event["type"] == "result":
            result.update(event)
            listener.spends(usage_of(event.get("usage") or {}))
        elif event["type"] in ("assistant", "user") and isinstance(
            event["message"]["content"], list
        ):
            for block in event["message"]["content"]:
                _follow_block(block, listener, is_own=event["type"] == "assistant")

    options = [*connection.arguments, *_ALWAYS]
    options += ["--model", connection.model] if connection.model else []
    options += _permissions(request.access) if request.access else ["--tools", ""]
    ended = programs.start(connection, options, request, programs.events_to(follow, listener), stop)
    answer = str(result.get("result") or "")
    failure = (answer or str(result.get("subtype"))) if result.get("is_error") else ""
    programs.conclude(ended, listener, failure)
    return Turn(text=answer)


def _follow_block(block: Json, listener: Listener, *, is_own: bool) -> None:
    if block["type"] == "text" and is_own:
        listener.hears(f"{block['text']}\n\n")
    elif block["type"] == "tool_use":
        name = block["name"].removeprefix("mcp__consensus__")
        listener.calls(ToolCall(block["id"], name, compact(block["input"])))
    elif block["type"] == "tool_result":
        given = block.get("content") or ""
        text = given if isinstance(given, str) else "\n".join(b.get("text", "") for b in given)
        listener.gets(block["tool_use_id"], text, failed=bool(block.get("is_error")))


def _permissions(access: Access) -> list[str]:
    # It fills the variable in itself, so that the token shows in no list of processes.
    headers = {"Authorization": f"Bearer ${{{programs.TOKEN}}}"}
    server = {"type": "http", "url": f"{access.server}/api/mcp", "headers": headers}
    tools, allowed, denied = [], ["mcp__consensus"], []
    if scope := access.scope:
        tools += ["Read", "Glob", "Grep"]
        denied += [f"{tool}({rule})" for rule in _rules(scope.exclude) for tool in ("Read", "Edit")]
    if scope and access.writes == "files":
        tools += ["Edit", "Write", *(["Bash"] if scope.commands else [])]
        allowed += [f"Edit({rule})" for rule in _rules(scope.include or ("./**",))]
        allowed += _commands(scope)
        denied += [f"Edit({rule})" for rule in _rules(NEVER_WRITTEN)]
    settings = {"permissions": {"allow": allowed, "deny": denied}}
    return [
        *("--mcp-config", json.dumps({"mcpServers": {"consensus": server}})),
        *("--tools", ",".join(tools)),
        *("--settings", json.dumps(settings)),
    ]


def _rules(globs: tuple[str, ...]) -> Iterator[str]:
    """Write our globs as its rules, which start from the folder only after `./`."""
    for glob in (each.rstrip("/") for each in globs):
        rule = f"./{glob.removeprefix('./').lstrip('/')}" if "/" in glob else f"./**/{glob}"
        yield from [rule] if rule.endswith("/**") else [rule, f"{rule}/**"]


def _commands(scope: Scope) -> Iterator[str]:
    for entry in scope.commands:
        *words, last = split(entry, "Commands") or [""]
        yield f"Bash({shlex.join(words)} *)" if last == "*" else f"Bash({entry})"
