"""The one HTTP policy for outside services: what is tried again, and when. tenacity runs it.

A request that is safe to repeat is tried again after any passing failure. Any other is tried again
only if the server cannot have acted on it. A wait that the server asks for is never cut short: if
it is too long, the request fails at once.
"""

import math
from collections.abc import Callable
from contextlib import suppress
from datetime import UTC, datetime
from email.utils import parsedate_to_datetime
from http import HTTPStatus
from typing import TypeVar

import attrs
import httpx
import tenacity

from consensus_core.ports import Stop
from consensus_core.rules.errors import Unavailable

T = TypeVar("T")

_LONGEST_BACKOFF = 60
_LONGEST_ASKED = 24 * 60 * 60
_DECLINED = (HTTPStatus.TOO_MANY_REQUESTS, HTTPStatus.SERVICE_UNAVAILABLE)


class TransientError(Exception):
    """A failure that another try may not meet. `wait` is how long the server asked for."""

    def __init__(
        self, reason: str, wait: float | None = None, *, may_have_acted: bool = True
    ) -> None:
        super().__init__(reason)
        self.wait, self.may_have_acted = wait, may_have_acted


@attrs.frozen(kw_only=True)
class Policy:
    """How patient to be with one service. Times are in seconds."""

    retries: int = 2
    first_pause: float = 0.4
    longest_wait: float = 60
    is_repeatable: bool = True

    def run(
        self,
        attempt: Callable[[], T],
        stop: Stop,
        on_wait: Callable[[str, float], None] = lambda _reason, _seconds: None,
    ) -> T:
        """Try until it works. `on_wait` is told the reason and the length of each pause."""
        backoff = tenacity.wait_random_exponential(self.first_pause, _LONGEST_BACKOFF)
        least = tenacity.wait_exponential(self.first_pause / 2, _LONGEST_BACKOFF / 2)

        def pause(state: tenacity.RetryCallState) -> float:
            asked = _failure(state).wait
            return max(least(state), backoff(state)) if asked is None else asked

        def gives_up(state: tenacity.RetryCallState) -> bool:
            return (
                state.attempt_number > self.retries
                or (_failure(state).may_have_acted and not self.is_repeatable)
                or state.upcoming_sleep > min(self.longest_wait, stop.seconds_left)
            )

        return tenacity.Retrying(
            retry=tenacity.retry_if_exception_type(TransientError),
            wait=pause,
            stop=gives_up,
            sleep=stop.sleep,
            before_sleep=lambda state: on_wait(str(_failure(state)), state.upcoming_sleep),
            retry_error_callback=_give_up,
        )(attempt)


def check_passing(response: httpx.Response, reason: str) -> None:
    """Raise `reason` as a passing failure, if that is what an answer's status means."""
    status = response.status_code
    if response.is_server_error or status in (*_DECLINED, HTTPStatus.REQUEST_TIMEOUT):
        raise TransientError(reason, asked_wait(response), may_have_acted=status not in _DECLINED)


def asked_wait(response: httpx.Response) -> float | None:
    """Read Retry-After, which is seconds or a date; or its finer form, which Azure sends."""
    for header, per_second in (("Retry-After-Ms", 1000), ("Retry-After", 1)):
        with suppress(KeyError, ValueError):
            if not math.isnan(seconds := float(response.headers[header]) / per_second):
                return min(max(0, seconds), _LONGEST_ASKED)
    with suppress(KeyError, ValueError, TypeError, OverflowError):
        left = parsedate_to_datetime(response.headers["Retry-After"]) - datetime.now(UTC)
        return min(max(0, left.total_seconds()), _LONGEST_ASKED)
    return None


def _failure(state: tenacity.RetryCallState) -> TransientError:
    failure = state.outcome.exception() if state.outcome else None
    assert isinstance(failure, TransientError)  # noqa: S101 (no other is tried again)
    return failure


def _give_up(state: tenacity.RetryCallState) -> None:
    """Fail for good. `RetryAfter` is for a caller that has a schedule of its own."""
    failure, tries = _failure(state), state.attempt_number
    reason = f"{failure} (tried {tries} times)" if tries > 1 else str(failure)
    if not failure.wait:
        raise Unavailable(reason)
    seconds = math.ceil(failure.wait)
    raise Unavailable(f"{reason}; it asks us to wait {seconds} s", retry_after=seconds)
