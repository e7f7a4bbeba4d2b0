"""Reaches a server anywhere: through proxies and TLS, on connections that are kept open."""

from collections.abc import Iterator
from contextlib import contextmanager

import httpx

from consensus_core.adapters.http.proxies import may_use_proxy
from consensus_core.adapters.http.transport import (
    CONNECT_SECONDS,
    Request,
    Response,
    Stream,
    unreachable,
)
from consensus_core.rules.errors import Invalid


class PooledTransport:
    """The `Transport` for any address."""

    def __init__(self, url: str) -> None:
        try:
            base = httpx.URL(url.rstrip("/").removesuffix("/api"))
        except httpx.InvalidURL:
            base = httpx.URL()
        if base.scheme not in ("http", "https") or not base.host:
            raise Invalid(f"{url!r} is not a server's address, such as http://127.0.0.1:3500")
        self.address = str(base.copy_with(userinfo=b""))
        self._http = httpx.Client(
            base_url=base,
            limits=httpx.Limits(max_connections=None),
            trust_env=may_use_proxy(base),
            # Loading the certificates is slow, and plain HTTP has no use for them.
            verify=base.scheme == "https",
        )

    def send(self, request: Request) -> Response:
        """Send a request, and read its answer."""
        with self._reaching():
            return _whole(self._http.send(self._built(request)))

    def stream(self, request: Request) -> Stream | Response:
        """Send a request. A success is given as it arrives, and anything else whole."""
        with self._reaching():
            response = self._http.send(self._built(request), stream=True)
            if not response.is_success:
                return _whole(response)
        return Stream(self._lines(response), response.close)

    def close(self) -> None:
        """Close the connections."""
        self._http.close()

    def _built(self, request: Request) -> httpx.Request:
        return self._http.build_request(
            request.method,
            request.target,
            headers=request.headers,
            content=request.body,
            timeout=httpx.Timeout(request.seconds, connect=CONNECT_SECONDS),
        )

    def _lines(self, response: httpx.Response) -> Iterator[str]:
        with self._reaching():
            yield from response.iter_lines()

    @contextmanager
    def _reaching(self) -> Iterator[None]:
        try:
            yield
        except httpx.InvalidURL as error:
            raise Invalid(f"an argument does not fit in a URL: {error}") from None
        except httpx.RequestError as error:
            raise unreachable(self.address, error) from error


def _whole(response: httpx.Response) -> Response:
    return Response(response.status_code, response.headers.get("Content-Type", ""), response.read())
