"""The `Models` port. Each kind of connection is a module with `ask` and `check`, loaded on use."""

import os
from collections.abc import Iterable
from importlib import import_module
from typing import Any

import attrs

from consensus_core.extras import needing
from consensus_core.ports import Listener, Stop
from consensus_core.rules.errors import Unavailable
from consensus_core.rules.runs.connections import Checked, Connection, new
from consensus_core.rules.runs.conversation import Request, Said, Turn
from consensus_core.rules.runs.transcripts import scrubbed
from consensus_core.rules.wire import from_wire, to_wire
from consensus_core.stopping import Signal

_CHECK_SECONDS = 60
# The agent programs read these themselves.
_USUAL_KEYS = (
    "ANTHROPIC_API_KEY", "ANTHROPIC_AUTH_TOKEN", "CLAUDE_CODE_OAUTH_TOKEN",
    "OPENAI_API_KEY", "CODEX_API_KEY",
)  # fmt: skip
_BY_VARIABLE = {
    "ANTHROPIC": ("anthropic", "https://api.anthropic.com", "/v1", "claude-haiku-4-5"),
    "OPENAI": ("openai-compatible", "https://api.openai.com/v1", "", "gpt-5-mini"),
}


class Providers:
    """Every kind of connection."""

    def ask(self, connection: Connection, request: Request, listener: Listener, stop: Stop) -> Turn:
        """Get a model's next turn."""
        turn: Turn = _kind(connection).ask(connection, request, listener, stop)
        return turn

    def ask_once(self, connection: Connection, request: Request, seconds: float) -> str:
        """Get one answer within some time."""
        secrets = self.secrets([connection]).values()
        with Signal().after(min(seconds, connection.timeout)) as stop:
            try:
                return str(scrubbed(self.ask(connection, request, Listener(), stop).text, secrets))
            except Unavailable as failure:
                raise Unavailable(scrubbed(failure.message, secrets)) from None

    def check(self, connection: Connection) -> Checked:
        """Try a connection. Where a look does not settle it, ask the model for one word."""
        with Signal().after(_CHECK_SECONDS) as stop:
            try:
                found, settled = _kind(connection).check(connection, stop)
                if not settled:
                    greeting = Request(messages=[Said("Answer with the one word: ready")])
                    self.ask(attrs.evolve(connection, retries=0), greeting, Listener(), stop)
            except Unavailable as failure:
                found = Checked(ok=False, error=failure.message)
        return from_wire(scrubbed(to_wire(found), self.secrets([connection]).values()), Checked)

    def from_environment(self) -> Connection | None:
        """Make a connection of the variables that the providers' own libraries read."""
        for prefix, (kind, base, path, model) in _BY_VARIABLE.items():
            if os.environ.get(f"{prefix}_API_KEY", "").strip():
                fields = {
                    "kind": kind,
                    "url": (os.environ.get(f"{prefix}_BASE_URL") or base).rstrip("/") + path,
                    "model": os.environ.get(f"{prefix}_MODEL") or model,
                    "key_env": f"{prefix}_API_KEY",
                }
                return new(prefix.lower(), fields)
        return None

    def secrets(self, connections: Iterable[Connection]) -> dict[str, str]:
        """Give every key that we know of, by its variable or else its connection's id."""
        connections = list(connections)
        variables = (*_USUAL_KEYS, *(each.key_env for each in connections))
        kept = {each.id: each.key for each in connections if each.key}
        return kept | {name: os.environ[name].strip() for name in variables if name in os.environ}


def _kind(connection: Connection) -> Any:
    with needing("a run", "runs"):
        return import_module(f"{__name__}.{connection.kind.replace('-', '_')}")
