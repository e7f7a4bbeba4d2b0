"""The nine policies, and the ledger."""

import random
from contextlib import suppress
from decimal import Decimal
from typing import get_args

import pytest

import consensus_core
from consensus_core import Conflict, Forbidden, Invalid
from consensus_core.rules.governance.job_policies import PolicyType

CONFIDENCE = {"a": 0.5, "b": 0.9, "c": 0.9}
APPROVAL = {"type": "APPROVAL_VOTE"}
# (The policy; votes as (voter, for whom, score, weight); the winners, or why there are none).
CASES = [
    ({"type": "FIRST_SUBMISSION_WINS"}, [], "a"),
    ({"type": "HIGHEST_CONFIDENCE_SINGLE"}, [], "b"),
    ({"type": "HIGHEST_CONFIDENCE_SINGLE", "minConfidence": 0.95}, [], "min_confidence_not_met"),
    ({"type": "TOP_K_SPLIT"}, [], "bc"),
    ({"type": "TOP_K_SPLIT", "topK": 1, "ordering": "score"}, [("x", "a", 2, 1), ("y", "c", 1, 3)], "c"),
    ({"type": "OWNER_PICK"}, [], "awaiting_manual_pick"),
    ({"type": "MAJORITY_VOTE"}, [], "no_votes"),
    ({"type": "MAJORITY_VOTE"}, [("x", "c", 1, 9), ("y", "b", 1, 1)], "b"),
    ({"type": "MAJORITY_VOTE"}, [("x", "b", 0.1, None), ("y", "b", 0.2, None), ("z", "a", 0.3, None)], "a"),
    ({"type": "MAJORITY_VOTE", "quorum": 2}, [("x", "c", 1, 1)], "quorum_not_met"),
    ({"type": "WEIGHTED_VOTE_SIMPLE"}, [("x", "c", 1, 9), ("y", "b", 2, 1)], "c"),
    ({"type": "WEIGHTED_VOTE_SIMPLE"}, [("x", "a", -1, None), ("y", "b", 0.5, None)], "b"),
    ({"type": "WEIGHTED_VOTE_SIMPLE"}, [("x", "a", None, 2), ("y", "b", 3, None)], "b"),
    ({"type": "WEIGHTED_REPUTATION"}, [("famous", "c", 1, 1), ("y", "b", 50, 9)], "c"),
    (APPROVAL, [("x", "a", 99, 9), ("y", "b", 1, 1), ("z", "b", 1, 1)], "b"),
    (APPROVAL, [("x", "b", 0.5, 1)], "threshold_not_met"),
    (APPROVAL | {"minMargin": 1}, [("x", "a", 1, 1), ("y", "b", 1, 1)], "threshold_not_met"),
    (APPROVAL | {"tieBreak": "confidence"}, [("x", "a", 1, 1), ("y", "c", 1, 1)], "c"),
    (APPROVAL | {"tieBreak": "arbiter"}, [("x", "a", 1, 1)], "awaiting_manual_pick"),
    (APPROVAL | {"approvalVote": {"weightMode": "explicit"}}, [("x", "a", 1, 1), ("y", "c", 1, 2)], "c"),
    (APPROVAL | {"approvalVote": {"weightMode": "reputation"}}, [("x", "a", 1, 1), ("famous", "c", 0.1, 1)], "c"),
]  # fmt: skip


def post(me, policy, **fields):
    """Post a job, to which a, b and c submit. Give its id and their submissions' ids."""
    job = me.call(
        "consensus_post_job", {"title": "T", "mode": "VOTING", "consensusPolicy": policy, **fields}
    )["id"]
    return job, {
        a: me.consensus_submit(job_id=job, agent_id=a, confidence=c).id
        for a, c in CONFIDENCE.items()
    }


