"""The `Providers` port. Each kind of connection is a module, loaded on use.

A module has `ask`, and may have `models` and `inspect`.
"""

import os
from collections.abc import Iterable
from importlib import import_module
from typing import Any

import attrs

from consensus_core.kernel.extras import needing
from consensus_core.ports import Listener, Stop
from consensus_core.ports.providers import Refused
from consensus_core.rules.runs import connections
from consensus_core.rules.runs.connections import Connection, Kind
from consensus_core.rules.runs.conversation import Request, Turn

# The agent programs read these themselves.
_USUAL_KEYS = (
    "ANTHROPIC_API_KEY", "ANTHROPIC_AUTH_TOKEN", "CLAUDE_CODE_OAUTH_TOKEN",
    "OPENAI_API_KEY", "CODEX_API_KEY",
)  # fmt: skip
_BY_VARIABLE = {
    "ANTHROPIC": ("anthropic", "https://api.anthropic.com", "/v1"),
    "OPENAI": ("openai-compatible", "https://api.openai.com/v1", ""),
}
# The words with which one of OpenAI's two APIs sends us to the other: for a model that calls tools
# only through Responses, and for a key that is restricted to Chat Completions.
_REFERRALS: dict[Kind, tuple[str, Kind]] = {
    "openai-compatible": ("/v1/responses", "openai"),
    "openai": ("api.responses.write", "openai-compatible"),
}


class Providers:
    """Every kind of connection."""

    def __init__(self) -> None:
        self._referred: dict[Connection, Kind] = {}

    def ask(self, connection: Connection, request: Request, listener: Listener, stop: Stop) -> Turn:
        """Get a model's next turn."""
        route = attrs.evolve(connection, max_tokens=0)  # which varies from request to request
        kind = self._referred.get(route) or connections.protocol(connection)
        try:
            turn: Turn = _module(kind).ask(connection, request, listener, stop)
        except Refused as refusal:
            if connection.kind != "openai-compatible" or _REFERRALS[kind][0] not in refusal.message:
                raise
            kind = _REFERRALS[kind][1]
            turn = _module(kind).ask(connection, request, listener, stop)
            self._referred[route] = kind
        return turn

    def models(self, connection: Connection, stop: Stop) -> list[str]:
        """List the models that a connection's provider offers."""
        return [] if connection.is_program else _module(connection.kind).models(connection, stop)

    def inspect(self, connection: Connection, stop: Stop) -> str:
        """Look for a fault that shows with no model asked. Give a name for what would answer."""
        look = getattr(_module(connection.kind), "inspect", None)
        return str(look(connection, stop)) if look else connection.model

    def from_environment(self) -> Connection | None:
        """Make a connection of the variables that the providers' own libraries read."""
        for prefix, (kind, base, path) in _BY_VARIABLE.items():
            if os.environ.get(f"{prefix}_API_KEY", "").strip():
                model = os.environ.get(f"{prefix}_MODEL", "").strip()
                fields = {
                    "kind": kind,
                    "url": (os.environ.get(f"{prefix}_BASE_URL") or base).rstrip("/") + path,
                    "model": model or "default",
                    "key_env": f"{prefix}_API_KEY",
                }
                return attrs.evolve(connections.new(prefix.lower(), fields), model=model)
        return None

    def secrets(self, connections: Iterable[Connection]) -> dict[str, str]:
        """Give every key that we know of, by its variable or else its connection's id."""
        connections = list(connections)
        variables = (*_USUAL_KEYS, *(each.key_env for each in connections))
        kept = {each.id: each.key for each in connections if each.key}
        return kept | {name: os.environ[name].strip() for name in variables if name in os.environ}


def _module(kind: Kind) -> Any:
    with needing("a run", "runs"):
        return import_module(f"{__name__}.{kind.replace('-', '_')}")
