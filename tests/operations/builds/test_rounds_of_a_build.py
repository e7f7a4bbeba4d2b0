"""Reporting a build, reviewing it, and keeping it."""

import json

import pytest

import consensus_core
from consensus_core import Conflict, Forbidden, Invalid, to_wire
from support.builds import DEVIATING, GUARD, GUARDED, LIMITS, MEND, STRANGER, commit, paths, write

once = pytest.mark.parametrize("me", ["sqlite"], indirect=True)
TOKEN = "ghp_" + "a1B2c3D4e5" * 3 + "f6G7h8"
KEY = (
    "-----BEGIN RSA PRIVATE KEY-----\n"
    + "MIIEow1BAAKCAQEAx7Qm\n" * 2
    + "-----END RSA PRIVATE KEY-----\n"
)


def warned(built):
    return [each.kind for each in built.warnings]


@once
def test_a_report_from_a_second_worktree_has_that_worktrees_commit(shop, tmp_path):
    shop.me.update_project(project="Default", path=str(shop.folder))
    shop.git("worktree", "add", "--quiet", tmp_path / "second")
    shop.commit({"another_plans.py": "x\n"})
    commit(tmp_path / "second", {"app/limits.py": LIMITS})
    log = shop.report(tmp_path / "second", Commits="HEAD").id
    assert paths(shop.read().files) == ["app/limits.py"]
    assert "another" not in shop.me.build_diff(id=shop.plan, thread=log).text


@once
def test_without_a_sent_diff_the_server_takes_it_and_says_what_is_wrong(shop):
    def report(**given):
        return shop.agent.report_build(id=shop.plan, **{"revision": 2, **given})

    shop.commit(DEVIATING)
    blind = report()
    assert (blind.source, warned(blind), blind.flags) == ("none", ["no diff"], ())
    assert {step.evidence for step in blind.steps} == {"no evidence"}
    shop.me.update_project(project="Default", path=str(shop.folder))
    assert (report().source, paths(report().forbidden)) == ("server", ["app/billing.py"])
    assert "1a2b3c4 does not exist" in report(commits="1a2b3c4..HEAD").warnings[0].text
    assert warned(report(revision=1)) == ["unapproved"]


@once
def test_a_mend_is_added_to_the_build_without_what_others_committed_between(shop):
    log = shop.report(Commits=shop.commit(DEVIATING)).id
    shop.me.reply(id=shop.plan, thread=log, text="We said 60.")
    shop.commit({"theirs.py": "x\n"}, STRANGER)

    mended = shop.report(Commits=shop.commit(MEND))

    assert (mended.id, mended.flags, warned(mended)) == (log, (), ["others"])
    assert "= 60\n" in shop.me.build_diff(id=shop.plan, thread=log).text
    assert shop.read(round=1).files[1].hunks[0].lines[0] == "+REQUESTS_PER_MINUTE = 600"
    assert [each.why for each in shop.me.waiting().waiting] == ["Claude by User reported a build"]


@once
def test_a_rebase_between_rounds_changes_nothing(shop):
    shop.git("checkout", "--quiet", "-b", "limits")
    shop.commit(DEVIATING)
    shop.report()
    shop.git("checkout", "--quiet", "main")
    shop.commit({"gained.py": "x\n"})
    shop.git("rebase", "--quiet", "main", "limits")
    assert shop.report().warnings == shop.read(since=1).changes == ()


def test_secrets_are_masked_and_excluded_files_show_no_lines(shop):
    shop.me.update_project(project="Default", exclude=["*.local"])
    files = {"a.py": f'TOKEN = "{TOKEN}"\n{KEY}last = 1\n', "b.local": "private\n"}
    write(shop.folder, files | {".gitignore": ".env\n", ".env": "private\n"})
    shop.report()
    built = shop.read()
    stored = json.dumps(to_wire(shop.me.export_project(project="Default")))
    assert [word for word in (TOKEN, "MIIEow", "private\\n", "+private") if word in stored] == []
    assert (paths(built.files), built.left_out) == ([".gitignore", "a.py", "b.local"], ("b.local",))
    assert [*built.files[1].added_lines()][-1] == (6, "last = 1")


