"""What the HTTP backend needs of whatever carries its requests."""

from collections.abc import Callable, Iterator, Mapping
from typing import NamedTuple, Protocol

from consensus_core.rules.errors import Unavailable

CONNECT_SECONDS = 10


class Request(NamedTuple):
    """`target` is the path and the query, escaped. `seconds` bounds each wait for the server."""

    method: str
    target: str
    headers: Mapping[str, str]
    body: bytes | None
    seconds: float


class Response(NamedTuple):
    """A whole answer."""

    status: int
    media_type: str
    body: bytes


class Stream(NamedTuple):
    """A successful answer that is still arriving."""

    lines: Iterator[str]
    close: Callable[[], None]


class Transport(Protocol):
    """Reaches one server. Threads may share it."""

    # For messages, so it has no password.
    address: str

    def send(self, request: Request) -> Response:
        """Send a request, and read its answer."""

    def stream(self, request: Request) -> Stream | Response:
        """Send a request. A success is given as it arrives, and anything else whole."""

    def close(self) -> None:
        """Close the connections."""


def unreachable(address: str, error: Exception) -> Unavailable:
    """Word a failure to reach a server, or to hear all of its answer."""
    return Unavailable(
        f"cannot reach the server at {address}: {str(error) or type(error).__name__}"
    )
