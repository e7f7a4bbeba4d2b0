"""What a command and a hook cost to run, in CPU time, against importing click and httpx."""

import compileall
import json
import resource
import subprocess
import sys
import tempfile
from collections.abc import Iterator
from pathlib import Path
from statistics import median
from typing import NamedTuple

import click

import consensus_core
from consensus_tui.agents.catalog import AGENTS
from serving import CONSENSUS, serve
from timing import seconds, show

BASELINE = (sys.executable, "-c", "import click, httpx")
THREADS = 10
TRANSCRIPT_TURNS = 500

Json = dict[str, object]


class Case(NamedTuple):
    """A command, what it is sent, and what it must print. With no goal, it is only reported."""

    name: str
    words: list[str]
    goal: float | None
    event: Json | None = None
    # None stands for no output at all.
    prints: str | None = None


def idle_hooks(folder: Path) -> Iterator[Case]:
    """Give each event that starts a plan hook and needs no review. Release 0.1.0 had no others."""
    turn = [{"role": role, "content": [{"text": "Word. " * 300}]} for role in ("user", "assistant")]
    transcript = folder.with_name("transcript.jsonl")
    transcript.write_text(
        "".join(f"{json.dumps({'payload': p})}\n" for p in turn) * TRANSCRIPT_TURNS
    )
    our_tool = {"tool_name": "mcp__consensus__reply"}
    exits = {"tool_name": "exit_plan_mode", "toolName": "exit_plan_mode"}
    approved = {"returnDisplay": "Plan approved", "textResultForLlm": "Plan approved"}
    for agent, kind, fields, prints in (
        ("claude", "PermissionRequest", our_tool, None),
        ("claude", "PermissionRequest", our_tool | {"permission_mode": "plan"}, '"allow"'),
        ("claude", "PostToolUse", {"tool_name": "ExitPlanMode"}, None),
        ("codex", "UserPromptSubmit", {"prompt": "Go on."}, "{}"),
        ("codex", "Stop", {"transcript_path": str(transcript)}, "{}"),
        ("gemini", "AfterTool", exits | {"tool_response": approved}, None),
        ("copilot", "postToolUse", exits | {"toolResult": approved}, None),
        ("opencode", "another tool", {"tool_name": "none"}, None),
        ("pi", "another tool", {"tool_name": "none"}, None),
    ):
        event = {"session_id": "s", "sessionId": "s", "cwd": str(folder), "hook_event_name": kind}
        name = f"hook {agent}, {kind}{' (plan)' * ('permission_mode' in fields)}"
        yield Case(name, ["hook", agent], 0.5, event | fields, prints)


def guard(agent: str, kind: str, folder: Path, goal: float | None, *options: str) -> Iterator[Case]:
    """Give a call that the guard allows, if the agent has a tool of that kind."""
    hook = AGENTS[agent].tool_hook
    given = {"command": "git status"} if kind == "shell" else {"path": "app.py", "content": "x"}
    for tool in [name for name, each in hook.tools.items() if each == kind][:1]:
        event = dict(zip(hook.keys, ("s", tool, given), strict=True)) | {"cwd": str(folder)}
        name = " ".join([f"guard-hook {agent}, {kind}", *options[:1]])
        yield Case(name, ["guard-hook", agent, *options], goal, event)


def cases(folder: Path, url: str) -> Iterator[Case]:
    """Give all that is measured while the home's server runs."""
    guarded = [name for name, agent in AGENTS.items() if agent.tool_hook]
    yield Case("--help", ["--help"], 1, prints="Get started")
    yield Case(f"waiting, {THREADS} threads", ["waiting"], 2, prints="Why so?")
    yield from idle_hooks(folder)
    for agent in guarded:
        yield from guard(agent, "read", folder, 0.5)  # of an ordinary file, so nothing is asked
    for agent in guarded:
        yield from guard(agent, "shell", folder, 1)
    yield from guard("claude", "write", folder, 1)
    yield from guard("claude", "write", folder, 1, "--hold-writes")
    yield from guard("claude", "shell", folder, None, "--server", url)


def cpu_seconds(command: list[str], folder: Path, case: Case | None = None) -> float:
    """Give the CPU time of a command, and of the programs that it waits for."""
    sent, prints = (json.dumps(case.event), case.prints) if case else ("", None)
    before = resource.getrusage(resource.RUSAGE_CHILDREN)
    ended = subprocess.run(command, input=sent, cwd=folder, capture_output=True, text=True)  # noqa: PLW1510
    after = resource.getrusage(resource.RUSAGE_CHILDREN)
    if ended.returncode or ended.stderr or (prints not in ended.stdout if prints else ended.stdout):
        sys.exit(f"{command} did not answer as it should: {ended.stdout}{ended.stderr}")
    return after.ru_utime + after.ru_stime - before.ru_utime - before.ru_stime


def measure(case: Case, home: Path, folder: Path, runs: int) -> None:
    """Run a case and the baseline by turns, and print the median of their ratios."""
    command = [CONSENSUS, *case.words, "--home", str(home)]
    pairs = [
        (cpu_seconds(command, folder, case), cpu_seconds([*BASELINE], folder)) for _ in range(runs)
    ]
    ratio = median(ours / baseline for ours, baseline in pairs)
    note = "{:.3f} s and {:.3f} s".format(*map(median, zip(*pairs, strict=True)))
    if case.goal:
        show(case.name, ratio, case.goal, note)
    else:
        click.echo(f"{case.name:<44}{ratio:>7.3g}{'':19}{note}")


def stock(home: Path, folder: Path) -> None:
    """Make a repository, and its project, in which some threads wait on the owner."""
    subprocess.run(["git", "init", "--quiet", folder], check=True)  # noqa: S607
    with consensus_core.home(home) as me:
        me.write_settings(port=0)
        project = consensus_core.Checkout.around(folder).project(me)
        plan = me.create_plan(title="Cache", text="Entries expire.", project=project).id
        for _ in range(THREADS):
            me.as_service("Claude").thread(id=plan, text="Why so?", anchor="expire")


@click.command()
@click.option("--runs", default=9, help="How often to run each case.")
@click.option("--only", default="", help="Only the cases with this in their names.")
def main(runs: int, only: str) -> None:
    """Print every ratio."""
    # As an installed copy is, and as click and httpx are.
    compileall.compile_dir(Path(consensus_core.__file__).parents[3], quiet=1)
    with tempfile.TemporaryDirectory() as scratch:
        home, folder = Path(scratch, "home"), Path(scratch, "shop")
        stock(home, folder)
        with serve(str(home)) as server:
            for case in cases(folder, f"http://127.0.0.1:{server.port}"):
                if only in case.name:
                    measure(case, home, folder, runs)
        (first,) = guard("claude", "shell", folder, None)
        if only in (name := f"{first.name}, no server"):
            try:
                waited = seconds(lambda: measure(first._replace(name=name), home, folder, 1))
                click.echo(
                    f"That call started a server, and took {waited:.1f} s with its baseline."
                )
            finally:
                subprocess.run([CONSENSUS, "stop", "--home", home], capture_output=True, check=True)


if __name__ == "__main__":
    main()
