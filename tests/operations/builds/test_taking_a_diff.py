"""`Checkout` takes a diff as git has it, and leaves the repository as it was."""

import os
import subprocess
from datetime import UTC, datetime

import pytest

from consensus_core import Checkout, Invalid, NotFound
from consensus_core.rules.builds.patches import as_patch
from support.builds import LIMITS, commit, paths, write
from support.runs import git

ODD = ["a b/c d.py", "tab\there", 'quo"te', "new\nline", "ü.py", "-dash", "x b/y", "diff --git a"]


def take(folder, *arguments, **options):
    return Checkout.around(folder).snapshot(*arguments, **options)


def test_a_root_commit_with_odd_names_is_read_whole(repo):
    commit(
        repo,
        dict.fromkeys(ODD, "++ b\n-- a\n@@ x\rdiff --git\n") | {os.fsdecode(b"\xff"): b"\xfe\n"},
    )
    diff = take(repo, "HEAD")
    assert (diff.base, diff.known, paths(diff.files)) == (None, (), [*sorted(ODD), "\ufffd"])
    assert {(f.added, f.removed, f.hunks[0].lines) for f in diff.files[:-1]} == {
        (3, 0, ("+++ b", "+-- a", "+@@ x\rdiff --git"))
    }


def test_every_kind_of_change_survives_the_repositorys_settings_and_applies_again(repo):
    old = {"moved.py": LIMITS, "gone": "x\n", "dos": "a\r\n\r\nb\r\n", "bare": "a", "run": "r\n"}
    commit(repo, old | {"link": "text\n"})
    settings = {"noprefix": "true", "renames": "false", "context": "0", "external": "false"}
    for name, value in (settings | {"suppressBlankEmpty": "true", "relative": "true"}).items():
        git(repo, "config", f"diff.{name}", value)
    git(repo, "config", "color.ui", "always")
    git(repo, "mv", "moved.py", "there.py")
    (repo / "gone").unlink()
    (repo / "run").chmod(0o755)
    head = commit(repo, {"dos": "a\r\n\r\nc\r\n", "bare": "b", "empty": ""})
    (repo / "link").unlink()
    (repo / "link").symlink_to("dos")
    commit(repo, {"image": b"\0\1"})

    first, second = take(repo, head).files, take(repo, "HEAD").files

    assert [(f.path, f.status, f.old_path) for f in first] == [
        ("bare", "modified", None),
        ("dos", "modified", None),
        ("empty", "added", None),
        ("gone", "deleted", None),
        ("run", "modified", None),
        ("there.py", "renamed", "moved.py"),
    ]
    assert first[1].hunks[0].lines == (" a", " ", "-b", "+c")
    assert [(f.binary, f.added, f.removed) for f in second] == [(True, 0, 0), (False, 1, 1)]
    git(repo, "checkout", "--quiet", f"{head}~")
    subprocess.run(["git", "apply", "--index"], input=as_patch(first).encode(), check=True)
    assert git(repo, "write-tree") == git(repo, "rev-parse", f"{head}^{{tree}}")


def test_the_work_since_a_time_has_uncommitted_files_and_nothing_is_written(repo):
    commit(repo, {"old": "1\n", "staged": "1\n", ".gitignore": "secret\n"})
    since = datetime.now(UTC)
    made = commit(repo, {"committed": "1\n"})
    write(repo, {"staged": "2\n"})
    git(repo, "add", "staged")
    write(repo, {"deep/untracked": "1\n", "secret": "1\n"})
    before = {file: file.read_bytes() for file in repo.rglob("*") if file.is_file()}

    diff = take(repo / "deep", since=since)

    assert paths(diff.files) == ["committed", "deep/untracked", "staged"]
    assert ([each.id for each in diff.commits], diff.uncommitted) == ([made], True)
    assert diff.known == (".gitignore", "old", "staged")
    assert {file: file.read_bytes() for file in repo.rglob("*") if file.is_file()} == before


def test_a_branch_is_compared_with_where_it_left_the_default_branch(repo):
    write(repo, {"first": "1\n"})
    assert paths(take(repo).files) == ["first"]
    commit(repo, {})
    git(repo, "branch", "work")
    commit(repo, {"gained": "1\n"})
    git(repo, "checkout", "--quiet", "work")
    commit(repo, {"ours": "1\n"})
    write(repo, {"loose": "1\n"})
    assert paths(take(repo).files) == ["loose", "ours"]
    assert paths(take(repo, "main..").files) == paths(take(repo, "main...work").files) == ["ours"]
    git(repo, "branch", "--move", "main", "other")
    with pytest.raises(NotFound, match="no default branch"):
        take(repo)


def test_a_new_worktree_does_not_take_what_main_gained_for_its_own(repo, tmp_path):
    commit(repo, {"first": "1\n"})
    since = datetime.now(UTC)
    commit(repo, {"gained": "1\n"})
    git(repo, "worktree", "add", "--quiet", work := tmp_path / "work")
    write(work, {"ours": "1\n"})
    assert paths(take(work, since=since).files) == ["ours"]


def test_commits_that_name_nothing_are_refused(repo, tmp_path):
    commit(repo, {"a": "1\n"})
    with pytest.raises(NotFound, match="the commit nope does not exist"):
        take(repo, "nope..HEAD")
    with pytest.raises(Invalid, match="must be a git commit"):
        take(repo, "--output=x")
    with pytest.raises(Invalid, match="not in a git repository"):
        take(tmp_path, "HEAD")


def test_with_no_identity_set_the_latest_commits_author_is_the_builder(repo, monkeypatch):
    commit(repo, {"first": "1\n"})
    since = datetime.now(UTC)
    commit(repo, {"committed": "1\n"})
    write(repo, {"loose": "1\n"})
    monkeypatch.setenv("GIT_CONFIG_GLOBAL", os.devnull)
    assert paths(take(repo, since=since).files) == ["committed", "loose"]


def test_a_shallow_clone_is_refused_where_it_would_give_a_false_diff(repo, tmp_path):
    commit(repo, {"old.py": "old\n"})
    git(repo, "checkout", "--quiet", "-b", "limits")
    commit(repo, {"a.py": "a\n"})
    git(repo, "checkout", "--quiet", "main")
    commit(repo, {"theirs.py": "theirs\n"})
    clone = tmp_path / "clone"
    git(tmp_path, "clone", "--quiet", "--depth=1", "--no-single-branch", repo.as_uri(), "clone")
    git(clone, "checkout", "--quiet", "limits")

    for commits in ("HEAD", "main..HEAD", None):
        with pytest.raises(NotFound, match="too shallow"):
            take(clone, commits)
    git(clone, "fetch", "--quiet", "--deepen=1")
    assert paths(take(clone, "main..HEAD").files) == ["a.py"]
