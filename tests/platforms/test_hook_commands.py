"""The hooks that `setup` writes on Windows, run by a real PowerShell."""

import json
import shutil
import subprocess
import sys

import pytest

from consensus_core.rules import platforms
from consensus_tui.agents import shells, tool_calls
from consensus_tui.agents.catalog import AGENTS
from consensus_tui.agents.descriptor import Commands
from support import lacking

PROGRAM, HOME = r"C:\Users\Ada L\bin\consensus.exe", r"C:\Users\Ada L\home"
ECHO = [sys.executable, "-I", "-c", "import json, sys; print(json.dumps([input(), *sys.argv[1:]]))"]
WORDS = [
    r"C:\Users\Ada O'Neil’s",
    "$HOME;&(x)",
    "@a,b",
    "--home",
    "-a.b",
    "http://127.0.0.1:1",
    "计划",
]
ASK = {"decision": "ask"}


@pytest.fixture
def powershell(tmp_path, monkeypatch):
    """Run a line as the agents do. Where there is Windows PowerShell, that is the one."""
    program = shutil.which("powershell") or shutil.which("pwsh") or lacking("pwsh is not installed")
    monkeypatch.setenv("HOME", str(tmp_path))
    monkeypatch.setenv("POWERSHELL_TELEMETRY_OPTOUT", "1")

    def run(line):
        command = [program, "-NoProfile", "-NonInteractive", "-Command", line]
        ended = subprocess.run(command, input=b"the event\n", capture_output=True, check=False)
        return ended.returncode, json.loads(ended.stdout or "null")

    return run


def test_a_hook_is_given_its_event_and_its_words(powershell):
    line = shells.command("powershell", [*ECHO, *WORDS], ASK)
    assert powershell(line) == (0, ["the event", *WORDS])


def test_a_command_that_we_suggest_can_be_typed(powershell):
    line = f"{shells.command('powershell', ECHO)} {platforms.join(WORDS, 'win32')}"
    assert powershell(line) == (0, ["the event", *WORDS])


@pytest.mark.parametrize("hook", [[sys.executable, "-I", "-c", "exit(1)"], ["./uninstalled.exe"]])
def test_a_hook_that_fails_or_is_gone_allows_nothing(powershell, hook):
    assert powershell(shells.command("powershell", hook, 2)) == (2, None)
    assert powershell(shells.command("powershell", hook, ASK)) == (0, ASK)


def hooks_file(agent, content, home):
    commands = home and Commands(
        *([PROGRAM, n, agent, "--home", home] for n in ("mcp", "hook", "guard-hook"))
    )
    (change,) = (
        c
        for c in AGENTS[agent].settings()
        if c.file.name in ("settings.json", "hooks.json", "consensus.json")
    )
    return change.rewrite(content, commands)


def lines_in(data):
    for key, value in data.items() if isinstance(data, dict) else enumerate(data):
        if isinstance(value, dict | list):
            yield from lines_in(value)
        elif key in ("command", "bash", "powershell"):
            yield key, value


@pytest.mark.parametrize(
    ("agent", "key", "start", "end"),
    [
        ("claude", "command", "", " || exit 2"),
        ("codex", "command", "& ", "; if ($LASTEXITCODE -ne 0) { exit 2 }"),
        ("gemini", "command", "& ", "; if ($LASTEXITCODE -ne 0) { exit 2 }"),
        ("copilot", "powershell", "& ", ""),
    ],
)
def test_on_windows_each_agent_gets_hooks_for_its_own_shell(monkeypatch, agent, key, start, end):
    monkeypatch.setattr(shells, "native", lambda: "bash")
    earlier = hooks_file(agent, b"", r"C:\earlier")
    monkeypatch.setattr(shells, "native", lambda: "powershell")

    written = hooks_file(agent, earlier, HOME)

    lines = [*lines_in(json.loads(written)["hooks"])]
    assert (key, f"{start}'{PROGRAM}' hook {agent} --home '{HOME}'") in lines
    assert (key, f"{start}'{PROGRAM}' guard-hook {agent} --home '{HOME}'{end}") in lines
    assert (b"earlier" in written, hooks_file(agent, written, HOME)) == (False, written)
    assert b"consensus.exe" not in hooks_file(agent, written, None)


@pytest.mark.parametrize(("shell", "tools"), [("bash", {}), ("powershell", {"pwsh": "shell"})])
def test_an_agents_tool_for_powershell_is_judged_on_windows(monkeypatch, shell, tools):
    monkeypatch.setattr(shells, "native", lambda: shell)
    assert tool_calls.powershell_tool("pwsh") == tools
