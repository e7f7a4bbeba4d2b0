"""The route that supervisors and load balancers ask. It needs no token, and so names no cause."""

from flask import Flask, Response

from consensus_core import Client, ConsensusError, __version__
from consensus_web.answers import json_response


def install(app: Flask, client: Client, instance: str) -> None:
    """Serve `/api/health`. `instance` tells this server from any other."""

    @app.get("/api/health")
    def health() -> Response:
        about = {"Version": __version__, "Instance": instance}
        try:
            client.call("me")
            stalls = client.list_stalls().stalls
        except ConsensusError as failure:
            app.logger.error("%s", failure)  # noqa: TRY400
            error = "the server cannot use its data"
            return json_response({"Ok": False, "Error": error, **about}, 503)
        if not stalls:
            return json_response({"Ok": True, **about})
        error = "the server's long work keeps failing; see its log"
        if any(each.store for each in stalls):
            error = "the server cannot save its long work; see its log"
        return json_response({"Ok": False, "Error": error, "Stalls": len(stalls), **about}, 503)
