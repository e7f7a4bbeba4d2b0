"""A connection: how to reach one model."""

import re
from collections.abc import Iterator, Mapping, Sequence
from typing import Any, Literal, TypeAlias

import attrs

from consensus_core.rules import limits, platforms
from consensus_core.rules.errors import Invalid, Unavailable
from consensus_core.rules.wire import HIDDEN, SPARSE, wire_name

Kind: TypeAlias = Literal[
    "claude-cli", "codex-cli", "command", "ollama", "openai-compatible", "anthropic", "openai"
]

PROGRAMS: tuple[Kind, ...] = ("claude-cli", "codex-cli", "command")

_NOT_IN_NAME = re.compile(r"[^A-Za-z0-9.:-]+")
_URL = re.compile(r"https?://(?:\[[0-9A-Fa-f:.]+\]|[^\s/?#@:]+)(?::([0-9]{1,5}))?(?:/[^\s?#]*)?")
_OPENAI = re.compile(r"https://([a-z0-9-]+\.)?api\.openai\.com(:443)?(/|$)", re.IGNORECASE)
_AZURE = re.compile(r"https://[a-z0-9-]+\.openai\.azure\.(com|us)(:443)?(/|$)", re.IGNORECASE)
# Release 0.1.0 chose this for OPENAI_API_KEY.
_RETIRED = re.compile(r"gpt-5-mini(-2025-08-07)?")
_MODELS_NAMED = 30
_PORTS = range(1, 65536)
_KEY = re.compile(r"[!-~]{0,4096}")
_VARIABLE = re.compile(r"([A-Z_][A-Z0-9_]{0,99})?")
_RANGES = {
    "timeout": (1, 24 * 60 * 60),
    "stall": (1, 60 * 60),
    "retries": (0, 10),
    "context": (1024, 100_000_000),
    "rounds": (1, 1000),
    "max_tokens": (0, 10_000_000),
    "daily_tokens": (0, 10**12),
}
# Where a kind's defaults differ from the class's.
_DEFAULTS: dict[Kind, dict[str, Any]] = {
    "claude-cli": {"command": "claude", "context": 200_000},
    "codex-cli": {"command": "codex", "context": 200_000},
    "command": {"context": 200_000},
    "ollama": {"url": "http://127.0.0.1:11434"},
    "openai-compatible": {},
    "openai": {"url": "https://api.openai.com/v1", "context": 128_000},
    "anthropic": {"url": "https://api.anthropic.com/v1", "context": 200_000, "max_tokens": 16_384},
}


@attrs.frozen(kw_only=True)
class Prompts:
    """`session` is added to every task, and is the whole of the task Session."""

    session: str = ""


@attrs.frozen(kw_only=True)
class Unchecked:
    """The ids of what is kept out of this connection's packages."""

    documents: tuple[str, ...] = ()
    threads: tuple[str, ...] = ()


@attrs.frozen(kw_only=True)
class Connection:
    """A program to start, or an address to ask. Times are in seconds, and sizes in tokens."""

    id: str
    name: str = ""
    kind: Kind
    model: str = ""
    command: str = ""
    arguments: tuple[str, ...] = ()
    url: str = ""
    key: str = attrs.field(default="", metadata=HIDDEN, repr=False)
    key_env: str = ""
    timeout: int = 1800
    stall: int = 180
    retries: int = 4
    context: int = 32_768
    rounds: int = 30
    # 0 leaves it to the provider.
    max_tokens: int = 0
    # For all that asks it in a day. 0 is no limit.
    daily_tokens: int = 0
    prompts: Prompts = Prompts()
    unchecked: Unchecked = Unchecked()

    @property
    def is_program(self) -> bool:
        """Whether it is an agent that calls its own tools, and so must reach our server."""
        return self.kind in PROGRAMS

    @property
    def program(self) -> list[str]:
        """The command, in words."""
        return split(self.command, "Command")

    @property
    def display(self) -> str:
        """What it runs or asks, in a line that anyone may see."""
        return f"{self.kind} {self.model}".strip()


@attrs.frozen(kw_only=True)
class Checked:
    """Whether a connection works, and the models that its provider lists."""

    ok: bool
    result: str | None = attrs.field(default=None, metadata=SPARSE)
    error: str | None = attrs.field(default=None, metadata=SPARSE)
    models: tuple[str, ...] = attrs.field(default=(), metadata=SPARSE)


def new(connection_id: str, given: Mapping[str, Any]) -> Connection:
    """Make a connection of some fields, by their Python names, and its kind's defaults."""
    return changed(blank(connection_id, given.get("kind") or "claude-cli"), given)


def blank(connection_id: str, kind: Kind) -> Connection:
    """Give a kind's defaults, which may not be enough for a connection."""
    return Connection(id=connection_id, kind=kind, **_DEFAULTS[kind])


def changed(before: Connection, given: Mapping[str, Any]) -> Connection:
    """Lay some fields over a connection's, and check it. A blank key keeps the one that it has."""
    fields: dict[str, Any] = {
        name: v.strip() if isinstance(v, str) else v for name, v in given.items()
    }
    forgets_key = fields.pop("key_set", None) is False
    fields["key"] = fields.get("key") or ("" if forgets_key else before.key)
    if (arguments := fields.get("arguments")) is not None:
        as_line = isinstance(arguments, str)
        fields["arguments"] = tuple(split(arguments, "Arguments") if as_line else arguments)
    fields = {name: value for name, value in fields.items() if value is not None}
    if fields.get("kind", before.kind) != before.kind:
        # Another provider is not to be sent this one's key.
        kept = {"name": before.name, "prompts": before.prompts, "unchecked": before.unchecked}
        return new(before.id, kept | {k: v for k, v in given.items() if v is not None})
    after = attrs.evolve(before, **fields)
    blanks = {name: v for name, v in _DEFAULTS[after.kind].items() if not getattr(after, name)}
    after = attrs.evolve(after, **blanks, name=after.name or _default_name(after))
    if problems := list(_problems(after)):
        raise Invalid.listing(problems, "the connection is not valid")
    _check_key_stays(before, after, given)
    return after


