"""What a Work run leaves for its reviewer."""

import json

import pytest

from consensus_core import Conflict
from support import commands
from support.providers import calls
from support.runs import commit_all, ended, git, pressed, program, results

PLAN = "1. Create `limits.py`.\n2. Update `cache.py`.\n3. Tell the team.\n"


@pytest.fixture
def plan(me):
    plan = me.create_plan(title="Limits", text=PLAN).id
    me.sign_off(id=plan, verdict="approve", revision=1)
    return plan


def write(path, text):
    return ("write", {"Path": path, "Text": text})


@pytest.fixture
def work(me, model, plan):
    """Press Work with some calls, and a report unless told otherwise. Give the run."""

    def press(*steps, reports=True):
        report = [("report_build", {"Id": plan, "Revision": 1})] if reports else []
        model.will(calls(*steps, *report), "Done.")
        return pressed(me, "work", plan=plan)

    return press


@pytest.fixture
def stop(me, model, plan):
    """Press Work, and stop it after some calls."""

    def press(*steps):
        waiting = calls(list_plans={})
        waiting.trouble, waiting.pieces = "stall", 1
        model.will(calls(*steps), waiting)
        run = me.start_run(task="work", plan=plan).id
        model.stalled.wait()
        me.stop_run(id=run)
        model.let_go.set()
        return ended(me, run)

    return press


def log_of(me, plan):
    return next(each for each in me.read_plan(id=plan).threads if each.build)


def test_a_commit_is_due_again_after_a_mend(me, plan, folder, work):
    work(write("limits.py", "LIMIT = 600\n"))
    log = me.resolve(id=plan, thread=log_of(me, plan).id).id
    assert me.commit_build(id=plan, thread=log).thread.git.commit
    me.reply(id=plan, thread=log, text="Sixty.")
    work(write("limits.py", "LIMIT = 60\n"))

    assert me.resolve(id=plan, thread=log).thread.build.commit_due

    assert me.read_build(id=plan).commit_due
    assert me.build_diff(id=plan, thread=log).text.endswith("@@ -0,0 +1,1 @@\n+LIMIT = 60\n")
    assert not me.commit_build(id=plan, thread=log).thread.build.commit_due
    assert git(folder, "status", "--short") == ""
    assert [each.match for each in me.why(target="limits.py:1").reasons] == ["commit"]


def test_work_in_a_folder_with_no_git_shows_what_it_wrote(me, plan, work, tmp_path):
    (plain := tmp_path / "plain").mkdir()
    (plain / "cache.py").write_text("old = 1\n")
    me.update_project(project="Default", path=str(plain))

    work(write("limits.py", "LIMIT = 60\n"), write("cache.py", "new = 1\n"))

    text = me.build_diff(id=plan, thread=log_of(me, plan).id).text
    assert all(line in text for line in ("+LIMIT = 60", "-old = 1", "+new = 1"))
    build = me.read_build(id=plan)
    assert (build.source, build.missing, build.commit_due) == ("run", (), False)
    assert sorted(each.name for each in plain.iterdir()) == ["cache.py", "limits.py"]


def test_work_that_was_committed_by_hand_still_shows(me, plan, folder, work):
    work(write("limits.py", "LIMIT = 60\n"))
    commit_all(folder, "By hand")

    assert "+LIMIT = 60" in me.build_diff(id=plan, thread=log_of(me, plan).id).text
    assert not me.read_build(id=plan).commit_due
    assert [each.plan.id for each in me.why(target="limits.py:1").reasons] == [plan]


def test_what_a_stopped_run_left_is_announced_and_can_be_discarded(me, plan, folder, work, stop):
    before = (folder / "cache.py").read_text()
    stop(write("half.py", "half = 1\n"), write("cache.py", before.replace("line_1 =", "junk =")))
    (folder / "cache.py").write_text((folder / "cache.py").read_text() + "mine = 1\n")

    run = work(write("limits.py", "LIMIT = 60\n"))

    assert "half.py" in run.prompt
    (warning,) = me.read_build(id=plan).warnings
    assert (warning.kind, "cache.py, half.py" in warning.text) == ("leftovers", True)
    assert [each.path for each in me.list_leftovers(id=plan).files] == ["cache.py", "half.py"]
    me.discard_leftovers(id=plan)
    assert (folder / "cache.py").read_text() == before + "mine = 1\n"
    assert not (folder / "half.py").exists()
    build = me.read_build(id=plan)
    assert ([each.path for each in build.files], build.warnings) == (["limits.py"], ())


