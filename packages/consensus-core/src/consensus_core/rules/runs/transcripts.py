"""What happened in a run, entry by entry."""

import json
import re
from collections.abc import Collection, Iterable
from typing import Any, Literal

import attrs

from consensus_core.rules import limits
from consensus_core.rules.text.shortening import shortened as shortened  # noqa: PLC0414 (released)
from consensus_core.rules.wire import SPARSE, Json

RESULT_CHARACTERS = 50_000
MASK = "[secret]"

_RESULT_IN_OUTPUT = 2000
_DESCRIBED = 120
_TELLING = ("Command", "Pattern", "Path", "File_path", "Outcome", "Text", "Title", "State")
# A shorter secret is masked only as a whole word.
_DISTINCT_SECRET = 12
# What people give as the key of a local server that wants none. Masking these would garble plans.
_PLACEHOLDER = re.compile(
    r".{0,3}|[a-z]{4,5}|\d{4,5}|anything|api.?key|ignored|llama.?cpp|lm.?studio|localhost|no.?key"
    r"|not.?needed|ollama|password|placeholder|secret|unused",
    re.IGNORECASE,
)


@attrs.frozen(kw_only=True)
class Entry:
    """Words of the model's, its call of a tool, its answer, or a note of ours.

    A call that is still under way has no `result`. `nudged` marks an answer given because the
    rounds ran out.
    """

    round: int
    kind: Literal["text", "call", "answer", "note"]
    text: str = attrs.field(default="", metadata=SPARSE)
    name: str = attrs.field(default="", metadata=SPARSE)
    arguments: Json | None = attrs.field(default=None, metadata=SPARSE)
    described: str = attrs.field(default="", metadata=SPARSE)
    result: str | None = attrs.field(default=None, metadata=SPARSE)
    failed: bool = attrs.field(default=False, metadata=SPARSE)
    duration: float | None = attrs.field(default=None, metadata=SPARSE)
    nudged: bool = attrs.field(default=False, metadata=SPARSE)


def describe(name: str, arguments: Json) -> str:
    """Put a call in one line."""
    given = {key.capitalize(): value for key, value in arguments.items()}
    telling = next((given[key] for key in _TELLING if isinstance(given.get(key), str)), "")
    line = " ".join(f"{name} {telling[: 2 * _DESCRIBED]}".split())
    return line if len(line) <= _DESCRIBED else f"{line[: _DESCRIBED - 1]}…"


def output(entries: Iterable[Entry]) -> str:
    """Write a transcript as markdown."""
    return "\n\n".join(map(_markdown, entries))


def fenced(text: str, language: str = "") -> str:
    """Put a text in a code fence that nothing in it can close."""
    fence = "`" * max([3, *(len(run) + 1 for run in re.findall("`+", text))])
    return f"{fence}{language}\n{text.rstrip()}\n{fence}"


def scrubbed(data: Any, secrets: Collection[str]) -> Any:
    """Make a text or JSON data fit to store and show: no secret, and nothing unstorable."""
    if isinstance(data, str):
        for secret in sorted(secrets, key=len, reverse=True):  # one may be a part of another
            data = _without(secret, data) if secret in data else data
        return limits.storable(data)
    if isinstance(data, dict):
        return {scrubbed(key, secrets): scrubbed(value, secrets) for key, value in data.items()}
    return [scrubbed(each, secrets) for each in data] if isinstance(data, list) else data


def compact(data: object) -> str:
    """Write JSON in as few tokens as it takes."""
    return json.dumps(data, ensure_ascii=False, separators=(",", ":"))


def _without(secret: str, text: str) -> str:
    if _PLACEHOLDER.fullmatch(secret):
        return text
    if len(secret) >= _DISTINCT_SECRET:
        return text.replace(secret, MASK)
    # In JSON or an address, a word may follow an escape.
    start = r"(?:(?<![A-Za-z0-9])|(?<=\\[nrt])|(?<=%[0-9A-F]{2}))"
    return re.sub(rf"{start}{re.escape(secret)}(?![A-Za-z0-9])", MASK, text)


def _markdown(entry: Entry) -> str:
    if entry.kind != "call":
        return entry.text.rstrip()
    return fenced(f"> {entry.described}\n{shortened(entry.result or '', _RESULT_IN_OUTPUT)}")
