"""What the quick ways of calling git must still do."""

import pytest

from consensus_core import Unavailable
from consensus_core.adapters.git import blame, repository
from consensus_core.adapters.git.repository import Repository
from support.builds import commit
from support.runs import git


def test_git_is_ended_when_its_time_is_up(repo, monkeypatch):
    found = Repository.around(str(repo))
    monkeypatch.setattr(repository, "_SECONDS", 0.1)
    with pytest.raises(Unavailable, match="git took more than"):
        found.ask("-c", "alias.stall=!sleep 600", "stall")


def test_a_line_has_the_versions_of_its_file_before_its_commit_and_no_others(repo):
    first = commit(repo, {"a.py": "one\n"})
    commit(repo, {"b.py": "other\n"})
    second = commit(repo, {"a.py": "one\ntwo\n"})
    commit(repo, {"a.py": "one\ntwo\nthree\n"})

    origin = blame.trace(Repository.around(str(repo)), "a.py:2")

    assert origin.id == second
    assert {*origin.before} - {"0" * 40} == {first, git(repo, "rev-parse", f"{first}:a.py")}
