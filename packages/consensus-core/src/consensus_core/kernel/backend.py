"""What a client needs of whatever stands behind it: a database here, or a server elsewhere."""

from collections.abc import Callable, Iterator
from typing import TYPE_CHECKING, Any, NamedTuple, Protocol, Self

from consensus_core.rules.access.callers import Credentials
from consensus_core.rules.events import Event
from consensus_core.rules.wire import Json

if TYPE_CHECKING:
    from consensus_core.rules.governance.guards import Evaluator
    from consensus_core.rules.settings import ServerSettings

HEARTBEAT_SECONDS = 25


class Answer(NamedTuple):
    """An operation's HTTP status and its wire JSON; or for a report, its text."""

    status: int
    body: Any


class EventStream:
    """Events as they happen. Open another after its `cursor` to go on with no gap."""

    def __init__(
        self, cursor: str, beats: Iterator[Event | None], close: Callable[[], None] | None = None
    ) -> None:
        self.cursor = cursor
        self._beats, self._close = beats, close
        self._closed = False

    def __iter__(self) -> Iterator[Event]:
        """Give each event, waiting for as long as it takes."""
        return filter(None, self.beats())

    def beats(self) -> Iterator[Event | None]:
        """Give each event, and None whenever a while has passed without one."""
        for event in self._beats:
            if self._closed:
                return
            self.cursor = event.cursor if event else self.cursor
            yield event

    def close(self) -> None:
        """End the stream."""
        self._closed = True
        if self._close:
            self._close()

    def __enter__(self) -> Self:
        """Give the stream, which closes with the block."""
        return self

    def __exit__(self, *_: object) -> None:
        """Close the stream."""
        self.close()


class Backend(Protocol):
    """Performs operations."""

    def perform(
        self, name: str, arguments: Json, credentials: Credentials, key: str | None
    ) -> Answer:
        """Perform an operation, or raise its refusal. `key` is an idempotency key."""

    def events(self, credentials: Credentials, after: str | None) -> EventStream:
        """Follow the events after a cursor, or from now."""

    def settings(self) -> "ServerSettings":
        """Read the settings file with its secrets, which only its own process may."""

    def serve_at(self, address: str) -> None:
        """Learn where agent programs can reach this process."""

    def add_evaluator(self, action_type: str, name: str, evaluator: "Evaluator") -> None:
        """Give this process's guards another evaluator."""

    def close(self) -> None:
        """Let go of the database or the server."""
