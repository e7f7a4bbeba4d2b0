"""Slow work, done outside a write transaction and kept for the operation's next attempt."""

from collections.abc import Callable
from contextlib import AbstractContextManager, ExitStack
from datetime import datetime
from typing import Any

from consensus_core.rules.errors import ConsensusError


class ComputeNeeded(Exception):
    """Leaves a write transaction for slow work, after which the operation starts again."""

    def __init__(self, work: Callable[..., Any], arguments: tuple[Any, ...]) -> None:
        super().__init__()
        self.work, self.arguments = work, arguments


class PreparationNeeded(ComputeNeeded):
    """The same, for work that gives a context which lasts until the operation has ended."""


class ComputeCache:
    """The results of a call's slow work, kept for its next attempt."""

    def __init__(self, started: datetime, patience: int = 10) -> None:
        self.started = started
        # So that a busy plan cannot starve a writer, the work is done in place after this many.
        self._patience = patience
        self._results: list[tuple[Callable[..., Any], tuple[Any, ...], Any]] = []
        self._prepared: tuple[Callable[..., Any], tuple[Any, ...], Any] | None = None
        self._preparation = ExitStack()

    def take(self, needed: ComputeNeeded) -> None:
        """Do the work. A refusal is kept too, to be raised where the work was asked for."""
        if isinstance(needed, PreparationNeeded):
            self.close()
            entered = self._preparation.enter_context(needed.work(*needed.arguments))
            self._prepared = needed.work, needed.arguments, entered
            return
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

    def prepared(
        self, work: Callable[..., AbstractContextManager[Any]], arguments: tuple[Any, ...]
    ) -> Any:
        """Give what was prepared for exactly these arguments, or leave to prepare it."""
        if self._prepared and self._prepared[:2] == (work, arguments):
            return self._prepared[2]
        raise PreparationNeeded(work, arguments)

    def close(self) -> None:
        """End the preparation, if there is one."""
        self._prepared = None
        self._preparation.close()
