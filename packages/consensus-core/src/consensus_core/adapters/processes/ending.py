"""Ends the programs that we started, with all that they started."""

import os
import sys
import time
from collections.abc import Callable
from contextlib import suppress

import psutil

from consensus_core.rules.errors import Unavailable

# Every descendant inherits it, and so can be found, even one that has left its parent.
MARK = "CONSENSUS_RUN"
# The id of the process that started it, and will end it.
STARTER = "CONSENSUS_RUN_STARTER"
GRACE_SECONDS = 2

_POLL_SECONDS = 0.02


def end(mark: str, session: int | None = None) -> None:
    """End every process with a mark or in a session, and their descendants.

    Each is asked first. Windows has no way to ask, so there each ends at once.
    """
    deadline = time.monotonic() + GRACE_SECONDS
    asked: set[psutil.Process] = set()
    while left := set(filter(_is_alive, asked | _family(mark, session))):
        overdue = time.monotonic() - deadline
        for process in left if overdue > 0 else left - asked:
            with suppress(psutil.Error):
                (process.kill if overdue > 0 else process.terminate)()
        if overdue > GRACE_SECONDS:  # what is left is another user's, or stuck in the kernel
            return
        asked |= left
        time.sleep(_POLL_SECONDS)


def kill(session: int) -> None:
    """End a session's processes and their descendants, without asking."""
    for process in _with_descendants(lambda each: _session_of(each) == session):
        with suppress(psutil.Error):
            process.kill()


def end_orphans(mark: str) -> None:
    """End the processes with a mark, unless their starter lives, as when a home was copied."""
    if not any(map(_is_watched, _family(mark, None))):
        end(mark)


def end_listener(pid: int, port: int) -> None:
    """End a server, if it has that port. The id of one in a container is another process's here."""
    with suppress(psutil.Error):
        process = psutil.Process(pid)
        listening = (c for c in process.net_connections("tcp") if c.status == psutil.CONN_LISTEN)
        if any(each.laddr and each.laddr.port == port for each in listening):
            return process.terminate()
    raise Unavailable("the server is not a process of yours on this machine; stop it where it runs")


def _is_watched(process: psutil.Process) -> bool:
    with suppress(psutil.Error, KeyError, ValueError):
        starter = psutil.Process(int(process.environ()[STARTER]))
        is_same = starter.create_time() <= process.create_time()  # an id may be used again
        return is_same and starter != psutil.Process() and _is_alive(starter)
    return False


def _family(mark: str, session: int | None) -> set[psutil.Process]:
    return _with_descendants(
        lambda each: _session_of(each) == session or each.environ().get(MARK) == mark
    )


def _with_descendants(is_ours: Callable[[psutil.Process], bool]) -> set[psutil.Process]:
    found = set()
    for process in psutil.process_iter():
        with suppress(psutil.Error, OSError):
            if is_ours(process):
                found |= {process, *process.children(recursive=True)}
    return found - {psutil.Process()}


def _session_of(process: psutil.Process) -> int:
    """Give the id of the process that leads its session. On Windows each is a session alone.

    Windows gives that id to no other process for as long as the `Popen` that started it is kept.
    """
    if sys.platform == "win32":
        return process.pid
    return os.getsid(process.pid)


def _is_alive(process: psutil.Process) -> bool:
    try:
        return process.is_running() and process.status() != psutil.STATUS_ZOMBIE
    except psutil.Error:
        return False
