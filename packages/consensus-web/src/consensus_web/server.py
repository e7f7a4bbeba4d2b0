"""Listens with gevent until it is told to stop. Nothing else in the package knows of gevent."""

import errno
import gc
import logging
import os
import platform
import re
import secrets
import signal
import socket
import threading
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from hashlib import sha256
from pathlib import Path
from typing import Any

import attrs
import click
import gevent
from gevent.pool import Pool
from gevent.pywsgi import WSGIHandler, WSGIServer

import consensus_core
from consensus_core import Client, ConsensusError, Credentials, Home, NotFound, Unavailable
from consensus_core.rules import commands
from consensus_web import connections, logs
from consensus_web.app import create_app
from consensus_web.offloading import HelperConfig, Helpers
from consensus_web.page import sample

_ADDRESSES = {"Local": "127.0.0.1", "Public": "0.0.0.0"}  # noqa: S104
_IN_MEMORY = re.compile(r"(sqlite[^:]*:///?)?(:memory:)?(\?.*)?")
_BACKLOG = 2048
# On Windows, gevent keeps a thread for each pipe that it reads. Past its usual ten, others wait.
_MOST_THREADS = 256
_OBJECTS_BETWEEN_COLLECTIONS = 20_000
# How long the requests under way have to finish. Streams never do, and are cut.
_GRACE_SECONDS = 0.2

_logger = logging.getLogger(__name__)


class _Handler(WSGIHandler):
    def get_environ(self) -> dict[str, Any]:
        return {**super().get_environ(), "RAW_URI": self.path, connections.SOCKET: self.socket}

    def log_request(self) -> None:
        if _logger.isEnabledFor(logging.INFO):
            # With no query, which may hold what someone searched for.
            path, took = str(self.path).partition("?")[0], self.time_finish - self.time_start
            facts = {"method": self.command, "path": path, "status": self.code}
            _logger.info("request", extra=facts | {"milliseconds": round(1000 * took, 1)})

    def process_result(self) -> None:
        if self.status or self.result:
            super().process_result()
        else:  # a WebSocket has ended, and no HTTP answer may follow it
            self.close_connection = True


def run(
    home: Path | None,
    database: str | None,
    overrides: dict[str, Any],
    *,
    browse: bool,
    log_format: str = "text",
) -> None:
    """Serve a home until Ctrl-C, SIGTERM or `consensus stop`."""
    logs.configure(log_format)
    say = _logger.info if log_format == "json" else click.echo
    stop = threading.Event()
    for number in (signal.SIGINT, signal.SIGTERM):
        gevent.signal_handler(number, stop.set)
    gevent.get_hub().threadpool.maxsize = _MOST_THREADS
    # Settled once, since every helper must open the very same one.
    database = database or Home(home).database()
    with consensus_core.home(home, database=database) as client:
        stored = client.read_settings()
        for warning in stored.warnings:
            _logger.warning("In %s, %s", stored.path, warning)
        settings = attrs.evolve(stored.settings, **overrides)
        if settings.scope == "None":
            raise Unavailable("Scope is None, so there is nothing to listen on; try --scope Local")
        instance = secrets.token_hex(8)
        listener = _listen(_ADDRESSES[settings.scope], settings.port, home)
        port = listener.getsockname()[1]
        settings = attrs.evolve(settings, port=port)
        address, requests = f"http://127.0.0.1:{port}", Pool()
        app = create_app(client, settings, instance=instance)
        if not _IN_MEMORY.fullmatch(database):
            Helpers(
                HelperConfig(str(Home(home).path), database, settings, address, log_format)
            ).install(app)
        server = WSGIServer(
            listener,
            app,
            log=None,
            error_log=_logger,
            handler_class=_Handler,
            spawn=requests,
        )
        if browse:
            sample.add_if_new(client)
        client.serve_at(address)
        server.start()
        # Nothing loaded so far is garbage, and passing over it slows requests and the exit.
        gc.freeze()
        gc.set_threshold(_OBJECTS_BETWEEN_COLLECTIONS)
        with (
            _owner_token(client, Home(home), needed=not settings.trusts_requests) as token,
            Home(home).serving(port, instance, token, stop=stop.set),
        ):
            reach = "this machine only" if settings.scope == "Local" else "open to the network"
            say(f"Consensus is at {address} ({reach}). Ctrl-C stops it.")
            if token:
                say(f"Everyone must sign in. For your own link, run: {_invite(Home(home))}")
            if browse:
                consensus_core.open_page(address)
            stop.wait()
        server.close()
        requests.join(timeout=_GRACE_SECONDS)
    # With the store closed, whatever still waits has its refusal to send.
    server.stop(timeout=_GRACE_SECONDS)


def _invite(home: Home) -> str:
    """Write the command that invites the owner here, and not to a server that they log in to."""
    own = {"--server": "home"} if home.chosen(None) else {}
    return commands.completed("consensus invite", home.command_options | own)


@contextmanager
def _owner_token(client: Client, home: Home, *, needed: bool) -> Iterator[str | None]:
    """Mint a token for the owner's own commands. It goes at the stop, or else at the next start."""
    owner = client.me().account.id
    name = f"home {sha256(os.fsencode(f'{platform.node()} {home.path}')).hexdigest()[:6]}"
    with suppress(NotFound):
        client.revoke_token(id=owner, name=name)
    token = client.mint_token(id=owner, name=name).token if needed else None
    try:
        yield token
    finally:
        if token:
            with suppress(ConsensusError):
                client.acting_as(Credentials(token=token)).sign_out()


def _listen(host: str, port: int, home: Path | None) -> socket.socket:
    try:
        listener = socket.create_server((host, port), backlog=_BACKLOG)
    except OSError as error:
        if error.errno != errno.EADDRINUSE:
            raise Unavailable(
                f"cannot listen on port {port}: {os.strerror(error.errno or 0)}"
            ) from None
        if (running := Home(home).server()) == f"http://127.0.0.1:{port}":
            raise Unavailable(
                f"port {port} is in use: Consensus is running already, at {running}"
            ) from None
        raise Unavailable(
            f"port {port} is in use by another program; choose one with --port"
        ) from None
    # Headers and body are two writes, and the second would wait for the first's acknowledgement.
    listener.setsockopt(socket.IPPROTO_TCP, socket.TCP_NODELAY, 1)
    return listener
