"""A loopback server that streams as OpenAI, Anthropic and Ollama do, and refuses what they refuse."""

import json
import threading
from collections import deque
from contextlib import contextmanager
from dataclasses import dataclass, field

from flask import Flask, Response, abort, request

from support import provider_rules, servers

KINDS = ("openai-compatible", "anthropic", "openai", "ollama")
KEY = "not-a-real-key-" + "7" * 12
USAGE = (11, 7)


@dataclass
class Reply:
    """A turn. After some `pieces` of it, it may be cut, fail, or stall until it is let go."""

    text: str = ""
    calls: list = field(default_factory=list)
    trouble: str | None = None
    pieces: int = 3
    too_long: bool = False


@dataclass
class Refusal:
    status: int
    message: str = "slow down"
    retry_after: str | None = "0"


def calls(*pairs, **one):
    """Call tools: `calls(read={"Path": "a"})`. A string stands for arguments as they are written."""
    given = [*pairs, *one.items()]
    return Reply(calls=[(name, a if isinstance(a, str) else json.dumps(a)) for name, a in given])


def passing_check():
    """What a model does to pass Check."""
    return calls(waiting={}), "ready"


def _halves(text):
    return [half for half in (text[: len(text) // 2], text[len(text) // 2 :]) if half]


def _reasoning_details(body, turn):
    """Stream reasoning as OpenRouter does: Gemini's whole, and Claude's in pieces."""
    if body["model"].startswith("google/"):
        about = {"format": "google-gemini-v1", "index": 0}
        yield {"type": "reasoning.text", "text": "Let me think.", **about}
        yield {"type": "reasoning.encrypted", "data": "c2ln", "id": f"call_{turn}_0", **about}
    if body["model"].startswith("anthropic/"):
        about = {"type": "reasoning.text", "format": "anthropic-claude-v1", "index": 0}
        yield from ({"text": half, **about} for half in _halves("Let me think."))
        yield {"signature": provider_rules.signature(body, body["messages"]), **about}


def _openai(reply, turn, body):
    def chunk(delta, finish=None):
        return frame(choices=[{"index": 0, "delta": delta, "finish_reason": finish}], usage=None)

    def frame(**fields):
        about = {"id": "chatcmpl-1", "object": "chat.completion.chunk", "created": 1, "model": "m"}
        return f"data: {json.dumps(about | fields, ensure_ascii=False)}\n\n"

    yield ": keep-alive\n\n" + chunk({"role": "assistant", "content": ""})
    yield from (chunk({"reasoning_details": [each]}) for each in _reasoning_details(body, turn))
    yield from (chunk({"content": half}) for half in _halves(reply.text))
    for index, (name, written) in enumerate(reply.calls):
        start = {"id": f"call_{turn}_{index}", "type": "function"}
        function = {"name": name, "arguments": ""}
        yield chunk({"tool_calls": [{"index": index, **start, "function": function}]})
        for half in _halves(written):
            yield chunk({"tool_calls": [{"index": index, "function": {"arguments": half}}]})
    yield chunk({}, "length" if reply.too_long else "tool_calls" if reply.calls else "stop")
    usage = {"prompt_tokens": USAGE[0], "completion_tokens": USAGE[1], "total_tokens": sum(USAGE)}
    yield frame(choices=[], usage=usage)
    yield "data: [DONE]\n\n"


def _event(kind, **fields):
    return f"event: {kind}\ndata: {json.dumps({'type': kind, **fields}, ensure_ascii=False)}\n\n"


def _call_item(number, tool, written):
    """Give a call's item, and the kind of its deltas. A tool may be `namespace.name`."""
    namespace, _, name = tool.rpartition(".")
    call = {"call_id": f"call_{number}", "name": name}
    call |= {"namespace": namespace} if namespace else {}
    if name == "apply_patch":  # This tool of Codex's takes free text, not JSON.
        call |= {"type": "custom_tool_call", "id": f"ctc_{number}", "input": written}
        return call, "custom_tool_call_input"
    call |= {"type": "function_call", "id": f"fc_{number}", "arguments": written}
    return call, "function_call_arguments"


def _responses(reply, turn, body):
    response = {"id": f"resp_{turn}", "object": "response", "model": "m", "output": []}
    # A server that is not OpenAI's may have no encrypted form of its reasoning.
    encrypted = {} if body["model"] == "local" else {"encrypted_content": "c2ln"}
    items = [({"type": "reasoning", "id": f"rs_{turn}", "summary": [], **encrypted}, None, "")]
    if reply.text:
        message = {"type": "message", "id": f"msg_{turn}", "role": "assistant"}
        message |= {"status": "completed", "content": [{"type": "output_text", "text": reply.text}]}
        items.append((message, "output_text", reply.text))
    for index, (name, written) in enumerate(reply.calls):
        items.append((*_call_item(f"{turn}_{index}", name, written), written))
    yield _event("response.created", response=response | {"status": "in_progress"})
    for index, (item, kind, text) in enumerate(items):
        place = {"output_index": index, "item_id": item["id"], "content_index": 0}
        blank = {"message": {"content": []}, "function_call": {"arguments": ""}}.get(
            item["type"], {}
        )
        start = _event("response.output_item.added", output_index=index, item=item | blank)
        if kind == "output_text":
            part = {"type": kind, "text": "", "annotations": []}
            start += _event("response.content_part.added", **place, part=part)
        for half in _halves(text):
            yield start + _event(f"response.{kind}.delta", **place, delta=half)
            start = ""
        yield start + _event("response.output_item.done", output_index=index, item=item)
    status = "incomplete" if reply.too_long else "completed"
    response |= {
        "status": status,
        "output": [item for item, *_ in items],
        "incomplete_details": {"reason": "max_output_tokens"} if reply.too_long else None,
        "usage": {"input_tokens": USAGE[0], "output_tokens": USAGE[1], "total_tokens": sum(USAGE)},
    }
    yield _event(f"response.{status}", response=response)


def _anthropic(reply, turn, body):
    usage = {"input_tokens": USAGE[0] - 5, "cache_read_input_tokens": 5, "output_tokens": 1}
    message = {"id": f"msg_{turn}", "type": "message", "role": "assistant", "model": "m"}
    yield _event("message_start", message={**message, "content": [], "usage": usage})
    words = [{"type": "text_delta", "text": half} for half in _halves(reply.text)]
    blocks = [({"type": "text", "text": ""}, words)] if words else []
    if body["model"].startswith("claude-"):
        signed = provider_rules.signature(body, body["messages"])
        thought = [
            {"type": "thinking_delta", "thinking": "Let me think."},
            {"type": "signature_delta", "signature": signed},
        ]
        blocks.insert(0, ({"type": "thinking", "thinking": "", "signature": ""}, thought))
    for index, (name, written) in enumerate(reply.calls):
        block = {"type": "tool_use", "id": f"toolu_{turn}_{index}", "name": name, "input": {}}
        pieces = [{"type": "input_json_delta", "partial_json": p} for p in ["", *_halves(written)]]
        blocks.append((block, pieces))
    for index, (block, deltas) in enumerate(blocks):
        yield _event("content_block_start", index=index, content_block=block) + _event("ping")
        yield from (_event("content_block_delta", index=index, delta=each) for each in deltas)
        yield _event("content_block_stop", index=index)
    reason = "max_tokens" if reply.too_long else "tool_use" if reply.calls else "end_turn"
    ending = {"stop_reason": reason, "stop_sequence": None}
    yield _event("message_delta", delta=ending, usage={"output_tokens": USAGE[1]})
    yield _event("message_stop")


def _ollama(reply, *_):
    def line(done=False, content="", tool_calls=None, **fields):
        message = {"role": "assistant", "content": content}
        message |= {"tool_calls": tool_calls} if tool_calls else {}
        about = {"model": "m", "created_at": "2026-01-01T00:00:00Z", "message": message}
        return json.dumps({**about, "done": done, **fields}, ensure_ascii=False) + "\n"

    yield line()
    yield from (line(content=half) for half in _halves(reply.text))
    for name, written in reply.calls:
        yield line(tool_calls=[{"function": {"name": name, "arguments": json.loads(written)}}])
    reason = "length" if reply.too_long else "stop"
    yield line(True, done_reason=reason, prompt_eval_count=USAGE[0], eval_count=USAGE[1])


_OVERLOADED = {"type": "overloaded_error", "message": "Overloaded"}
_FORMATS = {
    "/v1/chat/completions": (_openai, f"data: {json.dumps({'error': _OVERLOADED})}\n\n"),
    "/v1/responses": (_responses, _event("error", code="server_error", message="Overloaded")),
    "/v1/messages": (_anthropic, _event("error", error=_OVERLOADED)),
    "/api/chat": (_ollama, '{"error": "Overloaded"}\n'),
}


class Provider:
    """Answers each request with the next step of `script`, which may be a function of it.

    A request that the real service would refuse takes no step, and is kept in `refused`.
    """

    def __init__(self):
        self.script, self.requests, self.headers = deque(), [], []
        self.paths, self.refused, self.models = [], [], [{"id": "m"}]
        self.otherwise = Refusal(400, "the script has run out")
        self.capabilities = ["completion", "tools"]
        self.stalled, self.let_go = threading.Event(), threading.Event()
        self.app = Flask(__name__)
        self.app.get("/v1/models", endpoint="models")(self._list)
        self.app.get("/api/tags", endpoint="tags")(lambda: {"models": [{"name": "m:latest"}]})
        self.app.post("/api/show", endpoint="show")(lambda: {"capabilities": self.capabilities})
        for path in _FORMATS:
            self.app.post(path, endpoint=path)(self._answer)

    def will(self, *steps):
        self.script.extend(steps)

    def connection(self, kind="openai-compatible", **fields):
        url = self.url if kind == "ollama" else f"{self.url}/v1"
        return {"kind": kind, "name": "model", "model": "m", "url": url, "key": KEY, **fields}

    def _list(self):
        return abort(404) if self.models is None else {"data": self.models}

    def _answer(self):
        if refusal := provider_rules.refusal(request.path, request.json):
            self.refused.append(refusal)
            return refusal
        self.paths.append(request.path)
        self.requests.append(request.json)
        self.headers.append(request.headers)
        step = self.script.popleft() if self.script else self.otherwise
        step = step(request.json) if callable(step) else step
        step = Reply(step) if isinstance(step, str) else step
        is_ollama = request.path == "/api/chat"
        if isinstance(step, tuple):
            return step
        if isinstance(step, bytes):
            return Response(step, mimetype="text/event-stream")
        if isinstance(step, Refusal):
            error = step.message if is_ollama else {"type": "error", "message": step.message}
            return {"error": error}, step.status, {"Retry-After": step.retry_after or "soon"}
        write, error = _FORMATS[request.path]
        frames = list(write(step, len(self.requests), request.json))
        media_type = "application/x-ndjson" if is_ollama else "text/event-stream"
        return Response(self._stream(step, frames, error), mimetype=media_type)

    def _stream(self, step, frames, error):
        yield from frames[: step.pieces]
        rest = frames[step.pieces :]
        if step.trouble == "stall":
            self.stalled.set()
            self.let_go.wait()
        troubles = {"cut": [], "error": [error], "torn": ["".join(rest)[:40]]}
        yield from troubles.get(step.trouble, rest)


@contextmanager
def serving():
    provider = Provider()
    with servers.in_thread(provider.app) as provider.url:
        try:
            yield provider
        finally:
            provider.let_go.set()
