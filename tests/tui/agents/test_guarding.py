"""The real before-tool hook. It only judges: no command that is named here is ever run."""

import json
import socket
import subprocess
from contextlib import contextmanager

import psutil
import pytest

from consensus_core import Conflict, Home
from consensus_tui.agents import guard_setup
from consensus_tui.agents.catalog import AGENTS
from support import CONSENSUS
from support.commands import run, running, send, until

FORCED = {"command": "git push --force"}


@pytest.fixture(autouse=True)
def user(tmp_path, monkeypatch):
    (folder := tmp_path / "user").mkdir()
    monkeypatch.setenv("HOME", str(folder))
    return folder


def event(repo, tool, given, session="s1"):
    return {"session_id": session, "cwd": str(repo), "tool_name": tool, "tool_input": given}


def reason(printed):
    if not printed:
        return None
    answer = json.loads(printed)["hookSpecificOutput"]
    assert answer["permissionDecision"] == "deny"
    return answer["permissionDecisionReason"]


def judged(message, *options, agent="claude"):
    """Give the hook's reason to refuse, or None. A call that is held is refused at once."""
    text = message if isinstance(message, str) else json.dumps(message)
    return reason(run("guard-hook", agent, "--timeout", "0", *options, input=text).stdout)


@contextmanager
def held(me, message):
    with running("guard-hook", "claude") as hook:
        send(hook, message)
        hook.stdin.close()
        hook.approval = until(lambda: me.waiting().approvals)[0].approval
        assert hook.poll() is None
        hook.reason = lambda: reason(hook.stdout.read())
        yield hook


def answer(me, hook, reply):
    me.human_approve(run_id=hook.approval.run_id, reply_text=reply, idempotency_key="1")


def test_ordinary_work_gets_no_word_so_the_agents_own_permissions_apply(me, repo, user):
    (repo / "src").mkdir()
    for tool, given in (
        ("Bash", {"command": "rm -rf ../build"}),
        ("Write", {"file_path": str(repo / "app.py"), "content": "x"}),
        ("Write", {"file_path": str(user / ".claude/plans/a.md"), "content": "x"}),
        ("Read", {"file_path": "/etc/hosts"}),
        ("WebSearch", {"query": "git push --force"}),
    ):
        assert judged(event(repo / "src", tool, given)) is None
    assert me.waiting().approvals == ()
    assert len(me.audit_search(query="PROPOSED_ACTION").events) == 3


def test_a_held_call_waits_in_the_inbox_and_a_yes_is_for_that_call_alone(me, repo):
    with held(me, event(repo, "Bash", FORCED)) as hook:
        assert hook.approval.asked_by == "claude-code by user"
        assert hook.approval.action.payload["command"] == "git push --force"
        answer(me, hook, "yes")
        assert (hook.reason(), hook.wait()) == (None, 0)
    with held(me, event(repo, "Bash", FORCED)) as hook:
        answer(me, hook, "no")
        assert (
            "Found a forced push, in the command. A person was asked. human said NO"
            in hook.reason()
        )


def test_a_held_call_outlasts_a_stop_of_the_server(me, repo):
    with held(me, event(repo, "Bash", FORCED)) as hook:
        run("stop")
        until(lambda: Home().server() is None)
        answer(me, hook, "yes")
        assert (hook.reason(), hook.wait()) == (None, 0)


def test_a_held_call_leaves_the_inbox_when_its_hook_is_killed(me, repo):
    with held(me, event(repo, "Bash", FORCED)) as hook:
        assert "Held for a person" in hook.stderr.readline()
        process = psutil.Process(hook.pid)
        until(lambda: process.net_connections() and process.status() == psutil.STATUS_SLEEPING)
        hook.kill()
        until(lambda: not me.waiting().approvals)
    ended = me.approval_wait(run_id=hook.approval.run_id)
    assert (ended.decision, ended.reason) == (
        "BLOCK",
        "Its agent stopped waiting with 0 of 1 answers",
    )
    with pytest.raises(Conflict) as late:
        answer(me, hook, "yes")
    assert late.value.plain.startswith("its agent stopped waiting before your answer came")


def test_a_question_that_nobody_answers_is_a_refusal(me, repo):
    assert "no answer came" in judged(event(repo, "Bash", FORCED))
    board = me.board_list().boards[0].id
    me.policy_assign(board_id=board, policy_id="brief", participants=[], quorum=0.5, timeout_sec=1)
    ended = run("guard-hook", "claude", input=json.dumps(event(repo, "Bash", FORCED)))
    assert "Time ran out" in reason(ended.stdout)


def test_a_missing_server_or_an_unreadable_event_is_a_refusal(repo):
    with socket.socket() as unused:
        unused.bind(("127.0.0.1", 0))
        server = f"http://127.0.0.1:{unused.getsockname()[1]}"
        listing = event(repo, "Bash", {"command": "ls"})
        assert "cannot reach the server" in judged(listing, "--server", server)
    assert "not valid JSON" in judged("{")
    assert "has no session_id" in judged({})
    assert "names no command or file" in judged(event(repo, "Bash", {"script": "ls"}))


