import pytest

from consensus_core import Invalid
from consensus_core.rules.governance import job_policies
from consensus_core.rules.governance.job_policies import JobPolicy, Slashing


@pytest.mark.parametrize(
    ("given", "key", "config", "expected"),
    [
        (None, None, None, JobPolicy(type="FIRST_SUBMISSION_WINS")),
        (None, "TOP_K_SPLIT", '{"topK": 3}', JobPolicy(type="TOP_K_SPLIT", top_k=3)),
        (JobPolicy(type="MAJORITY_VOTE"), "OWNER_PICK", {"quorum": 2}, JobPolicy(type="MAJORITY_VOTE", quorum=2)),
    ],
)  # fmt: skip
def test_a_policy_is_its_key_then_its_config_then_what_is_given_outright(
    given, key, config, expected
):
    assert job_policies.policy(given, key, config) == expected


@pytest.mark.parametrize(
    ("config", "cause"),
    [
        ("{", "not valid JSON"),
        ("[1]", "must be a JSON object"),
        ({"type": "COIN_TOSS"}, "type must be one of"),
        ({"topK": 0}, "topK must be from 1"),
        ({"quorum": -1}, "quorum must be from 0"),
        ({"type": "TRUSTED_ARBITER"}, "trustedArbiterAgentId is required"),
    ],
)
def test_a_policy_that_cannot_work_is_refused(config, cause):
    with pytest.raises(Invalid, match=cause):
        job_policies.policy(None, None, config)


def test_slashing_is_off_by_default_and_its_percent_is_a_share():
    assert not job_policies.slashing(None).enabled
    with pytest.raises(Invalid, match="slashPercent must be from 0 to 1"):
        job_policies.slashing(Slashing(slash_percent=50))
