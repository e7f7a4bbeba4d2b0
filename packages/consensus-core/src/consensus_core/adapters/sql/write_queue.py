"""How long to wait for a database, and the line in which one process's writers wait."""

import threading
import time
from collections.abc import Iterator
from contextlib import contextmanager

from consensus_core.rules.supervision import StoreUnavailable

BUSY_SECONDS = 30
# Between looks for a notification that was lost, as behind a pooler that does not pass them on.
SELDOM_SECONDS = 5
# Longer than a writer to a SQLite file sleeps between its tries.
_GIVE_WAY_SECONDS = 0.008


def give_way() -> None:
    """Pause between two steps of long work, so that other processes' writers get a turn."""
    time.sleep(_GIVE_WAY_SECONDS)


@contextmanager
def in_turn(turn: threading.Lock, name: str) -> Iterator[None]:
    """Wait for a turn at a database, but not for ever."""
    if not turn.acquire(timeout=BUSY_SECONDS):
        raise StoreUnavailable(f"the database {name} is busy; try again")
    try:
        yield
    finally:
        turn.release()
