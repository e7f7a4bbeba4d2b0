"""The failure policy of long work: what is tried again, how soon, and when it is given up."""

from datetime import datetime

import attrs

from consensus_core.rules.errors import Unavailable

# How long a step waits for the store before its work is given up.
RETRY_SECONDS = 15 * 60
# How many processes may die while they hold one piece of work.
MOST_CRASHES = 5

_PAUSES = (0.25, 0.5, 1, 2, 4, 8)


class StoreUnavailable(Unavailable):
    """The store has failed, and not a provider, a destination or git. Waiting may mend it."""


@attrs.frozen(kw_only=True)
class Assignment:
    """Which process has a piece of work. With no `holder`, the last one has died."""

    work: str
    holder: str | None
    crashes: int = 0


@attrs.frozen(kw_only=True)
class Stall:
    """A step that keeps failing, and is being tried again. `store` says that the store is why."""

    work: str
    reason: str
    store: bool
    since: datetime
    tries: int


def pause(failures: int) -> float:
    """Give the seconds to wait after some failures in a row."""
    return _PAUSES[min(failures, len(_PAUSES)) - 1]
