"""Runs a program to its end, and leaves nothing of it running."""

import os
import secrets
import subprocess
import tempfile
import threading
import time
from collections.abc import Callable, Mapping, Sequence
from typing import IO, NamedTuple

from consensus_core.adapters.files.writing import trying_to
from consensus_core.adapters.processes.ending import GRACE_SECONDS, MARK, STARTER, end
from consensus_core.adapters.processes.starting import start
from consensus_core.ports import Stop
from consensus_core.rules import limits
from consensus_core.rules.errors import Unavailable

_LONGEST_LINE = 16 * limits.MB
_ERRORS_KEPT = 16 * limits.KB
_POLL_SECONDS = 0.02


class Ended(NamedTuple):
    """A program's exit code, and the end of what it wrote to stderr."""

    code: int
    errors: str


def run(
    command: Sequence[str],
    on_line: Callable[[str], None],
    stop: Stop,
    *,
    folder: str,
    variables: Mapping[str, str],
    given: str = "",
    seconds: float | None = None,
    one_stream: bool = False,
) -> Ended:
    """Run a program with `given` on stdin. With `one_stream`, stderr's lines are heard too."""
    # Ours would let it act as the owner, or open the database.
    inherited = {name: v for name, v in os.environ.items() if not name.startswith("CONSENSUS_")}
    environment = {**inherited, MARK: secrets.token_hex(8), STARTER: str(os.getpid()), **variables}
    with tempfile.TemporaryFile() as stdin, tempfile.TemporaryFile() as stderr:
        stdin.write(given.encode())
        stdin.seek(0)
        with trying_to(f"start {command[0]}"):
            process = start(
                command,
                folder,
                env={name: value for name, value in environment.items() if value},
                stdin=stdin,
                stdout=subprocess.PIPE,
                stderr=subprocess.STDOUT if one_stream else stderr,
            )
        reader = threading.Thread(target=_read, args=[process.stdout, on_line], daemon=True)
        reader.start()
        try:
            _await(process, stop, seconds)
        finally:
            end(environment[MARK], session=process.pid)
            process.wait()
            reader.join(GRACE_SECONDS)
        stderr.seek(max(0, stderr.seek(0, os.SEEK_END) - _ERRORS_KEPT))
        return Ended(process.returncode, stderr.read().decode(errors="replace").strip())


def _await(process: "subprocess.Popen[bytes]", stop: Stop, seconds: float | None) -> None:
    started = time.monotonic()
    while process.poll() is None:
        if seconds and time.monotonic() - started > seconds:
            raise Unavailable(f"it was ended after {seconds:g} s")
        stop.sleep(_POLL_SECONDS)


def _read(stream: IO[bytes], on_line: Callable[[str], None]) -> None:
    with stream:
        while line := stream.readline(_LONGEST_LINE):
            on_line(line.decode(errors="replace"))
            time.sleep(0)  # under gevent, a program that floods us would keep all others out
