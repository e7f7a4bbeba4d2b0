"""After a merge, a plan is "Approved" or "Built" only if it is so."""

import time

import pytest

import consensus_core
from consensus_core import Edit
from consensus_core.rules.exchange.landing import Target
from support import sets
from support.builds import commit

TEXT = "# Limits\n\n- [ ] Create `limits.py` with a limit of 600.\n- [ ] Document it in `api.md`.\n"
FILES = {"spec.md": "# Spec\n\nThe limit is 600.\n\n- [ ] Agree\n", "tasks.md": TEXT}
CODE = {"limits.py": "LIMIT = 600\n", "api.md": "600\n"}

pytestmark = pytest.mark.parametrize("me", ["sqlite"], indirect=True)


@pytest.fixture
def plan(me, agent, repo):
    commit(repo, {"README": "Shop\n"})
    me.update_project(project="Default", path=str(repo))
    return agent.submit(project="Default", key="plan", text=TEXT).id


@pytest.fixture
def there(repo):
    with consensus_core.open() as client:
        client.update_project(project="Default", name="Theirs")
        yield client


def send(source, target):
    target.import_project(export=source.export_project(project="Default"), mode="merge")
    (path,) = (each.path for each in source.list_projects().projects if each.name == "Default")
    target.update_project(project="Default", path=path)


def stage(client, plan):
    return client.read_plan(id=plan).plan.stage


def edit(client, plan, old, new):
    time.sleep(0.002)  # so that it is later than the last change
    client.write_text(id=plan, edits=[Edit(old, new)], revision=client.read_plan(id=plan).revision)


def judge(client, plan, verdict="approve"):
    time.sleep(0.002)
    client.sign_off(id=plan, verdict=verdict, revision=client.read_plan(id=plan).revision)


def build(client, repo, plan, files=CODE):
    """Commit and report some files. Give the hash and the log."""
    made, revision = commit(repo, files), client.read_plan(id=plan).revision
    agent = client.as_service("Claude")
    return made, agent.report_build(id=plan, revision=revision, commits=made).thread.id


def credited(client, made):
    return [each.plan.id for each in client.why(target=made).reasons]


@pytest.mark.parametrize(("objects", "expected"), [(False, "in-review"), (True, "sent-back")])
def test_an_imported_approval_does_not_speak_for_named_reviewers(
    me, team, there, plan, objects, expected
):
    me.request_review(id=plan, reviewers=["member"])
    send(me, there)
    if objects:
        judge(team.member, plan, "revise")
    judge(there, plan)
    for source, target in ((there, me), (there, me), (me, there)):
        send(source, target)
        assert stage(target, plan) == expected
    judge(team.member, plan)
    judge(me, plan)
    send(me, there)
    assert stage(me, plan) == stage(there, plan) == "approved"


@pytest.mark.parametrize("is_new_file", [False, True])
def test_a_build_of_a_set_stays_with_the_text_that_it_followed(me, there, repo, plan, is_new_file):
    ids = sets.send(me, files={"spec.md": FILES["spec.md"]} if is_new_file else FILES)
    send(me, there)
    files = [
        sets.SubmittedFile(path=p, text=t.replace("is 600", "is 6000")) for p, t in FILES.items()
    ]
    tasks = there.submit_set(project="Default", key="k", plan=ids.lead, files=files).files[1].id
    made, _ = build(there, repo, tasks)
    edit(me, ids.spec, "600", "60")
    judge(me, ids.lead)
    send(there, me)
    (reason,) = me.why(target=made).reasons
    assert (reason.revision, reason.approvals) == (3, ())
    assert "revision 3" in me.read_build(id=tasks).warnings[0].text
    assert stage(me, ids.lead) == ("changed" if is_new_file else "approved")


@pytest.mark.parametrize(("old", "new", "expected"), [("600", "6000", "approved"), ("[ ] C", "[x] C", "built")])  # fmt: skip
def test_a_build_counts_only_if_it_is_of_the_merged_text(me, there, repo, plan, old, new, expected):
    if expected == "built":
        judge(me, plan)
    send(me, there)
    edit(there, plan, old, new)
    there.accept(id=plan, thread=build(there, repo, plan)[1])
    if expected == "built":
        edit(me, plan, "[ ] D", "[x] D")
    else:
        edit(me, plan, "600", "60")
        judge(me, plan)
    send(there, me)
    send(me, there)
    assert stage(me, plan) == stage(there, plan) == expected


