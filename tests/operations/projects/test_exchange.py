import copy

import pytest

import consensus_core
from consensus_core import Anchor, Edit, Invalid, Step, Target
from support import PLAN, everything, shape

CONTEXT = ("Context", ["Readme"])


@pytest.fixture
def there():
    """Another server."""
    with consensus_core.open() as client:
        client.update_project(project="Default", name="Theirs")
        yield client


def exported(client, project="Default"):
    return {**client.call("export_project", {"Project": project}), "Exported": None}


def test_all_of_a_project_survives_a_round_trip(me, agent, there, plan, thread):
    me.update_project(project="Default", states=["Draft", "Shipped"])
    agent.reply(id=plan, thread=thread, edits=[Edit("five", "ten")])
    me.accept(id=plan, thread=thread)
    me.reply(id=plan, thread=thread, text="Again?", resolve=True)
    me.apply(id=plan, thread=thread, outcome="No.")
    me.thread(id=plan, text="Why?", question=True)
    agent.report_build(id=plan, revision=2, steps=[Step("Cache", "done")])
    me.sign_off(id=plan, verdict="approve", revision=2, anyway=True)
    repeats = agent.submit(project="Default", key="k", text="go " * 50).id
    me.thread(id=repeats, text="This one.", anchor=Anchor("go", start_char=75))
    me.archive_item(id=me.create_plan(title="Old", text="\ufeffOld.\r\n").id)

    there.import_project(export=me.export_project(project="Default"))

    assert exported(there) == exported(me)
    for each in (plan, repeats):
        ours, theirs = (client.call("read_plan", {"Id": each}) for client in (me, there))
        assert (theirs["Plan"], theirs["Threads"]) == (ours["Plan"], ours["Threads"])


def test_a_project_that_is_here_needs_a_mode_and_a_preview_says_so(me, plan):
    file, before = exported(me), everything(me)
    status, body = me.perform("import_project", {"Export": file, "Preview": True})
    assert (status, body["Preview"]["Modes"]) == (200, ["copy", "merge"])
    with pytest.raises(Invalid, match="give Mode copy or merge"):
        me.import_project(export=file)
    assert me.import_project(export=file, mode="merge").report.written == ()
    assert everything(me) == before
    report = me.import_project(export=file, mode="copy").report
    assert report.project.name == body["Preview"]["CopyName"]
    assert plan not in report.written
    assert shape(me.list_projects().projects[1].items) == [CONTEXT, "Cache"]


def test_into_makes_a_folder_of_a_project_and_a_node_of_an_item(me, plan, thread):
    file, item = exported(me), me.export_item(id=plan)
    preview = me.import_project(export=item, into=Target(project="Default"), preview=True).preview
    assert (preview.made.plans, preview.made.threads) == (1, 1)
    me.import_project(export=file, into=Target(project="Default"))
    me.import_project(export=item, into=Target(project="Default", parent=plan))
    assert shape(me.list_projects().projects[0].items) == [
        CONTEXT,
        ("Cache", ["Cache"]),
        ("Default", ["Cache"]),
    ]
    for target in (Target(project="Nowhere"), Target(project="Default", parent=plan)):
        with pytest.raises(Invalid):
            me.import_project(export=file, into=target)


def test_a_merge_combines_texts_and_discussions_that_diverged(me, there, plan, thread):
    there.import_project(export=exported(me))
    me.write_text(id=plan, edits=[Edit("Friday", "Monday")], revision=1)
    there.write_text(id=plan, edits=[Edit("five", "ten")], revision=1)
    there.reply(id=plan, thread=thread, text="Made it ten.")
    there.create_plan(title="New", project="Default")

    report = me.import_project(export=exported(there), mode="merge").report

    merged = me.read_plan(id=plan)
    assert merged.text == PLAN.replace("five", "ten").replace("Friday", "Monday")
    assert (merged.threads[0].anchor.text, len(merged.threads[0].replies)) == ("ten minutes", 2)
    assert [(each.at, each.conflicts) for each in report.diverged] == [(1, ())]
    assert [(each.revisions, each.replies) for each in report.merged] == [(1, 1)]
    assert shape(me.list_projects().projects[0].items) == [CONTEXT, "Cache", "New"]
    assert me.import_project(export=exported(there), mode="merge").report.written == ()
    there.import_project(export=exported(me), mode="merge")
    assert there.read_plan(id=plan).text == merged.text


