"""A job: agents claim it, submit work and vote, until it is resolved."""

import json
from collections.abc import Sequence
from datetime import datetime
from decimal import Decimal
from typing import Literal, NamedTuple, TypeAlias

import attrs

from consensus_core.rules import limits
from consensus_core.rules.errors import Conflict, Invalid, NotFound
from consensus_core.rules.governance import ledger
from consensus_core.rules.governance.job_policies import JobPolicy, Slashing
from consensus_core.rules.wire import HIDDEN, SPARSE, Camel, Json

JobMode: TypeAlias = Literal["SUBMISSION", "VOTING"]
JobStatus: TypeAlias = Literal[
    "OPEN", "CLAIMED", "IN_PROGRESS", "SUBMITTED", "RESOLVED", "EXPIRED", "CLOSED", "CANCELLED"
]

LONGEST_SECONDS = 366 * 24 * 60 * 60
MOST_SUBMISSIONS = 200
_LOWEST_SCORE = -1_000_000


@attrs.frozen(kw_only=True)
class Share(Camel):
    """Credits that an agent was paid, or slashed."""

    agent_id: str
    amount: Decimal
    reason: str


@attrs.frozen(kw_only=True)
class Resolution(Camel):
    """How a job ended. With no `resolved_at` there is no winner yet, and it stays open."""

    job_id: str
    resolved_at: datetime | None
    winners: tuple[str, ...] = ()
    winning_submission_ids: tuple[str, ...] = ()
    payouts: tuple[Share, ...] = ()
    slashes: tuple[Share, ...] = ()
    consensus_trace: Json
    final_artifact: Json | None = None
    audit_log: tuple[str, ...] = ()


@attrs.frozen(kw_only=True)
class Job(Camel):
    """Work on offer, and how its winners are chosen."""

    id: str
    board_id: str
    title: str
    description: str
    mode: JobMode
    status: JobStatus = "OPEN"
    reward: Decimal
    currency: str = "CREDITS"
    stake_required: Decimal
    min_participants: int = 1
    max_participants: int
    priority: int
    tags: tuple[str, ...]
    inputs: Json
    consensus_policy: JobPolicy
    slashing_policy: Slashing
    created_by_agent_id: str
    created_at: datetime
    expires_at: datetime
    resolution: Resolution | None = attrs.field(default=None, metadata=HIDDEN, repr=False)


@attrs.frozen(kw_only=True)
class Claim(Camel):
    """An agent's place in a job, held until `lease_until` or for good once it submits."""

    id: str
    job_id: str
    agent_id: str
    stake_amount: Decimal
    claimed_at: datetime
    lease_until: datetime


@attrs.frozen(kw_only=True)
class JobSubmission(Camel):
    """An agent's work."""

    id: str
    job_id: str
    agent_id: str
    summary: str
    artifacts: Json
    confidence: float
    requested_payout: Decimal
    status: Literal["SUBMITTED", "ACCEPTED", "REJECTED"] = "SUBMITTED"
    submitted_at: datetime


@attrs.frozen(kw_only=True)
class JobVote(Camel):
    """An agent's score for a submission."""

    id: str
    job_id: str
    submission_id: str
    agent_id: str
    score: Decimal
    weight: Decimal
    rationale: str = attrs.field(default="", metadata=SPARSE)
    stake_amount: Decimal
    created_at: datetime
    # Whether a score and a weight were both given. One that stood in for the other counts once.
    is_weighted: bool = attrs.field(default=False, metadata=HIDDEN, repr=False)

    @property
    def multiplier(self) -> Decimal:
        """What a policy that weighs votes multiplies the score by."""
        return self.weight if self.is_weighted else Decimal(1)


class JobActivity(NamedTuple):
    """A job and all that was done in it, oldest first."""

    job: Job
    claims: Sequence[Claim]
    submissions: Sequence[JobSubmission]
    votes: Sequence[JobVote]


def as_of(job: Job, now: datetime) -> Job:
    """Show a job whose time is up as expired."""
    is_late = job.resolution is None and now >= job.expires_at
    return attrs.evolve(job, status="EXPIRED") if is_late else job


def check_open(job: Job) -> None:
    """Refuse more work on a job that is over."""
    if job.resolution or job.status == "EXPIRED":
        raise Conflict(f"the job is {job.status.lower()}")


def check_place(dossier: JobActivity, agent: str, now: datetime) -> None:
    """Refuse an agent for whom a job has no room."""
    check_open(dossier.job)
    seated = {each.agent_id for each in dossier.submissions}
    seated |= {each.agent_id for each in dossier.claims if each.lease_until > now}
    if agent not in seated and len(seated) >= dossier.job.max_participants:
        raise Conflict(f"the job is full; its maxParticipants is {dossier.job.max_participants}")


def check_room(dossier: JobActivity) -> None:
    """Refuse one submission too many."""
    if len(dossier.submissions) >= MOST_SUBMISSIONS:
        raise Conflict(f"the job has {MOST_SUBMISSIONS} submissions, which is the limit")


def votable(dossier: JobActivity, agent: str, submission_id: str | None) -> JobSubmission:
    """Find what a vote is for, which need not be named if there is only one."""
    job, submissions = dossier.job, dossier.submissions
    check_open(job)
    if job.mode == "SUBMISSION" and not job.consensus_policy.is_voted:
        raise Conflict(f"a {job.consensus_policy.type} job takes votes only in VOTING mode")
    if submission_id is None and len(submissions) != 1:
        raise Invalid(f"submissionId is required, since the job has {len(submissions)} submissions")
    found = next((each for each in submissions if submission_id in (None, each.id)), None)
    if found is None:
        raise NotFound("no such submission in this job")
    if any((vote.agent_id, vote.submission_id) == (agent, found.id) for vote in dossier.votes):
        raise Conflict(f"{agent} has voted on this submission already")
    return found


def scored(score: float | None, weight: float | None) -> tuple[Decimal, Decimal]:
    """Read a vote's score and weight. A missing score takes the weight; a missing weight is 1."""
    weighed = ledger.exact(1 if weight is None else weight, "weight")
    given = (weight or 0) if score is None else score
    return ledger.exact(given, "score", _LOWEST_SCORE), weighed


def attachment(data: Json | None, name: str) -> Json:
    """Check free-form JSON that is to be kept."""
    limits.check_size(json.dumps(data, ensure_ascii=False), limits.REPLY_BYTES, name)
    return data or {}


Dossier = JobActivity  # its name in 0.1.0
