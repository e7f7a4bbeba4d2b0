"""OpenAI's Responses API, which is the only way for its newer models to call tools."""

from collections.abc import Iterator
from functools import partial

from consensus_core.adapters.http.policy import TransientError
from consensus_core.adapters.models import failures, openai_compatible
from consensus_core.adapters.models.transport import Endpoint, bearer
from consensus_core.ports import Listener, Stop
from consensus_core.rules.errors import Unavailable
from consensus_core.rules.runs.connections import Connection
from consensus_core.rules.runs.conversation import (
    Message,
    Request,
    Result,
    Said,
    Tool,
    ToolCall,
    Turn,
    Usage,
)
from consensus_core.rules.runs.transcripts import compact
from consensus_core.rules.wire import Json

models = openai_compatible.models

_SMALLEST_LIMIT = 16
_WORDS = ("response.output_text.delta", "response.refusal.delta")
_ENDS = ("response.completed", "response.incomplete", "response.failed")


def ask(connection: Connection, request: Request, listener: Listener, stop: Stop) -> Turn:
    """Get the next turn."""
    body: Json = {
        "model": connection.model,
        "input": [item for message in request.messages for item in _items(message)],
        "stream": True,
        # Or else OpenAI keeps the talk for at least 30 days.
        "store": False,
    }
    if request.system:
        body["instructions"] = request.system
    if request.tools:
        body["tools"] = list(map(_function, request.tools))
        body["tool_choice"] = "none" if request.last else "auto"
    if connection.max_tokens:
        body["max_output_tokens"] = max(connection.max_tokens, _SMALLEST_LIMIT)
    if request.schema:
        body["text"] = {
            "format": {"type": "json_schema", **openai_compatible.named(request.schema)}
        }
    endpoint = Endpoint(connection, bearer(connection), stop)
    return endpoint.stream("/responses", body, partial(_read, listener), listener)


def _function(tool: Tool) -> Json:
    # Strict, which is the default here, would make the model fill in every optional argument.
    return {"type": "function", "strict": False, **openai_compatible.function(tool)["function"]}


def _items(message: Message) -> list[Json]:
    if isinstance(message, Said):
        return [{"role": "user", "content": message.text}]
    if isinstance(message, Result):
        return [
            {"type": "function_call_output", "call_id": message.call.id, "output": message.text}
        ]
    if isinstance(message.native, list):
        return message.native
    said = [{"role": "assistant", "content": message.text}] if message.text else []
    return [*said, *map(_call, message.calls)]


def _call(call: ToolCall) -> Json:
    written = compact(call.readable_arguments())
    return {"type": "function_call", "call_id": call.id, "name": call.name, "arguments": written}


def _read(listener: Listener, events: Iterator[Json]) -> Turn:
    items = []
    for event in events:
        if event.get("type") in _WORDS:
            listener.hears(event["delta"])
        elif event.get("type") == "response.output_item.done":
            items.append(event["item"])
        elif event.get("type") in _ENDS:
            response = event["response"]
            if usage := response.get("usage"):
                listener.spends(Usage(prompt=usage["input_tokens"], answer=usage["output_tokens"]))
            if event["type"] == "response.failed":
                failures.raise_in_stream(response.get("error") or {"message": "no reason given"})
            if (response.get("incomplete_details") or {}).get("reason") == "content_filter":
                raise Unavailable("the provider's content filter ended the answer")
            is_cut = event["type"] == "response.incomplete"
            return _turn(items or response.get("output") or [], cut_short=is_cut)
    raise TransientError("the stream was cut")


def _turn(items: list[Json], *, cut_short: bool) -> Turn:
    calls, texts = [], []
    for item in items:
        if item["type"] == "function_call":
            calls.append(ToolCall(item["call_id"], item["name"], item["arguments"]))
            item.update(_call(calls[-1]))
        elif item["type"] == "message":
            texts.append("".join(p.get("text") or p.get("refusal") or "" for p in item["content"]))
    # Nothing is stored, so reasoning can go back only if it came with its content. Without it, the
    # other items must go without their ids, which refer to it.
    is_whole = all(item.get("encrypted_content") for item in items if item["type"] == "reasoning")
    return Turn(
        text="\n\n".join(texts),
        calls=tuple(calls),
        cut_short=cut_short,
        native=items if is_whole else None,
    )