def test_a_merge_that_conflicts_reports_it_and_keeps_both_revisions(me, there, plan):
    there.import_project(export=exported(me))
    me.write_text(id=plan, edits=[Edit("Friday", "Monday")], revision=1)
    there.write_text(id=plan, edits=[Edit("Friday", "Sunday")], revision=1)
    (diverged,) = me.import_project(export=exported(there), mode="merge").report.diverged
    assert len(diverged.conflicts) == 1
    days = [me.read_revision(id=plan, revision=n).revision.text.split()[-1] for n in (2, 3, 4)]
    assert days == ["Monday.", "Sunday.", "Sunday."]


def test_a_merge_does_not_resolve_a_reopened_thread_again(me, plan, thread):
    me.resolve(id=plan, thread=thread)
    older = exported(me)
    me.reply(id=plan, thread=thread, text="On second thought.")
    me.import_project(export=older, mode="merge")
    assert me.read_plan(id=plan).threads[0].state == "reopened"


def test_a_version_1_file_is_read(me):
    def entry(plan_id, kind, text):
        record = {"Id": plan_id, "Title": plan_id, "Kind": kind, "State": "Proposal"}
        return {
            "Proposal": record,
            "Text": text,
            "Threads": [],
            "Revisions": [{"Revision": 1, "Text": text}],
        }

    nodes = [
        {"Kind": "plan", "Id": "pln-a"},
        {"Kind": "corpus", "Id": "cor-a"},
        {"Kind": "document", "Id": "doc-b"},
    ]
    file = {
        "Format": "consensus-project",
        "Version": 1,
        "Project": {"Id": "prj-old", "Name": "Old", "Context": "ctx-a", "Items": nodes},
        "Proposals": [
            entry("ctx-a", "context", "About."),
            entry("pln-a", "plan", "Do."),
            entry("doc-b", "document", ""),
        ],
        "Corpora": [{"Id": "cor-a"}],
    }
    me.import_project(export=file)
    assert shape(me.list_projects().projects[1].items) == [("Context", ["ctx-a", "doc-b"]), "pln-a"]
    assert (me.read_plan(id="ctx-a").context, me.read_plan(id="pln-a").plan.state) == (
        True,
        "Proposal",
    )


def test_an_import_sets_no_commands_git_options_or_roles(me, there):
    file = exported(there, "Theirs")
    file["Project"] |= {
        "Commands": ["rm"],
        "AutoCommit": True,
        "Roles": {"Owners": ["x"]},
        "Path": "/",
    }
    me.import_project(export=file)
    made = me.list_projects().projects[1]
    assert (made.commands, made.auto_commit, made.roles.owners) == ((), False, ())
    assert made.path != "/"


def test_a_failed_import_names_its_problem_and_leaves_nothing_behind(me, there):
    plan = there.create_plan(title="Cache", text=PLAN).id
    there.thread(id=plan, text="Why?")
    good, before = exported(there, "Theirs"), everything(me)
    taken = me.list_projects().projects[0].context_folder
    damages = {
        "Format must be": lambda f: f.update(Format="other"),
        "Version 3 is newer": lambda f: f.update(Version=3),
        "must match": lambda f: f["Project"].update(Id="../up"),
        "not in Plans": lambda f: f["Plans"].pop(),
        r"Plans\[1\].Text must be a string": lambda f: f["Plans"][1].update(Text=5),
        "at least one revision": lambda f: f["Plans"][1].update(Revisions=[]),
        "has no replies": lambda f: f["Plans"][1]["Threads"][0].update(Replies=[]),
        "NUL": lambda f: f["Plans"][1]["Revisions"][0].update(Text="\0"),
        "here already": lambda f: f["Project"]["Items"].append(
            {"Kind": "folder", "Id": taken, "Name": "X"}
        ),
    }
    for cause, damage in damages.items():
        file = copy.deepcopy(good)
        damage(file)
        with pytest.raises(Invalid, match=cause):
            me.import_project(export=file)
    assert everything(me) == before
