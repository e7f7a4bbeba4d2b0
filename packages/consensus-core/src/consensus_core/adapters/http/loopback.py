"""Reaches a home's own server with the standard library, since httpx takes long to import."""

from contextlib import closing, suppress
from functools import cached_property
from http.client import HTTPConnection, HTTPException
from urllib.parse import urlsplit

from consensus_core.adapters.http.transport import (
    CONNECT_SECONDS,
    Request,
    Response,
    Stream,
    Transport,
    unreachable,
)


class LoopbackTransport:
    """The `Transport` for plain HTTP on this machine, where a connection costs next to nothing."""

    def __init__(self, url: str) -> None:
        self.address = url

    def send(self, request: Request) -> Response:
        """Send a request on a connection of its own."""
        connection = HTTPConnection(urlsplit(self.address).netloc, timeout=CONNECT_SECONDS)
        try:
            with closing(connection):
                connection.connect()
                connection.sock.settimeout(request.seconds)
                with suppress(ConnectionError):  # a server may refuse a body without reading it
                    connection.request(
                        request.method, request.target, request.body, request.headers
                    )
                with connection.getresponse() as response:
                    return Response(
                        response.status, response.getheader("Content-Type", ""), response.read()
                    )
        except (OSError, HTTPException) as error:
            raise unreachable(self.address, error) from error

    def stream(self, request: Request) -> Stream | Response:
        """Leave a stream to httpx. Unlike ours, its streams can be closed by another thread."""
        return self._pooled.stream(request)

    def close(self) -> None:
        """Close the connections of any streams."""
        if "_pooled" in vars(self):
            self._pooled.close()

    @cached_property
    def _pooled(self) -> Transport:
        from consensus_core.adapters.http.pooled import PooledTransport  # noqa: PLC0415

        return PooledTransport(self.address)
