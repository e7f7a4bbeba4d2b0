import json

import pytest

import consensus_core
from consensus_core import Conflict, Edit, Invalid
from consensus_core.kernel.call import attempt
from consensus_core.rules.plans.addresses import Origin, resolve
from consensus_core.rules.plans.pictures import PictureFile
from consensus_core.rules.plans.sets import FileRevisionSeen, SubmittedFile
from consensus_core.services.plans import set_files
from consensus_mcp import create_server
from support.pictures import png

SPEC = "# Export\n\nOrders leave as CSV. A file holds one month.\n"
TASKS = "## 1. Setup\n\n- [ ] Add the route\n- [ ] Write the rows\n"
NOTES = "Finance asked for this in March.\n"
FILES = {"spec.md": SPEC, "tasks.md": TASKS}


def send(client, files, **more):
    listed = [SubmittedFile(path=path, text=text) for path, text in files.items()]
    origin = Origin(path="specs/012-export")
    return client.submit_set(project="Default", key="k", files=listed, origin=origin, **more)


def approve(me, lead, **more):
    revision = me.read_plan(id=lead).revision
    return me.sign_off(id=lead, verdict="approve", revision=revision, **more)


def flagged(diff):
    return [(each.path, each.kind) for each in diff.changes if each.unasked]


@pytest.fixture
def ids(agent):
    sent = send(agent, FILES)
    return sent.id, *(each.id for each in sent.files)


def test_a_set_is_one_review_whose_files_know_it(me, ids):
    lead, spec, tasks = ids
    assert [(each.plan.id, each.plan.title) for each in me.waiting().reviews] == [
        (lead, "012-export")
    ]
    assert me.read_plan(id=lead).text == "- [spec.md](spec.md)\n- [tasks.md](tasks.md)\n"
    file = me.read_plan(id=tasks)
    assert (file.set.id, file.set.path, file.title) == (lead, "tasks.md", "tasks")
    me.thread(id=spec, text="Why?")
    listed = [(f.path, f.plan.tally.total) for f in me.read_set(id=tasks).files]
    assert listed == [("spec.md", 1), ("tasks.md", 0)]
    for plan in (lead, tasks):
        assert resolve("spec.md#export", me.link_targets(id=plan)).plan == spec


def test_the_same_files_again_change_nothing(me, agent, ids):
    approve(me, ids[0])
    again = send(agent, FILES)
    assert (again.id, again.revision, again.plan.review, again.created) == (ids[0], 1, None, False)


@pytest.mark.parametrize("how", ["write_text", "accept", "submit_set", "picture"])
def test_no_change_to_a_file_can_be_approved_unseen(me, agent, ids, how):
    lead, spec, _ = ids
    approve(me, lead)
    edits = [Edit("one month", "one year")]
    if how == "write_text":
        agent.write_text(id=spec, edits=edits, revision=1)
    elif how == "accept":
        me.accept(id=spec, thread=agent.thread(id=spec, text="", edits=edits).id)
    elif how == "submit_set":
        send(agent, FILES | {"spec.md": SPEC.replace("month", "year")})
    else:
        drawn = SubmittedFile(path="spec.md", text=SPEC, pictures=(PictureFile.of("a.png", png()),))
        files = [drawn, SubmittedFile(path="tasks.md", text=TASKS)]
        agent.submit_set(project="Default", key="k", files=files)
    assert not me.read_plan(id=lead).plan.sign_off.current
    assert [each.plan.id for each in me.waiting().reviews] == [lead]
    with pytest.raises(Conflict, match="reload and review again"):
        me.sign_off(id=lead, verdict="approve", revision=1)
    assert [(each.file, each.path) for each in me.unreviewed(id=lead).changes] == [
        (spec, "spec.md")
    ]


def test_a_verdict_can_name_the_revisions_that_were_shown(me, agent, ids):
    lead, spec, tasks = ids
    agent.write_text(id=spec, edits=[Edit("CSV", "XML")], revision=1)
    for seen in ([(spec, 1), (tasks, 1)], [(tasks, 1)]):
        with pytest.raises(Conflict, match=r"spec\.md has changed since you saw it"):
            approve(me, lead, files=[FileRevisionSeen(*each) for each in seen])
    signed = approve(me, lead, files=[FileRevisionSeen(spec, 2), FileRevisionSeen(tasks, 1)])
    assert [each.path for each in signed.unasked] == ["spec.md"]
    assert [me.read_plan(id=each).baseline for each in ids] == [2, 2, 1]
    assert me.unreviewed(id=lead).changes == me.unreviewed(id=spec).changes == ()


