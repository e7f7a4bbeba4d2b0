"""A save that is killed, or meets a full disk, loses nothing and can be made again."""

import errno
import json
import os
import shutil
import signal
import subprocess
import sys
from contextlib import suppress
from itertools import count

import pytest

from consensus_core import Conflict, Edit, Unavailable
from consensus_core.adapters.files.workspace import Folders
from consensus_core.rules.exchange import folder

pytestmark = pytest.mark.parametrize("me", ["sqlite"], indirect=True)

OLD, NEW = "Use MySQL.\n", "Use PostgreSQL.\n"
KILLED_AT_A_RENAME = """
import os, signal, sys, consensus_core
rename = os.replace
def replace(source, target):
    rename(source, target)
    if str(target).endswith(sys.argv[1]) and ".saving" not in str(target):
        os.kill(os.getpid(), signal.SIGKILL)
os.replace = replace
consensus_core.home().save_project(project="Default")
"""


class Killed(BaseException):
    """Nothing catches it, so nothing is tidied up."""


@pytest.fixture
def repo(tmp_path):
    return tmp_path / "repo"


@pytest.fixture
def plan(me, repo):
    """A plan that has changed since it was saved, beside one that has been archived since."""
    plan, other = (me.create_plan(title=title, text=OLD).id for title in ("Store", "Old"))
    me.update_project(project="Default", path=str(repo))
    me.save_project(project="Default")
    me.write_text(id=plan, edits=[Edit("MySQL", "PostgreSQL")], revision=1)
    me.archive_item(id=other)
    return plan


def files(root):
    return {each: each.read_bytes() for each in root.rglob("*") if each.is_file()}


def failing_at(monkeypatch, names, number, error):
    calls = count()
    for name in names:

        def call(*arguments, real=getattr(os, name), **options):  # noqa: B008
            if next(calls) == number:
                raise error
            return real(*arguments, **options)

        monkeypatch.setattr(os, name, call)


def test_a_save_that_stops_at_any_step_leaves_the_old_project_or_the_new(
    me, plan, repo, tmp_path, monkeypatch
):
    shutil.copytree(repo, tmp_path / "before")
    left = set()
    for step in count():
        with monkeypatch.context() as patches, suppress(Killed):
            failing_at(patches, ["replace", "unlink"], step, Killed)
            me.save_project(project="Default")
            break
        left.add(folder.digest(Folders(None).read(str(repo))))
        if step % 2:
            assert me.create_project(path=str(repo)).outcomes == ()
        me.save_project(project="Default")
        assert (me.read_plan(id=plan).text, me.read_plan(id=plan).revision) == (NEW, 2)
        assert (repo / f".consensus/content/{plan}/content.md").read_text() == NEW
        assert not (repo / ".consensus/.saving").exists()
        shutil.rmtree(repo)
        shutil.copytree(tmp_path / "before", repo)
        me.create_project(path=str(repo))
    whole = (Folders(None).read(str(each)) for each in (tmp_path / "before", repo))
    assert left == {*map(folder.digest, whole)}


def test_after_a_real_kill_the_folder_is_merged_in_and_saved_again(me, plan, repo):
    ended = subprocess.run([sys.executable, "-c", KILLED_AT_A_RENAME, "0002.json"], check=False)
    assert ended.returncode == -signal.SIGKILL
    assert (repo / f".consensus/content/{plan}/content.md").read_text() == OLD
    me.rename_plan(id=plan, title="Storage")
    with pytest.raises(Conflict, match="merge it in"):
        me.save_project(project="Default")
    me.create_project(path=str(repo))
    me.save_project(project="Default")
    assert (me.read_plan(id=plan).text, me.read_plan(id=plan).plan.title) == (NEW, "Storage")
    assert (repo / f".consensus/content/{plan}/content.md").read_text() == NEW


def test_a_full_disk_leaves_the_folder_as_it_was(me, plan, repo, monkeypatch):
    before = files(repo)
    with monkeypatch.context() as patches:
        failing_at(patches, ["fsync"], 2, OSError(errno.ENOSPC, os.strerror(errno.ENOSPC)))
        with pytest.raises(Unavailable, match="No space left"):
            me.save_project(project="Default")
    assert files(repo) == before
    me.save_project(project="Default")
    assert (repo / f".consensus/content/{plan}/content.md").read_text() == NEW


@pytest.mark.parametrize("added", ["", "\nBack it up.\n"])
def test_a_folder_that_the_first_release_left_half_saved_undoes_nothing(me, plan, repo, added):
    place = repo / f".consensus/content/{plan}"
    record = (place / "content.json").read_bytes()
    me.save_project(project="Default")
    (place / "content.json").write_bytes(record)
    (place / "content.md").write_text(OLD + added)
    me.create_project(path=str(repo))
    assert me.read_plan(id=plan).text == NEW + added


def test_a_title_edited_in_the_folder_is_taken_and_reported(me, plan, repo):
    me.rename_plan(id=plan, title="Storage")
    me.save_project(project="Default")
    file = repo / f".consensus/content/{plan}/content.json"
    file.write_text(json.dumps(json.loads(file.read_text()) | {"Title": "Store"}))
    (outcome,) = me.create_project(path=str(repo)).outcomes
    assert outcome.summary == ("Its title changes from “Storage” to “Store”.",)


@pytest.mark.usefixtures("plan")
def test_a_journal_in_a_checkout_moves_nothing_but_our_own_files(me, repo):
    (repo / ".consensus/NOTES.txt").write_text("Mine.")
    (repo / ".consensus/.saving").mkdir()
    mine = folder.digest({"": b"Mine."})
    (repo / ".consensus/.saving/journal.json").write_text(json.dumps({"NOTES.txt": [mine, None]}))
    me.save_project(project="Default")
    assert (repo / ".consensus/NOTES.txt").read_text() == "Mine."
