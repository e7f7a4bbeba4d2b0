"""The commands that check, review and trace a build."""

import json

import pytest

from support.builds import DEVIATING, MEND, PLAN, SERVER, Shop, commit, write
from support.commands import run
from support.runs import git

once = pytest.mark.parametrize("me", ["sqlite"], indirect=True)


def answer(*arguments, **options):
    return json.loads(run(*arguments, "--json", **options).stdout)


def flagged(checked):
    kinds = ("Forbidden", "Missing", "Unplanned")
    return [[each["Path"] for each in checked[kind]] for kind in kinds]


@pytest.fixture
def branch(repo, tmp_path, monkeypatch):
    """A branch with the deviating build, and no home."""
    monkeypatch.setenv("CONSENSUS_HOME", str(tmp_path / "none"))
    commit(repo, {"app/server.py": SERVER, "app/billing.py": "FEE = 2\n", "docs/api.md": "# API\n"})
    git(repo, "checkout", "--quiet", "-b", "limits")
    commit(repo, {**DEVIATING, "plan.md": "\ufeff" + PLAN.replace("\n", "\r\n")})
    yield repo
    assert not (tmp_path / "none").exists()


def test_check_reads_a_markdown_file_with_no_home_and_only_the_commits_named(branch):
    write(branch, MEND)
    assert flagged(answer("check", "plan.md", "--commits", "main..HEAD", status=1)) == [
        ["app/billing.py"],
        ["docs/api.md"],
        [],
    ]
    assert "Nothing is flagged." in run("check", "../plan.md", cwd=branch / "app").stdout


def test_check_reads_a_folder_as_one_plan(branch):
    first, _, second = PLAN.partition("Do not")
    write(branch, {"spec/a.md": first, "spec/more/b.md": f"Do not{second}"})
    assert flagged(answer("check", "spec", status=1)) == [
        ["app/billing.py"],
        ["docs/api.md"],
        ["plan.md"],
    ]
    assert "spec/more/b.md, line 1: Do not change" in run("check", "spec", status=1).stdout


def test_check_ends_with_2_for_an_error(branch, tmp_path):
    write(branch, {"latin.md": b"caf\xe9"})
    for arguments, cause in (
        (["none.md"], "there is no file none.md"),
        (["latin.md"], "not UTF-8"),
        (["plan.md", "--commits", "nope..HEAD"], "nope does not exist"),
        (["plan.md", "--commits", ""], "--commits is empty"),
    ):
        assert cause in run("check", *arguments, status=2).stderr
    assert "not in a git" in run("check", branch / "plan.md", cwd=tmp_path, status=2).stderr


@once
def test_a_stored_plan_is_checked_and_described_for_a_pull_request(me, repo):
    shop = Shop(me, repo)
    shop.commit(DEVIATING)
    text = run("check", "Rate", "--commits", "HEAD", "--format", "markdown", status=1).stdout
    assert text.startswith("# Rate limits")
    for words in ("Too many. →", "approved revision 2", "**Unseen**: `60`", "| no evidence |"):
        assert words in text
    assert me.read_plan(id=shop.plan).threads[-1].build is None


@once
def test_a_build_is_reported_reviewed_and_traced_from_a_shell(me, repo):
    shop = Shop(me, repo)
    shop.commit({**DEVIATING, "\x1b[2Jodd": "\x1b[2J\n"})
    given = (f"Id={shop.plan}", "Revision=2", "--service", "Claude")
    assert answer("call", "report_build", *given)["Source"] == "reporter"
    run("comment", "Rate", "We said 60.", "--at", "limits.py:1", cwd=repo / "app")
    assert "Open flags: 3" in run("dismiss", "Rate", "docs/api.md", "Later.").stdout

    shown = run("build", "Rate", "--diff").stdout

    for words in ("Forbidden  app/billing.py", "Later.", "line 1 of app/limits.py", "+FEE = 3"):
        assert words in shown
    assert (
        "\x1b" in shown,
        "Open flags: 4" in run("dismiss", "Rate", "docs/api.md", "--undo").stdout,
    ) == (False, True)
    assert answer("why", "app/limits.py:1")["Reasons"][0]["Plan"]["Id"] == shop.plan
    assert "Step 1: Create" in run("why", "limits.py:1", cwd=repo / "app").stdout
    assert answer("why", "app/server.py:1")["Reasons"] == []
    shop.commit(MEND)
    assert "as round 2" in run("reply", "Rate", "2", "Mended.", "--service", "Claude").stderr


@once
def test_the_mcp_server_sends_its_own_worktrees_diff_and_not_a_models(me, repo, tmp_path):
    shop = Shop(me, repo)
    me.update_project(project="Default", path=str(repo))
    git(repo, "worktree", "add", "--quiet", second := tmp_path / "second")
    commit(second, DEVIATING)
    report = {"Id": shop.plan, "Revision": 2, "Commits": "HEAD", "Snapshot": {"Files": []}}

    def ask(method, **params):
        message = json.dumps({"jsonrpc": "2.0", "id": 1, "method": method, "params": params})
        return json.loads(run("mcp", "--tools", "agent", input=message, cwd=second).stdout)[
            "result"
        ]

    def call(name, arguments):
        return json.loads(ask("tools/call", name=name, arguments=arguments)["content"][0]["text"])

    assert flagged(call("report_build", report)) == [["app/billing.py"], ["docs/api.md"], []]
    assert call("why", {"Target": "app/limits.py:1"})["Reasons"][0]["Plan"]["Id"] == shop.plan
    commit(second, MEND)
    said = {"Id": shop.plan, "Thread": shop.read().id, "Text": "Mended."}
    assert "round 2. Open flags: none" in call("reply", said)["Note"]
    offered = {
        key for tool in ask("tools/list")["tools"] for key in tool["inputSchema"]["properties"]
    }
    assert offered.isdisjoint({"Snapshot", "Origin"})


@once
def test_build_shows_a_rename_and_a_claim_that_fits_no_step(me, repo):
    shop = Shop(me, repo)
    shop.git("mv", "docs/api.md", "docs/http.md")
    shop.report(Steps=[{"Title": "Load testing", "Status": "skipped"}])

    shown = run("build", shop.plan).stdout

    assert "docs/http.md  +0 -0, renamed" in shown
    assert "The agent also says\n     Load testing: skipped" in shown
