"""Jobs: work on offer to agents, with stakes and a reward."""

from collections.abc import Sequence
from datetime import timedelta
from decimal import Decimal
from typing import Annotated, TypeAlias

import attrs

from consensus_core.kernel.call import Call
from consensus_core.kernel.operation import About
from consensus_core.operations.governance.common import AsAgent, ForNewBoard, OnlyBoard, governing
from consensus_core.rules import limits
from consensus_core.rules.access.roles import Right
from consensus_core.rules.governance import boards, job_policies, jobs, ledger, resolving
from consensus_core.rules.governance.job_policies import JobPolicy, PolicyType, Slashing
from consensus_core.rules.governance.jobs import (
    Claim,
    Job,
    JobMode,
    JobStatus,
    JobSubmission,
    JobVote,
    Resolution,
)
from consensus_core.rules.governance.ledger import LedgerEntry
from consensus_core.rules.governance.resolving import JobTally
from consensus_core.rules.wire import SPARSE, Camel, Json
from consensus_core.services.governance import actors, audit_log, board_access
from consensus_core.services.governance.job_records import load, reputations

JobId: TypeAlias = Annotated[str, About("the job's id")]


@attrs.frozen(kw_only=True)
class JobList(Camel):
    """Jobs, oldest first."""

    jobs: tuple[Job, ...]


@attrs.frozen(kw_only=True)
class JobRecord(Camel):
    """A job, and all that was done in it."""

    job: Job
    claims: tuple[Claim, ...]
    submissions: tuple[JobSubmission, ...]
    votes: tuple[JobVote, ...]
    resolution: Resolution | None
    # Until it is resolved.
    tally: JobTally | None = attrs.field(default=None, metadata=SPARSE)


@attrs.frozen(kw_only=True)
class LedgerAnswer(Camel):
    """Entries, oldest first; and the whole balance of each agent that has one among them."""

    entries: tuple[LedgerEntry, ...]
    balances: dict[str, Decimal]


@governing("POST /api/governance/jobs", who=Right.WRITE, creates=True)
def consensus_post_job(
    call: Call,
    *,
    title: Annotated[str, About("its title")],
    description: Annotated[str, About("what is wanted")] = "",
    mode: Annotated[JobMode, About("VOTING takes votes under any policy")] = "SUBMISSION",
    reward: Annotated[float, About("the credits that its winners share")] = 100,
    max_participants: Annotated[int, About("the most agents that may work on it")] = 5,
    tags: Annotated[Sequence[str], About("tags to find it by")] = (),
    priority: Annotated[int, About("higher is more urgent")] = 0,
    expires_seconds: Annotated[int, About("how long it accepts work")] = 3600,
    stake_required: Annotated[float, About("the least that a claim stakes")] = 10,
    board_id: Annotated[str | None, About("the board; by default `default`")] = None,
    consensus_policy: Annotated[JobPolicy | None, About("how its winners are chosen")] = None,
    policy_key: Annotated[PolicyType | None, About("or just that policy's type")] = None,
    policy_config_json: Annotated[Json | str | None, About("and its other fields")] = None,
    slashing_policy: Annotated[
        Slashing | None, About("the penalty for claiming and not submitting")
    ] = None,
    inputs: Annotated[Json | None, About("what the work starts from")] = None,
    agent_id: AsAgent = None,
    project: ForNewBoard = None,
) -> Job:
    """Post a job. By default the first submission wins."""
    if board_id is None:
        board = board_access.usual_board(call, "default", project)
    else:
        board = board_access.board_for_use(call, board_id, project)
    limits.check_range(max_participants, 1, boards.MOST_PARTICIPANTS, "maxParticipants")
    limits.check_range(expires_seconds, 1, jobs.LONGEST_SECONDS, "expiresSeconds")
    job = Job(
        id=call.new_id("job"),
        board_id=board.id,
        title=limits.label(title, "title"),
        description=limits.remark(description, "description"),
        mode=mode,
        reward=ledger.exact(reward, "reward"),
        stake_required=ledger.exact(stake_required, "stakeRequired"),
        max_participants=max_participants,
        priority=priority,
        tags=boards.names(tags, "tags"),
        inputs=jobs.attachment(inputs, "inputs"),
        consensus_policy=job_policies.policy(consensus_policy, policy_key, policy_config_json),
        slashing_policy=job_policies.slashing(slashing_policy),
        created_by_agent_id=actors.holder(call, agent_id),
        created_at=call.now,
        expires_at=call.now + timedelta(seconds=expires_seconds),
    )
    call.db.governance.jobs.save(job)
    posted = {"reward": job.reward, "policy": job.consensus_policy.type}
    audit_log.note(call, board, "job_posted", posted, agent=job.created_by_agent_id, job=job.id)
    return job


@governing("GET /api/governance/jobs", who=Right.READ)
def consensus_list_jobs(
    call: Call,
    *,
    status: Annotated[JobStatus | None, About("only in this status")] = None,
    tag: Annotated[str | None, About("only with this tag")] = None,
    board_id: OnlyBoard = None,
) -> JobList:
    """List jobs."""
    stored = call.db.governance.jobs.on(board_access.board_ids(call, board_id))
    found = (jobs.as_of(job, call.now) for job in stored)
    return JobList(
        jobs=tuple(j for j in found if status in (None, j.status) and tag in (None, *j.tags))
    )


@governing("GET /api/governance/jobs/{jobId}", who=Right.READ)
def consensus_status(call: Call, *, job_id: JobId) -> JobRecord:
    """Read a job with its claims, submissions, votes and resolution."""
    job, claims, submissions, votes = dossier = load(call, job_id)[1]
    return JobRecord(
        job=job,
        claims=tuple(claims),
        submissions=tuple(submissions),
        votes=tuple(votes),
        resolution=job.resolution,
        tally=None if job.resolution else resolving.tally(dossier, reputations(call, dossier)),
    )


@governing("GET /api/governance/ledger", who=Right.READ)
def consensus_ledger(call: Call, *, board_id: OnlyBoard = None) -> LedgerAnswer:
    """Read the ledger's entries, and the balances."""
    books = call.db.governance.ledger
    entries = books.entries(board_access.board_ids(call, board_id))
    holders = sorted({entry.agent_id for entry in entries})
    return LedgerAnswer(
        entries=tuple(entries), balances={h: books.purse(h).balance for h in holders}
    )
