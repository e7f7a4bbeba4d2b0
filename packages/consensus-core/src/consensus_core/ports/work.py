"""Long work: models, and whatever runs and stops it."""

from collections.abc import Callable, Iterable
from contextlib import AbstractContextManager
from typing import Protocol

from consensus_core.rules.runs.connections import Checked, Connection
from consensus_core.rules.runs.conversation import Request, ToolCall, Turn, Usage
from consensus_core.rules.supervision import Stall


class Stop(Protocol):
    """Tells work to end, by raising in it."""

    @property
    def seconds_left(self) -> float:
        """How long the work may yet take, which may be infinite."""

    def within(self, seconds: float) -> AbstractContextManager["Stop"]:
        """Give a part of the work a signal of its own, which comes with this one or in time."""

    def check(self) -> None:
        """Raise if the work is to end."""

    def sleep(self, seconds: float) -> None:
        """Wait, but raise as soon as the work is to end."""

    def calling(self, interrupt: Callable[[], None]) -> AbstractContextManager[None]:
        """Have `interrupt` called, if the work is to end during a block that cannot check."""


class Listener:
    """Hears a model at work. This one lets it all pass."""

    def hears(self, words: str) -> None:
        """Take more of what the model says."""

    def notes(self, text: str) -> None:
        """Take a remark that is not the model's."""

    def starts_again(self, reason: str) -> None:
        """Forget the words of a reply that broke off."""

    def waits(self, reason: str, seconds: float) -> None:
        """Take a pause before a request is tried again, as it starts."""

    def calls(self, call: ToolCall) -> None:
        """Take a call as it starts."""

    def gets(self, call_id: str, result: str, *, failed: bool) -> None:
        """Take the result of a call."""

    def spends(self, usage: Usage) -> None:
        """Count the tokens of one request, even one that failed."""

    def exits(self, code: int) -> None:
        """Take a program's exit code."""


class Models(Protocol):
    """The gateway to every kind of connection. A failure is an `Unavailable`.

    No secret goes to a model, or comes back in its words or in a failure.
    """

    def ask(self, connection: Connection, request: Request, listener: Listener, stop: Stop) -> Turn:
        """Get a model's next turn. An agent program makes its calls itself, and gives the last."""

    def ask_once(self, connection: Connection, request: Request, seconds: float) -> str:
        """Get one answer within some time."""

    def check(self, connection: Connection) -> Checked:
        """Try a connection."""

    def offered(self, connection: Connection) -> list[str]:
        """List the models of a connection's provider."""

    def masker(self, connection: Connection) -> Callable[[str], str]:
        """Give what masks a text as it would be for a model, for one that is cut or kept first."""

    def from_environment(self) -> Connection | None:
        """Give a connection by ANTHROPIC_API_KEY, or else OPENAI_API_KEY, if either is set."""

    def secrets(self, connections: Iterable[Connection]) -> dict[str, str]:
        """Give every key that is known here, by its environment variable if it has one."""


class Worker(Protocol):
    """What carries out long work for this process."""

    @property
    def address(self) -> str | None:
        """Where agent programs can reach this process, if it is a server."""

    def serve_at(self, address: str) -> None:
        """Learn that address."""

    def wake(self, own: str | None = None) -> None:
        """Look at the stored work now. `own` is the id of some that was asked for through us."""

    def stalls(self) -> list[Stall]:
        """List the steps that this process is trying again."""

    def close(self) -> None:
        """Stop what is under way."""
