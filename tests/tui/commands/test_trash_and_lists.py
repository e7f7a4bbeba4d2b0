"""The trash, single imports and long lists, from the command line."""

import re

import pytest

from support import shape
from support.commands import run


def test_restoring_asks_where_if_the_project_is_gone(me):
    me.create_project(name="Private")
    me.create_plan(title="Layoffs", project="Private")
    run("trash", "add", "layoffs")
    assert re.search(r"Layoffs +Private", run("trash", "list").stdout)
    me.delete_project(project="Private")
    asked = run("trash", "restore", "layoffs", status=2).stderr
    assert asked.endswith("say where it goes with --into PROJECT\n  Default\n")
    assert "say where it goes" in run("call", "restore_trashed", f"Id={gone(me)}", status=2).stderr
    assert "back, in Default" in run("trash", "restore", "lay", "--into", "Default").stdout
    assert "nothing in the trash" in run("trash", "restore", "layoffs", status=2).stderr
    run("trash", "empty", input="n\n", status=1)
    assert run("trash", "empty", "--yes").stdout == "Removed 1.\n"


def gone(me):
    return next(each.id for each in me.list_trash().plans if each.title == "Layoffs")


def test_an_exported_document_is_imported_as_the_refusal_advises(me, tmp_path):
    me.create_plan(title="Notes", kind="document")
    run("export", "notes", "-o", file := tmp_path / "notes.json")
    assert run("import", file, status=2).stderr == (
        "Error: some of “Notes” is here already, perhaps in the trash; "
        "choose --mode copy, or add it to a project with --into PROJECT\n"
    )
    run("import", file, "--into", "Default")
    assert shape(me.list_projects().projects[0].items) == [
        ("Context", ["Readme", "Notes", "Notes"])
    ]


@pytest.mark.parametrize("command", [("search", "quota"), ("decisions",)])
def test_a_list_says_how_to_go_on(me, plan, command):
    for number in range(3):
        me.thread(id=plan, text=f"Quota {number}.", resolve=True)
    first = run(*command, "--limit", 2)
    assert first.stderr == "There are more. For the next ones, run this again with --offset 2.\n"
    rest = run(*command, "--limit", 2, "--offset", 2)
    assert (sorted(re.findall(r"Quota (\d)", first.stdout + rest.stdout)), rest.stderr) == (
        ["0", "1", "2"],
        "",
    )
