"""One piece of long work in this process, under the failure policy that all of it shares.

- A failure of a provider or a destination is an outcome, which the work itself records.
- A failure of the store is waited out. The work keeps what it has paid for, and retries the save.
- Any other failure, or a wait past the cap, ends the work as failed. It is never begun again.
"""

import logging
from collections.abc import Callable
from contextlib import suppress
from functools import partial
from typing import Protocol, TypeVar

from consensus_core.engines.assignments import Assignments
from consensus_core.engines.retries import Retries
from consensus_core.kernel.backend import Answer, Backend
from consensus_core.kernel.cancellation import GaveUp, Stopped, StopSignal, Superseded
from consensus_core.kernel.operation import Operation
from consensus_core.rules import supervision
from consensus_core.rules.access.callers import Credentials
from consensus_core.rules.errors import ConsensusError
from consensus_core.rules.supervision import Assignment
from consensus_core.rules.wire import Json

T = TypeVar("T")

_logger = logging.getLogger(__name__)


class Work(Protocol):
    """Something long, on a thread of its own."""

    def carry_out(self) -> None:
        """Do it. Each step that uses the store goes through its execution's `retry`."""

    def save_progress(self) -> None:
        """Store how far it has got. This is called from another thread."""

    def fail(self, reason: str) -> None:
        """End it as failed, unless it is over. This is called again until it succeeds."""


class Execution:
    """What a piece of work has to go on: a fenced `world`, a `stop` signal, and retries."""

    def __init__(
        self, assignment: Assignment, assignments: Assignments, retries: Retries, backend: Backend
    ) -> None:
        self.id, self.stop = assignment.work, StopSignal()
        self.world, self.backend = assignments.fenced(self.id), backend
        self._crashes, self._assignments, self._retries = assignment.crashes, assignments, retries
        self._work: Work | None = None

    def retry(self, step: Callable[[], T]) -> T:
        """Take a step, again while the store fails. A paid call must not precede a save in it."""
        return self._retries.retry(self.id, step)

    def persist(self, step: Callable[[], T]) -> T:
        """Take a step that costs nothing to repeat, until it succeeds."""
        return self._retries.persist(self.id, step)

    def perform(self, operation: Operation, arguments: Json, credentials: Credentials) -> Answer:
        """Perform an operation once, even if the store fails in the middle of its commit."""
        key = self.world.new_secret() if operation.writes else None
        return self.retry(
            partial(self.backend.perform, operation.name, arguments, credentials, key)
        )

    def save_progress(self) -> None:
        """Store how far the work has got."""
        with suppress(Superseded):
            if self._work:
                self._work.save_progress()

    def run(self, take_up: Callable[["Execution"], Work | None]) -> None:
        """Take the work up, see it to an end, and release it."""
        try:
            self._work = work = self.persist(partial(take_up, self))
            if work and (reason := self._outcome(work)):
                _logger.error("%s has failed: %s", self.id, reason)
                self.persist(partial(work.fail, reason))
        except Superseded as reason:
            _logger.warning("%s stops here: %s", self.id, reason)
        except Stopped:
            pass
        finally:
            with suppress(Stopped):
                self.persist(partial(self._assignments.release, self.id))

    def _outcome(self, work: Work) -> str | None:
        """Carry it out. If it has failed and could not say so itself, give the reason."""
        if self._crashes >= supervision.MOST_CRASHES:
            return f"it was given up after its process had died {self._crashes} times"
        try:
            work.carry_out()
        except (GaveUp, ConsensusError) as failure:
            return str(failure)
        except Stopped:
            raise
        except Exception:
            _logger.exception("%s has met an internal error", self.id)
            return "internal error"
        return None
