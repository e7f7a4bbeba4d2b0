"""What was put away comes back where it was, or where someone chose; and copies have names."""

import pytest

from consensus_core import Conflict, Forbidden, Invalid, Target
from support import shape

CONTEXT = ("Context", ["Readme"])


def tree(me):
    return shape(me.list_projects().projects[0].items)


def entries(client):
    return [
        (each.title, each.project and each.project.name, each.subplans, each.may_restore)
        for each in client.list_trash().entries
    ]


def test_a_plan_whose_project_is_gone_stays_in_the_trash_until_a_project_is_chosen(me, team):
    me.create_project(name="Private")
    me.create_project(name="Board")
    plan = me.create_plan(title="Layoffs", project="Private").id
    me.delete_plan(id=plan)
    me.delete_project(project="Private")
    with pytest.raises(Conflict, match="say where it goes") as refusal:
        me.restore_trashed(id=plan)
    assert refusal.value.extra == {"Candidates": ["Default", "Board"]}
    for other in (team.lead, team.admin):
        with pytest.raises(Forbidden, match="only the server's owner"):
            other.restore_trashed(id=plan, project="Default")
    assert (entries(team.lead), tree(me)) == ([], [CONTEXT])
    assert ("Layoffs", None, 0, False) in entries(team.admin)
    assert me.restore_trashed(id=plan, project="Board").project.name == "Board"
    assert team.member.search(text="layoffs").results == ()


def test_an_owner_sees_the_trash_of_their_own_projects_and_can_undo(me, team, plan):
    me.create_plan(title="Sub", parent=me.create_plan(title="Part", parent=plan).id)
    me.delete_plan(id=me.create_plan(title="Foreign", project=me.create_project(name="B").id).id)
    team.lead.delete_plan(id=plan)
    assert entries(team.lead) == [("Cache", "Default", 2, True)]
    assert {each.title for each in team.lead.list_trash().plans} == {"Cache", "Part", "Sub"}
    assert sorted(entries(team.admin)) == [
        ("Cache", "Default", 2, False),
        ("Foreign", "B", 0, False),
    ]
    team.lead.restore_trashed(id=plan)
    assert tree(me) == [CONTEXT, ("Cache", [("Part", ["Sub"])])]


def test_a_file_leaves_the_trash_only_with_its_set(me):
    files = [{"Path": "a.md", "Text": "A"}, {"Path": "b.md", "Text": "B"}]
    made = me.call("submit_set", {"Project": "Default", "Key": "set", "Files": files})
    lead, file = made["Plan"]["Id"], made["Files"][0]["Id"]
    me.delete_plan(id=lead)
    with pytest.raises(Conflict, match="restore the whole set"):
        me.restore_trashed(id=file)
    me.restore_trashed(id=lead)
    assert me.read_plan(id=file).set.id == lead


def test_the_archive_gives_a_plan_back_where_it_was_or_else_at_the_root(me):
    folder = me.create_folder(project="Default", name="Q1").id
    plan = me.create_plan(title="Cache", parent=folder).id
    sub = me.create_plan(title="Sub", parent=plan).id
    for each in (sub, plan):
        me.archive_item(id=each)
    for each in (plan, sub):
        me.restore_item(id=each)
    assert tree(me) == [CONTEXT, ("Q1", [("Cache", ["Sub"])])]
    me.archive_item(id=plan)
    me.delete_folder(project="Default", folder=folder)
    me.restore_item(id=plan)
    assert tree(me) == [CONTEXT, ("Cache", ["Sub"])]


def test_a_copied_or_imported_folder_is_named_apart_from_its_neighbours(me):
    folder = me.create_folder(project="Default", name="Q1").id
    me.create_folder(project="Default", name="Inner", parent=folder)
    export = me.export_item(id=folder)
    me.copy_item(id=folder, project="Default")
    me.import_project(export=export, into=Target(project="Default"))
    assert tree(me)[1:] == [(name, ["Inner"]) for name in ("Q1", "Q1 (copy)", "Q1 (copy 2)")]
    me.create_project(name="Other")
    assert me.copy_item(id=folder, project="Other").node.name == "Q1"
    me.rename_folder(project="Default", folder=folder, name="x" * 500)
    assert me.copy_item(id=folder, project="Default").node.name == "x" * 493 + " (copy)"


def test_one_exported_document_goes_into_the_context_folder(me):
    export = me.export_item(id=me.create_plan(title="Notes", kind="document").id)
    into, project = Target(project="Default"), me.list_projects().projects[0]
    preview = me.import_project(export=export, into=into, preview=True).preview
    assert (preview.item, preview.into.parent) == ("document", project.context_folder)
    me.import_project(export=export, into=into)
    assert tree(me) == [("Context", ["Readme", "Notes", "Notes"])]
    elsewhere = Target(project="Default", parent=me.create_folder(project="Default", name="Q").id)
    with pytest.raises(Invalid) as refusal:
        me.import_project(export=export, into=elsewhere)
    assert refusal.value.plain == "documents, and nothing else, go in the Context folder"


def test_the_preview_of_an_item_that_is_here_offers_the_mode_that_works(me, plan):
    export = me.export_item(id=plan)
    preview = me.import_project(export=export, preview=True).preview
    assert (preview.item, preview.modes) == ("plan", ("copy",))
    with pytest.raises(Invalid, match="Mode copy") as refusal:
        me.import_project(export=export)
    assert refusal.value.plain == "some of “Cache” is here already, perhaps in the trash"
    assert me.import_project(export=export, mode="copy").report.project.name == preview.copy_name
    whole = me.export_project(project="Default")
    assert me.import_project(export=whole, preview=True).preview.item is None