@once
def test_past_the_limit_only_the_files_are_kept_whoever_took_the_diff(shop):
    line = "x" * 1023
    write(shop.folder, {**DEVIATING, "large.txt": f"{line}\n" * 5200})
    sent = {"Path": "large.txt", "Status": "added", "Added": 5200}
    sent["Hunks"] = [{"OldStart": 0, "NewStart": 1, "Lines": [f"+{line}"] * 5200}]
    given = {"Id": shop.plan, "Revision": 2, "Snapshot": {"Files": [sent]}}
    for report in (shop.report, lambda: shop.agent.call("report_build", given)):
        report()
        built = shop.read()
        assert (warned(built), built.unseen, built.files[-1].added) == (["cut short"], (), 5200)
        assert not any(file.hunks for file in built.files)


@pytest.mark.parametrize(
    ("before", "after", "expected"),
    [
        ("DAYS = 90", "import os\nDAYS = 30", "DAYS = 30"),
        ("MIN = 1", "MAX = 1", None),
        ("DAYS = 90", "DAYS = 30\nDAYS = 60", None),
        ("retry_a = 90\nretry_b = 90", "retry_b = 30", None),
    ],
)
def test_a_line_that_is_edited_keeps_its_thread_unless_another_could_be_meant(
    shop, before, after, expected
):
    write(shop.folder, {"app/limits.py": f"{before}\n"})
    shop.report()
    shop.me.comment_on_build(id=shop.plan, path="app/limits.py", line=1, text="Why?")
    write(shop.folder, {"app/limits.py": f"{after}\n"})
    shop.report()
    anchor = shop.read().line_threads[0].line_anchor
    assert (None if anchor.gone else anchor.code) == expected


def test_a_line_thread_waits_on_the_agent_follows_its_line_and_ends_with_the_build(shop):
    me, plan = shop.me, shop.plan
    write(shop.folder, DEVIATING)
    log = shop.report().id
    for path, line in (("app/server.py", 7), ("app/limits.py", 1), ("app/limits.py", 7)):
        me.comment_on_build(id=plan, path=path, line=line, text="Why?")
    waiting = shop.agent.waiting().waiting[0]
    assert (waiting.next, waiting.thread.line_anchor.code.strip()) == ("reply", "return None")
    assert waiting.why.endswith("commented on line 7 of app/server.py")
    me.sign_off(id=plan, verdict="approve", revision=2)

    lookalike = GUARDED.replace(GUARD, "    if request.is_banned:\n        return None\n")
    write(
        shop.folder,
        {"app/server.py": lookalike, "app/limits.py": "import os\n" + MEND["app/limits.py"]},
    )
    shop.report()

    anchors = [each.line_anchor for each in shop.read().line_threads]
    assert [(x.gone, x.round, x.line) for x in anchors] == [
        (True, 1, 7),
        (False, 2, 2),
        (False, 2, 8),
    ]
    me.accept(id=plan, thread=log)
    assert {each.state for each in shop.read().line_threads} == {"applied"}
    assert (shop.agent.waiting().waiting, len(me.decisions(project="Default").decisions)) == ((), 1)
    assert (shop.report().round, shop.read().id == log) == (1, False)


@once
def test_a_comment_names_a_line_of_the_diff_and_reopens_an_accepted_build(shop):
    def comment(path, line, **given):
        return shop.me.comment_on_build(id=shop.plan, path=path, line=line, text="No.", **given)

    write(shop.folder, DEVIATING)
    shop.me.accept(id=shop.plan, thread=shop.report().id)
    with pytest.raises(Invalid, match=r"did not change docs/api\.md"):
        comment("docs/api.md", 1)
    with pytest.raises(Invalid, match="it shows 2-10"):
        comment("app/server.py", 1)
    thread = comment("app/billing.py", 1, side="old").thread
    assert (thread.line_anchor.code, shop.report().round) == ("FEE = 2", 2)
    with pytest.raises(Conflict, match="on a line of a build"):
        shop.me.reanchor(id=shop.plan, thread=thread.id, anchor="Rate limits")


