"""How long work is told to stop, by another thread or by the clock."""

import math
import threading
import time
from collections.abc import Callable, Iterator
from contextlib import contextmanager

from consensus_core.rules.errors import Unavailable


class Stopped(Exception):
    """Somebody asked for the work to end."""


class ShuttingDown(Stopped):
    """The process is closing."""


class Superseded(ShuttingDown):
    """Another process has taken the work over, and this one must leave it as it is."""


class GaveUp(Stopped):
    """The store has failed for too long."""


class StopSignal:
    """The `Stop` port."""

    def __init__(self) -> None:
        self._given = threading.Event()
        self._lock = threading.Lock()
        self._reason: Exception | None = None
        self._interrupts: list[Callable[[], None]] = []
        self._deadline = math.inf

    @property
    def seconds_left(self) -> float:
        """How long the work may yet take, which may be infinite."""
        return self._deadline - time.monotonic()

    def give(self, reason: Exception) -> None:
        """Make the work raise `reason`, unless it has one already."""
        with self._lock:
            self._reason = self._reason or reason
            self._given.set()
            for interrupt in self._interrupts:
                interrupt()

    @contextmanager
    def after(self, seconds: float) -> Iterator["StopSignal"]:
        """Fail a block that takes too long."""
        self._deadline = min(self._deadline, time.monotonic() + seconds)
        timer = threading.Timer(seconds, self.give, [Unavailable(f"timed out after {seconds:g} s")])
        timer.daemon = True
        timer.start()
        try:
            yield self
        finally:
            timer.cancel()

    @contextmanager
    def within(self, seconds: float) -> Iterator["StopSignal"]:
        """Give a part of the work a signal of its own, which comes with this one or in time."""
        own = StopSignal()
        own._deadline = self._deadline
        with own.after(seconds), self.calling(lambda: own.give(self._reason or Stopped())):
            yield own

    def check(self) -> None:
        """Raise the reason, if there is one."""
        if self._reason:
            raise self._reason

    def sleep(self, seconds: float) -> None:
        """Wait, but raise the reason as soon as there is one."""
        self._given.wait(seconds)
        self.check()

    @contextmanager
    def calling(self, interrupt: Callable[[], None]) -> Iterator[None]:
        """Have `interrupt` called, if the signal is given during a block that cannot check."""
        with self._lock:
            self.check()
            self._interrupts.append(interrupt)
        try:
            yield
        finally:
            with self._lock:
                self._interrupts.remove(interrupt)
