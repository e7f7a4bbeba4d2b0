"""What an agent pays: the bytes of an apply, and the time until its MCP server answers."""

import compileall
import json
import subprocess
import sys
import tempfile
from pathlib import Path
from statistics import median
from time import perf_counter

import consensus_core
from consensus_mcp import create_server
from timing import seconds, show

APPLIES = 10
STARTS = 15
SENTENCE = "Step {} is done by hand, once a week, by whoever is on call."
FILLER = " The rest of this paragraph says why, and what was tried before." * 5


def bytes_moved(tools: str | None, *, whole: bool) -> int:
    """Count the requests and replies of ten one-sentence applies on a 40 KB plan."""
    text = "".join(f"{SENTENCE.format(n)}{FILLER}\n\n" for n in range(110))[:40_000]
    moved = 0
    with consensus_core.open() as me:
        server, plan = create_server(me, tools=tools), me.create_plan(title="Runbook", text=text).id
        for n in range(APPLIES):
            old, new = SENTENCE.format(n), f"Step {n} is run every night by the scheduler."
            thread = me.thread(id=plan, text="Automate this.", anchor=old, resolve=True).id
            text = text.replace(old, new)
            change = {"Text": text} if whole else {"Edits": [{"Old": old, "New": new}]}
            arguments = {"Id": plan, "Thread": thread, "Outcome": "Automated.", "Revision": n + 1}
            params = {"name": "apply", "arguments": arguments | change}
            request = {"jsonrpc": "2.0", "id": n, "method": "tools/call", "params": params}
            moved += len(json.dumps([request, server.handle(request)], separators=(",", ":")))
        if me.read_plan(id=plan).text != text:
            sys.exit("the applies did not make the expected text")
    return moved


def time_to_tools(home: str) -> float:
    """Time the relay from its start to its answer to `tools/list`."""
    command = [Path(sys.executable).with_name("consensus"), "mcp", "--home", home]
    start = perf_counter()
    with subprocess.Popen(command, stdin=subprocess.PIPE, stdout=subprocess.PIPE) as relay:
        relay.stdin.write(b'{"jsonrpc": "2.0", "id": 1, "method": "tools/list"}\n')
        relay.stdin.flush()
        reply = relay.stdout.readline()
        elapsed = perf_counter() - start
    return elapsed if json.loads(reply)["result"]["tools"] else sys.exit("no tools were listed")


def main() -> None:
    """Print both ratios."""
    for tools in ("paged", "agent", None):
        edits, whole = (bytes_moved(tools, whole=whole) for whole in (False, True))
        name = f"bytes by Edits / by Text, {tools or 'all'} tools"
        show(name, edits / whole, 0.05, f"{edits:,} and {whole:,} bytes")
    # As an installed copy is, and as Flask is.
    compileall.compile_dir(Path(__file__).parent.parent / "packages", quiet=1)
    flask = [sys.executable, "-c", "import flask"]
    with tempfile.TemporaryDirectory() as home:
        pairs = [
            (time_to_tools(home), seconds(lambda: subprocess.check_call(flask)))
            for _ in range(STARTS)
        ]
    relay, baseline = map(median, zip(*pairs, strict=True))
    show("tools/list / import flask", relay / baseline, 2, f"{relay:.2f} s and {baseline:.2f} s")


if __name__ == "__main__":
    main()
