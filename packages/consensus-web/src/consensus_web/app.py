"""The Flask application."""

from flask import Flask, Response

from consensus_core import Client
from consensus_core.rules.settings import ServerSettings
from consensus_web import (
    council_stream,
    health,
    mcp_route,
    page,
    pictures,
    refusals,
    request_checks,
    rest,
    sign_in,
    streams,
)
from consensus_web.answers import json_response
from consensus_web.openapi import describe_api


def create_app(
    client: Client, settings: ServerSettings | None = None, *, instance: str = ""
) -> Flask:
    """Make a WSGI application that serves the database of `client`, a client of its owner.

    Without `settings` it takes the stored ones. `instance` tells this server from any other.
    """
    app = Flask(__name__, static_folder=None)
    app.url_map.merge_slashes = False
    request_checks.install(app, client, settings or client.read_settings().settings)
    refusals.install(app)
    rest.install(app)
    pictures.install(app)
    sign_in.install(app)
    streams.install(app)
    council_stream.install(app)
    mcp_route.install(app)
    page.install(app)
    health.install(app, client, instance)

    @app.get("/api/openapi.json")
    def openapi() -> Response:
        return json_response(describe_api())

    @app.get("/instructions")
    def guide() -> Response:
        return Response(request_checks.caller().instructions(), mimetype="text/plain")

    return app
