import pytest

import consensus_core
from consensus_web import create_app
from support import servers
from support.runs import commit_all


@pytest.fixture
def me(home):
    """The owner, in a process that serves too, as agent programs need."""
    with consensus_core.home() as client, servers.in_thread(create_app(client)) as url:
        client.serve_at(url)
        client.url = url
        yield client


@pytest.fixture
def model(me, provider):
    """A provider that is the only connection."""
    me.create_llm(**provider.connection())
    return provider


@pytest.fixture
def folder(me, repo):
    """The project's folder: a repository with one commit."""
    commit_all(repo, **{"cache.py": "".join(f"line_{n} = {n}\n" for n in range(1, 21))})
    me.update_project(project="Default", path=str(repo))
    return repo
