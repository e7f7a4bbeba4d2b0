"""What the server is measured against: Flask on the same gevent server, with nothing of ours."""

from gevent import monkey

monkey.patch_all()

import socket  # noqa: E402
from collections.abc import Iterator  # noqa: E402

import click  # noqa: E402
from flask import Flask, Response  # noqa: E402
from gevent.pywsgi import WSGIServer  # noqa: E402
from gevent.queue import Queue  # noqa: E402

app, listeners = Flask(__name__), []


@app.get("/hello")
def hello() -> dict[str, str]:
    """Answer."""
    return {"hello": "world"}


@app.get("/api/events")
def events() -> Response:
    """Listen."""

    def frames() -> Iterator[str]:
        listeners.append(own := Queue())
        yield ": connected\n\n"
        yield from own

    return Response(frames(), mimetype="text/event-stream")


@app.post("/broadcast")
def broadcast() -> dict[str, str]:
    """Tell every listener."""
    for each in listeners:
        each.put('event: change\ndata: {"Plan": "pln-000-000-000", "Kind": "title"}\nid: 1\n\n')
    return {}


listener = socket.create_server(("127.0.0.1", 0), backlog=2048)
listener.setsockopt(socket.IPPROTO_TCP, socket.TCP_NODELAY, 1)
click.echo(f"127.0.0.1:{listener.getsockname()[1]}")
WSGIServer(listener, app, log=None).serve_forever()
