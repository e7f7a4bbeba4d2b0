import json
import shlex
import signal

import pytest

from consensus_core import Edit, Home
from support import servers
from support.agent_events import held, verdict
from support.commands import run, until

DRAFT = """# Checkout

Carts are kept for five minutes.

Payments retry twice with no delay.

Receipts go out by email.

Prices are stored as floats.

We ship on Friday.

Logs are kept for a year.
"""


def claude_event(repo, text, session="s1"):
    file = repo.parent / f"{session}.md"
    file.write_text(text)
    given = {"plan": "# A stale copy", "planFilePath": str(file)}
    return {
        "hook_event_name": "PermissionRequest",
        "session_id": session,
        "cwd": str(repo),
        "tool_name": "ExitPlanMode",
        "tool_input": given,
    }


def decision(said):
    return said["hookSpecificOutput"]["decision"]


def test_the_feedback_says_how_to_claim_a_change_and_that_command_works(me, repo):
    with held("claude", claude_event(repo, DRAFT)) as hook:
        plan = hook.plan()
        me.thread(id=plan, text="Too short.", anchor="five minutes")
        costs = me.thread(id=plan, text="Add a section on costs.").id
        verdict(me, plan, "revise")
        message = decision(hook.said())["message"]
    assert "outside the sentence that a comment is on is flagged" in message
    assert f'claim_change: {{"Id": "{plan}", "Thread": "{costs}"' in message
    (command,) = (line for line in message.splitlines() if "consensus claim" in line)
    command = command.replace("<a few words of your change>", "Costs")
    run(*shlex.split(command.partition("consensus ")[2]))

    second = DRAFT.replace("five", "ten").replace("email", "post") + "\n## Costs\n\nLow.\n"
    with held("claude", claude_event(repo, second)) as hook:
        assert hook.plan() == plan
        changes = me.unreviewed(id=plan).changes
    assert [each.standing for each in changes] == ["asked", "unasked", "claimed"]
    assert changes[-1].thread == costs


def test_three_rounds_lose_no_edit_and_each_comment_shows_its_change(me, repo):
    with held("claude", claude_event(repo, DRAFT)) as hook:
        plan = hook.plan()
        comments = {
            quote: me.thread(id=plan, text=f"Not {quote}.", anchor=quote).id
            for quote in ("five minutes", "no delay", "floats")
        }
        question = me.thread(id=plan, text="Why email?", anchor="by email", question=True).id
        friday = me.thread(id=plan, text="Risky.", anchor="Friday").id
        me.write_text(id=plan, edits=[Edit("a year", "ninety days")], revision=1)
        verdict(me, plan, "revise", "Nearly there.")
        first = decision(hook.said())
    changes, questions = first["message"].split("## Questions")
    assert first["behavior"] == "deny"
    assert all(
        words in changes
        for words in (
            "Nearly there.",
            "+ Logs are kept for ninety days.",
            *comments,
            *comments.values(),
            friday,
        )
    )
    assert (question not in changes, f"consensus reply {plan} {question}" in questions) == (
        True,
        True,
    )
    assert "ninety days" in (repo.parent / "s1.md").read_text()

    run("reply", plan, question, "Everyone has it.", "--service", "claude-code")
    me.as_service("claude-code").reply(id=plan, thread=friday, edits=[Edit("Friday", "Tuesday")])
    me.accept(id=plan, thread=friday)
    second_draft = DRAFT.replace("five minutes", "two days").replace("no delay", "a growing pause")
    with held("claude", claude_event(repo, second_draft)) as hook:
        assert hook.plan() == plan
        me.accept_changed(id=plan, revision=me.read_plan(id=plan).revision)
        me.accept(id=plan, thread=question)
        verdict(me, plan, "revise")
        second = decision(hook.said())["message"]
    assert [thread for thread in (*comments.values(), friday, question) if thread in second] == [
        comments["floats"]
    ]

    third_draft = second_draft.replace("floats", "whole cents")
    with held("claude", claude_event(repo, third_draft)) as hook:
        assert hook.plan() == plan
        me.accept(id=plan, thread=comments["floats"])
        verdict(me, plan, "approve", "Mind the tax.")
        third = decision(hook.said())

    agreed = third_draft.replace("Friday", "Tuesday").replace("a year", "ninety days")
    assert (
        third["behavior"],
        third["updatedInput"]["plan"],
        (repo.parent / "s1.md").read_text(),
    ) == ("allow", agreed, agreed)
    added = {
        c.thread: "".join(w.text for w in c.words if w.op == "added")
        for c in me.diff(id=plan, from_=1).changes
    }
    assert added == {
        **dict(zip(comments.values(), ["two days", "a growing pause", "whole cents"], strict=True)),
        friday: "Tuesday",
        None: "ninety days",
    }
    after = {"hook_event_name": "PostToolUse", "session_id": "s1", "tool_name": "ExitPlanMode"}
    told = json.loads(run("hook", "claude", input=json.dumps(after)).stdout)["hookSpecificOutput"][
        "additionalContext"
    ]
    assert ("Mind the tax." in told, "report_build" in told) == (True, True)
    assert run("hook", "claude", input=json.dumps(after)).stdout == ""


