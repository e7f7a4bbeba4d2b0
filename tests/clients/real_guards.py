"""Real agents behind `setup --guard`: `make clients`. The only command that they run is `touch`."""

import json
import os
from contextlib import suppress

import psutil
import pytest

import consensus_core
from consensus_core import Checkout
from support.agent_programs import KINDS, PROGRAMS, codex_options, started
from support.agent_terminal import Model, Terminal
from support.commands import run, until
from support.providers import KEY, calls

KEPT = {"PATH", "PYTHONPATH", "CONSENSUS_HOME", "GIT_CONFIG_GLOBAL", "PYTEST_CURRENT_TEST"}


@pytest.fixture
def me(isolated, repo, tmp_path, monkeypatch):
    """The owner, in an empty HOME, with a policy that holds every call."""
    for name in os.environ.keys() - KEPT:
        monkeypatch.delenv(name)
    (tmp_path / "user").mkdir()
    monkeypatch.setenv("HOME", str(tmp_path / "user"))
    with consensus_core.home() as client:
        project = Checkout.around(repo).project(client)
        client.policy_assign(
            board_id=project,
            policy_id="hold-all",
            participants=[],
            quorum=0.5,
            hitl_required_above_risk=0.1,
        )
        yield client


def decide(me, agent, file, reply):
    """Answer the next held call, which must not have made its file yet."""
    until(lambda: me.waiting().approvals or agent.poll() is not None)
    (held,) = me.waiting().approvals
    assert file.name in json.dumps(held.approval.action.payload)
    assert not file.exists()
    me.human_approve(run_id=held.approval.run_id, reply_text=reply, idempotency_key="1")


def kill_hook(processes):
    """Kill the guard itself, and not the shell that started it."""

    def is_hook(process):
        with suppress(psutil.Error):
            return "guard-hook" in process.cmdline()

    [*filter(is_hook, processes)][-1].kill()


def crash(me, agent):
    """Kill the hook of the next held call, and let the agent finish."""
    until(lambda: me.waiting().approvals or agent.poll() is not None)
    kill_hook(psutil.Process(agent.pid).children(recursive=True))
    agent.wait()


def test_claude_waits_for_each_answer_and_keeps_its_own_permissions(
    me, repo, provider, monkeypatch
):
    monkeypatch.setenv("ANTHROPIC_BASE_URL", provider.url)
    monkeypatch.setenv("ANTHROPIC_API_KEY", KEY)
    monkeypatch.setenv("CLAUDE_CODE_DISABLE_NONESSENTIAL_TRAFFIC", "1")
    run("setup", "claude", "--guard")
    provider.will(
        calls(Bash={"command": "touch approved"}),
        calls(Bash={"command": "touch refused"}),
        calls(Write={"file_path": str(repo / "unpermitted"), "content": "x"}),
        calls(Bash={"command": "touch killed"}),
        "Done.",
    )
    options = ["--permission-mode", "default", "--allowedTools", "Bash"]
    with started("claude", "-p", "Go.", *options) as agent:
        for name, reply in (("approved", "yes"), ("refused", "no"), ("unpermitted", "yes")):
            decide(me, agent, repo / name, reply)
        crash(me, agent)
    assert [each.name for each in repo.glob("[!.]*")] == ["approved"]
    assert "human said NO" in json.dumps(provider.requests[-1])


def test_codex_waits_for_each_answer(me, repo, provider):
    run("setup", "codex", "--guard")
    provider.will(
        calls(exec_command={"cmd": "touch approved"}),
        calls(exec_command={"cmd": "touch refused"}),
        calls(apply_patch="*** Begin Patch\n*** Add File: patched\n+x\n*** End Patch\n"),
        calls(exec_command={"cmd": "touch killed"}),
        "Done.",
    )
    options = [*codex_options(provider.url), "--sandbox", "workspace-write"]
    # A person trusts the hooks once, in /hooks. This flag stands in for that step.
    with started("codex", "exec", "--dangerously-bypass-hook-trust", *options, "Go.") as agent:
        for name, reply in (("approved", "yes"), ("refused", "no"), ("patched", "yes")):
            decide(me, agent, repo / name, reply)
        crash(me, agent)
    assert sorted(each.name for each in repo.glob("[!.]*")) == ["approved", "patched"]
    assert "human said NO" in json.dumps(provider.requests[-1])


# How each is started so that it asks nothing itself, and its calls to run a command and write a file.
UNATTENDED = {
    "gemini": (
        ["gemini", "--model", "gemini-2.5-pro", "--approval-mode", "yolo", "-i", "Go."],
        lambda command: ("run_shell_command", {"command": command}),
        lambda path: ("write_file", {"file_path": path, "content": "x"}),
    ),
    "copilot": (
        ["copilot", "--allow-all-tools", "-i", "Go."],
        lambda command: ("bash", {"command": command, "description": "Touch"}),
        lambda path: ("create", {"path": path, "file_text": "x"}),
    ),
    "opencode": (
        ["opencode", "--prompt", "Go."],
        lambda command: ("bash", {"command": command, "description": "Touch"}),
        lambda path: ("write", {"filePath": path, "content": "x"}),
    ),
    "pi": (
        ["pi", "--model", "mock/mock", "Go."],
        lambda command: ("bash", {"command": command}),
        lambda path: ("write", {"path": path, "content": "x"}),
    ),
}


@pytest.mark.parametrize("name", UNATTENDED)
def test_the_other_agents_wait_for_each_answer_and_a_killed_hook_refuses(
    me, repo, tmp_path_factory, name
):
    (program, *arguments), shell, write = UNATTENDED[name]
    terminal = Terminal(tmp_path_factory.mktemp("tmux") / "socket")
    model = Model(terminal)

    def held(file, tool, given):
        model.calls(tool, **given)
        (waiting,) = terminal.until(lambda: me.waiting().approvals)
        assert file in json.dumps(waiting.approval.action.payload)
        assert not (repo / file).exists()
        return waiting.approval.run_id

    with model.serving() as url:
        _, variables = KINDS[name](model, terminal).configure(url)
        run("setup", name, "--guard")
        with terminal.running([PROGRAMS / program, *arguments], variables):
            for file, reply, call in (
                ("approved", "yes", shell("touch approved")),
                ("refused", "no", shell("touch refused")),
                ("written", "yes", write(str(repo / "written"))),
                ("unwritten", "no", write(str(repo / "unwritten"))),
            ):
                me.human_approve(run_id=held(file, *call), reply_text=reply, idempotency_key="1")
            assert "human said NO" in model.hears()

            held("killed", *shell("touch killed"))
            kill_hook(terminal.processes())
            model.hears()
    assert sorted(each.name for each in repo.glob("[!.]*")) == ["approved", "written"]
