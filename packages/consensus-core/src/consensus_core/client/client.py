"""One caller's way in: the same methods and refusals, in process or over HTTP."""

from collections.abc import Callable
from typing import TYPE_CHECKING, Any, Self

import attrs

from consensus_core.client.methods import Methods
from consensus_core.kernel.backend import Answer, Backend, EventStream
from consensus_core.rules import limits
from consensus_core.rules.access.callers import Credentials, service_name
from consensus_core.rules.errors import Forbidden
from consensus_core.rules.wire import Json

if TYPE_CHECKING:
    from consensus_core.rules.governance.votes import GuardVote
    from consensus_core.rules.settings import ServerSettings


class Client(Methods):
    """Every operation, as a method with keyword arguments. Threads may share a client."""

    def __init__(self, backend: Backend, credentials: Credentials, *, owns: bool = True) -> None:
        self._backend, self._credentials, self._owns = backend, credentials, owns

    @property
    def credentials(self) -> Credentials:
        """What this client says of who is calling."""
        return self._credentials

    def as_service(self, name: str) -> "Client":
        """Give a client for an agent that acts for this caller, under the byline `name by you`."""
        return self.acting_as(attrs.evolve(self._credentials, service=service_name(name)))

    def as_agent(self, agent_id: str) -> "Client":
        """Give a client that guards and jobs know by an agent's id."""
        return self.acting_as(attrs.evolve(self._credentials, agent=agent_id))

    def acting_as(self, credentials: Credentials) -> "Client":
        """Give a client for another caller, as a server does for each request."""
        return Client(self._backend, credentials, owns=False)

    def call(
        self, name: str, arguments: Json | None = None, *, idempotency_key: str | None = None
    ) -> Any:
        """Perform an operation by name, with wire JSON in and out.

        A write repeated with the same `idempotency_key` gives its first answer and changes nothing.
        """
        return self.perform(name, arguments, idempotency_key=idempotency_key).body

    def perform(
        self, name: str, arguments: Json | None = None, *, idempotency_key: str | None = None
    ) -> Answer:
        """Do as `call` does, and give the HTTP status too."""
        key = idempotency_key and limits.idempotency_key(idempotency_key)
        given = {} if arguments is None else arguments
        return self._backend.perform(name, given, self._credentials, key)

    def events(self, after: str | None = None) -> EventStream:
        """Follow every change that this caller may see: after a cursor, or from now."""
        return self._backend.events(self._credentials, after)

    def own_settings(self) -> "ServerSettings":
        """Read the settings file with its secrets, as a server must. Not over HTTP."""
        if self._credentials != Credentials():
            raise Forbidden("only the program that opened the database may read its secrets")
        return self._backend.settings()

    def serve_at(self, address: str) -> None:
        """Say where this process serves the API, so that it can run agent programs."""
        self._backend.serve_at(address)

    def register_evaluator(
        self, action_type: str, evaluator: Callable[[Json], "GuardVote"], *, name: str | None = None
    ) -> None:
        """Have a function vote on each action of a type, a new one or one that ships.

        It takes the payload and gives a `GuardVote`. It lasts as long as this process.
        """
        name = limits.label(name or getattr(evaluator, "__name__", "custom"), "name")
        self._backend.add_evaluator(limits.label(action_type, "action_type"), name, evaluator)

    def close(self) -> None:
        """Let go of the database or server. Closing a client made from another does nothing."""
        if self._owns:
            self._backend.close()

    def __enter__(self) -> Self:
        """Give the client, which closes with the block."""
        return self

    def __exit__(self, *_: object) -> None:
        """Close the client."""
        self.close()
