"""Requests that come by way of a proxy."""

from collections.abc import Iterable, Sequence
from functools import lru_cache
from ipaddress import IPv6Address, ip_address, ip_network
from typing import Any

from flask import Flask, request
from werkzeug.middleware.proxy_fix import ProxyFix

_LOOPBACK = ("127.0.0.0/8", "::1")
_TRACES = ("HTTP_FORWARDED", "HTTP_VIA", "HTTP_X_FORWARDED_", "HTTP_X_REAL_IP")


def install(app: Flask, trusted: Sequence[str]) -> None:
    """Believe the X-Forwarded headers of this machine, and of some other addresses."""
    networks = [ip_network(each, strict=False) for each in (*_LOOPBACK, *trusted)]
    direct, forwarded = app.wsgi_app, ProxyFix(app.wsgi_app, x_for=1, x_proto=1, x_host=1)

    def choose(environ: dict[str, Any], start_response: Any) -> Iterable[bytes]:
        peer = _address(environ.get("REMOTE_ADDR")) if _has_traces(environ) else None
        believed = peer is not None and any(peer in network for network in networks)
        return (forwarded if believed else direct)(environ, start_response)

    app.wsgi_app = choose  # type: ignore[method-assign]


def passed_through() -> bool:
    """Tell whether a request shows any sign of coming from beyond this machine."""
    peer = _address(request.remote_addr)
    return (
        (peer is not None and not peer.is_loopback)
        # An nginx that was told nothing adds no header, but it does speak HTTP/1.0.
        or request.environ.get("SERVER_PROTOCOL") == "HTTP/1.0"
        or _has_traces(request.environ)
    )


def _has_traces(environ: dict[str, Any]) -> bool:
    return any(name.startswith(_TRACES) for name in environ)


@lru_cache(maxsize=1024)
def _address(text: str | None) -> Any:
    try:
        address = ip_address(text or "")
    except ValueError:
        return None
    return (address.ipv4_mapped or address) if isinstance(address, IPv6Address) else address
