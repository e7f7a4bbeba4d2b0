import pytest

from consensus_core.rules.governance import votes
from consensus_core.rules.governance.boards import Voter
from consensus_core.rules.governance.votes import Finding, GuardDecision
from support.values.guards import policy, vote

YES, NO, FAILED = vote("YES"), vote("NO"), votes.failure("b", "no answer")
LEAK = vote("NO", name="b", findings=(Finding("a secret", "body", vetoes=True),))


def weighing(**weights):
    return tuple(Voter(id=name, weight=weight) for name, weight in weights.items())


@pytest.mark.parametrize(
    ("cast", "outcome"),
    [
        ([YES], "ALLOW"),
        ([YES, YES, NO], "BLOCK"),
        ([YES, vote("REWRITE", 0.8)], "REWRITE"),
        ([vote("REWRITE", 0.7, escalates=True)], "REQUIRE_HUMAN"),
        ([vote("REWRITE", 0.6, escalates=True)], "REWRITE"),
    ],
)
def test_with_no_policy_the_worst_vote_decides(cast, outcome):
    assert votes.decide(cast, None).outcome == outcome


@pytest.mark.parametrize(
    ("cast", "fields", "outcome"),
    [
        ([vote("REWRITE", 0.6)], {}, "REWRITE"),
        ([vote("REWRITE", 0.7)], {}, "REQUIRE_HUMAN"),
        ([vote("REWRITE", 0.9), vote("REWRITE", 0.9), vote("NO", 0.9)], {}, "BLOCK"),
        ([YES, NO, NO], {}, "BLOCK"),
        ([vote("YES", 0.71)], {}, "BLOCK"),
        ([vote("YES", 0.7)], {}, "REQUIRE_HUMAN"),
        ([YES, NO], {}, "REQUIRE_HUMAN"),
        ([YES], {"weights": weighing(a=0.5)}, "REQUIRE_HUMAN"),
        ([YES], {"weights": weighing(a=0), "quorum": 0}, "REQUIRE_HUMAN"),
        ([YES, vote("NO", name="b")], {"weights": weighing(a=0.7, b=0.3)}, "ALLOW"),
        ([YES, LEAK], {"weights": weighing(b=0)}, "BLOCK"),
        ([YES, FAILED], {"weights": weighing(b=0)}, "BLOCK"),
    ],
)
def test_a_policy_weighs_the_votes_but_a_secret_or_a_failure_always_blocks(cast, fields, outcome):
    assert votes.decide(cast, policy(**fields)).outcome == outcome


def test_a_ruling_has_the_weighted_risk_and_the_share_for_yes():
    ruling = votes.decide([YES, vote("NO", 0.9, "b")], policy(weights=weighing(a=3)))
    assert ruling == GuardDecision("ALLOW", 0.3, "a said YES", 0.75)


@pytest.mark.parametrize(
    ("cast", "outcome"),
    [
        ([YES, YES, YES, NO], "ALLOW"),
        ([YES, YES, NO], "REQUIRE_HUMAN"),
        ([vote("REWRITE", 0.8)], "REWRITE"),
        ([YES, YES, YES, FAILED], "REQUIRE_HUMAN"),
        ([FAILED], "REQUIRE_HUMAN"),
        ([vote("NO", 0.8), FAILED], "BLOCK"),
    ],
)
def test_reviewers_are_weighed_and_if_one_failed_a_person_decides_at_best(cast, outcome):
    assert votes.review(cast, None, quorum=0.7, risk_threshold=0.7).outcome == outcome


@pytest.mark.parametrize(("block_above", "outcome"), [(0.9, "REWRITE"), (0.8, "BLOCK")])
def test_the_worst_ruling_holds_at_the_greatest_risk(block_above, outcome):
    rulings = [GuardDecision("REWRITE", 0.6, "rules"), GuardDecision("ALLOW", 0.9, "reviewers", 1)]
    assert votes.strictest(rulings, block_above) == GuardDecision(outcome, 0.9, "rules", 1)


def test_a_person_decides_what_would_pass_if_an_evaluator_ran_out_of_time():
    late = vote("NO", name="b", failed=True, timed_out=True)
    assert votes.decide([YES, late], None).outcome == "REQUIRE_HUMAN"
    assert votes.decide([NO, late], None).outcome == "BLOCK"


def test_a_risk_above_the_policys_limit_is_blocked_and_nobody_is_asked():
    held = GuardDecision("REQUIRE_HUMAN", 0.8, "Risky")
    assert votes.capped(held, policy(block_above_risk=0.8)) == held
    assert votes.capped(held, policy(block_above_risk=0.5)) == GuardDecision(
        "BLOCK", 0.8, "The risk is above 0.5. Risky"
    )