def test_leftovers_that_are_kept_join_the_next_build(me, plan, folder, work, stop):
    stop(write("limits.py", "LIMIT = 60\n"))
    assert [each.path for each in me.keep_leftovers(id=plan).files] == ["limits.py"]
    assert me.list_leftovers(id=plan).files == ()

    work(write("cache.py", "new = 1\n"))

    build = me.read_build(id=plan)
    assert ([f.path for f in build.files], build.warnings) == (["cache.py", "limits.py"], ())


def test_a_leftover_that_was_edited_since_is_not_discarded(me, plan, folder, stop):
    stop(write("half.py", "half = 1\n"), write("other.py", "other = 1\n"))
    (folder / "half.py").write_text("half = 2\n")
    with pytest.raises(Conflict, match=r"half\.py"):
        me.discard_leftovers(id=plan)
    assert ((folder / "half.py").read_text(), (folder / "other.py").exists()) == (
        "half = 2\n",
        True,
    )


@pytest.mark.parametrize("reports", [True, False])
def test_a_run_names_its_build_log_which_has_one_round(me, plan, folder, work, reports):
    (folder / "mine.py").write_text("mine = 1\n")
    run = work(write("limits.py", "LIMIT = 60\n"), reports=reports)
    build = me.read_build(id=plan, thread=run.log)
    assert (run.log, build.round) == (log_of(me, plan).id, 1)
    assert ([f.path for f in build.files], [f.path for f in build.missing]) == (
        ["limits.py"],
        ["cache.py"],
    )


def test_a_model_gets_the_flags_and_its_later_work_is_in_the_round(me, plan, model, folder):
    forged = {"Files": [{"Path": "cache.py", "Status": "modified"}]}
    report = ("report_build", {"Id": plan, "Revision": 1, "Snapshot": forged})
    model.will(calls(write("limits.py", "x\n"), report, write("cache.py", "y\n")), "Done.")

    run = pressed(me, "work", plan=plan)

    assert [each["Path"] for each in json.loads(results(run)[1])["Missing"]] == ["cache.py"]
    assert (me.read_build(id=plan).missing, log_of(me, plan).build.flags) == ((), 0)


def test_an_agent_program_gets_the_flags_of_its_own_changes(me, plan, folder):
    (folder / "mine.py").write_text("mine = 1\n")
    source = """
pathlib.Path("stray.py").write_text("x")
answer = api("POST", f"/plans/{PLAN}/builds", Revision=1)
print(answer["Source"], *(each["Path"] for each in answer["Unplanned"]))
"""
    me.create_llm(**program(source))
    assert pressed(me, "work", plan=plan).answer == "run stray.py"


def test_work_is_told_the_path_line_and_code_of_a_line_thread(me, plan, folder, work):
    work(write("limits.py", "LIMIT = 600\n"))
    me.comment_on_build(id=plan, path="limits.py", line=1, text="Sixty.")
    prompt = work(write("limits.py", "LIMIT = 60\n")).prompt
    assert "On line 1 of limits.py:\n```\nLIMIT = 600\n```" in prompt
    assert me.read_build(id=plan).round == 2


def test_verify_keeps_a_models_opinion_apart_from_the_evidence(me, plan, model, folder, work):
    with pytest.raises(Conflict, match="no build"):
        me.start_run(task="verify", plan=plan)
    work(write("limits.py", "LIMIT = 60\n"))
    before = me.read_build(id=plan)
    model.will("Step 3: the diff tells nobody.")

    run = pressed(me, "verify", plan=plan)

    unread = run.prompt.partition("Steps with no evidence")[2]
    assert ("Tell the team" in unread, "Create `limits" in unread) == (True, False)
    assert "+LIMIT = 60" in unread
    after = me.read_build(id=plan)
    (opinion,) = after.opinions
    assert (opinion.text, opinion.steps, opinion.run) == (run.answer, (3,), run.id)
    assert (after.steps, after.missing) == (before.steps, before.missing)


def test_a_run_mends_another_agents_build_as_its_next_round(me, agent, plan, folder, work):
    commit_all(folder, "Theirs", **{"limits.py": "LIMIT = 60\n"})
    log = agent.report_build(id=plan, revision=1, commits="HEAD").id
    me.reply(id=plan, thread=log, text="Step 2 is missing.")

    assert work(write("cache.py", "new = 1\n")).log == log

    build = me.read_build(id=plan)
    assert (build.round, build.missing, build.commit_due) == (2, (), True)


def test_the_command_shows_and_discards_leftovers(me, plan, folder, stop):
    stop(write("half.py", "half = 1\n"))
    assert "+half = 1" in commands.run("leftovers", plan).stdout
    assert "Discarded" in commands.run("leftovers", plan, "--discard").stdout
    assert git(folder, "status", "--short") == ""