def check_distinct(connections: Sequence[Connection]) -> None:
    """Refuse two with one id, or with one name, which is the byline of what they post."""
    if len({each.id for each in connections}) < len(connections):
        raise Invalid.listing(["two connections have the same Id"])
    names = [each.name.lower() for each in connections]
    if taken := next((each.name for each in connections if names.count(each.name.lower()) > 1), ""):
        raise Invalid.listing([f"another connection has the Name {taken}"])


def lookup(connections: Sequence[Connection], name: str) -> Connection | None:
    """Look for a connection by its id, or else by its name in any case."""
    return next((c for c in connections if name == c.id or name.lower() == c.name.lower()), None)


def is_address(url: str) -> bool:
    """Tell whether a URL is one that paths can be added to, and that holds no password."""
    found = _URL.fullmatch(url)
    return found is not None and int(found[1] or 1) in _PORTS


def is_same_address(one: str, other: str) -> bool:
    """Tell whether a secret for one URL may go to another. A host's paths may have other owners."""
    return one.rstrip("/") == other.rstrip("/")


def is_openai(url: str) -> bool:
    """Tell whether an address is OpenAI's own, in any region."""
    return bool(_OPENAI.match(url))


def is_azure(url: str) -> bool:
    """Tell whether an address is that of Azure OpenAI."""
    return bool(_AZURE.match(url))


def protocol(connection: Connection) -> Kind:
    """Choose how to speak to a connection. OpenAI itself is spoken to through Responses."""
    is_moved = connection.kind == "openai-compatible" and is_openai(connection.url)
    return "openai" if is_moved else connection.kind


def warning(connection: Connection) -> str | None:
    """Say what a connection's owner must do, if its model is known to be gone."""
    if is_openai(connection.url) and _RETIRED.fullmatch(connection.model):
        return f"OpenAI has retired {connection.model}; {_choose_another(connection)}."
    return None


def how_to_change_model(connection: Connection) -> str:
    """Say what to do about a model that its provider does not have."""
    return f"{connection.model} may be retired or misspelt, so {_choose_another(connection)}"


def with_model_from(connection: Connection, offered: Sequence[str]) -> Connection:
    """Complete a connection that the environment gave with no model, or ask for one.

    Anthropic's smallest model keeps its family's name, and is listed with the newest first.
    """
    if connection.kind == "anthropic" and (small := [each for each in offered if "haiku" in each]):
        return attrs.evolve(connection, model=small[0])
    more = len(offered) - _MODELS_NAMED
    names = ", ".join(offered[:_MODELS_NAMED]) + (f" and {more} more" if more > 0 else "")
    raise Unavailable(
        f"no model is chosen; set {connection.id.upper()}_MODEL for the server, or add a "
        f"connection under Models. The provider offers {names or 'none'}"
    )


def split(line: str, name: str) -> list[str]:
    """Split a command line into words. Of a shell, only its quoting applies."""
    try:
        return platforms.split(line)
    except ValueError as error:
        raise Invalid(f"{name} cannot be split into words: {str(error).lower()}") from None


def _choose_another(connection: Connection) -> str:
    if connection.key_env == f"{connection.id.upper()}_API_KEY":  # it is the environment's
        return f"choose another in {connection.id.upper()}_MODEL"
    return f"choose another under Models, or with `consensus models choose {connection.name}`"


def _check_key_stays(before: Connection, after: Connection, given: Mapping[str, Any]) -> None:
    if is_same_address(before.url, after.url):
        return
    if after.key and not (given.get("key") or "").strip():
        raise Invalid(
            "Key is required, since Url changes and the stored key is only for the old address",
            plain="the address has changed, so type the API key again, or remove the key first",
        )
    if after.key_env and not after.key and given.get("key_env") is None:
        raise Invalid(
            "KeyEnv is required again, since Url changes",
            plain="the address has changed, so give the key again",
        )


def _default_name(connection: Connection) -> str:
    short = connection.kind.removesuffix("-compatible")
    name = connection.kind if connection.is_program else f"{short}-{connection.model}"
    return _NOT_IN_NAME.sub("-", name)[:40]


def _problems(connection: Connection) -> Iterator[str]:
    if _NOT_IN_NAME.search(connection.name) or len(connection.name) > 40:  # noqa: PLR2004
        yield "Name must be 1 to 40 letters, digits, dots, colons or hyphens"
    if connection.is_program and not connection.program:
        yield "Command is required"
    if not (connection.is_program or connection.model):
        yield "Model is required"
    if connection.model.startswith("-") or len(connection.model) > limits.NAME_CHARACTERS:
        yield "Model must be the name of a model"
    if not (connection.is_program or is_address(connection.url)):
        yield "Url must be an http or https address, with no password or query in it"
    if not _KEY.fullmatch(connection.key):
        yield "Key must be printable ASCII with no spaces"
    if not _VARIABLE.fullmatch(connection.key_env):
        yield "KeyEnv must be the name of an environment variable, in capitals; not the key itself"
    for name, (least, most) in _RANGES.items():
        if not least <= getattr(connection, name) <= most:
            yield f"{wire_name(name)} must be from {least} to {most}"
    limits.check_size(connection.prompts.session, limits.REPLY_BYTES, "Prompts.Session")
