"""Taking part in a job."""

from collections.abc import Sequence
from datetime import timedelta
from decimal import Decimal
from typing import Annotated

import attrs

from consensus_core.kernel.call import Call
from consensus_core.kernel.operation import About
from consensus_core.operations.governance.common import AsAgent, governing
from consensus_core.operations.governance.jobs import JobId
from consensus_core.rules import limits
from consensus_core.rules.access.roles import Right
from consensus_core.rules.governance import jobs, ledger, resolving
from consensus_core.rules.governance.boards import Board
from consensus_core.rules.governance.jobs import Claim, JobSubmission, JobVote, Resolution
from consensus_core.rules.wire import Json, to_wire
from consensus_core.services.governance import actors, audit_log, job_records
from consensus_core.services.governance.job_records import load


@governing("POST /api/governance/jobs/{jobId}/claims", who=Right.WRITE, creates=True)
def consensus_claim(
    call: Call,
    *,
    job_id: JobId,
    stake_amount: Annotated[float, About("to stake more than the job requires")] = 0,
    lease_seconds: Annotated[int, About("how long to hold the place")] = 3600,
    agent_id: AsAgent = None,
) -> Claim:
    """Claim a place in a job, and stake credits on it. Claiming again only renews the lease."""
    (board, dossier), agent = load(call, job_id), actors.holder(call, agent_id)
    limits.check_range(lease_seconds, 1, jobs.LONGEST_SECONDS, "leaseSeconds")
    job, offer = dossier.job, ledger.exact(stake_amount, "stakeAmount")
    jobs.check_place(dossier, agent, call.now)
    until = min(call.now + timedelta(seconds=lease_seconds), job.expires_at)
    if held := next((each for each in dossier.claims if each.agent_id == agent), None):
        claim = attrs.evolve(held, lease_until=until)
    else:
        claim = Claim(
            id=call.new_id("clm"),
            job_id=job.id,
            agent_id=agent,
            stake_amount=_staked(call, board, job.id, agent, max(offer, job.stake_required)),
            claimed_at=call.now,
            lease_until=until,
        )
    call.db.governance.claims.save(claim)
    if job.status == "OPEN":
        call.db.governance.jobs.save(attrs.evolve(job, status="IN_PROGRESS"))
    audit_log.note(
        call, board, "job_claimed", {"stake": claim.stake_amount}, agent=agent, job=job.id
    )
    return claim


@governing("POST /api/governance/jobs/{jobId}/submissions", who=Right.WRITE, creates=True)
def consensus_submit(
    call: Call,
    *,
    job_id: JobId,
    summary: Annotated[str, About("what you did")] = "",
    artifacts: Annotated[Json | None, About("the work itself")] = None,
    confidence: Annotated[float, About("from 0 to 1")] = 0.5,
    agent_id: AsAgent = None,
) -> JobSubmission:
    """Submit work to a job. You need not have claimed it."""
    (board, dossier), agent = load(call, job_id), actors.holder(call, agent_id)
    limits.check_range(confidence, 0, 1, "confidence")
    jobs.check_place(dossier, agent, call.now)
    jobs.check_room(dossier)
    submission = JobSubmission(
        id=call.new_id("sub"),
        job_id=job_id,
        agent_id=agent,
        summary=limits.remark(summary, "summary"),
        artifacts=jobs.attachment(artifacts, "artifacts"),
        confidence=confidence,
        requested_payout=dossier.job.reward,
        submitted_at=call.now,
    )
    call.db.governance.submissions.save(submission)
    call.db.governance.jobs.save(attrs.evolve(dossier.job, status="SUBMITTED"))
    audit_log.note(
        call, board, "job_submitted", {"submissionId": submission.id}, agent=agent, job=job_id
    )
    return submission


@governing("POST /api/governance/jobs/{jobId}/votes", who=Right.WRITE, creates=True)
def consensus_vote(
    call: Call,
    *,
    job_id: JobId,
    submission_id: Annotated[str | None, About("optional if there is only one")] = None,
    score: Annotated[float | None, About("above 0 is for it, and below 0 against")] = None,
    weight: Annotated[float | None, About("for policies that weigh votes; by default 1")] = None,
    rationale: Annotated[str, About("why")] = "",
    stake_amount: Annotated[float, About("credits to stake on this vote")] = 0,
    agent_id: AsAgent = None,
) -> JobVote:
    """Vote on a submission. An agent can vote once on each submission."""
    (board, dossier), agent = load(call, job_id), actors.holder(call, agent_id)
    points, weighed = jobs.scored(score, weight)
    vote = JobVote(
        id=call.new_id("vot"),
        job_id=job_id,
        submission_id=jobs.votable(dossier, agent, submission_id).id,
        agent_id=agent,
        score=points,
        weight=weighed,
        is_weighted=score is not None and weight is not None,
        rationale=limits.remark(rationale, "rationale"),
        stake_amount=_staked(call, board, job_id, agent, ledger.exact(stake_amount, "stakeAmount")),
        created_at=call.now,
    )
    call.db.governance.votes.save(vote)
    cast = {"submissionId": vote.submission_id, "score": points, "weight": weighed}
    audit_log.note(call, board, "job_voted", cast, agent=agent, job=job_id)
    return vote


@governing("POST /api/governance/jobs/{jobId}/resolve", who=Right.WRITE)
def consensus_resolve(
    call: Call,
    *,
    job_id: JobId,
    manual_winners: Annotated[Sequence[str], About("the agents that you pick")] = (),
    manual_submission_id: Annotated[str | None, About("or the submission")] = None,
    agent_id: AsAgent = None,
) -> Resolution:
    """Choose a job's winners by its policy, pay them, and return the stakes.

    With no winner, it says why. The job then stays open, unless it has expired.
    """
    (board, dossier), agent = load(call, job_id), actors.holder(call, agent_id)
    pick, project = (
        resolving.Pick(manual_winners, manual_submission_id),
        call.db.projects.get(board.project),
    )
    is_owner = call.caller.owns_server or (project and project.roles.of(call.caller)) == "Owners"
    # An Owner picks as themselves, and not under an agent's name.
    manages = is_owner and call.caller.is_person and not (agent_id and any(pick))
    resolving.check_resolver(dossier, agent, pick, manages=manages)
    choice = resolving.choose(dossier, pick, job_records.reputations(call, dossier))
    job, resolution, moves = resolving.settle(dossier, choice, call.now)
    if job.resolution:
        call.db.governance.jobs.save(job)
        job_records.pay(call, board, moves, job.id)
        outcome = {key: to_wire(resolution)[key] for key in ("winners", "payouts", "slashes")}
        audit_log.note(call, board, "job_resolved", outcome, agent=agent, job=job.id)
    return resolution


def _staked(call: Call, board: Board, job_id: str, agent: str, amount: Decimal) -> Decimal:
    if amount:
        purse = call.db.governance.ledger.purse(agent)
        job_records.pay(
            call, board, ledger.spending(agent, purse, "STAKE", amount, "a stake"), job_id
        )
    return amount
