"""From an agreed plan to a commit, on real repositories."""

import pytest

import consensus_core
from consensus_core import Conflict, Edit, Invalid
from support import CONSENSUS, servers
from support.commands import until
from support.providers import Reply, calls
from support.runs import commit_all, ended, git, pressed, program

AGENT = f"""
consensus = lambda *words: subprocess.run([{CONSENSUS!r}, *words], check=True)
revision = api("GET", "/plans/" + PLAN)["Plan"]["Revision"]
if "task: Answer" in PACKAGE:
    for entry in api("GET", "/waiting")["Waiting"]:
        thread, edits = entry["Thread"]["Id"], [{{"Old": "five", "New": "ten"}}]
        if entry["Next"] == "apply":
            api("POST", f"/plans/{{PLAN}}/threads/{{thread}}/apply", Outcome="Ten.", Edits=edits, Revision=revision)
        else:
            consensus("reply", PLAN, thread, "Ten minutes, then.")
else:
    file = pathlib.Path("cache.py")
    file.write_text(file.read_text().replace("line_1 = 1", "minutes = " + str(10 if "ten" in PACKAGE else 5)))
    pathlib.Path("test ü[1].py").write_text("import cache")
    api("POST", f"/plans/{{PLAN}}/builds", Revision=revision, Summary="Entries now live ten minutes.")
"""


def edit(old, new, path="cache.py"):
    return ("edit", {"Path": path, "Old": old, "New": new})


def change(folder, old, new):
    (folder / "cache.py").write_text((folder / "cache.py").read_text().replace(old, new))


@pytest.fixture
def build(me, model, folder, plan):
    """Press Work, with some calls before the report. Give the log's id."""
    me.update_project(project="Default", auto_commit=True)

    def work(*steps):
        report = ("report_build", {"Id": plan, "Revision": 1, "Summary": "Built."})
        model.will(calls(*(steps or [edit("line_1 = 1", "first = 1")]), report), "Done.")
        assert pressed(me, "work", plan=plan).note is None
        return me.read_plan(id=plan).threads[-1].id

    return work


@pytest.fixture
def remote(folder, tmp_path, me):
    """A teammate's clone of the repository that the folder pulls from."""
    git(tmp_path, "clone", "--quiet", "--bare", folder, "origin.git")
    git(folder, "remote", "add", "origin", tmp_path / "origin.git")
    git(folder, "push", "--quiet", "--set-upstream", "origin", "main")
    git(tmp_path, "clone", "--quiet", "origin.git", "theirs")
    me.update_project(project="Default", git_sync=True)
    return tmp_path / "theirs"


def test_a_command_takes_a_plan_from_comment_to_committed_build(home, repo):
    lines = "".join(f"line_{n} = {n}\n" for n in range(1, 21))
    commit_all(repo, **{"cache.py": lines, "notes.txt": "old"})
    change(repo, "line_10 = 10", "mine = 'before'")
    (repo / "notes.txt").write_text("staged")
    git(repo, "add", "notes.txt")
    with servers.in_process(home) as server, consensus_core.connect(server.url) as me:
        me.update_project(project="Default", path=str(repo), auto_commit=True)
        me.create_llm(**program(AGENT))
        plan = me.create_plan(title="Cache", text="Entries live for five minutes.").id
        thread = me.thread(id=plan, text="Too short.", anchor="five minutes").id
        assert pressed(me, "answer", plan=plan).status == "done"
        with pytest.raises(Conflict, match="not applied yet"):
            me.start_run(task="work", plan=plan)
        me.resolve(id=plan, thread=thread)
        pressed(me, "answer", plan=plan)
        me.sign_off(id=plan, verdict="approve", revision=2)
        run = pressed(me, "work", plan=plan)
        log = me.read_plan(id=plan).threads[-1]
        assert (run.status, run.exit, run.note, log.build.run) == ("done", 0, None, run.id)
        me.delete_run(id=run.id)
        change(repo, "line_20 = 20", "mine = 'after'")
        (repo / "scratch.txt").write_text("mine")
        before = me.build_diff(id=plan, thread=log.id)

        made = me.resolve(id=plan, thread=log.id).thread.git

        after = me.build_diff(id=plan, thread=log.id)
    assert (made.commit, made.branch, made.error) == (
        git(repo, "log", "-1", "--format=%h"),
        "main",
        None,
    )
    assert (before.commits, after.commits, before.text) == (None, made.commit, after.text)
    assert "+minutes = 10" in after.text
    assert "mine" not in after.text
    assert git(repo, "log", "-1", "--format=%s|%b").startswith("Cache|**Build log** for revision 2")
    assert git(repo, "status", "--short").split("\n") == [
        "M cache.py",
        "M  notes.txt",
        "?? scratch.txt",
    ]
    assert git(repo, "diff", "--numstat") == "2\t2\tcache.py"


