"""Plan review in each real agent: `make clients`. Each talks only to a mock on loopback."""

import json
import re
import signal
from contextlib import ExitStack, suppress
from pathlib import Path

import psutil
import pytest

import consensus_core
from consensus_core import Home
from consensus_tui.agents.catalog import AGENTS
from support import servers
from support.agent_programs import KINDS, PROGRAMS
from support.agent_terminal import Model, Terminal
from support.commands import run

FIRST = "# Queue\n\nKeep jobs in a list.\n\nDrop the old table.\n\nShip on Friday.\n"
SECOND = FIRST.replace("a list", "a heap")
LONG = FIRST + "".join(f"\nStep {n} moves one more table to the new queue.\n" for n in range(350))
ALL = [name for name, agent in AGENTS.items() if agent.tried]
WITH_PROMPTS = [name for name in ALL if KINDS[name].own_prompt]


@pytest.fixture
def me(repo, home):
    with servers.in_process(home), consensus_core.home() as client:
        yield client


@pytest.fixture
def start(isolated, me, tmp_path, tmp_path_factory, monkeypatch):
    """Set an agent up in an empty HOME, and ask it for a plan."""

    def start(name):
        terminal = Terminal(tmp_path_factory.mktemp("tmux") / "socket")
        program = KINDS[name](model := Model(terminal), terminal)
        (command, *arguments), variables = program.configure(stack.enter_context(model.serving()))
        run("setup", name)
        stack.enter_context(terminal.running([PROGRAMS / command, *arguments], variables))
        program.begin()
        return program

    (tmp_path / "user").mkdir()
    monkeypatch.setenv("HOME", str(tmp_path / "user"))
    with ExitStack() as stack:
        yield start


def submitted(me, program, text):
    program.propose(text)
    (review,) = program.terminal.until(lambda: me.waiting().reviews)
    return review.plan.id


def judge(me, plan, verdict, **options):
    me.sign_off(id=plan, verdict=verdict, revision=me.read_plan(id=plan).revision, **options)


def hooks(program):
    def is_hook(process):
        with suppress(psutil.Error):
            return "hook" in process.cmdline()

    return [*filter(is_hook, program.terminal.processes())]


@pytest.mark.parametrize("name", ALL)
def test_the_manual_names_the_version_that_is_installed(name):
    package = PROGRAMS.parent / KINDS[name].package / "package.json"
    assert json.loads(package.read_text())["version"] == AGENTS[name].tried


@pytest.mark.parametrize("name", ALL)
def test_a_plan_is_sent_back_then_approved_and_its_build_is_reported(me, start, name):
    program = start(name)
    plan = submitted(me, program, FIRST)
    comment = me.thread(id=plan, text="Too slow to search.", anchor="a list").id
    question = me.thread(id=plan, text="Why Friday?", anchor="Friday", question=True).id
    judge(me, plan, "revise", note="Nearly there.")
    heard = program.model.hears()
    assert ("Too slow to search." in heard, "Nearly there." in heard) == (True, True)

    # No permission prompt stops this, although the agent is still in plan mode.
    program.call_consensus("reply", Id=plan, Thread=question, Text="It is quiet then.")
    me.accept(id=plan, thread=question)
    assert submitted(me, program, SECOND) == plan
    me.accept(id=plan, thread=comment)
    judge(me, plan, "approve", note="Mind the tax.")
    if name == "codex":
        program.model.says("Understood.")
    if program.asks_again:
        program.say_yes()
    heard = program.model.hears()
    assert ("Mind the tax." in heard, f'report_build with {{"Id": "{plan}"' in heard) == (
        True,
        True,
    )

    program.call_consensus("report_build", Id=plan, Revision=2, Summary="Built.")
    whole = me.read_plan(id=plan)
    (log,) = (thread for thread in whole.threads if thread.build)
    assert (whole.text, whole.plan.went_ahead) == (SECOND, None)
    assert log.replies[0].service == AGENTS[name].byline


@pytest.mark.parametrize("name", WITH_PROMPTS)
def test_a_yes_in_the_agents_own_prompt_is_recorded_and_open_threads_reach_it(me, start, name):
    program = start(name)
    plan = submitted(me, program, FIRST)
    me.thread(id=plan, text="Never drop it.", anchor="old table")
    if program.asks_again:  # its prompt opens only once the hook has given up
        hooks(program)[-1].send_signal(signal.SIGINT)
    if name == "copilot":
        program.terminal.wait_for("Consensus made no decision")
        program.terminal.press("Enter")
    program.say_yes()

    heard, summary = program.model.hears(), me.read_plan(id=plan).plan
    assert ("Never drop it." in heard, f'report_build with {{"Id": "{plan}"' in heard) == (
        True,
        True,
    )
    assert (summary.went_ahead.revision, summary.sign_off, me.waiting().reviews) == (1, None, ())
    program.terminal.until(lambda: not hooks(program))


@pytest.mark.parametrize("name", ALL)
def test_a_hook_that_is_killed_approves_nothing(me, start, name):
    program = start(name)
    plan = submitted(me, program, FIRST)
    hooks(program)[-1].kill()
    if name in ("claude", "codex", "gemini"):
        program.terminal.wait_for(program.own_prompt)
    else:
        assert re.search(
            "Denied by preToolUse hook|The plan is not approved", program.model.hears()
        )
    assert me.read_plan(id=plan).plan.review


def test_claude_shows_the_address_builds_in_the_chosen_mode_and_gets_all_of_a_long_note(me, start):
    program = start("claude")
    plan = submitted(me, program, LONG)
    program.terminal.wait_for(program.own_prompt)
    assert (
        f"Review this plan in Consensus: {Home().server()}/plans/{plan}"
        in program.terminal.screen()
    )
    program.terminal.until(lambda: hooks(program))
    judge(me, plan, "approve", note=f"{'Take care. ' * 1300}The last word.", mode="accept-edits")

    heard = program.model.hears()
    assert f'report_build with {{"Id": "{plan}"' in heard
    assert ("Review this plan in Consensus" in heard, me.read_plan(id=plan).text) == (False, LONG)
    program.model.calls(
        "Read", file_path=re.search(r"saved to: (\S+additionalContext\S+)", heard)[1]
    )
    assert "The last word." in program.model.hears()
    program.write_plan(
        "Write", "queue.py", file_path=str(Path("queue.py").absolute()), content="\n"
    )


def test_codex_can_read_the_exact_text_of_a_long_plan(me, start):
    program = start("codex")
    judge(me, submitted(me, program, LONG), "approve")
    heard = program.model.hears()
    file = re.search(r"Read all of it in (\S+\.md)", heard)[1]
    assert ("report_build with" in heard, Path(file).read_text()) == (True, LONG)
    program.model.calls("exec_command", cmd=f"wc -c < {file}")
    assert f"\n{len(LONG)}\n" in program.model.hears()


def test_opencode_leaves_its_plan_agent_after_an_approval(me, start):
    program = start("opencode")
    judge(me, submitted(me, program, FIRST), "approve")
    program.write_plan("write", "queue.py", filePath=str(Path("queue.py").absolute()), content="\n")
