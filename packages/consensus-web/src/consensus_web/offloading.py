"""Has helper processes answer heavy requests, so that the server stays quick for all others.

A helper is the same application on the same database. It is sent a request on its standard input,
and writes the answer to its standard output.
"""

import io
import os
import pickle
import subprocess
import sys
import threading
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from typing import IO, Any, NamedTuple

from flask import Flask, Response, request
from werkzeug.test import run_wsgi_app

import consensus_core
from consensus_core import Unavailable, offload, registry
from consensus_core.rules import limits, platforms
from consensus_core.rules.settings import ServerSettings
from consensus_web import logs, request_checks, rest
from consensus_web.app import create_app

_MOST = 4
_PATIENCE_SECONDS = 120
_PIECE = 256 * limits.KB
_NICENESS = 10


class HelperConfig(NamedTuple):
    """What a helper needs to be the same application."""

    home: str
    database: str
    settings: ServerSettings
    address: str
    log_format: str


class Helpers:
    """Started as they are needed. One is kept for next time, and all end with the server."""

    def __init__(self, briefing: HelperConfig) -> None:
        self._briefing, self._places = briefing, threading.Semaphore(_MOST)
        self._idle: list[subprocess.Popen[bytes]] = []

    def install(self, app: Flask) -> None:
        """Take over requests with a large body, and those that turn out to be heavy."""

        @app.before_request
        def weigh() -> Response | None:
            operation = registry.operations().get(name := request.endpoint or "")
            # One that waits would keep a helper from others.
            may_leave = (operation and not operation.slow and name != "sign_in") or name == "mcp"
            offload.enabled.set(bool(may_leave) or name.startswith("page."))
            if not (may_leave and rest.may_exceed(offload.HEAVY_BYTES)):
                return None
            request_checks.caller().call("me")  # so that no stranger starts a process
            body = _body()
            return self._answer(body) if len(body) > offload.HEAVY_BYTES else None

        app.register_error_handler(offload.Heavy, lambda _: self._answer(_body()))

    def _answer(self, body: bytes) -> Response:
        environ = {k: v for k, v in request.environ.items() if isinstance(v, str)}
        environ.pop("HTTP_TRANSFER_ENCODING", None)
        if not self._places.acquire(timeout=_PATIENCE_SECONDS):
            raise Unavailable("the server is busy with other large requests; try again")
        try:
            with self._helper(len(body)) as helper:
                _send(helper.stdin, environ, body)
                (status, headers), pieces = _receive(helper.stdout)
        finally:
            self._places.release()
        return Response(pieces, status, headers)

    @contextmanager
    def _helper(self, load: int) -> Iterator[Any]:
        self._idle = [each for each in self._idle if each.poll() is None]
        helper, is_kept = self._idle.pop() if self._idle else self._start(), False
        try:
            yield helper
            # One that has read a large import keeps the memory.
            is_kept = not self._idle and load <= limits.BODY_BYTES
        except (OSError, EOFError, pickle.UnpicklingError):
            raise Unavailable(
                "the process that handled this request ended; check whether it was done"
            ) from None
        finally:
            if is_kept:
                self._idle.append(helper)
            else:
                with suppress(OSError), helper:
                    helper.kill()

    def _start(self) -> subprocess.Popen[bytes]:
        pipes: Any = {"stdin": subprocess.PIPE, "stdout": subprocess.PIPE}
        command = [sys.executable, "-P", "-m", __name__]
        helper = subprocess.Popen(command, **platforms.detached(), **pipes)  # noqa: S603
        _send(helper.stdin, self._briefing, b"")
        return helper


def _body() -> bytes:
    operation = registry.operations().get(request.endpoint or "")
    return rest.read_body(operation.body_limit if operation else limits.BODY_BYTES)


def _send(pipe: Any, head: object, body: bytes) -> None:
    pickle.dump((head, len(body)), pipe)
    for start in range(0, len(body), _PIECE):
        pipe.write(body[start : start + _PIECE])
    pipe.flush()


def _receive(pipe: IO[bytes]) -> tuple[Any, list[bytes]]:
    head, length = pickle.load(pipe)  # noqa: S301 (from our own process)
    pieces = [pipe.read(min(_PIECE, length - start)) for start in range(0, length, _PIECE)]
    if sum(map(len, pieces)) < length:
        raise EOFError
    return head, pieces


def _help() -> None:
    # Whatever an evaluator or a library prints must not get among the answers.
    requests, answers = sys.stdin.buffer, os.fdopen(os.dup(1), "wb")
    os.dup2(2, 1)
    getattr(os, "nice", int)(_NICENESS)
    briefing, _ = _receive(requests)
    logs.configure(briefing.log_format)
    with consensus_core.home(briefing.home, database=briefing.database, works=False) as client:
        client.serve_at(briefing.address)
        app = create_app(client, briefing.settings)
        while True:  # until the server closes the pipe
            environ, pieces = _receive(requests)
            body = b"".join(pieces)
            environ |= {
                "wsgi.input": io.BytesIO(body),
                "wsgi.errors": sys.stderr,
                "CONTENT_LENGTH": str(len(body)),
            }
            answer, status, headers = run_wsgi_app(app, environ, buffered=True)
            _send(answers, (status, list(headers)), b"".join(answer))


if __name__ == "__main__":
    with suppress(BrokenPipeError, EOFError):
        _help()
