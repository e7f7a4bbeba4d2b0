from datetime import UTC, datetime, timedelta

import pytest

from consensus_core.rules.errors import Unavailable
from consensus_core.rules.runs.budgets import Meter, check
from consensus_core.rules.runs.connections import Connection


def test_the_count_starts_again_at_midnight_and_forgets_deleted_connections():
    late = datetime(2026, 1, 5, 23, 59, tzinfo=UTC)
    meter = Meter().added("a", 5, late, "ab").added("b", 7, late, "ab").added("a", 1, late, "ab")
    assert (meter.spent("a", late), meter.spent("b", late)) == (6, 7)
    next_day = late + timedelta(minutes=1)
    assert meter.spent("a", next_day) == 0
    assert meter.added("a", 2, next_day, "a").tokens == {"a": 2}


def test_a_request_may_reach_the_daily_budget_but_not_pass_it():
    connection = Connection(id="llm", name="Main", kind="ollama", daily_tokens=1000)
    check(connection, 900, 100)
    with pytest.raises(Unavailable, match="Main has used 900 of its 1,000 tokens"):
        check(connection, 900, 101)
