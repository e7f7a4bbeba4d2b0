"""Whether further work continues a round."""

from consensus_core.rules.builds.diffs import FileDiff, Hunk
from consensus_core.rules.builds.mends import continues
from consensus_core.rules.builds.snapshots import BuildCommit, Snapshot
from support.values import NOW


def diff(line, worktree, path="a.py"):
    file = FileDiff(path, "added", hunks=(Hunk(0, 1, lines=(line,)),))
    return Snapshot(files=(file,), worktree=worktree)


def test_a_round_with_commits_is_not_judged_by_its_lines():
    commit = BuildCommit(id="aaaa", author="dev@example.com", at=NOW, subject="s", patch="p")
    assert continues(Snapshot(commits=(commit,)), Snapshot())


def test_in_the_same_worktree_a_shared_file_is_enough():
    assert continues(diff("+a", "here"), diff("+b", "here"))
    assert not continues(diff("+a", "here"), diff("+a", "here", "b.py"))


def test_in_another_worktree_a_distinctive_line_must_be_shared():
    assert continues(diff("+request_limit", "here"), diff("+request_limit", "there"))
    assert not continues(diff("+}", "here"), diff("+}", "there"))
