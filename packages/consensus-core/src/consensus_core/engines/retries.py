"""Trying a step again: with longer and longer pauses, in the log, and in the server's health."""

import logging
import threading
import time
from collections.abc import Callable
from datetime import datetime
from typing import TypeVar

from consensus_core.kernel.cancellation import GaveUp, ShuttingDown, Stopped
from consensus_core.rules import supervision
from consensus_core.rules.errors import ConsensusError
from consensus_core.rules.supervision import Stall, StoreUnavailable

T = TypeVar("T")

_LOG_SECONDS = 60

_logger = logging.getLogger(__name__)


class Retries:
    """All the steps that one process is trying again."""

    def __init__(self, clock: Callable[[], datetime]) -> None:
        self._clock, self._closed = clock, threading.Event()
        self._stalls: dict[Backoff, Stall] = {}

    def stalls(self) -> list[Stall]:
        """List them."""
        return list(self._stalls.copy().values())

    def backoff(self, work: str) -> "Backoff":
        """Begin to count the failures of a step."""
        return Backoff(work, self._clock, self._stalls)

    def retry(self, work: str, step: Callable[[], T]) -> T:
        """Take a step, again while the store fails. Raise `GaveUp` if that lasts too long."""
        return self._repeat(work, step, StoreUnavailable, supervision.RETRY_SECONDS)

    def persist(self, work: str, step: Callable[[], T]) -> T:
        """Take a step that costs nothing to repeat, again after any failure and with no cap."""
        return self._repeat(work, step, Exception, float("inf"))

    def close(self) -> None:
        """Let each step have one last try."""
        self._closed.set()

    def _repeat(self, work: str, step: Callable[[], T], kind: type[Exception], cap: float) -> T:
        backoff = self.backoff(work)
        try:
            while True:
                is_last = self._closed.is_set()
                try:
                    result = step()
                except Stopped:
                    raise
                except kind as failure:
                    pause = backoff.failed(failure)
                    if is_last:
                        _logger.warning("%s is shut down with a step that is not saved", work)
                        raise ShuttingDown("Consensus was shut down") from failure
                    if backoff.seconds >= cap:
                        reason = f"it was given up after {cap / 60:.3g} minutes, because {failure}"
                        raise GaveUp(reason) from failure
                    self._closed.wait(pause)
                else:
                    backoff.succeeded()
                    return result
        finally:
            self._stalls.pop(backoff, None)


class Backoff:
    """One step's failures in a row. It logs the first, then one a minute, and the recovery."""

    def __init__(
        self, work: str, clock: Callable[[], datetime], stalls: dict["Backoff", Stall]
    ) -> None:
        self._work, self._clock, self._stalls = work, clock, stalls
        self._began = self._logged = 0.0

    @property
    def seconds(self) -> float:
        """The time since the first of the failures."""
        return time.monotonic() - self._began

    def failed(self, failure: Exception) -> float:
        """Count a failure, and give the seconds to wait."""
        last, now = self._stalls.get(self), time.monotonic()
        is_bug = not isinstance(failure, ConsensusError)
        self._stalls[self] = stall = Stall(
            work=self._work,
            reason="internal error" if is_bug else str(failure),
            store=isinstance(failure, StoreUnavailable),
            since=last.since if last else self._clock(),
            tries=last.tries + 1 if last else 1,
        )
        self._began = self._began if last else now
        if not last or now - self._logged >= _LOG_SECONDS:
            self._logged = now
            line = "%s failed at try %d, and will try again: %s"
            trace = failure if is_bug else None
            _logger.warning(line, stall.work, stall.tries, stall.reason, exc_info=trace)
        return supervision.pause(stall.tries)

    def succeeded(self) -> None:
        """Forget the failures."""
        if stall := self._stalls.pop(self, None):
            _logger.warning("%s goes on, at try %d", stall.work, stall.tries + 1)
