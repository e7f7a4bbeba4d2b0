"""Each agent's formats, through the real hook command and with no agent program."""

import json
import re
import subprocess
from pathlib import Path

import pytest

from consensus_core import Edit
from consensus_tui.agents.catalog import AGENTS
from support import ROOT, servers
from support.agent_events import FORMATS, Claude, Codex, Copilot, Gemini, answer, held, verdict
from support.commands import run

FIRST = "# Queue\n\nKeep jobs in a list.\n\nDrop the old table.\n"
SECOND = FIRST.replace("a list", "a heap")
HOOKED = [name for name, agent in AGENTS.items() if agent.plan_hook]
WITH_PROMPTS = [name for name in HOOKED if FORMATS[name].builds]
NO_SERVER = ("--server", "http://127.0.0.1:1")


@pytest.fixture
def me(me, home):
    """The reviewer, with a server that is already running."""
    with servers.in_process(home):
        yield me


def left_waiting(me, name, text=FIRST):
    """Submit a plan through a hook that gives up at once."""
    said = answer(name, FORMATS[name].proposes(text), "--timeout", 0)
    assert FORMATS[name].heard(said)[0] is False
    (review,) = me.waiting().reviews
    return review.plan.id


@pytest.mark.parametrize("name", HOOKED)
def test_a_plan_is_sent_back_and_then_approved(me, name):
    agent = FORMATS[name]
    with held(name, agent.proposes(FIRST)) as hook:
        thread = me.thread(id=(plan := hook.plan()), text="Too slow.", anchor="a list").id
        verdict(me, plan, "revise")
        may_build, message = agent.heard(hook.said())
    assert (may_build, "Too slow." in message) == (False, True)

    with held(name, agent.proposes(SECOND)) as hook:
        assert hook.plan() == plan
        assert me.waiting().reviews[0].review.service == AGENTS[name].byline
        me.accept(id=plan, thread=thread)
        me.write_text(id=plan, edits=[Edit("Drop", "Keep")], revision=2)
        verdict(me, plan, "approve", "Mind the tax.")
        may_build, message = agent.heard(hook.said())
    message += agent.context(answer(name, agent.builds())) if agent.builds else ""
    assert (may_build, me.read_plan(id=plan).plan.went_ahead) == (True, None)
    assert all(each in message for each in ("Mind the tax.", "report_build", "Keep the old table."))


@pytest.mark.parametrize("name", HOOKED)
def test_a_missing_server_or_an_unreadable_event_is_no_approval(repo, name):
    agent = FORMATS[name]
    for said in (answer(name, agent.proposes(FIRST), *NO_SERVER), answer(name, [])):
        assert agent.heard(said)[0] is False


def test_gemini_is_told_to_ask_even_if_the_hook_cannot_start(user):
    printed = run("setup", "gemini", "--print").stdout
    command = json.loads(re.search(r'"command": (".* hook gemini .*")', printed)[1])
    broken = f"/no/such/program hook {command.partition(' hook ')[2]}"
    ended = subprocess.run(broken, shell=True, capture_output=True, check=True)
    assert json.loads(ended.stdout) == {"decision": "ask"}


@pytest.mark.parametrize("name", WITH_PROMPTS)
def test_going_ahead_is_recorded_ends_the_hook_and_hands_over_open_threads(me, name):
    agent = FORMATS[name]
    with held(name, agent.proposes(FIRST)) as hook:
        me.thread(id=(plan := hook.plan()), text="Never drop it.", anchor="old table")
        told = agent.context(answer(name, agent.builds()))
        assert (hook.wait(), "went ahead" in hook.stderr.read()) == (0, True)
    summary = me.read_plan(id=plan).plan
    assert (summary.went_ahead.revision, summary.sign_off, me.waiting().reviews) == (1, None, ())
    assert all(each in told for each in ("Never drop it.", "report_build", "no approval"))
    assert "Went ahead without approval" in run("show", plan).stdout


def test_a_build_is_recorded_even_if_its_review_never_started(me, home):
    event = Claude.proposes(FIRST)
    assert answer("claude", event, "--project", "no such project") is None
    assert me.waiting().reviews == ()
    answer("claude", Claude.builds())
    (plan,) = (each for each in me.list_plans(project="shop").plans if each.went_ahead)
    assert me.read_plan(id=plan.id).text == FIRST


def test_a_file_that_was_edited_in_the_agents_prompt_is_not_built_as_approved(me):
    verdict(me, plan := left_waiting(me, "claude"), "approve")
    Claude.proposes(SECOND)
    assert "no approval" in Claude.context(answer("claude", Claude.builds()))
    assert me.read_plan(id=plan).plan.went_ahead.revision == 2