@pytest.mark.parametrize(("given", "behavior"), [("revise", "deny"), ("approve", "allow")])
def test_a_verdict_given_after_the_hook_died_reaches_the_next_call(me, repo, given, behavior):
    event = claude_event(repo, DRAFT)
    with held("claude", event) as hook:
        plan = hook.plan()
    verdict(me, plan, given, "Use WAL.")
    said = run("hook", "claude", input=json.dumps(event)).stdout
    assert (decision(json.loads(said))["behavior"], "Use WAL." in said) == (behavior, True)


def test_every_note_of_a_round_reaches_the_agent_and_only_once(me, repo):
    event = claude_event(repo, DRAFT)
    with held("claude", event) as hook:
        plan = hook.plan()
    verdict(me, plan, "revise", "Never drop the table.")
    me.write_text(id=plan, edits=[Edit("Friday", "Monday")], revision=1)
    verdict(me, plan, "revise", "And use WAL.")
    shown, said = run("show", plan).stdout, run("hook", "claude", input=json.dumps(event)).stdout
    assert "user sent back revision 1: Never drop the table." in shown
    assert "And use WAL.\\n\\nFrom user, who sent back revision 1: Never drop the table." in said
    with held("claude", claude_event(repo, DRAFT.replace("five", "ten"))) as hook:
        hook.plan()
        assert me.read_plan(id=plan).earlier_notes == ()


def test_a_send_back_after_an_approval_reaches_the_next_call(me, repo):
    event = claude_event(repo, DRAFT)
    with held("claude", event) as hook:
        verdict(me, plan := hook.plan(), "approve")
        assert hook.wait() == 0
    verdict(me, plan, "revise", "I changed my mind.")
    said = run("hook", "claude", input=json.dumps(event)).stdout
    assert (decision(json.loads(said))["behavior"], "changed my mind" in said) == ("deny", True)


def test_an_approval_of_another_text_approves_nothing(me, repo):
    with held("claude", claude_event(repo, DRAFT)) as hook:
        plan = hook.plan()
    verdict(me, plan, "approve")
    ended = run(
        "hook",
        "claude",
        "--timeout",
        0.2,
        input=json.dumps(claude_event(repo, f"{DRAFT}\nDrop the tables.\n")),
    )
    assert (ended.stdout, "no verdict came within 0.2 s" in ended.stderr) == ("", True)


@pytest.mark.parametrize(
    ("event", "options", "cause"),
    [
        ("{", [], "not valid JSON"),
        ("[]", [], "no decision"),
        ('{"session_id": "s", "tool_input": {}}', [], "no plan"),
        (
            '{"session_id": "s", "tool_input": {"plan": "# P"}}',
            ["--server", "http://127.0.0.1:1"],
            "cannot reach",
        ),
        (
            '{"session_id": "s", "tool_input": {"plan": "# P"}}',
            ["--server", "unsaved"],
            "no server is saved",
        ),
    ],
)
def test_on_any_error_it_says_why_and_decides_nothing(repo, event, options, cause):
    ended = run("hook", "claude", *options, input=event)
    assert (ended.stdout, cause in ended.stderr) == ("", True)


def test_a_hook_outlasts_the_homes_server(me, repo):
    with held("claude", claude_event(repo, DRAFT)) as hook:
        plan = hook.plan()
        assert run("stop").stdout == "Stopped.\n"
        assert "Trying to reconnect" in hook.stderr.readline()
        verdict(me, plan, "revise", "Use WAL.")
        assert "Use WAL." in decision(hook.said())["message"]


