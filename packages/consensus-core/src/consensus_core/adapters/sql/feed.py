"""Wakes those who wait for events. However many they are, one thread watches the database."""

import threading
from bisect import bisect
from collections.abc import Callable
from contextlib import suppress

from consensus_core.rules.events import Event
from consensus_core.rules.supervision import StoreUnavailable

# A reader further behind than this goes to the database.
_EVENTS_KEPT = 1000


class Feed:
    """Follows the log through `load`, which gives the next events after a position.

    `listen` is the database's, and says how to learn of other processes' writes.
    """

    def __init__(
        self, load: Callable[[int], list[Event]], listen: Callable[[Callable[[], None]], float]
    ) -> None:
        self._load, self._listen = load, listen
        self._changed = threading.Condition()
        self._written = threading.Event()
        # The last events loaded, and the position that they follow.
        self._start, self._latest = 0, list[Event]()
        self._end = 0
        self._waiters = 0
        self._watcher: threading.Thread | None = None
        self._closed = False

    def after(self, position: int, timeout: float) -> list[Event]:
        """Give the events past a position, waiting for some if there are none."""
        with self._changed:
            self._waiters += 1
            try:
                self._watch_from(position)
                self._changed.wait_for(lambda: self._closed or self._end > position, timeout)
            finally:
                self._waiters -= 1
            if self._closed:
                raise StoreUnavailable("the database was closed")
            if self._start <= position:
                return self._latest[bisect(self._latest, position, key=lambda e: e.position) :]
        return self._load(position)

    def notice(self) -> None:
        """Look now, because something has just been written."""
        self._written.set()

    def close(self) -> None:
        """Send every waiter away."""
        with self._changed:
            self._closed, watcher = True, self._watcher
            self._changed.notify_all()
        self.notice()
        if watcher:
            watcher.join()

    def _watch_from(self, position: int) -> None:
        if self._watcher is None and not self._closed:
            self._start, self._latest, self._end = position, [], position
            self._watcher = threading.Thread(target=self._watch, name="consensus-feed", daemon=True)
            self._watcher.start()

    def _watch(self) -> None:
        pause = self._listen(self.notice)
        while True:
            self._written.clear()
            loaded: list[Event] = []
            with suppress(StoreUnavailable):  # it may be back by the next look
                loaded = self._load(self._end)
            with self._changed:
                if self._closed or not self._waiters:
                    self._watcher = None
                    return
                if loaded:
                    self._latest = (self._latest + loaded)[-_EVENTS_KEPT:]
                    self._start, self._end = self._latest[0].position - 1, loaded[-1].position
                    self._changed.notify_all()
            if not loaded:
                self._written.wait(pause)
