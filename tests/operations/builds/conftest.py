import pytest

from support.builds import Shop


@pytest.fixture
def shop(me, repo):
    """A repository with one commit, and an approved plan for it."""
    return Shop(me, repo)