def test_a_link_is_followed_and_credentials_are_not_copied_to_the_inbox(me, repo, user):
    (repo / "notes").symlink_to(user)
    (repo / "key.txt").symlink_to(user / ".ssh/id_rsa")
    assert judged(event(repo, "Write", {"file_path": "notes/a", "content": "Hello"}))
    assert judged(event(repo, "Read", {"file_path": "key.txt"}))
    assert judged(event(repo, "Write", {"file_path": ".env", "content": "A=b"}))
    shown = {each.approval.reason: each.approval.action.payload for each in me.waiting().approvals}
    assert {why.partition(", in")[0]: each.get("newText") for why, each in shown.items()} == {
        f"Found a write to {user}/a, outside the project": "Hello",
        f"Found a read of the credentials in {user}/.ssh/id_rsa": None,
        f"Found a change of the credentials in {repo}/.env": None,
    }


def test_each_file_of_a_patch_is_judged(me, repo, user):
    patch = "*** Begin Patch\n*** Add File: a.py\n+x\n{}*** End Patch\n"
    for more, is_held in (("", False), (f"*** Delete File: {user}/b\r\n", True)):
        message = event(repo, "apply_patch", {"command": patch.format(more)})
        assert bool(judged(message, agent="codex")) == is_held


def test_writes_are_held_while_this_conversations_plan_is_sent_back(me, repo):
    (plan := repo / "plan.md").write_text("# Cache\n")
    proposal = event(repo, "ExitPlanMode", {"planFilePath": str(plan)})

    def review(verdict):
        with running("hook", "claude") as hook:
            send(hook, proposal)
            hook.stdin.close()
            asked = until(lambda: me.waiting().reviews)[0].plan
            me.sign_off(id=asked.id, verdict=verdict, revision=asked.revision, note="So.")
            hook.wait()

    def write(name, *options, session="s1"):
        return judged(event(repo, "Write", {"file_path": name}, session), *options)

    review("revise")
    assert write("app.py", "--hold-writes")
    assert "while the plan is sent back" in me.waiting().approvals[0].approval.reason
    assert write("plan.md", "--hold-writes") is None
    assert write("app.py", "--hold-writes", session="s2") is None
    assert write("app.py") is None
    plan.write_text("# Cache\n\nBetter.\n")
    review("approve")
    assert write("app.py", "--hold-writes") is None


def test_the_file_of_a_plan_that_the_agent_sent_for_review_may_be_revised(me, repo):
    (repo / "plan.md").write_text("# Cache\n")
    with running("review", "plan.md", "--wait", "--service", "claude-code") as review:
        asked = until(lambda: me.waiting().reviews)[0].plan
        me.sign_off(id=asked.id, verdict="revise", revision=asked.revision, note="No.")
        review.wait()
    for name, is_held in (("plan.md", False), ("app.py", True)):
        assert bool(judged(event(repo, "Edit", {"file_path": name}), "--hold-writes")) == is_held


@pytest.mark.parametrize(
    ("agent", "tool", "key"),
    [
        ("gemini", "run_shell_command", "reason"),
        ("copilot", "bash", "permissionDecisionReason"),
        ("opencode", "bash", "reason"),
        ("pi", "bash", "reason"),
    ],
)
def test_each_agent_is_guarded_in_its_own_format(me, repo, agent, tool, key):
    def printed(given):
        # Copilot CLI has names of its own, and may send the arguments as a string.
        own = {"sessionId": "s1", "cwd": str(repo), "toolName": tool, "toolArgs": json.dumps(given)}
        message = own if agent == "copilot" else event(repo, tool, given)
        return run("guard-hook", agent, "--timeout", "0", input=json.dumps(message)).stdout

    assert printed({"command": "ls"}) == ""
    assert "held for a person" in json.loads(printed(FORCED))[key]
    for options, level in ((["--hold-writes"], "writes"), (["--no-guard"], "off")):
        assert ("The guard is off." in run("setup", agent, *options).stdout) == (level == "off")
        assert guard_setup.installed(AGENTS[agent]) == level


def guards(user):
    hooks = json.loads((user / ".claude/settings.json").read_text()).get("hooks", {})
    commands = [each["command"] for group in hooks.get("PreToolUse", ()) for each in group["hooks"]]
    return [each for each in commands if "guard-hook" in each]


def test_setup_adds_the_guard_on_request_and_keeps_it_until_told_otherwise(repo, user):
    for options, expected in (
        ([], []),
        (["--guard"], [False]),
        (["--hold-writes"], [True]),
        ([], [True]),
        (["--no-guard"], []),
        (["--guard"], [False]),
        (["--remove"], []),
    ):
        assert ("The guard is on" in run("setup", "claude", *options).stdout) == bool(expected)
        assert ["--hold-writes" in each for each in guards(user)] == expected
    assert "no before-tool hook" in run("setup", "cursor", "--guard", status=2).stderr


def test_a_hook_that_cannot_start_ends_with_the_status_that_refuses(repo, user):
    run("setup", "claude", "--guard")
    (command,) = guards(user)
    broken = command.replace(CONSENSUS, str(user / "uninstalled"))
    assert subprocess.run(broken, shell=True, capture_output=True, check=False).returncode == 2
