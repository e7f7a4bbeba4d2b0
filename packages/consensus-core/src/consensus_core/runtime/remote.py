"""The ways to get a client of a server. They load none of the operations."""

from collections.abc import Callable

from consensus_core.adapters.http.backend import HttpBackend
from consensus_core.adapters.http.loopback import LoopbackTransport
from consensus_core.client.client import Client
from consensus_core.kernel.extras import needing
from consensus_core.rules.access.callers import Credentials, service_name


def connect(url: str, *, token: str | None = None, service: str | None = None) -> Client:
    """Talk to a running server, such as `http://127.0.0.1:3500`."""
    name = None if service is None else service_name(service)
    return over_http(url, lambda: None, token=token, service=name)


def over_http(
    url: str,
    usual_token: Callable[[], str | None],
    *,
    token: str | None,
    service: str | None = None,
) -> Client:
    """Talk to a server anywhere. With no token, `usual_token` is asked at each request."""
    with needing("connect()", "http"):
        from consensus_core.adapters.http.pooled import PooledTransport

    backend = HttpBackend(PooledTransport(url), usual_token)
    return Client(backend, Credentials(token=token, service=service))


def over_loopback(url: str, usual_token: Callable[[], str | None], *, token: str | None) -> Client:
    """Talk to a home's own server, in the same way."""
    return Client(HttpBackend(LoopbackTransport(url), usual_token), Credentials(token=token))
