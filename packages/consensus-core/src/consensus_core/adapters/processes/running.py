"""Starts a program with no shell, and leaves nothing of it running."""

import os
import secrets
import subprocess
import tempfile
import threading
import time
from collections.abc import Callable, Mapping, Sequence
from contextlib import suppress
from typing import IO, NamedTuple

import psutil

from consensus_core.adapters.files.writing import trying_to
from consensus_core.ports import Stop
from consensus_core.rules import limits
from consensus_core.rules.errors import Unavailable

# Every descendant inherits it, and so can be found, even one that has left its parent.
MARK = "CONSENSUS_RUN"
# The id of the process that started it, and will end it.
_STARTER = "CONSENSUS_RUN_STARTER"

_LONGEST_LINE = 16 * limits.MB
_ERRORS_KEPT = 16 * limits.KB
_GRACE_SECONDS = 2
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
    environment = {**inherited, MARK: secrets.token_hex(8), _STARTER: str(os.getpid()), **variables}
    with tempfile.TemporaryFile() as stdin, tempfile.TemporaryFile() as stderr:
        stdin.write(given.encode())
        stdin.seek(0)
        with trying_to(f"start {command[0]}"):
            process = subprocess.Popen(  # noqa: S603
                command,
                cwd=folder,
                env={name: value for name, value in environment.items() if value},
                stdin=stdin,
                stdout=subprocess.PIPE,
                stderr=subprocess.STDOUT if one_stream else stderr,
                start_new_session=True,
            )
        reader = threading.Thread(target=_read, args=[process.stdout, on_line], daemon=True)
        reader.start()
        try:
            _await(process, stop, seconds)
        finally:
            end(environment[MARK], session=process.pid)
            process.wait()
            reader.join(_GRACE_SECONDS)
        stderr.seek(max(0, stderr.seek(0, os.SEEK_END) - _ERRORS_KEPT))
        return Ended(process.returncode, stderr.read().decode(errors="replace").strip())


def end(mark: str, session: int | None = None) -> None:
    """End every process with a mark or in a session, and their descendants. Ask first."""
    deadline = time.monotonic() + _GRACE_SECONDS
    asked: set[psutil.Process] = set()
    while left := set(filter(_is_alive, asked | _family(mark, session))):
        overdue = time.monotonic() - deadline
        for process in left if overdue > 0 else left - asked:
            with suppress(psutil.Error):
                (process.kill if overdue > 0 else process.terminate)()
        if overdue > _GRACE_SECONDS:  # what is left is another user's, or stuck in the kernel
            return
        asked |= left
        time.sleep(_POLL_SECONDS)


def end_orphans(mark: str) -> None:
    """End the processes with a mark, unless their starter lives, as when a home was copied."""
    if not any(map(_is_watched, _family(mark, None))):
        end(mark)


def _is_watched(process: psutil.Process) -> bool:
    with suppress(psutil.Error, KeyError, ValueError):
        starter = psutil.Process(int(process.environ()[_STARTER]))
        is_same = starter.create_time() <= process.create_time()  # an id may be used again
        return is_same and starter != psutil.Process() and _is_alive(starter)
    return False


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


def _family(mark: str, session: int | None) -> set[psutil.Process]:
    found = set()
    for process in psutil.process_iter():
        with suppress(psutil.Error, OSError):
            if os.getsid(process.pid) == session or process.environ().get(MARK) == mark:
                found |= {process, *process.children(recursive=True)}
    return found - {psutil.Process()}


def _is_alive(process: psutil.Process) -> bool:
    try:
        return process.is_running() and process.status() != psutil.STATUS_ZOMBIE
    except psutil.Error:
        return False
