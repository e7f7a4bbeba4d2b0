"""Chat Completions, as OpenAI, llama.cpp, vLLM, OpenRouter and many others speak it."""

from collections.abc import Iterator
from functools import partial

from consensus_core.adapters.http.policy import TransientError
from consensus_core.adapters.models.transport import Endpoint, bearer
from consensus_core.ports import Listener, Stop
from consensus_core.ports.providers import Refused
from consensus_core.rules.errors import Unavailable
from consensus_core.rules.runs.connections import Connection, is_azure, is_openai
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

_NEWER_LIMIT = "max_completion_tokens"
_PIECEMEAL = {"reasoning.text": "text", "reasoning.summary": "summary"}


def ask(connection: Connection, request: Request, listener: Listener, stop: Stop) -> Turn:
    """Get the next turn."""
    body: Json = {
        "model": connection.model,
        "messages": [*system(request), *map(_message, request.messages)],
        "stream": True,
        "stream_options": {"include_usage": True},
    }
    if request.tools:
        body["tools"] = list(map(function, request.tools))
        body["tool_choice"] = "none" if request.last else "auto"
    if request.schema:
        body["response_format"] = {"type": "json_schema", "json_schema": named(request.schema)}
    if connection.max_tokens:
        # OpenAI's newer models refuse the older name, which is the only one that all others know.
        is_newer = is_openai(connection.url) or is_azure(connection.url)
        body[_NEWER_LIMIT if is_newer else "max_tokens"] = connection.max_tokens
    endpoint, read = Endpoint(connection, bearer(connection), stop), partial(_read, listener)
    try:
        return endpoint.stream("/chat/completions", body, read, listener)
    except Refused as refusal:
        # One of those models, behind a proxy or another of Azure's hosts.
        if not ("max_tokens" in body and _NEWER_LIMIT in refusal.message):
            raise
    body[_NEWER_LIMIT] = body.pop("max_tokens")
    return endpoint.stream("/chat/completions", body, read, listener)


def models(connection: Connection, stop: Stop) -> list[str]:
    """List the models. Some providers answer with a bare list."""

    def read(body: Json | list[Json]) -> list[str]:
        return sorted(str(m["id"]) for m in (body if isinstance(body, list) else body["data"]))

    return Endpoint(connection, bearer(connection), stop).look("/models", read)


def named(schema: Json) -> Json:
    """Describe an answer's schema. It is enforced if it has the form that OpenAI can enforce."""
    return {"name": "answer", "schema": schema, "strict": _is_closed(schema)}


def _is_closed(schema: Json) -> bool:
    """Tell whether each object in a schema requires all of its keys, and allows no others."""
    keys = schema.get("properties", {})
    inner = [*keys.values(), *schema.get("anyOf", ()), *filter(None, [schema.get("items")])]
    is_open = schema.get("additionalProperties", True) or {*schema.get("required", ())} != {*keys}
    return not (keys and is_open) and all(map(_is_closed, inner))


def system(request: Request) -> list[Json]:
    """Give a request's system prompt as a message, if it has one."""
    return [{"role": "system", "content": request.system}] if request.system else []


def function(tool: Tool) -> Json:
    """Describe a tool."""
    about = {"name": tool.name, "description": tool.description, "parameters": tool.schema}
    return {"type": "function", "function": about}


def _message(message: Message) -> Json:
    if isinstance(message, Said):
        return {"role": "user", "content": message.text}
    if isinstance(message, Result):
        return {"role": "tool", "tool_call_id": message.call.id, "content": message.text}
    native = dict(message.native or {})
    if message.is_stale and (details := native.pop("reasoning_details", None)):
        # Claude refuses its thinking once the talk before it has changed. Gemini needs its own.
        kept = [each for each in details if not str(each.get("format")).startswith("anthropic")]
        native |= {"reasoning_details": kept} if kept else {}
    return {"role": "assistant", "content": message.text or None, **native}


def _read(listener: Listener, chunks: Iterator[Json]) -> Turn:
    text, reasoning, finish, usage = [], [], None, None
    drafts: list[Json] = []
    details: list[Json] = []
    for chunk in chunks:
        usage, finish = chunk.get("usage") or usage, finish or chunk.get("done")
        for choice in chunk.get("choices") or ():
            delta, finish = choice.get("delta") or {}, choice.get("finish_reason") or finish
            if words := _words(delta.get("content") or delta.get("refusal") or ""):
                listener.hears(words)
                text.append(words)
            reasoning.append(delta.get("reasoning_content") or "")
            for piece in delta.get("tool_calls") or ():
                _add(drafts, piece)
            for piece in delta.get("reasoning_details") or ():
                _add_detail(details, piece)
    if usage:
        prompt, answer = (
            int(usage.get(f"{side}_tokens") or 0) for side in ("prompt", "completion")
        )
        listener.spends(Usage(prompt=prompt, answer=answer))
    if finish == "content_filter":
        raise Unavailable("the provider's content filter ended the answer")
    if not finish or finish == "error":
        raise TransientError(
            "the provider failed in mid-answer" if finish else "the stream was cut"
        )
    calls = tuple(
        ToolCall(each["id"] or f"call_{number}", each["name"], each["arguments"])
        for number, each in enumerate(drafts)
    )
    native: Json = {"tool_calls": list(map(_sent_back, calls, drafts))} if calls else {}
    native |= {"reasoning_content": "".join(reasoning)} if any(reasoning) else {}
    native |= {"reasoning_details": details} if details else {}
    return Turn(text="".join(text), calls=calls, cut_short=finish == "length", native=native)


def _words(content: str | list[Json]) -> str:
    """Read content, which some providers send as parts, with their model's thinking among them."""
    return content if isinstance(content, str) else "".join(p.get("text", "") for p in content)


def _add(drafts: list[Json], piece: Json) -> None:
    """Add a piece to its call: the last with its index, unless it has an id of its own."""
    index, own_id, given = piece.get("index"), piece.get("id"), piece.get("function") or {}
    draft = next((each for each in reversed(drafts) if each["index"] == index), None)
    if draft is None or (own_id and draft["id"] and own_id != draft["id"]):
        drafts.append(draft := {"index": index, "id": "", "name": "", "arguments": "", "extra": {}})
    arguments = given.get("arguments") or ""
    draft["id"] = draft["id"] or str(own_id or "")
    draft["name"] = draft["name"] or str(given.get("name") or "")
    draft["arguments"] += arguments if isinstance(arguments, str) else compact(arguments)
    if "extra_content" in piece:  # Gemini's signature of its thinking, which it must get back
        draft["extra"] = {"extra_content": piece["extra_content"]}


def _add_detail(details: list[Json], piece: Json) -> None:
    """Join the pieces of OpenRouter's reasoning, since a signature holds only for the whole."""
    field, last = _PIECEMEAL.get(piece.get("type", "")), details[-1] if details else {}
    is_same = all(last.get(name) == piece.get(name) for name in ("type", "index"))
    if field and is_same and not last.get("signature"):
        joined = (last.get(field) or "") + (piece.get(field) or "")
        last |= {name: value for name, value in piece.items() if value} | {field: joined}
    else:
        details.append(dict(piece))


def _sent_back(call: ToolCall, draft: Json) -> Json:
    # A server refuses a history whose arguments are not JSON, even if its own model wrote them.
    called = {"name": call.name, "arguments": compact(call.readable_arguments())}
    return {"id": call.id, "type": "function", "function": called, **draft["extra"]}
