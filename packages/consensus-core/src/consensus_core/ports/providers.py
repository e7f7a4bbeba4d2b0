"""The providers of models. Only the gateway is given them."""

from collections.abc import Iterable
from typing import Protocol

from consensus_core.ports.work import Listener, Stop
from consensus_core.rules.errors import Unavailable
from consensus_core.rules.runs.connections import Connection
from consensus_core.rules.runs.conversation import Request, Turn


class Refused(Unavailable):
    """A provider's answer that the same request would get again. `code` is its HTTP status."""

    def __init__(self, message: str, code: int) -> None:
        super().__init__(message)
        self.code = code


class Providers(Protocol):
    """Every kind of connection, with nothing masked or counted. A failure is an `Unavailable`."""

    def ask(self, connection: Connection, request: Request, listener: Listener, stop: Stop) -> Turn:
        """Get a model's next turn. An agent program makes its calls itself, and gives the last."""

    def models(self, connection: Connection, stop: Stop) -> list[str]:
        """List the models that a connection's provider offers. A program lists none."""

    def inspect(self, connection: Connection, stop: Stop) -> str:
        """Look for a fault that shows with no model asked. Give a name for what would answer."""

    def from_environment(self) -> Connection | None:
        """Give a connection by ANTHROPIC_API_KEY or OPENAI_API_KEY. It may name no model."""

    def secrets(self, connections: Iterable[Connection]) -> dict[str, str]:
        """Give every key that is known here, by its environment variable if it has one."""
