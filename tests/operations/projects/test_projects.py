import sqlite3
from contextlib import closing

import pytest

import consensus_core
from consensus_core import Conflict, Invalid, NotFound
from support import shape


def names(answer):
    return [project.name for project in answer.projects]


def test_settings_change_only_where_they_are_given(me):
    me.update_project(project="Default", states="Idea\n\n Done \n", tasks=["work"], git_sync=True)
    changed = me.call("update_project", {"Project": "Default", "Name": "Mine", "Tasks": None})[
        "Project"
    ]
    assert (changed["States"], changed["GitSync"], changed["Version"]) == (
        ["Idea", "Done"],
        True,
        3,
    )
    assert "Tasks" not in changed
    assert me.create_plan(title="A").plan.state == "Idea"


@pytest.mark.parametrize(
    ("given", "cause"),
    [
        ({}, "no setting was given"),
        ({"states": []}, "at least one state"),
        ({"states": ["Draft", "Draft"]}, "twice"),
        ({"states": ["Done"]}, "Draft is still used"),
        ({"llm": "llm-unknown"}, "no connection"),
    ],
)
def test_bad_settings_are_listed_as_problems(me, plan, given, cause):
    with pytest.raises(Invalid, match=cause) as refusal:
        me.update_project(project="Default", **given)
    assert refusal.value.extra["Problems"]


def test_a_change_from_an_older_version_is_refused(me, plan):
    with pytest.raises(Conflict) as refusal:
        me.create_folder(project="Default", name="Q1", version=1)
    assert refusal.value.to_wire() == {
        "Error": "the project changed since version 1; reload and try again",
        "Version": 2,
    }


@pytest.mark.parametrize(
    "name", ["a/b", "..", "50% & more?", "x/folders/y", "設計 #1", "import", "%2F"]
)
def test_a_project_goes_by_any_name(me, name):
    made = me.create_project(name=name)
    assert me.update_project(project=name, commands=["make"]).id == made.id
    assert me.delete_project(project=name).deleted == made.id


def test_a_name_that_is_taken_is_refused_so_that_calls_by_name_go_on_working(me):
    first, other = me.create_project(name="Twin").id, me.create_project(name="Other").id
    for attempt in (
        lambda: me.create_project(name=" Twin "),
        lambda: me.update_project(project=other, name="Twin"),
    ):
        with pytest.raises(Conflict, match="named “Twin” already"):
            attempt()
    assert me.update_project(project="Twin", name="Twin", commands=["make"]).id == first
    with pytest.raises(NotFound, match="no such project"):
        me.create_plan(title="A", project="Triplet")


def test_checkouts_and_imports_whose_name_is_taken_are_numbered(me, tmp_path):
    me.create_project(name="app", path=str(tmp_path / "a/app"))
    me.create_project(name="app", path=str(tmp_path / "b/app"))
    me.create_project(name="app", remote="https://example.com/c/app")
    with consensus_core.open() as elsewhere:
        export = elsewhere.export_project(project="Default")
    for mode in (None, "copy"):
        me.import_project(export=export, mode=mode)
    promised = me.import_project(export=export, preview=True).preview.copy_name
    assert me.import_project(export=export, mode="copy").report.project.name == promised
    *own, copy, second = names(me.list_projects())
    assert (own, second) == (["Default", "app", "app (2)", "app (3)", "Default (2)"], f"{copy} (2)")


def test_two_projects_stored_with_one_name_are_told_apart_by_id_until_one_is_renamed(home):
    with consensus_core.home() as me, closing(sqlite3.connect(home / "consensus.db")) as stored:
        twins = [me.create_project(name=name).id for name in ("Twin", "Twain")]
        with stored:
            stored.execute("UPDATE projects SET body = replace(body, 'Twain', 'Twin')")
        with pytest.raises(Invalid, match="several projects") as refusal:
            me.create_plan(title="A", project="Twin")
        assert refusal.value.extra == {"Candidates": twins}
        me.update_project(project=twins[1], name="Twin", commands=["make"])
        me.update_project(project=twins[1], name="Twain")
        assert me.create_plan(title="A", project="Twin").plan.project == twins[0]


def test_a_name_that_is_used_again_gets_a_folder_of_its_own(me):
    first = me.create_project(name="Twin").project.path
    me.update_project(project="Twin", name="Elder")
    assert me.create_project(name="Twin").project.path == f"{first}-2"


def test_projects_have_an_order(me):
    for name in "AB":
        me.create_project(name=name)
    assert names(me.move_project(project="B", before="Default")) == ["B", "Default", "A"]
    assert names(me.move_project(project="Default")) == ["B", "A", "Default"]
    assert names(me.move_project(project="A", before="A")) == ["B", "A", "Default"]
    with pytest.raises(Invalid, match="Before"):
        me.move_project(project="A", before="C")


def test_only_an_empty_project_is_deleted_and_its_readme_can_come_back(me, plan):
    with pytest.raises(Conflict, match="last project"):
        me.delete_project(project="Default")
    me.create_project(name="Other")
    me.archive_item(id=plan)
    with pytest.raises(Conflict, match="not empty"):
        me.delete_project(project="Default")
    me.restore_item(id=plan)
    me.delete_plan(id=plan)
    me.delete_project(project="Default")
    for each in me.list_trash().plans:
        me.restore_trashed(id=each.id, project="Other")
    assert shape(me.list_projects().projects[0].items) == [
        ("Context", ["Readme", "Readme"]),
        "Cache",
    ]


def test_a_folder_has_one_project(me, tmp_path):
    first = me.perform("create_project", {"Name": "Repo", "Path": str(tmp_path / "repo")})
    again = me.perform("create_project", {"Name": "Other", "Path": f"{tmp_path}/x/../repo/"})
    assert (first.status, again.status, again.body) == (201, 200, {**first.body, "Opened": True})
    with pytest.raises(Conflict, match="folder of the project Repo"):
        me.update_project(project="Default", path=str(tmp_path / "repo"))


def test_a_path_must_be_able_to_be_a_folder(me, tmp_path):
    (tmp_path / "file").touch()
    for path in (tmp_path / "file", tmp_path / "file/below", tmp_path / ("x" * 300)):
        with pytest.raises(Invalid, match="Path"):
            me.create_project(name="Repo", path=str(path))