def test_work_refuses_a_plan_that_is_not_agreed(me, plan, thread, model, folder):
    def refusal():
        try:
            model.will("Nothing.")
            return pressed(me, "work", plan=plan).note
        except Conflict as error:
            return error.message

    assert "not applied yet" in refusal()
    me.sign_off(id=plan, verdict="approve", revision=1, anyway=True)
    me.as_service("Claude").report_build(id=plan, revision=1)
    assert refusal() == "It posted no build log."
    me.reply(id=plan, thread=thread, text="On second thoughts, this matters.")
    assert "not applied yet" in refusal()
    me.accept(id=plan, thread=thread)
    me.write_text(id=plan, edits=[Edit("five", "six")], revision=1)
    assert "changed since revision 1 was approved" in refusal()
    me.sign_off(id=plan, verdict="revise", revision=2)
    assert "sent back" in refusal()
    plan = me.submit(project="Default", key="k", text="# New").id
    assert "waits for review" in refusal()


def test_a_later_fix_is_in_the_commit_and_its_message(me, plan, model, folder, build):
    log = build()
    me.reply(id=plan, thread=log, text="Name it better.")
    answer = ("reply", {"Id": plan, "Thread": log, "Text": "Renamed it."})
    model.will(calls(edit("first = 1", "better = 1"), answer), "Done.")
    run = pressed(me, "work", plan=plan)
    assert (run.note, "Name it better." in run.prompt) == (None, True)

    me.reply(id=plan, thread=log, text="Good.", resolve=True)

    assert git(folder, "log", "-1", "--format=%b").endswith("Built.\n\nRenamed it.")
    assert ("+better = 1" in git(folder, "show"), git(folder, "status", "--short")) == (True, "")


def test_what_the_user_does_during_a_models_run_or_undoes_is_left_out(
    me, plan, model, folder, build
):
    build(edit("line_2 = 2", "abandoned = 2"), ("write", {"Path": "abandoned.py", "Text": "x"}))
    git(folder, "checkout", "cache.py")
    (folder / "abandoned.py").unlink()
    model.will(lambda _: change(folder, "line_10 = 10", "mine = 10") or calls(list_plans={}))
    log = build()

    me.accept(id=plan, thread=log)

    assert git(folder, "show", "--numstat", "--format=") == "1\t1\tcache.py"
    assert "+mine = 10" in git(folder, "diff")


def test_a_log_resolved_while_its_run_works_on_is_committed_at_the_end(me, plan, model, folder):
    me.update_project(project="Default", auto_commit=True)
    late = calls(edit("line_1 = 1", "late = 1"))
    late.trouble, late.pieces = "stall", 1
    model.will(calls(report_build={"Id": plan, "Revision": 1}), late, Reply("Done."))
    run = me.start_run(task="work", plan=plan).id
    model.stalled.wait()
    assert me.resolve(id=plan, thread=me.read_plan(id=plan).threads[0].id).thread.git.pending
    model.let_go.set()
    ended(me, run)
    until(lambda: me.read_plan(id=plan).threads[0].git.commit)
    assert "+late = 1" in git(folder, "show")


def test_a_git_failure_is_shown_loses_nothing_and_can_be_tried_again(me, plan, folder, build):
    hook = folder / ".git/hooks/pre-commit"
    hook.write_text("#!/bin/sh\necho 'lint says no' >&2; exit 1")
    hook.chmod(0o755)
    log = build()

    thread = me.resolve(id=plan, thread=log).thread

    assert (thread.state, thread.git.commit, thread.git.error) == (
        "resolved",
        None,
        "git failed: lint says no",
    )
    assert git(folder, "status", "--short") == "M cache.py"
    hook.unlink()
    made = me.commit_build(id=plan, thread=log).thread.git
    assert (made.error, git(folder, "status", "--short")) == (None, "")
    assert me.commit_build(id=plan, thread=log).thread.git.commit == made.commit


def test_a_change_to_the_users_own_uncommitted_line_is_not_guessed_at(me, plan, folder, build):
    change(folder, "line_1 = 1", "mine = 1")
    log = build(edit("mine = 1", "mine = 2"))
    assert "cannot be separated" in me.resolve(id=plan, thread=log).thread.git.error
    assert (git(folder, "rev-list", "--count", "HEAD"), "mine = 2" in git(folder, "diff")) == (
        "1",
        True,
    )


def test_nothing_is_committed_unasked_or_for_an_outside_agents_log(me, agent, plan, folder, build):
    log = build()
    outside = agent.report_build(id=plan, revision=1).id
    assert me.resolve(id=plan, thread=outside).thread.git is None
    with pytest.raises(Conflict, match="only the build log of a run"):
        me.commit_build(id=plan, thread=outside)
    with pytest.raises(Conflict, match="resolve the build log"):
        me.commit_build(id=plan, thread=log)
    me.update_project(project="Default", auto_commit=False)
    assert me.resolve(id=plan, thread=log).thread.git is None
    assert git(folder, "rev-list", "--count", "HEAD") == "1"