def test_a_dismissal_is_a_persons_holds_across_rounds_and_can_be_undone(shop):
    flag = {"id": shop.plan, "flag": "missing:docs/api.md"}
    write(shop.folder, DEVIATING)
    assert shop.report().thread.build.flags == 3
    with pytest.raises(Forbidden, match="for people only"):
        shop.agent.dismiss_flag(**flag, reason="Later.")
    with pytest.raises(Invalid, match="Reason is required"):
        shop.me.dismiss_flag(**flag, reason=" ")
    shop.me.dismiss_flag(**flag, reason="Later.")

    again = shop.report()

    assert (again.missing, again.thread.build.flags) == ((), 2)
    assert [(x.flag.path, x.reason) for x in again.dismissed] == [("docs/api.md", "Later.")]
    assert paths(shop.me.restore_flag(**flag).missing) == ["docs/api.md"]


@once
def test_a_round_shows_what_changed_since_the_one_that_was_reviewed(shop):
    write(shop.folder, DEVIATING)
    shop.report()
    shop.me.mark_build_reviewed(id=shop.plan)
    write(shop.folder, MEND)
    shop.report()
    for _ in range(2):
        built = shop.read()
        assert (built.since, [x.status for x in built.changes]) == (
            1,
            ["dropped", "changed", "new"],
        )
    assert [(x.op, x.text[-3:], x.line) for x in built.changes[1].lines] == [
        ("removed", "600", None),
        ("added", " 60", 1),
    ]
    assert "PER_MINUTE" not in json.dumps(to_wire(shop.me.read_plan(id=shop.plan)))


def test_exports_copies_and_the_trash_carry_a_build(shop):
    me, plan = shop.me, shop.plan
    head = shop.commit(DEVIATING)
    log = shop.report().id
    me.comment_on_build(id=plan, path="app/limits.py", line=1, text="We said 60.")
    me.dismiss_flag(id=plan, flag="docs/api.md", reason="Later.")
    before, early = shop.read(), me.export_project(project="Default")

    copy = me.read_build(id=me.copy_item(id=plan, project="Default").node.id)
    assert (copy.files, len(copy.line_threads), len(copy.dismissed)) == (before.files, 1, 1)
    assert [each.plan.id for each in shop.why(head)] == [plan]
    me.delete_plan(id=plan)
    assert shop.why(head) == ()
    me.restore_trashed(id=plan)
    assert (shop.read().files, len(shop.why(head))) == (before.files, 1)

    shop.commit(MEND)
    shop.report()
    with consensus_core.open() as other:
        other.import_project(export=early)
        assert other.read_build(id=plan).flags == before.flags
        other.import_project(export=me.export_project(project="Default"), mode="merge")
        merged = other.read_build(id=plan)
        assert (merged.round, merged.files, merged.thread.build.flags) == (2, shop.read().files, 0)
        assert other.why(target=head[:7]).reasons[0].log == log
    me.delete_thread(id=plan, thread=log)
    assert shop.why(head) == ()


@once
def test_a_saved_folder_carries_a_build_and_is_no_part_of_the_next(shop):
    shop.me.update_project(project="Default", path=str(shop.folder))
    write(shop.folder, DEVIATING)
    shop.report()
    shop.me.save_project(project="Default")
    assert shop.report().unplanned == ()
    with consensus_core.open() as other:
        other.create_project(name="Shop", path=str(shop.folder))
        assert other.read_build(id=shop.plan).files == shop.read().files


@once
def test_an_import_whose_rounds_do_not_fit_their_log_is_refused(shop):
    shop.report()
    export = to_wire(shop.me.export_project(project="Default"))
    export["Plans"][1]["Builds"][0]["Log"] = "thr-none"
    with pytest.raises(Invalid, match="the rounds of thr-none"):
        shop.me.import_project(export=export, mode="copy")
