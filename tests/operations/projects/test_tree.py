import pytest

from consensus_core import Conflict, Invalid, NotFound
from support import PLAN, everything, shape

CONTEXT = ("Context", ["Readme"])


@pytest.fixture
def project(me):
    return me.list_projects().projects[0]


def tree(client, index=0):
    return shape(client.list_projects().projects[index].items)


def test_a_first_start_has_one_project_with_an_empty_readme(me, project):
    assert (project.name, project.version, project.context.empty) == ("Default", 1, True)
    assert tree(me) == [CONTEXT]
    assert me.read_plan(id=project.context.id).context


def test_plans_nest_in_folders_and_plans_and_documents_go_to_context(me):
    folder = me.create_folder(project="Default", name="Q1").id
    top = me.create_plan(title="Top", parent=folder, state="Working")
    me.create_plan(title="Sub", parent=top.id)
    me.create_plan(title="Notes", kind="document")
    me.rename_folder(project="Default", folder=folder, name="Q2")
    assert tree(me) == [("Context", ["Readme", "Notes"]), ("Q2", [("Top", ["Sub"])])]
    assert [each.title for each in me.list_plans(state="Working").plans] == ["Top"]
    assert me.list_plans().plans[0].title == "Notes"


def test_nothing_goes_where_it_cannot_be(me, project, plan):
    folder = me.create_folder(project="Default", name="Q1").id
    inner = me.create_folder(project="Default", name="Inner", parent=folder).id
    other = me.create_project(name="Other").id
    before = everything(me)
    for attempt in (
        lambda: me.create_plan(title="X", parent=project.context_folder),
        lambda: me.create_plan(title="X", parent=project.context.id),
        lambda: me.create_plan(title="X", kind="document", parent=folder),
        lambda: me.create_plan(title="X", kind="document", state="Draft"),
        lambda: me.create_plan(title="X", state="Nonsense"),
        lambda: me.create_plan(title="X", project=other, parent=folder),
        lambda: me.create_folder(project="Default", name="X", parent=plan),
        lambda: me.move_item(id=folder, project="Default", parent=inner),
        lambda: me.move_item(id=plan, project="Default", before=plan),
    ):
        with pytest.raises(Invalid):
            attempt()
    assert everything(me) == before


def test_the_readme_and_the_context_folder_stay_as_they_are(me, project):
    readme, context = project.context.id, project.context_folder
    for attempt in (
        lambda: me.rename_plan(id=readme, title="X"),
        lambda: me.delete_plan(id=readme),
        lambda: me.move_item(id=readme, project="Default"),
        lambda: me.copy_item(id=context, project="Default"),
        lambda: me.archive_item(id=readme),
        lambda: me.export_item(id=context),
        lambda: me.rename_folder(project="Default", folder=context, name="X"),
        lambda: me.delete_folder(project="Default", folder=context),
    ):
        with pytest.raises(Conflict, match="cannot be renamed, moved"):
            attempt()


def test_the_tree_has_a_depth_limit(me):
    parent = None
    for _ in range(32):
        parent = me.create_plan(title="Deep", parent=parent).id
    with pytest.raises(Invalid, match="32 levels"):
        me.create_plan(title="Too deep", parent=parent)


def test_a_move_goes_before_a_child_or_last_and_never_before_context(me, project):
    a, b, c = (me.create_plan(title=title).id for title in "ABC")
    me.move_item(id=c, project="Default", before=b)
    me.move_item(id=a, project="Default", before="pln-unknown")
    me.move_item(id=b, project="Default", before=project.context_folder)
    assert tree(me) == [CONTEXT, "B", "C", "A"]


def test_a_plan_moves_to_another_project_with_its_subplans_and_threads(me, agent, plan, thread):
    me.create_plan(title="Sub", parent=plan)
    me.create_project(name="Other")
    me.move_item(id=plan, project="Other")
    assert (tree(me, 0), tree(me, 1)) == ([CONTEXT], [CONTEXT, ("Cache", ["Sub"])])
    assert [w.project.name for w in agent.waiting().waiting] == ["Other"]


def test_a_copy_is_whole_and_shares_no_id(me, plan, thread):
    me.create_plan(title="Sub", parent=plan)
    me.sign_off(id=plan, verdict="approve", revision=1, anyway=True)
    copy = me.read_plan(id=me.copy_item(id=plan, project="Default").id)
    assert tree(me) == [CONTEXT, ("Cache", ["Sub"]), ("Cache (copy)", ["Sub (copy)"])]
    assert (copy.text, copy.threads[0].anchor.text, copy.plan.sign_off) == (
        PLAN,
        "five minutes",
        None,
    )
    assert copy.threads[0].id != thread
    assert copy.plan.head != me.read_plan(id=plan).plan.head


def test_the_archive_is_read_and_never_written(me, plan, thread):
    sub = me.create_plan(title="Sub", parent=plan).id
    me.archive_item(id=plan)
    assert shape(me.list_projects().projects[0].archive) == [("Cache", ["Sub"])]
    assert me.read_plan(id=sub).plan.archived
    assert [each.title for each in me.list_plans().plans] == ["Readme"]
    for attempt in (
        lambda: me.write_text(id=sub, text="", revision=1),
        lambda: me.reply(id=plan, thread=thread, text="Hello?"),
        lambda: me.move_item(id=plan, project="Default"),
        lambda: me.archive_item(id=plan),
        lambda: me.restore_item(id=sub),
    ):
        with pytest.raises(Conflict):
            attempt()
    me.restore_item(id=plan)
    assert tree(me) == [CONTEXT, ("Cache", ["Sub"])]
    with pytest.raises(NotFound):
        me.restore_item(id=plan)


def test_the_trash_gives_a_plan_back_whole_and_in_its_place(me, plan, thread):
    folder = me.create_folder(project="Default", name="Q1").id
    me.move_item(id=plan, project="Default", parent=folder)
    sub = me.create_plan(title="Sub", parent=plan).id
    before = me.read_plan(id=plan)
    assert me.delete_plan(id=plan).subplans == (sub,)
    assert {each.id for each in me.list_trash().plans} == {plan, sub}
    with pytest.raises(NotFound, match="no such plan"):
        me.read_plan(id=plan)
    me.restore_trashed(id=plan)
    assert (tree(me), me.read_plan(id=plan)) == ([CONTEXT, ("Q1", [("Cache", ["Sub"])])], before)


def test_an_emptied_trash_is_gone(me, plan, thread):
    me.delete_plan(id=plan)
    assert (me.empty_trash().emptied, me.list_trash().plans) == (1, ())
    with pytest.raises(NotFound):
        me.restore_trashed(id=plan)


def test_only_an_empty_folder_is_deleted(me):
    folder = me.create_folder(project="Default", name="Q1").id
    plan = me.create_plan(title="A", parent=folder).id
    with pytest.raises(Conflict, match="not empty"):
        me.delete_folder(project="Default", folder=folder)
    me.delete_plan(id=plan)
    me.delete_folder(project="Default", folder=folder)
    me.restore_trashed(id=plan)
    assert tree(me) == [CONTEXT, "A"]
