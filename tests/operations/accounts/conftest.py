from contextlib import ExitStack
from types import SimpleNamespace

import httpx
import pytest

import consensus_core
from consensus_web import create_app
from support import servers, teams


@pytest.fixture
def serve(home):
    """Start a server with some settings, by default Public. Give its owner, and plain HTTP to it."""
    with ExitStack() as stack:

        def start(**settings):
            teams.go_public(home, **settings)
            me = stack.enter_context(consensus_core.home())
            url = stack.enter_context(servers.in_thread(create_app(me)))
            http = stack.enter_context(httpx.Client(base_url=url, trust_env=False, verify=False))
            return SimpleNamespace(me=me, url=url, http=http)

        yield start
