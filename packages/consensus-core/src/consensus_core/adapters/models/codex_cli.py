"""Codex, through `codex exec`."""

import json

from consensus_core.adapters.models import programs
from consensus_core.ports import Listener, Stop
from consensus_core.rules.runs.connections import Connection
from consensus_core.rules.runs.conversation import Access, Request, ToolCall, Turn, Usage
from consensus_core.rules.runs.transcripts import compact
from consensus_core.rules.wire import Json

inspect = programs.version

# The user's config may name our MCP server too, where it would act as them and not as the run.
_ALWAYS = (
    "--json", "--ephemeral", "--skip-git-repo-check", "--ignore-user-config", "--ignore-rules",
)  # fmt: skip


def ask(connection: Connection, request: Request, listener: Listener, stop: Stop) -> Turn:
    """Run it to its end."""
    said, failures = [""], [""]

    def follow(event: Json) -> None:
        item = event.get("item") or {}
        if event["type"] == "turn.completed":
            counts = event["usage"]
            listener.spends(Usage(prompt=counts["input_tokens"], answer=counts["output_tokens"]))
        elif event["type"] == "turn.failed":
            failures.append(event["error"]["message"])
        elif event["type"] == "item.completed" and item["type"] == "agent_message":
            said.append(item["text"])
            listener.hears(f"{item['text']}\n\n")
        elif call := _call(item):
            listener.calls(call)
            if event["type"] == "item.completed":
                listener.gets(call.id, _result(item), failed=item.get("status") != "completed")

    writes_files = request.access and request.access.writes == "files"
    options = ["exec", *_ALWAYS, "--sandbox", "workspace-write" if writes_files else "read-only"]
    options += ["--model", connection.model] if connection.model else []
    options += [*connection.arguments, *(_server(request.access) if request.access else []), "-"]
    ended = programs.start(connection, options, request, programs.events_to(follow, listener), stop)
    programs.conclude(ended, listener, failures[-1])
    return Turn(text=said[-1])


def _server(access: Access) -> list[str]:
    settings = {
        "url": f"{access.server}/api/mcp",
        "bearer_token_env_var": programs.TOKEN,
        "required": True,
        # Nobody is there to approve a call, and the token allows only what the task does.
        "default_tools_approval_mode": "approve",
    }
    return [f"--config=mcp_servers.consensus.{k}={json.dumps(v)}" for k, v in settings.items()]


def _call(item: Json) -> ToolCall | None:
    if item.get("type") == "mcp_tool_call":
        return ToolCall(item["id"], item["tool"], compact(item.get("arguments") or {}))
    if item.get("type") == "command_execution":
        return ToolCall(item["id"], "run", compact({"Command": item["command"]}))
    if item.get("type") == "file_change":
        paths = ", ".join(change["path"] for change in item["changes"])
        return ToolCall(item["id"], "edit", compact({"Path": paths}))
    return None


def _result(item: Json) -> str:
    blocks = (item.get("result") or {}).get("content") or []
    error = (item.get("error") or {}).get("message", "")
    return item.get("aggregated_output") or error or "\n".join(b.get("text", "") for b in blocks)
