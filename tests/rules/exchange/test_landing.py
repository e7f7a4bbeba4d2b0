import pytest

from consensus_core import Invalid
from consensus_core.rules.exchange import landing
from consensus_core.rules.exchange.merging import unite
from consensus_core.rules.exchange.reading import read_export
from support.values import NOW, new_ids
from support.values.exports import entry, export, history, node, reply, revision, thread
from support.values.plans import item, project, tree

WHOLE = read_export(export(entry(State=None, threads=[thread()])))


def test_a_copy_is_dated_and_has_new_ids_for_all_but_its_threads():
    copy = landing.as_copy(WHOLE, new_ids(), NOW)
    folder, readme, _ = copy.bundle.items
    assert copy.project.name == "Copy of Shop (imported 2026-01-01)"
    assert (copy.project.context_folder, copy.project.context) == (folder.id, readme.id)
    assert all("-new" in each.id for each in (copy.project, *copy.bundle.items))
    assert copy.bundle.histories[1].threads[0].id == "thr"


def test_no_file_sets_commands_git_options_roles_or_a_connection():
    data = export(
        States=["A"],
        Commands=["make"],
        AutoCommit=True,
        GitSync=True,
        Llm="llm",
        Roles={"Owners": ["outsider"]},
    )
    assert landing.own_project(read_export(data), project(id="blank", name="")) == project(
        states=("A",)
    )


def test_in_a_merge_the_files_readme_is_the_projects_own():
    items = landing.onto(WHOLE, project(context="doc-1", context_folder="fld-1")).items
    assert [(each.id, each.parent) for each in items] == [
        ("fld-1", None),
        ("doc-1", "fld-1"),
        ("pln", None),
    ]


def test_a_project_gains_the_states_that_imported_plans_are_in():
    after = landing.with_states_of(project(states=("A",)), WHOLE.project, [history(State="B")])
    assert after.states == ("A", "B")


def test_a_whole_project_goes_in_as_a_folder_without_its_documents():
    branch = landing.as_branch(WHOLE, new_ids())
    folder, plan = branch.items
    assert (folder.name, plan.kind, plan.parent) == ("Shop", "plan", folder.id)
    assert landing.check_branch(tree(item("fld")), branch, "fld") == [folder]
    with pytest.raises(Invalid, match="a plan cannot hold a folder"):
        landing.check_branch(tree(item("pln")), branch, "pln")


def test_an_item_goes_in_as_itself():
    incoming = read_export(export(Context=None, ContextFolder=None, Items=[node("pln")]))
    assert [(each.id, each.parent) for each in landing.as_branch(incoming, new_ids()).items] == [
        ("pln-new1", None)
    ]


def test_only_missing_items_are_added_and_a_plan_with_no_state_gets_the_first():
    added = landing.adopted(tree(), WHOLE.bundle)
    assert [each.id for each in added.items] == ["pln"]
    assert [each.plan.state for each in added.histories] == [None, "Draft"]


def test_the_report_counts_what_was_added_and_names_unknown_authors():
    ours = history(threads=[thread()])
    theirs = history(
        revisions=[revision(), revision("r2", 2, parent="r1")],
        threads=[thread(Replies=[reply(), reply(1, By="bob")]), thread(Id="new")],
    )
    unions = [unite(ours, ours, NOW), unite(ours, theirs, NOW)]
    target = landing.ImportedProject(id="prj", name="Shop", mode="merge")
    report = landing.report(target, WHOLE.bundle.histories[:1], unions, ["ada"])
    assert report.made == landing.Made(plans=0, documents=1, threads=0)
    assert report.merged == (
        landing.MergedPlan(id="pln", title="Paint", revisions=1, threads=1, replies=1),
    )
    assert (report.unknown_participants, report.written) == (("bob",), ("readme", "pln"))
