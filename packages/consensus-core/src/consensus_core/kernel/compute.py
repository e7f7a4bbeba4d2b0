"""Slow work, done outside a write transaction and kept for the operation's next attempt."""

from collections.abc import Callable
from datetime import datetime
from typing import Any

from consensus_core.rules.errors import ConsensusError


class ComputeNeeded(Exception):
    """Leaves a write transaction for slow work, after which the operation starts again."""

    def __init__(self, work: Callable[..., Any], arguments: tuple[Any, ...]) -> None:
        super().__init__()
        self.work, self.arguments = work, arguments


class ComputeCache:
    """The results of a call's slow work, kept for its next attempt."""

    def __init__(self, started: datetime, patience: int = 10) -> None:
        self.started = started
        # So that a busy plan cannot starve a writer, the work is done in place after this many.
        self._patience = patience
        self._results: list[tuple[Callable[..., Any], tuple[Any, ...], Any]] = []

    def take(self, needed: ComputeNeeded) -> None:
        """Do the work. A refusal is kept too, to be raised where the work was asked for."""
        try:
            result = needed.work(*needed.arguments)
        except ConsensusError as refusal:
            result = refusal
        self._results.append((needed.work, needed.arguments, result))

    def recall(self, work: Callable[..., Any], arguments: tuple[Any, ...]) -> Any:
        """Give the result for exactly these arguments, or leave to get it."""
        for known_work, known_arguments, result in self._results:
            if (known_work, known_arguments) == (work, arguments):
                if isinstance(result, ConsensusError):
                    raise result
                return result
        if len(self._results) >= self._patience:
            return work(*arguments)
        raise ComputeNeeded(work, arguments)