@pytest.mark.parametrize(
    ("name", "no"),
    [
        ("gemini", lambda: Gemini.builds("Rejected (no feedback)")),
        ("copilot", lambda: Copilot.builds("Plan not approved. User feedback: no")),
        ("copilot", lambda: Copilot.builds("Plan approved! You are without automatic execution")),
        ("codex", lambda: Codex.builds() | {"prompt": "Do not implement the plan."}),
    ],
)
def test_a_no_in_the_agents_own_prompt_leaves_the_plan_waiting(me, name, no):
    plan = left_waiting(me, name)
    assert not answer(name, no())
    assert [each.plan.id for each in me.waiting().reviews] == [plan]


def test_claudes_prompt_shows_the_address_and_the_plan_never_holds_it(me):
    event = Claude.proposes(FIRST)
    file = Path(event["tool_input"]["planFilePath"])
    written = file.stat().st_mtime_ns
    shown = answer("claude", event | {"hook_event_name": "PreToolUse"})["systemMessage"]
    assert file.read_text().count(shown) == 2
    with held("claude", event) as hook:
        assert shown.endswith(f"/plans/{(plan := hook.plan())}")
    assert (file.read_text(), file.stat().st_mtime_ns) == (FIRST, written)
    assert (me.read_plan(id=plan).text, me.read_plan(id=plan).revision) == (FIRST, 1)


def test_a_yes_that_comes_before_claudes_hook_has_started_stays_recorded(me):
    event = Claude.proposes(FIRST)
    answer("claude", event | {"hook_event_name": "PreToolUse"})
    answer("claude", Claude.builds())
    assert (answer("claude", event, "--timeout", 0), me.waiting().reviews) == (None, ())


def test_only_a_conversations_latest_hook_takes_the_verdict(me):
    with held("claude", Claude.proposes(FIRST)) as older:
        older.plan()
        with held("claude", Claude.proposes(SECOND)) as newer:
            verdict(me, newer.plan(), "revise")
            assert ("sent back" in Claude.heard(newer.said())[1], older.stdout.read()) == (True, "")


def test_an_approval_chooses_claudes_mode(me):
    with held("claude", Claude.proposes(FIRST)) as hook:
        run("sign-off", hook.plan(), "approve", "--mode", "accept-edits")
        assert hook.said()["hookSpecificOutput"]["decision"]["updatedPermissions"] == [
            {"type": "setMode", "mode": "acceptEdits", "destination": "session"}
        ]


@pytest.mark.parametrize(
    ("tool", "mode", "allowed"),
    [
        ("mcp__consensus__reply", "plan", True),
        ("mcp__consensus__reply", "default", False),
        ("mcp__consensus_other__reply", "plan", False),
    ],
)
def test_claude_may_call_our_tools_in_plan_mode(repo, tool, mode, allowed):
    event = Claude.proposes(FIRST) | {"tool_name": tool, "permission_mode": mode}
    assert Claude.heard(answer("claude", event))[0] is allowed


def test_gemini_cannot_name_a_file_outside_its_plans(repo):
    (repo / "secret.md").write_text("# Private\n")
    event = Gemini.proposes(FIRST) | {"tool_input": {"plan_filename": str(repo / "secret.md")}}
    assert "there is no plan named" in answer("gemini", event)["systemMessage"]


@pytest.mark.parametrize("note", ["", "Take care. " * 1300], ids=["no note", "long note"])
def test_a_long_plan_reaches_codex_exactly_as_a_file(me, note):
    text = FIRST + "\nMove one more table to the new queue, 表.\n" * 400
    with held("codex", Codex.proposes(text)) as hook:
        verdict(me, hook.plan(), "approve", note)
        message = hook.said()["reason"]
    plan, *rest = (Path(each).read_text() for each in re.findall(r" (/\S+\.md)", message))
    assert (len(message.encode()) < 10_000, "report_build" in message, plan) == (True, True, text)
    assert [note.strip() in each for each in rest] == [True] * bool(note)


def test_a_long_note_comes_after_claudes_instructions(me):
    verdict(me, left_waiting(me, "claude"), "approve", "Take care. " * 1300)
    assert "report_build" in Claude.context(answer("claude", Claude.builds()))[:2000]


def test_the_manuals_table_is_what_the_descriptors_say():
    def row(agent):
        hook = agent.plan_hook
        cells = (
            (hook.arrives, hook.after_approval) if hook else ("When you ask, over MCP", "Builds")
        )
        return f"| {' | '.join([agent.title, f'`{agent.name}`', *cells, agent.tried or 'Not tried'])} |"

    assert "\n".join(map(row, AGENTS.values())) in (ROOT / "docs/agents.md").read_text()
