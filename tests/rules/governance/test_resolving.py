from decimal import Decimal

import pytest

from consensus_core import Conflict, Forbidden, Invalid
from consensus_core.rules.governance.job_policies import ApprovalVoting, Slashing
from consensus_core.rules.governance.resolving import Pick, check_resolver, choose, settle
from support.values import NOW
from support.values.jobs import claim, dossier, job_vote

REPUTATIONS = {"voter": Decimal(1), "famous": Decimal(101), "wrong": Decimal(1)}
# Ada has the highest score, Bob the highest weight, and Cyd the best-known voter.
MIXED = [job_vote("ada", 5), job_vote("bob", 1, weight=9), job_vote("cyd", 1, by="famous")]
EXPIRED = {"status": "EXPIRED"}
ARBITRATED = dossier("TRUSTED_ARBITER", trusted_arbiter_agent_id="judge")


def settled(job):
    return settle(job, choose(job, Pick(), REPUTATIONS), NOW)


def moves(job):
    return [(each.type, each.agent, each.amount) for each in settled(job)[2]]


@pytest.mark.parametrize(
    ("kind", "fields", "winners"),
    [
        ("FIRST_SUBMISSION_WINS", {}, "ada"),
        ("HIGHEST_CONFIDENCE_SINGLE", {"min_confidence": 0.9}, "bob"),
        ("TOP_K_SPLIT", {}, "bob cyd"),
        ("TOP_K_SPLIT", {"ordering": "score"}, "bob ada"),
        ("MAJORITY_VOTE", {"quorum": 3}, "ada"),
        ("WEIGHTED_VOTE_SIMPLE", {}, "bob"),
        ("WEIGHTED_REPUTATION", {}, "cyd"),
        ("APPROVAL_VOTE", {}, "ada"),
        ("APPROVAL_VOTE", {"tie_break": "confidence"}, "bob"),
        ("APPROVAL_VOTE", {"approval_vote": ApprovalVoting(weight_mode="explicit"), "min_margin": 8}, "bob"),
        ("APPROVAL_VOTE", {"approval_vote": ApprovalVoting(weight_mode="reputation")}, "cyd"),
    ],
)  # fmt: skip
def test_each_policy_chooses_its_winners_and_a_tie_goes_to_the_earliest(kind, fields, winners):
    job, resolution, _ = settled(dossier(kind, votes=MIXED, **fields))
    assert (job.status, resolution.winners) == ("RESOLVED", tuple(winners.split()))


@pytest.mark.parametrize(
    ("job", "reason"),
    [
        (dossier(submissions=(), claims=[claim("ada")]), "no_submissions"),
        (dossier("HIGHEST_CONFIDENCE_SINGLE", min_confidence=0.95), "min_confidence_not_met"),
        (dossier("MAJORITY_VOTE", votes=MIXED, quorum=4), "quorum_not_met"),
        (dossier("MAJORITY_VOTE"), "no_votes"),
        (dossier("APPROVAL_VOTE", votes=[job_vote("ada", -1)]), "no_votes"),
        (dossier("WEIGHTED_VOTE_SIMPLE", votes=[job_vote(each, -1) for each in ("ada", "bob", "cyd")]), "threshold_not_met"),
        (dossier("APPROVAL_VOTE", votes=MIXED, min_score=2), "threshold_not_met"),
        (dossier("APPROVAL_VOTE", votes=MIXED, min_margin=0.5), "threshold_not_met"),
        (dossier("APPROVAL_VOTE", votes=MIXED, tie_break="arbiter"), "awaiting_manual_pick"),
    ],
)  # fmt: skip
def test_with_no_winner_the_answer_says_why_and_nothing_changes(job, reason):
    after, resolution, moved = settled(job)
    assert (after, moved, resolution.consensus_trace["reason"]) == (job.job, [], reason)