def test_a_dismissal_that_was_undone_stays_undone(me, there, repo, plan):
    judge(me, plan)
    _, log = build(me, repo, plan, {"limits.py": "LIMIT = 600\n"})
    me.dismiss_flag(id=plan, flag="api.md", reason="Later.")
    me.save_project(project="Default")
    send(me, there)
    me.restore_flag(id=plan, flag="api.md")
    me.accept(id=plan, thread=log)
    me.create_project(path=str(repo))
    send(me, there)
    assert stage(me, plan) == stage(there, plan) == "flagged"
    there.dismiss_flag(id=plan, flag="api.md", reason="Never.")
    send(there, me)
    assert stage(me, plan) == "built"


def test_an_unseen_line_comment_reopens_an_accepted_build(me, there, repo, plan):
    judge(me, plan)
    _, log = build(me, repo, plan)
    send(me, there)
    me.accept(id=plan, thread=log)
    there.comment_on_build(id=plan, path="limits.py", line=1, text="Wrong.")
    send(there, me)
    assert stage(me, plan) == "building"
    me.accept(id=plan, thread=log)
    send(there, me)
    assert stage(me, plan) == "built"


def test_an_older_build_from_there_does_not_hide_a_newer_one(me, there, repo, plan):
    judge(me, plan)
    send(me, there)
    there.accept(id=plan, thread=build(there, repo, plan)[1])
    _, log = build(me, repo, plan, {"limits.py": "LIMIT = 6\n"})
    send(there, me)
    assert (stage(me, plan), me.read_build(id=plan).thread.id) == ("building", log)


def test_an_approval_outlasts_ticks_on_both_sides(me, there, plan):
    judge(me, plan)
    send(me, there)
    edit(me, plan, "[ ] C", "[x] C")
    edit(there, plan, "[ ] D", "[x] D")
    send(there, me)
    send(me, there)
    assert stage(me, plan) == stage(there, plan) == "approved"
    assert {each.standing for each in me.unreviewed(id=plan).changes} == {"progress"}


@pytest.mark.parametrize(
    ("file", "old", "new", "expected"),
    [
        ("tasks", "[ ] D", "[x] D", "approved"),
        ("spec", "[ ] A", "[x] A", "approved"),
        ("tasks", "Document", "Hide", "changed"),
        ("spec", "600", "6000", "changed"),
    ],
)
def test_a_sets_approval_outlasts_only_ticks(me, there, plan, file, old, new, expected):
    ids = sets.send(me, files=FILES)
    judge(me, ids.lead)
    send(me, there)
    edit(there, getattr(ids, file), old, new)
    edit(me, ids.tasks, "[ ] C", "[x] C")
    send(there, me)
    send(me, there)
    assert stage(me, ids.lead) == stage(there, ids.lead) == expected


@pytest.mark.parametrize("how", [{"mode": "copy"}, {"into": Target(project="Theirs")}])  # fmt: skip
def test_an_imported_copy_is_credited_only_in_place_of_its_original(me, there, repo, plan, how):
    made, _ = build(me, repo, plan)
    export = me.export_project(project="Default")
    me.create_project(name="Theirs")
    me.import_project(export=export, **how)
    assert credited(me, made) == [plan]
    there.import_project(export=export, **how)
    (first,) = credited(there, made)
    there.import_project(export=export, **how)
    assert credited(there, made) == [first]


@pytest.mark.parametrize("named", ["hash", "range", "HEAD", "0123abc"])
def test_a_log_of_the_first_release_keeps_its_commits(me, there, repo, plan, named):
    first, _ = build(me, repo, plan, {"limits.py": "LIMIT = 600\n"})
    export = me.call("export_project", {"Project": "Default"})
    del export["Plans"][1]["Builds"]
    commits = {"hash": first[:7], "range": f"{first}^..{first}"}.get(named, named)
    export["Plans"][1]["Threads"][0]["Build"] = {"Revision": 1, "Commits": commits}
    there.import_project(export=export)
    there.update_project(project="Default", path=str(repo))
    build(there, repo, plan, {"api.md": "600\n"})
    found = [each.path for each in there.read_build(id=plan).missing], credited(there, first)
    assert found == (([], [plan]) if named in ("hash", "range") else (["limits.py"], []))
