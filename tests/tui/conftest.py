import pytest

import consensus_core


@pytest.fixture
def me(repo):
    """The reviewer, on the home's database."""
    with consensus_core.home() as client:
        yield client
