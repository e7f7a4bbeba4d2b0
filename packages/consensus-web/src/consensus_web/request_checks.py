"""What every request passes first: is it meant for us, and who sends it?

On a Local server a bare request is the owner's, and on any other a cookie is sent unasked, so
another site's page must not be able to make one. A foreign Host is a DNS rebinding; a foreign
Origin or Sec-Fetch-Site is another site's page.
"""

import re
from urllib.parse import quote, unquote

from flask import Flask, Response, g, request

from consensus_core import Client, Credentials, Forbidden, Unauthorized
from consensus_core.rules.access.callers import service_name
from consensus_core.rules.settings import ServerSettings
from consensus_web import clerk, connections, proxies

_LOOPBACK = ("localhost", "127.0.0.1", "[::1]")
_PORT = re.compile(r":[0-9]+\Z")
_SAFE_HEADERS = {
    "Cache-Control": "no-store",
    "X-Content-Type-Options": "nosniff",
    "Referrer-Policy": "same-origin",
    "Content-Security-Policy": "default-src 'none'; style-src 'unsafe-inline'; img-src data:",
    "X-Frame-Options": "DENY",
}


def install(app: Flask, client: Client, settings: ServerSettings) -> None:
    """Check every request to an application."""
    proxies.install(app, settings.trusted_proxies)

    @app.before_request
    def admit() -> None:
        g.owner, g.settings = client, settings
        g.stranger = not settings.trusts_requests or proxies.passed_through()
        _check_host(settings)
        _check_site()
        if not g.stranger:  # then its Host is loopback, and shows where any WSGI server listens
            client.serve_at(_address())

    @app.after_request
    def protect(response: Response) -> Response:
        given = {name for name, _ in response.headers}
        response.headers.extend(each for each in _SAFE_HEADERS.items() if each[0] not in given)
        return response


def caller() -> Client:
    """Give the client of whoever sent this request."""
    if "client" not in g:
        g.client = showing(_bearer(), _session())
    client: Client = g.client
    return client


def showing(token: str | None, session: str | None = None) -> Client:
    """Give the client of whoever has a token, ours or Clerk's, or else a session."""
    service, server = request.headers.get("X-Consensus-Service"), owner()
    is_jwt = token is not None and token.count(".") == 2  # noqa: PLR2004
    issuer = server.own_settings().clerk_api if is_jwt else None
    return server.acting_as(
        Credentials(
            service=None if service is None else service_name(service),
            token=None if issuer else token,
            session=None if token else session,
            clerk=clerk.verify(token, issuer, request.host) if token and issuer else None,
            agent=unquote(request.headers.get("X-Consensus-Agent", "")) or None,
            stranger=g.stranger,
            address=_address(),
            is_connected=connections.probe(request.environ),
        )
    )


def owner() -> Client:
    """Give the server's own client."""
    client: Client = g.owner
    return client


def running_settings() -> ServerSettings:
    """Give the settings that this server was started with."""
    settings: ServerSettings = g.settings
    return settings


def is_stranger() -> bool:
    """Tell whether this request must show who sends it."""
    return bool(g.stranger)


def cookie_name() -> str:
    """Name the session's cookie. A browser sends one to every port of a host."""
    port = _PORT.search(request.host)
    prefix = "__Host-" if is_secure() else ""  # which no neighbouring site can set
    return f"{prefix}consensus{port[0].replace(':', '-') if port else ''}"


def is_secure() -> bool:
    """Tell whether the browser reached us over TLS."""
    url = g.settings.url.rstrip("/").lower()
    return request.scheme in ("https", "wss") or url == f"https://{request.host.lower()}"


def _address() -> str:
    """Give where the request reached us. Werkzeug's `root_url` takes several times as long."""
    return f"{request.scheme}://{request.host}{quote(request.root_path)}"


def _session() -> str | None:
    return request.cookies.get(cookie_name()) if "HTTP_COOKIE" in request.environ else None


def _bearer() -> str | None:
    if (authorization := request.headers.get("Authorization")) is None:
        return None
    scheme, _, token = authorization.partition(" ")
    if scheme.lower() != "bearer":
        raise Unauthorized("unknown token")
    return token.strip()


def _check_host(settings: ServerSettings) -> None:
    host = _PORT.sub("", request.headers.get("Host", "")).lower()
    if host in (*_LOOPBACK, *settings.hosts):
        return
    if settings.hosts:
        raise Forbidden("that Host is not this server's Url, nor one of its AllowedHosts")
    if settings.scope != "Public":
        raise Forbidden("a Local server answers only to the Host localhost or 127.0.0.1")


def _check_site() -> None:
    host, origin = request.headers.get("Host", ""), request.headers.get("Origin")
    site = request.headers.get("Sec-Fetch-Site")
    if origin is not None and origin.lower().partition("://")[2] != host.lower():
        raise Forbidden(
            "the request comes from another site's page (its Origin is not this server)"
        )
    if site not in (None, "none", "same-origin") and not _follows_link():
        raise Forbidden("the request comes from another site's page; open the address yourself")
    by_cookie = _session() is not None and "Authorization" not in request.headers
    if by_cookie and request.method not in ("GET", "HEAD") and not (origin or site):
        raise Forbidden("a write with a cookie must have an Origin; a program sends a token")


def _follows_link() -> bool:
    """Tell whether a teammate opens a screen from a link elsewhere. That site cannot read it."""
    in_tab = request.headers.get("Sec-Fetch-Dest") == "document"
    return in_tab and request.method == "GET" and is_stranger() and "page" in request.blueprints
