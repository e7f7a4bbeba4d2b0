import threading
from functools import partial

import pytest

import consensus_core
from consensus_tui.app import connection
from consensus_web import create_app
from support import servers, terminals


class Network:
    """Stands between the app and its server, where a test can hold calls up or cut them off."""

    def __init__(self, app):
        self._app = app
        self.is_down = self.loses_answers = False
        self.reads, self.writes = threading.Event(), threading.Event()
        self.held = self.failed = 0
        self.mend()

    def mend(self):
        self.is_down = self.loses_answers = False
        self.reads.set()
        self.writes.set()

    def __call__(self, environ, start_response):
        is_read = environ["REQUEST_METHOD"] == "GET"
        gate = self.reads if is_read else self.writes
        self.held += not gate.is_set()
        gate.wait()
        if self.loses_answers and not is_read:
            list(self._app(environ, lambda *_: None))
        elif not self.is_down:
            return self._app(environ, start_response)
        self.failed += 1
        start_response("502 Bad Gateway", [])
        return []


@pytest.fixture
def anyio_backend():
    return "asyncio"


@pytest.fixture
def me(monkeypatch):
    """The owner, at the database of the server that the app talks to."""
    monkeypatch.delenv("NO_COLOR", raising=False)
    monkeypatch.setattr(connection, "RETRY_SECONDS", 0.05)
    with consensus_core.home() as client:
        yield client


@pytest.fixture
def network(me):
    between = Network(create_app(me))
    with servers.in_thread(between) as between.url:
        yield between
        between.mend()


@pytest.fixture
def terminal(network):
    return partial(terminals.terminal, server=network.url)