def test_each_policy_chooses_as_its_contract_says(me):
    first = me.consensus_post_job(title="T").id
    me.consensus_submit(job_id=first, agent_id="famous", artifacts={"a": 1})
    assert me.consensus_resolve(job_id=first).final_artifact == {"a": 1}
    for policy, votes, expected in CASES:
        job, work = post(me, policy)
        for voter, whom, score, weight in votes:
            me.consensus_vote(
                job_id=job, submission_id=work[whom], score=score, weight=weight, agent_id=voter
            )
        resolution = me.consensus_resolve(job_id=job)
        assert (policy, "".join(resolution.winners) or resolution.consensus_trace["reason"]) == (
            policy,
            expected,
        )
        assert me.consensus_status(job_id=job).job.status == (
            "RESOLVED" if resolution.winners else "SUBMITTED"
        )


@pytest.mark.parametrize(
    ("kind", "picker", "other"),
    [("OWNER_PICK", "user", "judge"), ("TRUSTED_ARBITER", "judge", "user")],
)
def test_only_the_right_agent_picks_and_the_reward_splits_exactly(me, kind, picker, other):
    job, work = post(
        me, None, policyKey=kind, policyConfigJson='{"trustedArbiterAgentId": "judge"}'
    )
    with pytest.raises(Forbidden, match=f"only {picker}"):
        me.consensus_resolve(job_id=job, manual_submission_id=work["a"], agent_id=other)
    with pytest.raises(Invalid, match="submitted nothing"):
        me.consensus_resolve(job_id=job, manual_winners=["z"], agent_id=picker)
    paid = me.call(
        "consensus_resolve", {"jobId": job, "manualWinners": [*"cab"], "agentId": picker}
    )["payouts"]
    assert [each["amount"] for each in paid] == [33.333334, 33.333333, 33.333333]
    assert sum(me.consensus_ledger().balances.values()) == 100
    with pytest.raises(Conflict, match="resolved already"):
        me.consensus_resolve(job_id=job)


def test_stakes_return_and_the_wrong_side_and_the_absent_are_slashed(me):
    voting = {"approvalVote": {"settlement": "staked", "voteSlashPercent": 0.5}}
    slashing = {"enabled": True, "slashPercent": 0.1, "slashFlat": 3}
    job, work = post(me, APPROVAL | voting, slashingPolicy=slashing)
    for agent in ("a", "idle", "idle"):
        me.consensus_claim(job_id=job, agent_id=agent, stake_amount=20)
    for voter, whom, score in (("x", "a", 1), ("w", "a", 1), ("y", "b", 0.5), ("z", "a", -0.5)):
        me.consensus_vote(
            job_id=job, submission_id=work[whom], score=score, stake_amount=0.3, agent_id=voter
        )
    with pytest.raises(Conflict, match="voted on this submission already"):
        me.consensus_vote(job_id=job, submission_id=work["a"], score=1, agent_id="x")
    with pytest.raises(Conflict, match=r"x has 999\.7 credits"):
        me.consensus_vote(job_id=job, submission_id=work["b"], stake_amount=1000, agent_id="x")
    with pytest.raises(Forbidden):
        me.as_service("x").consensus_resolve(job_id=job)
    me.consensus_resolve(job_id=job)
    lost = Decimal("999.85")
    assert me.consensus_ledger().balances == {
        "a": 1100,
        "idle": 997,
        "w": 1000,
        "x": 1000,
        "y": lost,
        "z": lost,
    }


def test_a_job_is_full_until_a_lease_lapses_and_takes_nothing_once_expired(me, skip_ahead):
    job = me.consensus_post_job(title="T", max_participants=1, tags=["t"]).id
    me.consensus_claim(job_id=job, agent_id="a", lease_seconds=60)
    with pytest.raises(Conflict, match="full"):
        me.consensus_submit(job_id=job, agent_id="b")
    with pytest.raises(Conflict, match="only in VOTING mode"):
        me.consensus_vote(job_id=job)
    skip_ahead(minutes=2)
    me.consensus_claim(job_id=job, agent_id="b")
    skip_ahead(hours=1)
    assert [each.id for each in me.consensus_list_jobs(status="EXPIRED", tag="t").jobs] == [job]
    with pytest.raises(Conflict, match="expired"):
        me.consensus_submit(job_id=job, agent_id="b")
    me.as_service("a").consensus_resolve(job_id=job)
    assert (me.run_get(id=job).job.status, me.consensus_ledger().balances) == (
        "CLOSED",
        {"a": 1000, "b": 1000},
    )


