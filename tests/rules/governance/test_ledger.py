from decimal import Decimal

import pytest

from consensus_core import Conflict, Invalid
from consensus_core.rules.governance import ledger
from consensus_core.rules.governance.ledger import Balance


def spent(amount, **totals):
    moves = ledger.spending("ada", Balance(totals), "STAKE", Decimal(amount), "a claim")
    return {each.type: each.amount for each in moves if each.amount}


def test_an_agents_first_dealing_brings_a_grant_and_there_is_no_overdraft():
    assert spent(10) == {"FAUCET": 1000, "STAKE": -10}
    assert spent(5, PAYOUT=Decimal(5)) == {"STAKE": -5}
    with pytest.raises(Conflict, match="ada has 0 credits, and this takes 10"):
        spent(10, FAUCET=Decimal(1000), STAKE=Decimal(-1000))


@pytest.mark.parametrize(("slashed", "reputation"), [(-40, "61"), (-500, "0.1")])
def test_reputation_is_one_and_payouts_less_slashes_but_at_least_a_tenth(slashed, reputation):
    purse = Balance({"FAUCET": Decimal(1000), "PAYOUT": Decimal(100), "SLASH": Decimal(slashed)})
    assert purse.reputation == Decimal(reputation)


def test_amounts_are_exact_to_a_millionth():
    assert ledger.exact(0.1, "a") + ledger.exact(0.2, "b") == Decimal("0.3")
    assert list(map(ledger.plain, ledger.shares(Decimal(100), 3))) == [
        "33.333334",
        "33.333333",
        "33.333333",
    ]
    assert ledger.fraction(Decimal("0.000003"), 0.5) == Decimal("0.000001")
    with pytest.raises(Invalid, match="at most 6 decimal places"):
        ledger.exact(1e-7, "reward")