def test_a_hook_reconnects_to_a_server_that_restarts(me, repo, home):
    with (
        servers.in_process(home) as server,
        held("claude", claude_event(repo, DRAFT), "--server", server.url) as hook,
    ):
        plan = hook.plan()
        server.kill()
        assert "Trying to reconnect" in hook.stderr.readline()
        with servers.in_process(home, "--port", server.url.rpartition(":")[2]):
            verdict(me, plan, "approve")
            assert decision(hook.said())["behavior"] == "allow"


def test_a_server_that_stays_away_decides_nothing(me, repo, home):
    with (
        servers.in_process(home) as server,
        held("claude", claude_event(repo, DRAFT), "--server", server.url, "--timeout", 4) as hook,
    ):
        hook.plan()
        server.kill()
        assert (hook.stdout.read(), hook.wait()) == ("", 0)
        assert "no decision: cannot reach" in hook.stderr.read()


def test_two_agents_share_one_server_and_keep_their_own_threads(me, repo, tmp_path, monkeypatch):
    opened = tmp_path / "opened"
    monkeypatch.setenv("BROWSER", f"sh -c 'echo %s >> {opened}'")
    stop = {
        "session_id": "s2",
        "cwd": str(repo),
        "last_assistant_message": "Here:\n<proposed_plan>\n# Other\n</proposed_plan>",
    }
    with held("claude", claude_event(repo, DRAFT)) as one, held("codex", stop) as two:
        plans = [one.plan(), two.plan()]
        threads = [me.thread(id=plan, text="Why?").id for plan in plans]
        for plan in plans:
            verdict(me, plan, "revise")
        messages = [decision(one.said())["message"], two.said()["reason"]]
    assert [[thread in message for thread in threads] for message in messages] == [
        [True, False],
        [False, True],
    ]
    until(lambda: opened.exists() and len(opened.read_text().split()) == 2)
    assert {*opened.read_text().split()} == {f"{Home().server()}/plans/{plan}" for plan in plans}


def test_codex_gives_its_plan_in_the_transcript_and_a_decided_plan_stays_decided(
    me, repo, tmp_path
):
    transcript = tmp_path / "rollout.jsonl"
    stop = {
        "session_id": "s",
        "cwd": str(repo),
        "last_assistant_message": None,
        "transcript_path": str(transcript),
    }

    def append(role, text):
        payload = {
            "type": "message",
            "role": role,
            "content": [{"type": "output_text", "text": text}],
        }
        with transcript.open("a") as file:
            print(
                json.dumps({"type": "response_item", "payload": payload}),
                '{"cut',
                sep="\n",
                file=file,
            )

    append("assistant", "No plan yet.")
    assert (run("hook", "codex", input=json.dumps(stop)).stdout, Home().server()) == ("{}\n", None)
    append("assistant", f"<proposed_plan>\n{DRAFT}</proposed_plan>")
    with held("codex", stop) as hook:
        plan = hook.plan()
        me.write_text(id=plan, edits=[Edit("Friday", "Monday")], revision=1)
        verdict(me, plan, "approve", "Go.")
        said = hook.said()
    assert (
        said["decision"],
        said["reason"].endswith(DRAFT.replace("Friday", "Monday")),
        "Go." in said["reason"],
    ) == ("block", True, True)
    assert run("hook", "codex", input=json.dumps(stop)).stdout == "{}\n"
    append("user", "Thanks.")
    assert (run("hook", "codex", input=json.dumps(stop)).stdout, me.waiting().reviews) == (
        "{}\n",
        (),
    )


def test_the_agent_may_rework_a_reviewers_edit_when_a_comment_asks(me, repo):
    with held("claude", claude_event(repo, DRAFT)) as hook:
        plan = hook.plan()
        me.write_text(id=plan, edits=[Edit("five", "ten")], revision=1)
        me.thread(id=plan, anchor="ten minutes", text="Say it in seconds.")
        verdict(me, plan, "revise")
        hook.said()
    second = DRAFT.replace("five minutes", "600 seconds")
    with held("claude", claude_event(repo, second)) as hook:
        assert me.read_plan(id=hook.plan()).text == second
        hook.send_signal(signal.SIGSTOP)
        me.sign_off(id=plan, verdict="approve", revision=3, anyway=True)
        me.write_text(id=plan, edits=[Edit("Friday", "Monday")], revision=3)
        hook.send_signal(signal.SIGCONT)
        assert "waits for review again" in hook.stderr.readline()
