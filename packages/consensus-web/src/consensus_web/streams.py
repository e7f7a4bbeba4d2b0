"""The event log as Server-Sent Events, and over a WebSocket."""

import json
import threading
from collections.abc import Iterator
from contextlib import suppress
from functools import lru_cache

from flask import Flask, Response, g, request
from flask_sock import Sock
from simple_websocket import ConnectionClosed, Server

from consensus_core import ConsensusError, Event, EventStream, to_wire
from consensus_core.rules.wire import Json
from consensus_web.request_checks import caller

# The page sends nothing, so a large message can only be a mistake.
_SOCKET_OPTIONS = {"max_message_size": 4096, "ping_interval": 25}


def install(app: Flask) -> None:
    """Serve both streams."""
    app.config["SOCK_SERVER_OPTIONS"] = _SOCKET_OPTIONS

    @app.get("/api/events")
    def events() -> Response:
        frames = _frames(_open())
        return Response(frames, mimetype="text/event-stream", headers={"X-Accel-Buffering": "no"})

    @app.before_request
    def open_before_handshake() -> None:
        # Afterwards a refusal could no longer be an HTTP status.
        if request.endpoint == "socket":
            g.stream = _open()

    @Sock(app).route("/api/socket")  # type: ignore[untyped-decorator]
    def socket(connection: Server) -> None:
        # The connection ends only when this returns, so this thread watches for the close.
        with g.stream:
            threading.Thread(target=_send_events, args=[g.stream, connection], daemon=True).start()
            while True:
                connection.receive()


def _send_events(stream: EventStream, connection: Server) -> None:
    with suppress(ConnectionClosed, OSError):
        connection.send(json.dumps({"Kind": "connected", "Cursor": stream.cursor}))
        with suppress(ConsensusError):
            for event in stream.beats():
                body = _message(event) if event else {"Kind": "heartbeat"}
                connection.send(json.dumps({**body, "Cursor": stream.cursor}))
        connection.close()


def _message(event: Event) -> Json:
    """Add the project of a run, a council or a board, so that a page can tell if it is its own."""
    is_placed = event.plan or event.project or not event.audience
    message: Json = to_wire(event)
    return message if is_placed else message | {"Audience": event.audience}


def _open() -> EventStream:
    after = (
        request.headers.get("Last-Event-ID")
        or request.args.get("After")
        or request.args.get("after")
    )
    return caller().events(after or None)


def _frames(stream: EventStream) -> Iterator[str]:
    # The id is here too, so that a client cut off before its first event still resumes.
    yield f": connected\nid: {stream.cursor}\n\n"
    with stream, suppress(ConsensusError):
        for event in stream.beats():
            if event:
                yield _frame(event)
            else:
                yield ": heartbeat\n\n"


@lru_cache(maxsize=256)  # every listener is sent the same
def _frame(event: Event) -> str:
    return f"event: change\ndata: {json.dumps(to_wire(event))}\nid: {event.cursor}\n\n"
