import pytest

from consensus_core import Invalid
from consensus_core.rules.governance.boards import Voter, checked
from support.values.guards import policy


@pytest.mark.parametrize(("mode", "weight"), [("static", 4), ("reputation", 0.5), ("hybrid", 2)])
def test_a_participant_counts_by_the_mode_and_any_other_counts_one(mode, weight):
    made = checked(policy(weighting_mode=mode, weights=(Voter(id="a", weight=4, reputation=50),)))
    assert (made.weight_of("a"), made.weight_of("b")) == (weight, 1)


@pytest.mark.parametrize(
    ("fields", "cause"),
    [
        ({"quorum": 1.1}, "quorum must be from 0 to 1"),
        ({"timeout_sec": 0}, "timeoutSec"),
        ({"required_approvals": 0}, "requiredApprovals"),
        ({"weights": (Voter(id="a", reputation=101),)}, "reputation must be from 0 to 100"),
        ({"participants": ("a", "a")}, "distinct"),
        ({"participants": tuple(map(str, range(201)))}, "the limit is 200"),
    ],
)
def test_a_policy_that_makes_no_sense_is_refused(fields, cause):
    with pytest.raises(Invalid, match=cause):
        checked(policy(**fields))
