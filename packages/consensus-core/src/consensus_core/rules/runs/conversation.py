"""A talk with a model, in no provider's own terms, and how it is kept within a context."""

import json
from collections.abc import Sequence
from typing import Any, Self, TypeAlias

import attrs

from consensus_core.rules import limits
from consensus_core.rules.access.tokens import Writes
from consensus_core.rules.errors import Invalid
from consensus_core.rules.runs.scope import Scope
from consensus_core.rules.wire import Json

# Near enough for English and for code. A CJK character takes three bytes, and about one token.
BYTES_PER_TOKEN = 4

_DROPPED = "(This result was dropped to fit the context. Call the tool again if you need it.)"


@attrs.frozen(kw_only=True)
class Usage:
    """The tokens that a provider counted."""

    prompt: int = 0
    answer: int = 0

    def __add__(self, other: Self) -> "Usage":
        """Add the tokens of another request."""
        return Usage(prompt=self.prompt + other.prompt, answer=self.answer + other.answer)


@attrs.frozen
class Tool:
    """Something that a model may call. `schema` describes its arguments."""

    name: str
    description: str
    schema: Json


@attrs.frozen
class ToolCall:
    """A model's call of a tool. Its arguments are as the model wrote them, and may be no JSON."""

    id: str
    name: str
    written: str

    def arguments(self) -> Json:
        """Read the arguments, or refuse them."""
        data = limits.parse_json(self.written.encode(errors="replace") or b"{}", "what you sent")
        if not isinstance(data, dict):
            raise Invalid("the arguments must be a JSON object")
        limits.check_json(data)
        return data

    def readable_arguments(self) -> Json:
        """Give the arguments if they can be read, and else none."""
        try:
            return self.arguments()
        except Invalid:
            return {}


@attrs.frozen
class Said:
    """What we say to a model."""

    text: str


@attrs.frozen(kw_only=True)
class Turn:
    """A model's reply. `native` is what its provider must be sent back with it, unchanged."""

    text: str = ""
    calls: tuple[ToolCall, ...] = ()
    # Whether it ran into the limit on an answer's length.
    cut_short: bool = False
    native: Any = None
    # Whether the talk before it has changed since, which voids any thinking that was signed.
    is_stale: bool = False


@attrs.frozen
class Result:
    """What a tool gave."""

    call: ToolCall
    text: str
    failed: bool = False


Message: TypeAlias = Said | Turn | Result


@attrs.frozen(kw_only=True)
class Access:
    """What an agent program is given, in place of tools."""

    run: str
    project: str
    plan: str | None
    server: str
    token: str = attrs.field(repr=False)
    writes: Writes
    scope: Scope | None


@attrs.frozen(kw_only=True)
class Request:
    """What a model is asked. With `last` it must answer, and call nothing.

    `schema` is a JSON Schema for the answer. A provider may not keep to it, so read any answer.
    `timeout` and `max_tokens` can only lower the connection's own.
    """

    system: str = ""
    messages: Sequence[Message]
    tools: Sequence[Tool] = ()
    last: bool = False
    access: Access | None = None
    schema: Json | None = None
    timeout: float | None = None
    max_tokens: int = 0

    @property
    def prompt(self) -> str:
        """The whole of it as one text, for a program."""
        return "\n\n".join(filter(None, (self.system, *(each.text for each in self.messages))))


def estimate(text: str) -> int:
    """Guess how many tokens a text takes."""
    return -(-len(text.encode(errors="replace")) // BYTES_PER_TOKEN)


def weight(tools: Sequence[Tool]) -> int:
    """Guess how many tokens the description of some tools takes."""
    return sum(estimate(t.name + t.description + json.dumps(t.schema)) for t in tools)


def size(request: Request) -> int:
    """Guess how many tokens a request takes."""
    return estimate(request.system) + weight(request.tools) + sum(map(_size, request.messages))


def clipped(text: str, tokens: int) -> str:
    """Keep the start of a text that fits in some tokens."""
    return text.encode(errors="replace")[: max(tokens, 0) * BYTES_PER_TOKEN].decode(errors="ignore")


def fitted(messages: Sequence[Message], tokens: int) -> list[Message] | None:
    """Drop old results, then old turns, until a talk fits; or give None if its last turn cannot."""
    kept = list(messages)
    excess = sum(map(_size, kept)) - tokens
    last_turn = max((i for i, each in enumerate(kept) if isinstance(each, Turn)), default=0)
    for index, each in enumerate(kept[:last_turn]):
        if excess > 0 and isinstance(each, Result) and len(each.text) > len(_DROPPED):
            kept[index] = attrs.evolve(each, text=_DROPPED)
            excess -= _size(each) - _size(kept[index])
    while (
        excess > 0 and (turns := [i for i, each in enumerate(kept) if isinstance(each, Turn)])[1:]
    ):
        excess -= sum(map(_size, kept[turns[0] : turns[1]]))
        del kept[turns[0] : turns[1]]
    if excess > 0:
        return None
    return kept if kept == list(messages) else with_stale_turns(kept)


def trimmed(messages: Sequence[Message], tokens: int) -> list[Message] | None:
    """Fit a talk with room to spare, since each change costs its thinking and its cached tokens."""
    if sum(map(_size, messages)) <= tokens:
        return list(messages)
    return fitted(messages, tokens * 3 // 4) or fitted(messages, tokens)


def with_stale_turns(messages: Sequence[Message]) -> list[Message]:
    """Mark the turns of a talk that has been changed."""
    return [attrs.evolve(m, is_stale=True) if isinstance(m, Turn) else m for m in messages]


def _size(message: Message) -> int:
    calls = message.calls if isinstance(message, Turn) else ()
    return estimate(message.text + "".join(call.name + call.written for call in calls))