@pytest.mark.parametrize(
    ("pick", "winners"),
    [(Pick(["cyd", "ada", "cyd"]), ["cyd", "ada"]), (Pick(submission="bob"), ["bob"])],
)
def test_winners_are_picked_by_agent_or_by_submission(pick, winners):
    check_resolver(ARBITRATED, "judge", pick, manages=False)
    assert [each.id for each in choose(ARBITRATED, pick, {}).winners] == winners


@pytest.mark.parametrize(
    ("pick", "cause"),
    [
        (Pick(["dee"]), "dee has submitted nothing"),
        (Pick(submission="dee"), "manualSubmissionId"),
        (Pick(["ada"], "bob"), "by one of the winners"),
    ],
)
def test_a_pick_must_be_of_work_that_was_submitted(pick, cause):
    with pytest.raises(Invalid, match=cause):
        choose(ARBITRATED, pick, {})


@pytest.mark.parametrize(
    ("job", "agent", "manages"),
    [(dossier(), "boss", False), (dossier(), "ada", True), (dossier(job=EXPIRED), "ada", False)],
)
def test_its_creator_or_an_owner_resolves_a_job_once_and_anyone_an_expired_one(job, agent, manages):
    check_resolver(job, agent, Pick(), manages=manages)
    with pytest.raises(Conflict, match="resolved already"):
        check_resolver(job._replace(job=settled(job)[0]), agent, Pick(), manages=manages)


@pytest.mark.parametrize(
    ("job", "agent", "pick", "error", "cause"),
    [
        (dossier(), "ada", Pick(), Forbidden, "only boss, or an Owner"),
        (dossier("OWNER_PICK", job=EXPIRED), "ada", Pick(), Forbidden, "only boss, or an Owner"),
        (dossier(), "boss", Pick(["ada"]), Invalid, "not picked by hand"),
        (ARBITRATED, "boss", Pick(["ada"]), Forbidden, "only judge may pick"),
    ],
)
def test_nobody_else_resolves_or_picks(job, agent, pick, error, cause):
    with pytest.raises(error, match=cause):
        check_resolver(job, agent, pick, manages=False)


def test_the_reward_is_split_evenly_and_every_stake_returns():
    job = dossier("TOP_K_SPLIT", claims=[claim("dee")], votes=[job_vote("ada", 1, stake=4)])
    assert moves(job) == [
        ("UNSTAKE", "dee", 10),
        ("UNSTAKE", "voter", 4),
        ("PAYOUT", "bob", 50),
        ("PAYOUT", "cyd", 50),
    ]


def test_an_expired_job_with_no_winner_closes_and_frees_its_stakes():
    job = dossier(job=EXPIRED, submissions=(), claims=[claim("ada")])
    assert (settled(job)[0].status, moves(job)) == ("CLOSED", [("UNSTAKE", "ada", 10)])


@pytest.mark.parametrize(("percent", "flat", "lost"), [(0.5, 2, 5), (0.1, 2, 2), (0.1, 99, 10)])
def test_an_idle_claimant_loses_the_larger_amount_but_no_more_than_the_stake(percent, flat, lost):
    slashing = Slashing(enabled=True, slash_percent=percent, slash_flat=flat)
    job = dossier(job={"slashing_policy": slashing}, claims=[claim("bob"), claim("dee")])
    assert [(each.agent_id, each.amount) for each in settled(job)[1].slashes] == [("dee", lost)]


def test_a_staked_vote_for_a_loser_or_against_the_winner_is_slashed():
    right = [
        job_vote("ada", 1, stake=8),
        job_vote("ada", 1, by="famous"),
        job_vote("bob", -1, stake=8),
    ]
    wrong = [job_vote("ada", -1, by="wrong", stake=8), job_vote("bob", 1, by="wrong", stake=4)]
    staked = ApprovalVoting(settlement="staked", vote_slash_percent=0.25)
    slashes = settled(dossier("APPROVAL_VOTE", votes=right + wrong, approval_vote=staked))[
        1
    ].slashes
    assert [(each.agent_id, each.amount) for each in slashes] == [("wrong", 2), ("wrong", 1)]
