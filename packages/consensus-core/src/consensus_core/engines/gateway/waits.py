"""The pauses of a run, a council or a workflow, so that it can say until when it waits."""

from collections.abc import Callable
from datetime import datetime, timedelta
from typing import NamedTuple, TypeVar

import attrs

from consensus_core.ports import Listener
from consensus_core.rules.councils.councils import Council
from consensus_core.rules.governance.workflows.flows import WorkflowRun
from consensus_core.rules.runs.runs import Run

Work = TypeVar("Work", Run, Council, WorkflowRun)


class Wait(NamedTuple):
    """Until when a request waits to be tried again, and why. With neither, nothing waits."""

    until: datetime | None = None
    reason: str | None = None

    def shown_on(self, work: Work) -> Work:
        """Put it on a record."""
        return attrs.evolve(work, waiting_until=self.until, waiting_reason=self.reason)


class Waits:
    """Told of pauses on some threads, and asked about them on another."""

    def __init__(self, clock: Callable[[], datetime]) -> None:
        self._clock = clock
        self._pauses: list[tuple[datetime, str]] = []

    def add(self, reason: str, seconds: float) -> None:
        """Note a pause that starts now."""
        self._pauses.append((self._clock() + timedelta(seconds=seconds), reason))

    def longest(self) -> Wait:
        """Give the pause that ends last, unless it has ended."""
        last = max(self._pauses, default=None)
        return Wait(*last) if last and last[0] > self._clock() else Wait()


class PanelListener(Listener):
    """Notes the pauses of one member of a panel, under its name."""

    def __init__(self, name: str, waits: Waits) -> None:
        self._name, self._waits = name, waits

    def waits(self, reason: str, seconds: float) -> None:
        """Take a pause before a request is tried again, as it starts."""
        self._waits.add(f"for {self._name}, {reason}", seconds)
