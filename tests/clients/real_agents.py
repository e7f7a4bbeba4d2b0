"""Real Claude Code and Codex, as connections: `make clients`. Each talks only to a mock on loopback."""

import os

import pytest

import consensus_core
from consensus_web import create_app
from support import servers
from support.agent_programs import PROGRAMS, codex_options
from support.providers import KEY, Refusal, calls
from support.runs import commit_all, git, pressed, results


@pytest.fixture
def me(isolated, repo, tmp_path, monkeypatch):
    """The owner, serving, in an environment that holds nothing of whoever runs this."""
    for name in os.environ.keys() - {
        "PATH",
        "CONSENSUS_HOME",
        "GIT_CONFIG_GLOBAL",
        "PYTEST_CURRENT_TEST",
    }:
        monkeypatch.delenv(name)
    (tmp_path / "user/.codex").mkdir(parents=True)
    monkeypatch.setenv("HOME", str(tmp_path / "user"))
    commit_all(repo, **{"cache.py": "minutes = 1\n", ".env": "private"})
    with consensus_core.home() as client, servers.in_thread(create_app(client)) as url:
        client.serve_at(url)
        lists = {"exclude": [".env"], "commands": ["touch tested"]}
        client.update_project(project="Default", path=str(repo), auto_commit=True, **lists)
        yield client


@pytest.fixture
def claude(me, provider, monkeypatch):
    monkeypatch.setenv("ANTHROPIC_BASE_URL", provider.url)
    monkeypatch.setenv("ANTHROPIC_API_KEY", KEY)
    monkeypatch.setenv("CLAUDE_CODE_DISABLE_NONESSENTIAL_TRAFFIC", "1")
    me.create_llm(kind="claude-cli", command=str(PROGRAMS / "claude"), timeout=120)
    return provider


@pytest.fixture
def codex(me, provider):
    command, arguments = str(PROGRAMS / "codex"), codex_options(provider.url)
    me.create_llm(kind="codex-cli", command=command, model="mock", arguments=arguments, timeout=120)
    return provider


def failures(run):
    return [entry.failed for entry in run.transcript if entry.kind == "call"]


def test_claude_builds_within_the_projects_lists(me, plan, repo, claude, tmp_path):
    def write(path):
        return ("Write", {"file_path": str(path), "content": "new\n"})

    allowed = [write(repo / "src/new.py"), ("Bash", {"command": "touch tested"})]
    refused = [
        write(tmp_path / "outside"),
        write(repo / ".git/hooks/pre-commit"),
        write(repo / "src/.env"),
        ("Read", {"file_path": str(repo / ".env")}),
        ("Bash", {"command": "touch other"}),
    ]
    report = ("mcp__consensus__report_build", {"Id": plan, "Revision": 1})
    claude.will(*(calls(each) for each in (*allowed, *refused, report)), "Built.")

    run = pressed(me, "work", plan=plan)

    assert (run.status, run.note, run.answer, bool(run.usage.answer)) == (
        "done",
        None,
        "Built.",
        True,
    )
    assert failures(run) == [False] * 2 + [True] * 5 + [False], run.output
    me.resolve(id=plan, thread=me.read_plan(id=plan).threads[0].id)
    assert git(repo, "show", "--name-only", "--format=").split() == ["src/new.py", "tested"]


def test_claude_explains_with_no_tool_that_writes(me, repo, claude):
    claude.will(calls(Read={"file_path": str(repo / "cache.py")}), "One minute.")
    run = pressed(me, "explain", text="How long?")
    assert "minutes = 1" in results(run)[0]
    own = {
        tool["name"] for tool in claude.requests[0]["tools"] if "mcp" not in tool["name"].lower()
    }
    assert own - {"DeferredToolPlaceholder"} == {"Read", "Glob", "Grep"}


def test_claudes_check_sees_a_refused_sign_in(me, claude):
    claude.will("ready")
    assert me.check_saved_llm(id="claude-cli").ok
    claude.will(Refusal(400, "Your credit balance is too low"))
    assert "balance is too low" in me.check_saved_llm(id="claude-cli").error


@pytest.mark.parametrize(("task", "writes"), [("work", True), ("answer", False)])
def test_codex_posts_and_its_sandbox_follows_the_task(me, plan, repo, codex, task, writes):
    report = ("mcp__consensus.report_build", {"Id": plan, "Revision": 1})
    codex.will(calls(exec_command={"cmd": "touch made"}), calls(report), "Built.")

    run = pressed(me, task, plan=plan)

    assert (run.status, run.answer, (repo / "made").exists()) == ("done", "Built.", writes), (
        run.output
    )
    assert me.read_plan(id=plan).threads[0].replies[0].speaker == "codex-cli by user"
    assert (run.transcript[-2].name, run.transcript[-2].failed) == ("report_build", False)
    codex.will("ready")
    assert me.check_saved_llm(id="codex-cli").ok
