import json

import pytest

import consensus_core
from consensus_core import Conflict, Edit, Invalid
from support import PLAN


@pytest.fixture
def repo(me, plan, thread, tmp_path):
    """A folder in which the default project is saved."""
    me.update_project(project="Default", path=str(tmp_path / "repo"))
    me.save_project(project="Default")
    return tmp_path / "repo"


@pytest.fixture
def teammate(tmp_path):
    with consensus_core.home(tmp_path / "other-home") as client:
        client.update_project(project="Default", name="Theirs")
        yield client


def test_a_saved_project_opens_whole_from_another_home(me, teammate, repo, plan):
    me.archive_item(id=me.create_plan(title="Old").id)
    me.delete_plan(id=me.create_plan(title="Binned").id)
    me.update_project(project="Default", include=["src/**"], commands=["make"], auto_commit=True)
    me.save_project(project="Default")

    opened = teammate.create_project(path=str(repo))

    assert (opened.opened, opened.project.include) == (True, ("src/**",))
    assert (opened.project.commands, opened.project.auto_commit) == ((), False)
    ours, theirs = (each.call("export_project", {"Project": "Default"}) for each in (me, teammate))
    assert (theirs["Project"], theirs["Plans"]) == (ours["Project"], ours["Plans"])
    assert teammate.call("list_trash") == me.call("list_trash")
    assert (repo / f".consensus/content/{plan}/revisions/0001.md").read_text() == PLAN


def test_a_save_never_overwrites_what_came_in_with_a_pull(me, teammate, repo, plan):
    teammate.create_project(path=str(repo))
    teammate.write_text(id=plan, edits=[Edit("five", "ten")], revision=1)
    teammate.save_project(project="Default")
    me.write_text(id=plan, edits=[Edit("Friday", "Monday")], revision=1)
    with pytest.raises(Conflict, match="merge it in"):
        me.save_project(project="Default")
    me.create_project(path=str(repo))
    me.save_project(project="Default")
    saved = (repo / f".consensus/content/{plan}/content.md").read_text()
    assert saved == PLAN.replace("five", "ten").replace("Friday", "Monday")


def test_a_text_edited_in_the_folder_becomes_a_revision(me, repo, plan):
    (repo / f".consensus/content/{plan}/content.md").write_text(PLAN.replace("five", "ten"))
    me.create_project(path=str(repo))
    read = me.read_plan(id=plan)
    assert (read.revision, read.threads[0].anchor.text) == (2, "ten minutes")


def test_a_checkout_with_crlf_is_no_change(me, repo, plan):
    for file in (each for each in repo.rglob("*") if each.is_file()):
        file.write_bytes(file.read_bytes().replace(b"\n", b"\r\n"))
    me.create_project(path=str(repo))
    assert me.read_plan(id=plan).revision == 1


def test_a_save_removes_only_its_own_files(me, repo, plan):
    (repo / ".consensus/NOTES.txt").write_text("Mine.")
    me.archive_item(id=plan)
    me.save_project(project="Default")
    assert not (repo / f".consensus/content/{plan}").exists()
    assert (
        json.loads((repo / f".consensus/archive/{plan}/content.json").read_text())["Title"]
        == "Cache"
    )
    assert (repo / ".consensus/NOTES.txt").read_text() == "Mine."


def test_a_link_in_the_folder_is_not_followed(me, teammate, repo, tmp_path):
    (tmp_path / "outside").mkdir()
    (repo / ".consensus/archive").symlink_to(tmp_path / "outside")
    for attempt in (
        lambda: me.save_project(project="Default"),
        lambda: teammate.create_project(path=str(repo)),
    ):
        with pytest.raises(Invalid, match="symbolic link"):
            attempt()


def test_a_damaged_file_is_named(teammate, repo, plan):
    (repo / f".consensus/content/{plan}/threads.json").write_text("<<<<<<< HEAD\n[]")
    with pytest.raises(Invalid, match=r"threads\.json is not valid JSON"):
        teammate.create_project(path=str(repo))
    assert len(teammate.list_projects().projects) == 1
