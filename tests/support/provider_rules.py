"""What the real providers refuse, by the model that is named. The words are close to their own."""

import hashlib
import json
import re

RETIRED = "gpt-5-mini"


def error(status, message, **more):
    return {"error": {"type": "invalid_request_error", "message": message, **more}}, status


def _blocks(content):
    """Expand Anthropic's shorthand, in which a string stands for one block of text."""
    return [{"type": "text", "text": content}] if isinstance(content, str) else content


def signature(body, messages):
    """Sign thinking as Claude does: together with the system prompt, the tools and all before it."""

    def unmarked(fields):
        return {name: value for name, value in fields.items() if name != "cache_control"}

    expanded = [message | {"content": _blocks(message.get("content"))} for message in messages]
    before = json.loads(json.dumps(expanded), object_hook=unmarked)
    signed = json.dumps([body.get("system"), body.get("tools"), before], sort_keys=True)
    return hashlib.sha256(signed.encode()).hexdigest()


def refusal(path, body):
    """Give the answer with which a request would be refused, if it would."""
    if body["model"] == RETIRED:
        message = f"The model `{RETIRED}` does not exist or you do not have access to it."
        return error(404, message, code="model_not_found")
    rules = {"/v1/chat/completions": _chat, "/v1/responses": _responses, "/v1/messages": _messages}
    return next(rules[path](body), None) if path in rules else None


def _strict(described):
    schema = described["schema"]
    is_closed = schema.get("additionalProperties") is False
    if described["strict"] and not (is_closed and {*schema["required"]} == {*schema["properties"]}):
        yield error(400, f"Invalid schema for response_format '{described['name']}'")


def _through_openrouter(name, message):
    raw = json.dumps({"error": {"code": 400, "message": message}})
    about = {"raw": raw, "provider_name": name}
    return {"error": {"message": "Provider returned error", "code": 400, "metadata": about}}, 400


def _chat(body):
    model, messages = body["model"], body["messages"]
    if re.match(r"gpt-(5\.6|6)", model) and body.get("tools"):
        yield error(
            400,
            f"Function tools with reasoning_effort are not supported for {model} in "
            "/v1/chat/completions. To use function tools, use /v1/responses or set "
            "reasoning_effort to 'none'.",
        )
    if re.match(r"gpt-[56]", model) and "max_tokens" in body:
        yield error(
            400,
            "Unsupported parameter: 'max_tokens' is not supported with this model. "
            "Use 'max_completion_tokens' instead.",
        )
    if "response_format" in body:
        yield from _strict(body["response_format"]["json_schema"])
    for place, message in enumerate(messages):
        details, called = message.get("reasoning_details", []), message.get("tool_calls")
        is_signed = called and any(each.get("id") == called[0]["id"] for each in details)
        if model.startswith("google/") and called and not is_signed:
            missing = "Function call is missing a thought_signature in functionCall parts."
            yield _through_openrouter("Google AI Studio", missing)
        whole = ("Let me think.", signature(body, messages[:place]))
        if model.startswith("anthropic/") and any(
            (each.get("text"), each.get("signature")) != whole for each in details
        ):
            yield _through_openrouter("Anthropic", "Invalid `signature` in `thinking` block")


def _responses(body):
    for name in {"messages", "max_tokens", "max_completion_tokens", "response_format"} & {*body}:
        yield error(400, f"Unsupported parameter: '{name}'.")
    if body.get("max_output_tokens", 16) < 16:
        yield error(400, "Invalid 'max_output_tokens': integer below minimum value.")
    for place, tool in enumerate(body.get("tools", ())):
        # OpenAI's own tools, such as web_search, have only a type.
        if tool["type"] in {"function", "custom", "namespace"} and "name" not in tool:
            yield error(400, f"Missing required parameter: 'tools[{place}].name'.")
    if "format" in body.get("text", {}):
        yield from _strict(body["text"]["format"])
    ids = {item.get("id") for item in body["input"]}
    calls, outputs = (
        {item["call_id"] for item in body["input"] if item.get("type") == kind}
        for kind in ("function_call", "function_call_output")
    )
    if calls != outputs:
        yield error(400, f"No tool output found for function call {calls ^ outputs}.")
    for item in body["input"]:
        if item.get("type") == "reasoning" and not item.get("encrypted_content"):
            yield error(404, f"Item with id '{item['id']}' not found. Items are not persisted.")
        # Only the items that we sent had reasoning. Codex gives ids to its own items too.
        ours = re.fullmatch(r"(?:fc|msg)_(\d+)(?:_\d+)?", item.get("id", ""))
        if ours and f"rs_{ours[1]}" not in ids:
            yield error(400, f"Item '{item['id']}' was provided without its 'reasoning' item.")


def _messages(body):
    schema = body.get("output_config", {}).get("format", {}).get("schema")
    if schema and schema.get("additionalProperties") is not False:
        yield error(400, "For 'object' type, 'additionalProperties' must be set to false")
    for place, message in enumerate(messages := body["messages"]):
        for block in _blocks(message["content"]):
            if block["type"] == "text" and not block["text"].strip():
                yield error(400, "text content blocks must contain non-whitespace text")
            if block["type"] == "thinking" and block["signature"] != signature(
                body, messages[:place]
            ):
                yield error(
                    400,
                    f"messages.{place}.content.0: Invalid `signature` in `thinking` block. "
                    "The block is bound to a different conversation.",
                )
