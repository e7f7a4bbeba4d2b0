"""Tells whether the client of a long request is still there. WSGI itself has no way to ask."""

import selectors
import socket
from collections.abc import Callable, Mapping
from functools import partial
from typing import Any

SOCKET = "consensus.socket"


def probe(environ: Mapping[str, Any]) -> Callable[[], bool] | None:
    """Give a check of a request's connection, or None if its server does not show the socket."""
    found = environ.get(SOCKET) or environ.get("gunicorn.socket") or environ.get("werkzeug.socket")
    return partial(_is_open, found) if found else None


def _is_open(connection: socket.socket) -> bool:
    try:
        with selectors.DefaultSelector() as selector:
            selector.register(connection, selectors.EVENT_READ)
            # A closed connection is readable, and has nothing to read.
            return not selector.select(0) or bool(connection.recv(1, socket.MSG_PEEK))
    except ValueError:  # a TLS socket cannot peek
        return True
    except OSError:
        return False
