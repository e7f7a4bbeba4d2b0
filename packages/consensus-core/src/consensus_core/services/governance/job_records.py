"""Loading a whole job, and paying for it."""

from collections.abc import Iterable
from decimal import Decimal

import attrs

from consensus_core.kernel.call import Call
from consensus_core.rules.errors import NotFound
from consensus_core.rules.governance import jobs
from consensus_core.rules.governance.boards import Board
from consensus_core.rules.governance.jobs import (
    Job,
    JobActivity,
    JobSubmission,
)
from consensus_core.rules.governance.ledger import LedgerEntry, Move
from consensus_core.services.governance import board_access


def pay(call: Call, on: Board, moves: Iterable[Move], job: str | None = None) -> None:
    """Make the ledger's entries for some moves."""
    for move in (each for each in moves if each.amount):
        entry = LedgerEntry(
            id=call.new_id("led"),
            at=call.now,
            type=move.type,
            agent_id=move.agent,
            amount=move.amount,
            board_id=on.id,
            job_id=job,
            reason=move.reason,
        )
        call.db.governance.ledger.add(entry)


def load(call: Call, job_id: str) -> tuple[Board, JobActivity]:
    """Load all of a job."""
    kept = call.db.governance
    if (job := kept.jobs.get(job_id)) is None:
        raise NotFound("no such job")
    parts = kept.claims.under(job.id), submissions_to(call, job), kept.votes.under(job.id)
    return board_access.board(call, job.board_id), JobActivity(jobs.as_of(job, call.now), *parts)


def reputations(call: Call, dossier: JobActivity) -> dict[str, Decimal]:
    """Give the reputation of each agent that voted in a job."""
    voters = {vote.agent_id for vote in dossier.votes}
    return {each: call.db.governance.ledger.purse(each).reputation for each in voters}


def submissions_to(call: Call, job: Job) -> list[JobSubmission]:
    """List a job's submissions, each with how it fared."""
    found = call.db.governance.submissions.under(job.id)
    if job.resolution is None:
        return found
    won = job.resolution.winning_submission_ids
    return [attrs.evolve(s, status="ACCEPTED" if s.id in won else "REJECTED") for s in found]
