"""`/api/mcp`, if a package that speaks the protocol is installed."""

from importlib.metadata import entry_points

from flask import Flask, Response, request

from consensus_core.rules import limits
from consensus_web.answers import json_response
from consensus_web.request_checks import caller
from consensus_web.rest import read_body, vouch_for_body


def install(app: Flask) -> None:
    """Mount the handler that the entry point `consensus.mcp` names."""
    handler = next(iter(entry_points(group="consensus.mcp")), None)
    if handler is None:
        return
    respond = handler.load()

    @app.post("/api/mcp", provide_automatic_options=False)
    def mcp() -> Response:
        vouch_for_body()
        headers = {name.lower(): value for name, value in request.headers}
        status, reply = respond(caller(), read_body(limits.BODY_BYTES), headers, request.args)
        return Response(status=status) if reply is None else json_response(reply, status)
