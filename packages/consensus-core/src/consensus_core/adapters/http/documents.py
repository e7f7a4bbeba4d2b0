"""Fetches a small JSON document while somebody waits for it."""

from typing import Any

from consensus_core.adapters.http.exchange import Service
from consensus_core.adapters.http.policy import Policy, check_passing
from consensus_core.kernel.cancellation import StopSignal
from consensus_core.rules.errors import Unavailable

_POLICY = Policy(retries=1, longest_wait=1)


def fetch(name: str, url: str, seconds: float) -> Any:
    """Read it from the service `name`, all tries within some time."""

    def attempt() -> Any:
        answer = Service(name, stop).send("GET", url, headers={"User-Agent": "Consensus"})
        check_passing(answer, reason := f"{name} answered {answer.status_code}")
        if not answer.is_success:
            raise Unavailable(reason)
        try:
            return answer.json()
        except (ValueError, RecursionError):
            raise Unavailable(f"{name} did not answer with JSON") from None

    with StopSignal().after(seconds) as stop:
        return _POLICY.run(attempt, stop)
