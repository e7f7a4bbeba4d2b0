"""What runs on every turn or tool call loads little. `benchmarks/start_cost.py` has the times."""

import json
import subprocess
import sys

import pytest

from consensus_tui.agents.hook_state import HookState, Note
from consensus_tui.shared.session import Session
from support.agent_events import Claude, Codex, Copilot, Gemini, common
from support.commands import run

COMMAND = """
import atexit, sys
from consensus_tui.cli import main
atexit.register(lambda: print(*sys.modules, file=sys.stderr))
main()
"""
# What is needed to do the work in this process, to read answers, and to ask a server at all.
FOR_THE_WORK = {"consensus_core.operations", "consensus_core.ports", "sqlalchemy", "httpx"}
FOR_ANSWERS = FOR_THE_WORK | {"cattrs", "rich", "consensus_core.rules.plans.plans", "filelock"}
FOR_ASKING = FOR_ANSWERS | {"attrs", "http.client", "subprocess", "importlib.metadata"}


def loading(*words, sent=None):
    """Run a command, which must not complain. Give what it printed, and the modules it loaded."""
    command = [sys.executable, "-c", COMMAND, *words]
    ended = subprocess.run(
        command, input=f"{json.dumps(sent)}\n", capture_output=True, text=True, check=True
    )
    (modules,) = ended.stderr.splitlines()
    return ended.stdout.strip(), set(modules.split())


def tool_call(tool, **given):
    return common() | {"tool_name": tool, "tool_input": given}


@pytest.mark.parametrize(
    ("agent", "event"),
    [
        ("claude", Claude.builds),
        ("claude", lambda: tool_call("mcp__consensus__reply")),
        ("codex", lambda: common() | {"hook_event_name": "UserPromptSubmit", "prompt": "Go on."}),
        ("codex", Codex.builds),
        ("codex", common),
        ("gemini", Gemini.builds),
        ("copilot", Copilot.builds),
        ("opencode", lambda: tool_call("none")),
        ("pi", lambda: tool_call("none")),
    ],
)
def test_a_hook_with_nothing_to_do_loads_no_client(repo, agent, event):
    HookState(Session(), f"{agent} s").write(Note(plan="p", text="Delivered.", owed=False))
    printed, modules = loading("hook", agent, sent=event())
    assert (printed, modules & FOR_ASKING) == ("{}" if agent == "codex" else "", set())


@pytest.mark.parametrize("content", ["{", "[]", "{}", '{"Owed": "yes"}'])
def test_a_damaged_note_is_passed_over(repo, home, content):
    HookState(Session(), "codex s").write(Note(plan="p", text="Sent.", owed=True))
    (file,) = (home / "rounds").iterdir()
    file.write_text(content)
    ended = run("hook", "codex", input=json.dumps(common()))
    assert (ended.stdout, ended.stderr) == ("{}\n", "")


def test_the_guard_passes_an_ordinary_read_with_no_client(repo):
    printed, modules = loading("guard-hook", "claude", sent=tool_call("Read", file_path="app.py"))
    assert (printed, modules & FOR_ASKING) == ("", set())


def test_asking_a_running_server_loads_no_operation(me, repo):
    write = tool_call("Write", file_path="app.py", content="x")
    run("guard-hook", "claude", input=json.dumps(write))  # which starts the server
    printed, modules = loading("guard-hook", "claude", "--hold-writes", sent=write)
    assert (printed, modules & FOR_ANSWERS) == ("", set())
    assert len(me.audit_search(query="PROPOSED_ACTION").events) == 2

    plan = me.create_plan(title="Cache", text="Entries expire.").id
    me.as_service("Claude").thread(id=plan, text="When?")
    printed, modules = loading("waiting", "--all")
    assert ("When?" in printed, modules & FOR_THE_WORK) == (True, set())


def test_help_loads_nothing_of_the_core():
    printed, modules = loading("--help")
    assert ("Get started" in printed, "consensus_core" in modules) == (True, False)


def test_listing_the_mcp_tools_loads_no_operation(repo):
    request = {"jsonrpc": "2.0", "id": 1, "method": "tools/list"}
    printed, modules = loading("mcp", "--tools", "paged", sent=request)
    assert json.loads(printed)["result"]["tools"]
    assert modules & FOR_THE_WORK == set()
