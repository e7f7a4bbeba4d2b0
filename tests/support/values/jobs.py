"""Jobs, and what was done in them. A submission's id is its agent's name."""

from decimal import Decimal

import attrs

from consensus_core.rules.governance.job_policies import JobPolicy, Slashing
from consensus_core.rules.governance.jobs import Claim, Job, JobActivity, JobSubmission, JobVote
from support.values import NOW, later

JOB = Job(
    id="job", board_id="shop", title="Name it", description="", mode="SUBMISSION",
    reward=Decimal(100), stake_required=Decimal(10), max_participants=3, priority=0, tags=(),
    inputs={}, consensus_policy=JobPolicy(), slashing_policy=Slashing(), created_by_agent_id="boss",
    created_at=NOW, expires_at=later(3600),
)  # fmt: skip


def claim(agent):
    return Claim(
        id=agent,
        job_id="job",
        agent_id=agent,
        stake_amount=Decimal(10),
        claimed_at=NOW,
        lease_until=later(60),
    )


def submission(agent, confidence=0.5):
    return JobSubmission(
        id=agent, job_id="job", agent_id=agent, summary="", artifacts={"by": agent},
        confidence=confidence, requested_payout=Decimal(0), submitted_at=NOW,
    )  # fmt: skip


def job_vote(on, score, weight=1, by="voter", stake=0):
    return JobVote(
        id="vot", job_id="job", submission_id=on, agent_id=by, score=Decimal(str(score)),
        weight=Decimal(weight), stake_amount=Decimal(stake), created_at=NOW, is_weighted=True,
    )  # fmt: skip


SUBMISSIONS = (submission("ada", 0.5), submission("bob", 0.9), submission("cyd", 0.7))


def dossier(
    kind="FIRST_SUBMISSION_WINS",
    *,
    job=None,
    claims=(),
    submissions=SUBMISSIONS,
    votes=(),
    **policy,
):
    """A job of a policy, with submissions by Ada, Bob and Cyd. `job` has any other fields of it."""
    fields = {"consensus_policy": JobPolicy(type=kind, **policy), **(job or {})}
    return JobActivity(attrs.evolve(JOB, **fields), claims, submissions, votes)