def test_a_first_commit_in_a_folder_of_a_larger_repository(me, plan, model, repo):
    (repo / "api").mkdir()
    me.update_project(project="Default", path=str(repo / "api"), auto_commit=True)
    model.will(
        calls(write={"Path": "a.py", "Text": "a\n"}, report_build={"Id": plan, "Revision": 1}), ""
    )
    pressed(me, "work", plan=plan)
    log = me.resolve(id=plan, thread=me.read_plan(id=plan).threads[0].id)
    assert git(repo, "ls-files") == "api/a.py"
    assert "+++ b/a.py" in me.build_diff(id=plan, thread=log.id).text


def test_sync_pulls_before_and_pushes_after(me, plan, folder, remote, build):
    commit_all(remote, "Theirs", **{"theirs.py": "x"})
    git(remote, "push", "--quiet")
    log = build()
    assert "theirs.py" in me.list_runs().runs[0].git.pull
    commit_all(remote, "Theirs again")
    git(remote, "push", "--quiet")

    made = me.resolve(id=plan, thread=log).thread.git

    assert (bool(made.commit), made.pushed, "rejected" in made.error) == (True, False, True)
    git(folder, "pull", "--quiet", "--no-rebase", "--no-edit")
    assert me.commit_build(id=plan, thread=log).thread.git.pushed
    git(remote, "pull", "--quiet")
    assert "first = 1" in (remote / "cache.py").read_text()


def test_a_pull_that_conflicts_is_undone_and_starts_no_run(me, plan, model, folder, remote):
    for clone in (folder, remote):
        commit_all(clone, **{"cache.py": clone.name})
    git(remote, "push", "--quiet")
    with pytest.raises(Invalid, match=r"(?s)the pull before the run failed.*CONFLICT"):
        me.start_run(task="work", plan=plan)
    assert (git(folder, "status", "--short"), me.list_runs().runs) == ("", ())


def test_any_build_log_shows_the_diff_of_its_commits(me, agent, plan, folder):
    me.update_project(project="Default", exclude=[".env"])
    commit_all(folder, **{"a.py": "one\n", ".env": "private"})
    commit_all(folder, **{"b.py": "two\n"})

    def diff(commits):
        return me.build_diff(
            id=plan, thread=agent.report_build(id=plan, revision=1, commits=commits).id
        )

    both, last = diff("HEAD~2..HEAD"), diff(git(folder, "rev-parse", "HEAD"))
    assert ("+one" in both.text, "private" in both.text, both.left_out) == (True, False, (".env",))
    assert ("+one" in last.text, "+two" in last.text) == (False, True)
    with pytest.raises(Conflict, match=r"cannot be shown.*1a2b3c4"):
        diff("1a2b3c4..5d6e7f8")


def test_what_was_ignored_is_not_committed_when_a_run_stops_ignoring_it(me, plan, folder, build):
    commit_all(folder, **{".gitignore": ".env\nbuild/\n*.pyc\n"})
    for name in (".env", "build/out", "src/old.pyc"):
        (folder / name).parent.mkdir(exist_ok=True)
        (folder / name).write_text("private")
    log = build(
        *(("write", {"Path": path, "Text": "new\n"}) for path in (".gitignore", "src/a.py"))
    )
    me.resolve(id=plan, thread=log)
    assert git(folder, "ls-files").split() == [".gitignore", "cache.py", "src/a.py"]


def test_what_the_user_staged_or_took_back_stays_so(me, plan, folder, build):
    git(folder, "config", "core.autocrlf", "input")
    git(folder, "config", "core.safecrlf", "true")
    (folder / "dos.txt").write_bytes(b"a\r\n")
    change(folder, "line_10 = 10", "staged = 10")
    git(folder, "add", "cache.py")
    change(folder, "staged = 10", "working = 10")
    log = build(edit("line_1 = 1", "first = 1"), edit("line_18 = 18", "junk = 18"))
    change(folder, "junk = 18", "line_18 = 18")
    git(folder, "stash", "--quiet")
    assert me.resolve(id=plan, thread=log).thread.git.commit is None
    git(folder, "stash", "pop", "--index", "--quiet")

    me.commit_build(id=plan, thread=log)

    diffs = (
        git(folder, *words, "--unified=0") for words in (["show"], ["diff", "--cached"], ["diff"])
    )
    added = [
        [line for line in diff.split("\n") if line.startswith("+") and "+++" not in line]
        for diff in diffs
    ]
    assert added == [["+first = 1"], ["+staged = 10"], ["+working = 10"]]


def test_the_users_untracked_file_is_shown_but_not_committed(me, plan, folder, build):
    (folder / "draft.md").write_text("My draft.\n")
    log = build(edit("draft", "paper", "draft.md"))
    assert "+My paper." in me.build_diff(id=plan, thread=log).text
    assert "draft.md cannot be separated" in me.resolve(id=plan, thread=log).thread.git.error


def test_a_pull_never_stashes_the_users_work(me, plan, model, folder, remote):
    git(folder, "config", "merge.autoStash", "true")
    commit_all(remote, **{"cache.py": "theirs"})
    git(remote, "push", "--quiet")
    (folder / "cache.py").write_text("mine")
    with pytest.raises(Invalid, match="would be overwritten"):
        me.start_run(task="work", plan=plan)
    assert (folder / "cache.py").read_text() == "mine"