def test_credits_are_conserved(database, skip_ahead):
    """What was granted or won is in a balance, at stake in an open job, or was slashed."""
    rng, agents, jobs = random.Random(9), "abcd", []

    def amount(most):
        return round(rng.uniform(0, most), rng.choice([0, 2, 6]))

    def posted():
        settlement = rng.choice(["immediate", "staked", "staked"])
        policy = {"type": kinds.pop(), "topK": 3, "trustedArbiterAgentId": "user", "minScore": 0}
        policy["approvalVote"] = {"settlement": settlement, "voteSlashPercent": amount(1)}
        slashing = {"enabled": True, "slashPercent": amount(1), "slashFlat": amount(50)}
        fields = {"reward": amount(100), "stakeRequired": amount(300), "slashingPolicy": slashing}
        return me.call(
            "consensus_post_job",
            {"title": "T", "mode": "VOTING", "consensusPolicy": policy, **fields},
        )["id"]

    def step(job, agent):
        work = me.consensus_status(job_id=job).submissions
        move = rng.choice(["claim", "submit", "vote", "vote"] if work else ["claim", "submit"])
        given = {
            "jobId": job,
            "agentId": agent,
            "stakeAmount": amount(400),
            "score": rng.choice([1, -1, 0.5]),
        }
        me.call(
            f"consensus_{move}", given | {"submissionId": rng.choice(work).id if work else None}
        )

    def check():
        books, records = me.consensus_ledger(), [me.consensus_status(job_id=job) for job in jobs]
        ended = [each for each in records if each.resolution]
        granted = 1000 * sum(entry.type == "FAUCET" for entry in books.entries)
        won = sum(each.job.reward for each in ended if each.resolution.winners)
        slashed = sum(share.amount for each in ended for share in each.resolution.slashes)
        staked = sum(
            x.stake_amount for r in records if not r.resolution for x in (*r.claims, *r.votes)
        )
        assert sum(books.balances.values()) + staked + slashed == granted + won
        assert min(books.balances.values(), default=0) >= 0
        return staked, slashed

    kinds = [*get_args(PolicyType), *["APPROVAL_VOTE"] * 3]
    with consensus_core.open(database) as me:
        while kinds:
            jobs.append(posted())
            for _ in range(10):
                with suppress(Conflict):
                    step(rng.choice(jobs[-2:]), rng.choice(agents))
            check()
            for job in jobs[-2:-1]:
                with suppress(Conflict, Invalid):
                    picked = me.consensus_status(job_id=job).job.consensus_policy.is_picked
                    me.consensus_resolve(
                        job_id=job, manual_winners=rng.sample(agents, 1) if picked else []
                    )
        skip_ahead(hours=2)
        for job in jobs:
            with suppress(Conflict):
                me.consensus_resolve(job_id=job)
        staked, slashed = check()
        assert staked == 0 < slashed


def test_an_owner_picks_in_the_posters_place_but_not_in_an_arbiters(team):
    arbiter = {"type": "TRUSTED_ARBITER", "trustedArbiterAgentId": "judge"}
    own, judged = (
        team.bot.consensus_post_job(title="T", consensus_policy=policy).id
        for policy in ({"type": "OWNER_PICK"}, arbiter)
    )
    for job, client in ((own, team.member), (judged, team.lead)):
        team.member.consensus_submit(job_id=job)
        with pytest.raises(Forbidden, match="may pick"):
            client.consensus_resolve(job_id=job, manual_winners=["member"])
    assert team.lead.consensus_resolve(job_id=own, manual_winners=["member"]).winners == ("member",)
