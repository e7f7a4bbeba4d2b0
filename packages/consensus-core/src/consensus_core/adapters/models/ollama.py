"""Ollama's own API, which unlike its OpenAI one lets us set the size of the context."""

from collections.abc import Iterator
from functools import partial

from consensus_core.adapters.http.policy import TransientError
from consensus_core.adapters.models.openai_compatible import function, system
from consensus_core.adapters.models.transport import Endpoint, bearer
from consensus_core.ports import Listener, Stop
from consensus_core.rules.errors import Unavailable
from consensus_core.rules.runs.connections import Connection
from consensus_core.rules.runs.conversation import (
    Message,
    Request,
    Result,
    Said,
    ToolCall,
    Turn,
    Usage,
)
from consensus_core.rules.runs.transcripts import compact
from consensus_core.rules.wire import Json


def ask(connection: Connection, request: Request, listener: Listener, stop: Stop) -> Turn:
    """Get the next turn."""
    longest = {"num_predict": connection.max_tokens} if connection.max_tokens else {}
    body = {
        "model": connection.model,
        "messages": [*system(request), *map(_message, request.messages)],
        "tools": [] if request.last else list(map(function, request.tools)),
        "options": {"num_ctx": connection.context, **longest},
        "stream": True,
        **({"format": request.schema} if request.schema else {}),
    }
    endpoint = Endpoint(connection, bearer(connection), stop)
    return endpoint.stream("/api/chat", body, partial(_read, listener), listener)


def models(connection: Connection, stop: Stop) -> list[str]:
    """List the models that have been pulled."""
    endpoint = Endpoint(connection, bearer(connection), stop)
    return endpoint.look("/api/tags", lambda body: [str(m["name"]) for m in body["models"]])


def inspect(connection: Connection, stop: Stop) -> str:
    """See that the model is there and can call tools, without loading it."""
    endpoint, model = Endpoint(connection, bearer(connection), stop), connection.model
    if not {model, f"{model}:latest"} & {*models(connection, stop)}:
        raise Unavailable(f"Ollama has no model {model}; get it with `ollama pull {model}`")
    can = endpoint.look("/api/show", lambda body: body.get("capabilities"), {"model": model})
    if can is not None and "tools" not in can:
        raise Unavailable(f"{model} cannot call tools")
    return model


def _message(message: Message) -> Json:
    if isinstance(message, Said):
        return {"role": "user", "content": message.text}
    if isinstance(message, Result):
        return {"role": "tool", "tool_name": message.call.name, "content": message.text}
    calls = [{"name": c.name, "arguments": c.readable_arguments()} for c in message.calls]
    return {
        "role": "assistant",
        "content": message.text,
        "thinking": message.native or "",
        "tool_calls": [{"function": call} for call in calls],
    }


def _read(listener: Listener, chunks: Iterator[Json]) -> Turn:
    text, thinking, calls = [], [], list[ToolCall]()
    for chunk in chunks:
        message = chunk.get("message") or {}
        if words := message.get("content"):
            listener.hears(str(words))
            text.append(words)
        thinking.append(message.get("thinking") or "")
        for each in message.get("tool_calls") or ():
            name, arguments = each["function"]["name"], each["function"].get("arguments") or {}
            written = arguments if isinstance(arguments, str) else compact(arguments)
            calls.append(ToolCall(f"call_{len(calls)}", str(name), written))
        if chunk.get("done"):
            prompt, answer = chunk.get("prompt_eval_count", 0), chunk.get("eval_count", 0)
            listener.spends(Usage(prompt=int(prompt), answer=int(answer)))
            return Turn(
                text="".join(text),
                calls=tuple(calls),
                cut_short=chunk.get("done_reason") == "length",
                native="".join(thinking),
            )
    raise TransientError("the stream was cut")
