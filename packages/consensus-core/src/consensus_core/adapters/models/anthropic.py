"""Anthropic's Messages API."""

from collections.abc import Iterator, Sequence
from functools import partial
from http import HTTPStatus
from itertools import groupby

from consensus_core.adapters.http.policy import TransientError
from consensus_core.adapters.models.transport import Endpoint, key_of
from consensus_core.ports import Listener, Stop
from consensus_core.ports.providers import Refused
from consensus_core.rules.errors import Unavailable
from consensus_core.rules.runs.connections import Connection
from consensus_core.rules.runs.conversation import (
    Message,
    Request,
    Result,
    ToolCall,
    Turn,
    Usage,
)
from consensus_core.rules.wire import Json

_PROMPT_COUNTS = ("input_tokens", "cache_creation_input_tokens", "cache_read_input_tokens")
_OUT_OF_ROOM = ("max_tokens", "model_context_window_exceeded")
_THINKING = ("thinking", "redacted_thinking")


def ask(connection: Connection, request: Request, listener: Listener, stop: Stop) -> Turn:
    """Get the next turn."""
    body: Json = {
        "model": connection.model,
        "max_tokens": connection.max_tokens,
        "messages": _messages(request.messages),
        "stream": True,
    }
    if request.system:
        body["system"] = request.system
    if request.tools:
        body["tools"] = [
            {"name": tool.name, "description": tool.description, "input_schema": tool.schema}
            for tool in request.tools
        ]
        body["tool_choice"] = {"type": "none" if request.last else "auto"}
        # Every round sends all of this again, and a cached token costs a fraction.
        body["messages"][-1]["content"][-1]["cache_control"] = {"type": "ephemeral"}
    if request.schema:
        body["output_config"] = {"format": {"type": "json_schema", "schema": request.schema}}
    path = _path(connection, "messages")
    return _endpoint(connection, stop).stream(path, body, partial(_read, listener), listener)


def models(connection: Connection, stop: Stop) -> list[str]:
    """List the models that are not retired, the newest first."""

    def read(body: Json) -> list[str]:
        return [str(each["id"]) for each in body["data"] if each.get("lifecycle") != "retired"]

    return _endpoint(connection, stop).look(_path(connection, "models?limit=1000"), read)


def usage_of(counts: Json) -> Usage:
    """Read the counts of tokens."""
    prompt = sum(int(counts.get(name) or 0) for name in _PROMPT_COUNTS)
    return Usage(prompt=prompt, answer=int(counts.get("output_tokens") or 0))


def _endpoint(connection: Connection, stop: Stop) -> Endpoint:
    key = {"x-api-key": key} if (key := key_of(connection)) else {}
    return Endpoint(connection, {"anthropic-version": "2023-06-01", **key}, stop)


def _path(connection: Connection, name: str) -> str:
    """Take a Url with or without its version, since Anthropic's own libraries leave that out."""
    return f"/{name}" if connection.url.rstrip("/").endswith("/v1") else f"/v1/{name}"


def _messages(messages: Sequence[Message]) -> list[Json]:
    """Put all that follows a turn in one message, as the results of its calls must be."""
    sides = groupby(messages, lambda each: "assistant" if isinstance(each, Turn) else "user")
    return [
        {"role": role, "content": [block for each in group for block in _blocks(each)]}
        for role, group in sides
    ]


def _blocks(message: Message) -> list[Json]:
    if isinstance(message, Result):
        result = {"tool_use_id": message.call.id, "content": message.text}
        return [{"type": "tool_result", **result, "is_error": message.failed}]
    native = message.native if isinstance(message, Turn) else None
    if native and isinstance(message, Turn) and message.is_stale:
        # Thinking is signed together with all that came before it.
        native = [block for block in native if block["type"] not in _THINKING]
    return native or [{"type": "text", "text": message.text}]


def _read(listener: Listener, events: Iterator[Json]) -> Turn:
    blocks: dict[int, Json] = {}
    counts: Json = {}
    reason = None
    try:
        for event in events:
            if event["type"] == "message_start":
                counts = event["message"].get("usage") or {}
            elif event["type"] == "content_block_start":
                blocks[event["index"]] = event["content_block"]
            elif event["type"] == "content_block_delta":
                _add(blocks[event["index"]], event["delta"], listener)
            elif event["type"] == "message_delta":
                reason = event["delta"].get("stop_reason")
                counts |= {name: n for name, n in (event.get("usage") or {}).items() if n}
            elif event["type"] == "message_stop" and reason == "refusal":
                raise Unavailable("the model refused to go on")
            elif event["type"] == "message_stop" and reason == "schema_enforcement_failed":
                raise Refused("the model's answer did not fit its schema", HTTPStatus.BAD_REQUEST)
            elif event["type"] == "message_stop":
                return _turn(list(blocks.values()), cut_short=reason in _OUT_OF_ROOM)
    finally:
        listener.spends(usage_of(counts))
    raise TransientError("the stream was cut")


def _add(block: Json, delta: Json, listener: Listener) -> None:
    for field in ("text", "partial_json", "thinking", "signature"):
        if field in delta:
            block[field] = block.get(field, "") + delta[field]
    if "text" in delta:
        listener.hears(delta["text"])


def _turn(blocks: list[Json], *, cut_short: bool) -> Turn:
    calls = []
    for block in blocks:
        if block["type"] == "tool_use":
            calls.append(ToolCall(block["id"], block["name"], block.pop("partial_json", "")))
            block["input"] = calls[-1].readable_arguments()
    return Turn(
        text="".join(block["text"] for block in blocks if block["type"] == "text"),
        calls=tuple(calls),
        cut_short=cut_short,
        # It refuses to be sent a blank text, even its own.
        native=[block for block in blocks if block["type"] != "text" or block["text"].strip()],
    )
