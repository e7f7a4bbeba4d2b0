from datetime import timedelta

import pytest

import consensus_core
from consensus_core.runtime import factory


@pytest.fixture
def skip_ahead(monkeypatch):
    """Move on the clock of every client that is opened in this test."""
    real, ahead = factory._now, [timedelta()]  # noqa: SLF001
    monkeypatch.setattr(factory, "_now", lambda: real() + sum(ahead, timedelta()))
    return lambda **span: ahead.append(timedelta(**span))


@pytest.fixture
def me(skip_ahead):
    with consensus_core.home() as client:
        yield client
