"""Notices when files on disk, or anything on the server, have changed."""

import threading
import time
from collections.abc import Callable, Iterable, Iterator
from contextlib import suppress
from pathlib import Path

from consensus_core import Client, ConsensusError, Worktree

_POLL_SECONDS = 0.2


def changes(
    client: Client, worktree: Worktree, files: Callable[[], Iterable[Path]]
) -> Iterator[None]:
    """Yield at once, then after any event, or when the files have changed and come to rest."""
    stirred, failures = threading.Event(), list[ConsensusError]()

    def listen() -> None:
        try:
            for _ in stream:
                stirred.set()
        except ConsensusError as failure:
            failures.append(failure)

    def stamps() -> dict[Path, tuple[int, ...]]:
        return {file: _stamp(file) for file in (*files(), *worktree.state_files())}

    stream = client.events()
    threading.Thread(target=listen, daemon=True).start()
    handled, last = None, stamps()
    while not failures:
        now = stamps()
        if now == last and (now != handled or stirred.is_set()) and not worktree.is_busy():
            stirred.clear()
            handled = now
            yield
        last = now
        time.sleep(_POLL_SECONDS)
    raise failures[0]


def wait_for_git(worktree: Worktree) -> None:
    """Wait until git is not halfway through changing the files."""
    while worktree.is_busy():
        time.sleep(_POLL_SECONDS)


def _stamp(file: Path) -> tuple[int, ...]:
    with suppress(FileNotFoundError, NotADirectoryError):
        status = file.stat()
        return status.st_mtime_ns, status.st_size, status.st_ino
    return ()
