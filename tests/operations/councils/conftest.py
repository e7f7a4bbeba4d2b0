import pytest

import consensus_core
from support.councils import members


@pytest.fixture
def me(home):
    with consensus_core.home() as client:
        yield client


@pytest.fixture
def model(me, provider):
    """A provider that is the only connection, where everyone says yes."""
    me.create_llm(**provider.connection(retries=0))
    provider.otherwise = members()
    return provider
