"""What each connection has spent in a day, and whether it may spend more."""

from collections.abc import Collection
from datetime import UTC, datetime

import attrs

from consensus_core.rules.errors import Unavailable
from consensus_core.rules.runs.connections import Connection


@attrs.frozen(kw_only=True)
class Meter:
    """The tokens of one day in UTC, by connection id."""

    day: str = ""
    tokens: dict[str, int] = attrs.Factory(dict)

    def spent(self, connection_id: str, now: datetime) -> int:
        """Give a connection's tokens so far today."""
        return self.tokens.get(connection_id, 0) if self.day == _day(now) else 0

    def added(
        self, connection_id: str, tokens: int, now: datetime, ids: Collection[str]
    ) -> "Meter":
        """Count some more, and forget an earlier day and any connection that is not in `ids`."""
        today = {each: self.spent(each, now) + tokens * (each == connection_id) for each in ids}
        return Meter(day=_day(now), tokens=today)


def check(connection: Connection, spent: int, needed: int) -> None:
    """Refuse a request whose prompt alone would take a connection past its daily budget."""
    if connection.daily_tokens and spent + needed > connection.daily_tokens:
        raise Unavailable(
            f"{connection.name} has used {spent:,} of its {connection.daily_tokens:,} tokens for "
            f"today, and this needs about {needed:,} more; the count starts again at midnight UTC, "
            "or the server's owner can raise its daily budget"
        )


def _day(now: datetime) -> str:
    return now.astimezone(UTC).date().isoformat()