def test_added_renamed_and_removed_files_are_changes_and_keep_their_threads(me, agent, ids):
    lead, spec, tasks = ids
    thread = me.thread(id=spec, text="Why?", anchor="one month").id
    me.mark_reviewed(id=lead, revision=1)
    sent = send(agent, {"the [new] spéc.md": SPEC, "notes.md": NOTES})
    assert (sent.revision, [f.created for f in sent.files], sent.files[1].id) == (
        2,
        [True, False],
        spec,
    )
    whole = me.read_set(id=lead)
    assert [(f.path, f.removed, f.from_) for f in whole.files] == [
        ("notes.md", False, None),
        ("the [new] spéc.md", False, 1),
        ("tasks.md", True, 1),
    ]
    assert [each.new for each in whole.files[0].changes] == [NOTES]
    words = "".join(w.text for each in whole.changes if each.unasked for w in each.shown)
    assert [name in words for name in ("notes", "tasks", "[new]")] == [True] * 3
    assert {("notes.md", "added"), ("tasks.md", "removed")} <= {*flagged(me.diff(id=lead))}
    assert me.read_plan(id=spec).threads[0].id == thread
    assert me.read_plan(id=tasks).set.removed
    assert send(agent, FILES).files[1].id == tasks


def test_open_threads_in_any_file_need_anyway_even_if_it_was_removed(me, agent, ids):
    lead, spec, tasks = ids
    threads = [me.thread(id=each, text="No.").id for each in (spec, tasks)]
    send(agent, {"spec.md": SPEC})
    with pytest.raises(Conflict, match="Anyway"):
        approve(me, lead)
    assert [*me.read_set(id=lead).unapplied] == threads
    assert [*approve(me, lead, anyway=True).plan.sign_off.anyway] == threads


def test_a_round_keeps_the_reviewers_edits_and_answers_each_files_threads(me, agent, ids):
    _, spec, tasks = ids
    me.write_text(id=spec, edits=[Edit("CSV", "TSV")], revision=1)
    asked = me.thread(id=spec, text="Longer.", anchor="one month").id
    left = me.thread(id=tasks, text="Which?", anchor="the route").id
    first, second = send(agent, FILES | {"spec.md": SPEC.replace("one month", "a year")}).files
    assert first.text == SPEC.replace("one month", "a year").replace("CSV", "TSV")
    assert (first.changed, second.untouched, second.text) == ((asked,), (left,), None)


def test_waiting_on_a_set_covers_its_files_and_its_verdict(me, agent, ids):
    lead, spec, tasks = ids
    cursor = agent.waiting(plan=lead).cursor
    thread = me.thread(id=tasks, text="Why?").id
    news = agent.wait(plan=lead, after=cursor, timeout=0)
    assert ([each.thread.id for each in news.waiting], news.timed_out) == ([thread], False)
    me.sign_off(id=lead, verdict="revise", revision=1)
    assert agent.wait(plan=spec, after=news.cursor, timeout=0).sign_offs[0].plan.id == lead


def test_ticks_in_a_file_keep_the_sets_approval_and_show_its_progress(me, agent, ids):
    lead, _, tasks = ids
    approve(me, lead)
    agent.write_text(id=tasks, edits=[Edit("[ ] Add", "[x] Add")], revision=1)
    assert str(me.read_plan(id=lead).plan.progress) == "1 of 2"
    after = send(agent, FILES | {"tasks.md": TASKS.replace("[ ]", "[x]")}).plan
    assert (str(after.progress), after.sign_off.current, after.review) == ("2 of 2", True, None)
    assert (flagged(me.unreviewed(id=lead)), me.waiting().reviews) == ([], ())
    assert not send(agent, {"tasks.md": TASKS}).plan.sign_off.current


def test_what_is_for_the_whole_set_is_refused_for_one_file(me, ids):
    lead, spec, _ = ids
    for name, more in [
        ("sign_off", {"Verdict": "approve", "Revision": 1}),
        ("request_review", {}),
        ("delete_plan", {}),
        ("archive_item", {}),
        ("move_item", {"Project": "Default"}),
        ("submit", {"Project": "Default", "Key": "x", "Text": "A", "Plan": spec}),
    ]:
        with pytest.raises(Conflict, match=lead) as refusal:
            me.call(name, {"Id": spec, **more})
        assert refusal.value.extra == {"Set": lead}
    with pytest.raises(Conflict, match="list of files"):
        me.write_text(id=lead, text="- nothing\n", revision=1)


