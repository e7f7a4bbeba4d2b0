"""The memory that it takes to refuse a body, or a file, that is one byte over its limit."""

import os
import re
import subprocess
import tempfile
from collections.abc import Iterator
from http import HTTPStatus
from http.client import HTTPConnection
from pathlib import Path

import click

from consensus_core.rules.limits import BODY_BYTES, IMPORT_BYTES, MB
from serving import CONSENSUS, serve
from timing import show


def spaces(size: int) -> Iterator[bytes]:
    """Give a body in pieces."""
    for start in range(0, size, MB):
        yield b" " * min(MB, size - start)


def peak(pid: int) -> float:
    """Give the most MB that a process has held, on Linux."""
    return int(re.search(r"VmHWM:\s+(\d+)", Path(f"/proc/{pid}/status").read_text())[1]) / 1024


def by_server(name: str, path: str, limit: int, *, declared: bool) -> None:
    """Send the whole body. Only one that does not declare its length needs to be read."""
    with tempfile.TemporaryDirectory() as home, serve(home) as server:
        before, line = peak(server.pid), HTTPConnection("127.0.0.1", server.port)
        headers = {"Content-Length": str(limit + 1)} if declared else {}
        line.request("POST", path, spaces(limit + 1), headers)
        if (status := line.getresponse().status) != HTTPStatus.REQUEST_ENTITY_TOO_LARGE:
            raise RuntimeError(f"{path} answered {status}")
        after = peak(server.pid)
    goal = 5 if declared else 5 + 1.1 * limit // MB
    show(f"MB to refuse {name}", after - before, goal, f"{after:.0f} MB at the peak")


def command_peak(size: int, cause: str) -> float:
    """Give the most MB that `consensus import` holds while it refuses a file of some size."""
    with tempfile.TemporaryDirectory() as home:
        with (file := Path(home, "export.json")).open("wb") as opened:
            opened.truncate(size)
        command = [CONSENSUS, "import", str(file), "--home", home]
        with subprocess.Popen(command, stderr=subprocess.PIPE, text=True) as process:
            if cause not in (said := process.stderr.read()):
                raise RuntimeError(said)
            return os.wait4(process.pid, 0)[2].ru_maxrss / 1024


@click.command()
def main() -> None:
    """Measure what each refusal adds to the peak."""
    for name, path, limit in [
        ("an import", "/api/projects/import", IMPORT_BYTES),
        ("an MCP call", "/api/mcp", BODY_BYTES),
    ]:
        by_server(name, path, limit, declared=True)
        by_server(f"{name} in chunks", path, limit, declared=False)
    empty, large = command_peak(0, "not valid JSON"), command_peak(IMPORT_BYTES + 1, "too large")
    show("MB to refuse a file, in the command", large - empty, 5, f"{large:.0f} MB at the peak")


if __name__ == "__main__":
    main()
