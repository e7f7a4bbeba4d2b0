"""A time limit for a custom evaluator, which is code that we cannot interrupt."""

import _thread
import os
import sys
import time
from collections.abc import Callable
from contextvars import copy_context
from typing import Any

import attrs

from consensus_core.rules.errors import Invalid
from consensus_core.rules.governance.guards import Evaluator, EvaluatorTimeout
from consensus_core.rules.governance.votes import GuardVote
from consensus_core.rules.wire import Json

_VARIABLE = "CONSENSUS_EVALUATOR_SECONDS"
_USUAL_SECONDS = 30
# Each call that never ends keeps a thread, so past this many no more are started.
_MOST_OVERDUE = 8
_FIRST_PAUSE, _LONGEST_PAUSE = 0.0005, 0.05


@attrs.define
class _Call:
    is_done: bool = False
    vote: Any = None
    error: BaseException | None = None

    def run(self, evaluator: Evaluator, payload: Json) -> None:
        try:
            self.vote = evaluator(payload)
        except BaseException as error:  # noqa: BLE001 (the waiting thread raises it)
            self.error = error
        self.is_done = True


class TimeLimited:
    """An evaluator that runs on a thread of its own, and is given up on if it is late."""

    def __init__(self, evaluator: Evaluator) -> None:
        self._evaluator = evaluator
        self._overdue: list[_Call] = []

    def __call__(self, payload: Json) -> GuardVote:
        """Give its vote, or raise what it raised, or an `EvaluatorTimeout`."""
        self._overdue = [each for each in self._overdue if not each.is_done]
        if len(self._overdue) >= _MOST_OVERDUE:
            raise EvaluatorTimeout("has not answered its earlier calls")
        call, seconds, pause = _Call(), _seconds(), _FIRST_PAUSE
        deadline = time.monotonic() + seconds
        _thread_starter()(copy_context().run, (call.run, self._evaluator, payload))
        # Polling is the one way to wait for a system thread both with gevent and without.
        while not call.is_done:
            if time.monotonic() >= deadline:
                self._overdue.append(call)
                raise EvaluatorTimeout(f"did not answer within {seconds:g} s")
            time.sleep(pause)
            pause = min(2 * pause, _LONGEST_PAUSE)
        if isinstance(call.error, Exception):
            raise call.error
        if call.error:
            raise RuntimeError(f"it raised {type(call.error).__name__}")
        vote: GuardVote = call.vote
        return vote


def _seconds() -> float:
    given = os.environ.get(_VARIABLE) or str(_USUAL_SECONDS)
    if not (given.replace(".", "", 1).isdecimal() and float(given) > 0):
        raise Invalid(f"{_VARIABLE} must be a number of seconds above 0")
    return float(given)


def _thread_starter() -> Callable[..., int]:
    """Find how to start a system thread. On one of gevent's, a busy loop would stop the server."""
    monkey = sys.modules.get("gevent.monkey")
    return (
        monkey.get_original("_thread", "start_new_thread") if monkey else _thread.start_new_thread
    )