@pytest.mark.parametrize(
    ("paths", "cause"),
    [
        ([], "from 1 to 100"),
        (["a.md", "./a.md"], "twice"),
        (["../a.md"], "stays inside"),
        (["a\n"], "relative path"),
    ],
)
def test_bad_paths_are_refused_and_make_nothing(me, paths, cause):
    with pytest.raises(Invalid, match=cause):
        send(me, dict.fromkeys(paths, SPEC))
    assert len(me.list_plans().plans) == 1


def test_two_files_cannot_change_places_unseen(me, ids):
    _, spec, tasks = ids
    files = [
        SubmittedFile(path="spec.md", text=TASKS, id=tasks),
        SubmittedFile(path="tasks.md", text=SPEC, id=spec),
    ]
    with pytest.raises(Invalid, match="another file of this set"):
        me.submit_set(project="Default", key="k", files=files)


def test_after_an_approval_files_about_something_else_are_a_new_set(me, agent, ids):
    approve(me, ids[0])
    assert send(agent, {"spec.md": NOTES}).id != ids[0]
    assert me.read_plan(id=ids[0]).plan.sign_off.current


def test_a_copy_is_a_set_of_its_own_and_the_trash_keeps_one_whole(me, ids):
    lead, spec, _ = ids
    copy = me.copy_item(id=lead, project="Default").id
    copied = me.read_set(id=copy).files[0].plan.id
    me.write_text(id=copied, text=NOTES, revision=1)
    assert (copied != spec, me.read_plan(id=copy).revision, me.read_plan(id=lead).revision) == (
        True,
        2,
        1,
    )
    assert me.read_plan(id=me.copy_item(id=spec, project="Default").id).set is None
    me.delete_plan(id=lead)
    me.restore_trashed(id=lead)
    assert me.read_plan(id=spec).set.id == lead


def test_an_import_keeps_an_approval_only_if_it_changes_no_file(me, ids):
    lead, spec, tasks = ids
    approve(me, lead)
    export = me.call("export_project", {"Project": "Default"})
    with consensus_core.open() as other:
        other.import_project(export=export)
        assert other.read_plan(id=lead).plan.sign_off.current
        other.write_text(id=spec, edits=[Edit("CSV", "TSV")], revision=1)
        approve(other, lead)
        me.write_text(id=spec, edits=[Edit("month", "year")], revision=1)
        approve(me, lead)
        me.import_project(export=other.export_item(id=lead), into={"Project": "Default"})
        me.import_project(
            export=other.export_project(project=export["Project"]["Id"]), mode="merge"
        )
    merged = me.read_plan(id=lead).plan
    assert not merged.sign_off.current
    assert [pin.revision for pin in merged.files] == [
        me.read_plan(id=f).revision for f in (spec, tasks)
    ]
    next(p for p in export["Plans"] if p["Plan"]["Id"] == spec)["Text"] += "Edited by hand.\n"
    with consensus_core.open() as other:
        other.import_project(export=export)
        assert not other.read_plan(id=lead).plan.sign_off.current


@pytest.mark.parametrize("me", ["sqlite"], indirect=True)
def test_a_set_can_be_read_as_any_revision_pinned_it(me, agent, ids):
    lead, spec, _ = ids
    me.thread(id=spec, text="Why?")
    send(agent, {"a.md": f"{SPEC}More.\n"})
    with attempt(me._backend._world) as call:  # noqa: SLF001
        old, new = (set_files.texts(call, call.plan(lead)[1], n)[1:] for n in (1, 2))
    assert [(each.path, each.text, len(each.threads)) for each in (*old, *new)] == [
        ("specs/012-export/spec.md", SPEC, 1),
        ("specs/012-export/tasks.md", TASKS, 0),
        ("specs/012-export/a.md", f"{SPEC}More.\n", 1),
    ]


def test_an_agent_submits_a_set_over_mcp_and_is_told_the_reviewers_edits(me):
    def submit():
        arguments = {
            "Project": "Default",
            "Key": "k",
            "Files": [{"Path": "./spec.md", "Text": SPEC}],
        }
        params = {"name": "submit_set", "arguments": arguments}
        reply = server.handle({"jsonrpc": "2.0", "id": 1, "method": "tools/call", "params": params})
        return json.loads(reply["result"]["content"][0]["text"])["Files"][0]

    server = create_server(me, tools="agent")
    me.write_text(id=submit()["Id"], edits=[Edit("CSV", "TSV")], revision=1)
    assert "TSV" in submit()["ReviewerEdits"][0]["New"]
