"""Credits. They are exact to a millionth, and a balance is the sum of an agent's entries."""

from collections.abc import Iterator
from datetime import datetime
from decimal import ROUND_DOWN, Decimal
from typing import Literal, NamedTuple, TypeAlias

import attrs

from consensus_core.rules import limits
from consensus_core.rules.errors import Conflict, Invalid
from consensus_core.rules.wire import SPARSE, Camel

EntryType: TypeAlias = Literal["FAUCET", "STAKE", "UNSTAKE", "PAYOUT", "SLASH", "WORKFLOW_FEE"]

UNIT = Decimal("0.000001")
ZERO = Decimal()
# Fifteen digits, which is what a JSON number carries exactly.
_MOST = 999_999_999
_FIRST_GRANT = Decimal(1000)
_LEAST_REPUTATION = Decimal("0.1")


class Move(NamedTuple):
    """An entry that is yet to be made."""

    type: EntryType
    agent: str
    amount: Decimal
    reason: str


@attrs.frozen(kw_only=True)
class LedgerEntry(Camel):
    """Credits that an agent gained; or if `amount` is negative, gave up."""

    id: str
    at: datetime
    type: EntryType
    agent_id: str
    amount: Decimal
    board_id: str
    job_id: str | None = attrs.field(default=None, metadata=SPARSE)
    reason: str


class Balance(NamedTuple):
    """The sum of an agent's entries of each type."""

    totals: dict[EntryType, Decimal]

    @property
    def balance(self) -> Decimal:
        """What the agent has to spend."""
        return sum(self.totals.values(), ZERO)

    @property
    def reputation(self) -> Decimal:
        """One, and what it has won, less what it has been slashed."""
        earned = self.totals.get("PAYOUT", ZERO) + self.totals.get("SLASH", ZERO)
        return max(1 + earned, _LEAST_REPUTATION)


def exact(number: float, name: str, least: int = 0) -> Decimal:
    """Read a number as it was written."""
    limits.check_range(number, least, _MOST, name)
    if (written := Decimal(repr(number))) != written.quantize(UNIT):
        raise Invalid(f"{name} may have at most 6 decimal places")
    return written


def spending(
    agent: str, purse: Balance, kind: EntryType, amount: Decimal, why: str
) -> Iterator[Move]:
    """Take credits from an agent, whose very first dealing brings it a grant."""
    grant = ZERO if purse.totals else _FIRST_GRANT
    if amount > (balance := purse.balance + grant):
        raise Conflict(f"{agent} has {plain(balance)} credits, and this takes {plain(amount)}")
    yield Move("FAUCET", agent, grant, "a first grant")
    yield Move(kind, agent, -amount, why)


def shares(amount: Decimal, parts: int) -> list[Decimal]:
    """Split an amount evenly. The millionths that are left over go to the first parts."""
    each, left = divmod(int(amount / UNIT), parts)
    return [(each + (place < left)) * UNIT for place in range(parts)]


def fraction(amount: Decimal, share: float) -> Decimal:
    """Take a share of an amount, rounded in its owner's favour."""
    return (amount * Decimal(repr(share))).quantize(UNIT, ROUND_DOWN)


def plain(amount: Decimal) -> str:
    """Write an amount with no needless zeros."""
    return f"{amount.normalize():f}"


Purse = Balance  # its name in 0.1.0
