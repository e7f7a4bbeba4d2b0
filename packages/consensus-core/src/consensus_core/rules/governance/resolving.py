"""Chooses a job's winners, and settles its stakes and its reward."""

from collections.abc import Iterator, Mapping, Sequence
from datetime import datetime
from decimal import Decimal
from fractions import Fraction
from typing import NamedTuple

import attrs

from consensus_core.rules.errors import Conflict, Forbidden, Invalid
from consensus_core.rules.governance import ledger
from consensus_core.rules.governance.job_policies import JobPolicy
from consensus_core.rules.governance.jobs import (
    Job,
    JobActivity,
    JobSubmission,
    JobVote,
    Resolution,
    Share,
)
from consensus_core.rules.governance.ledger import EntryType, Move
from consensus_core.rules.wire import Camel


class Pick(NamedTuple):
    """Winners named by hand: agents, or one submission."""

    agents: Sequence[str] = ()
    submission: str | None = None


class Choice(NamedTuple):
    """The winning submissions, or why there are none; and each submission's score."""

    winners: Sequence[JobSubmission] = ()
    reason: str | None = None
    scores: Mapping[str, Fraction] = {}


@attrs.frozen(kw_only=True)
class JobTally(Camel):
    """Each submission's score; and which would win now, or the reason that none would."""

    scores: dict[str, float]
    leading: tuple[str, ...]
    reason: str | None


def picker(job: Job) -> str:
    """Name the agent who picks the winners, where they are picked."""
    policy = job.consensus_policy
    arbiter = None if policy.type == "OWNER_PICK" else policy.trusted_arbiter_agent_id
    return arbiter or job.created_by_agent_id


def may_pick(job: Job, agent: str, *, manages: bool) -> bool:
    """Tell whether someone may name the winners. An Owner stands in for all but an arbiter."""
    return agent == picker(job) or (manages and picker(job) == job.created_by_agent_id)


def check_resolver(dossier: JobActivity, agent: str, pick: Pick, *, manages: bool) -> None:
    """Refuse someone whose place it is not. Anyone may close an expired job, to free its stakes."""
    job, is_picked = dossier.job, dossier.job.consensus_policy.is_picked
    if job.resolution:
        raise Conflict(f"the job is {job.status.lower()} already")
    if any(pick) and not is_picked:
        raise Invalid(
            f"the winners of a {job.consensus_policy.type} job are not picked by hand",
            plain="this job's winners are not picked by hand",
        )
    if any(pick) and not may_pick(job, agent, manages=manages):
        raise Forbidden(f"only {picker(job)} may pick the winners")
    is_abandoned = job.status == "EXPIRED" and not (is_picked and dossier.submissions)
    if not (manages or is_abandoned or agent in (job.created_by_agent_id, picker(job))):
        raise Forbidden(f"only {job.created_by_agent_id}, or an Owner, may resolve this job")


def choose(dossier: JobActivity, pick: Pick, reputations: Mapping[str, Decimal]) -> Choice:
    """Apply a job's policy. A tie goes to the earliest submission."""
    policy, submissions = dossier.job.consensus_policy, dossier.submissions
    if not submissions:
        return Choice(reason="no_submissions")
    if policy.is_picked:
        return Choice(_picked(submissions, pick), None if any(pick) else "awaiting_manual_pick")
    if policy.type == "FIRST_SUBMISSION_WINS":
        return Choice(submissions[:1])
    scores = {each.id: Fraction(str(each.confidence)) for each in submissions}
    if policy.is_voted or (policy.type, policy.ordering) == ("TOP_K_SPLIT", "score"):
        scores = dict.fromkeys(scores, Fraction())
        for vote in dossier.votes:
            scores[vote.submission_id] += _worth(vote, policy, reputations[vote.agent_id])
    by_confidence = (policy.type, policy.tie_break) == ("APPROVAL_VOTE", "confidence")
    ranked = sorted(submissions, key=lambda s: (-scores[s.id], -s.confidence * by_confidence))
    if reason := _shortfall(dossier, [scores[each.id] for each in ranked], ranked[0]):
        return Choice((), reason, scores)
    return Choice(ranked[: policy.top_k if policy.type == "TOP_K_SPLIT" else 1], None, scores)


def tally(dossier: JobActivity, reputations: Mapping[str, Decimal]) -> JobTally:
    """Count a job as it stands, and change nothing."""
    choice = choose(dossier, Pick(), reputations)
    return JobTally(
        scores={submission: float(score) for submission, score in choice.scores.items()},
        leading=tuple(each.id for each in choice.winners),
        reason=choice.reason,
    )


def settle(
    dossier: JobActivity, choice: Choice, now: datetime
) -> tuple[Job, Resolution, list[Move]]:
    """End a job. With no winner it stays open and nothing moves, unless it has expired."""
    job, winners = dossier.job, choice.winners
    scores = {submission: float(score) for submission, score in choice.scores.items()}
    trace = {"policy": job.consensus_policy.type, "reason": choice.reason, "scores": scores}
    if not (winners or job.status == "EXPIRED"):
        return job, Resolution(job_id=job.id, resolved_at=None, consensus_trace=trace), []
    moves = [move for move in _moves(dossier, winners) if move.amount]
    resolution = Resolution(
        job_id=job.id,
        resolved_at=now,
        winners=tuple(dict.fromkeys(each.agent_id for each in winners)),
        winning_submission_ids=tuple(each.id for each in winners),
        payouts=_shares(moves, "PAYOUT"),
        slashes=_shares(moves, "SLASH"),
        consensus_trace=trace,
        final_artifact=winners[0].artifacts if winners else None,
        audit_log=tuple(f"{m.type} {ledger.plain(m.amount)} {m.agent}: {m.reason}" for m in moves),
    )
    ended = attrs.evolve(job, status="RESOLVED" if winners else "CLOSED", resolution=resolution)
    return ended, resolution, moves


def _picked(submissions: Sequence[JobSubmission], pick: Pick) -> list[JobSubmission]:
    named = [each for each in submissions if each.id == pick.submission]
    if pick.submission and not (
        named and named[0].agent_id in (pick.agents or [named[0].agent_id])
    ):
        raise Invalid("manualSubmissionId must be a submission to this job, by one of the winners")
    # An agent's named submission, or else its first.
    work = {each.agent_id: each for each in [*reversed(submissions), *named]}
    if idle := [agent for agent in pick.agents if agent not in work]:
        raise Invalid(f"{idle[0]} has submitted nothing, and so cannot win")
    return [work[agent] for agent in dict.fromkeys(pick.agents)] or named


def _worth(vote: JobVote, policy: JobPolicy, reputation: Decimal) -> Fraction:
    modes = {"MAJORITY_VOTE": "equal", "WEIGHTED_REPUTATION": "reputation"}
    mode, score = modes.get(policy.type, "explicit"), Fraction(vote.score)
    if policy.type == "APPROVAL_VOTE":
        mode, score = policy.approval_vote.weight_mode, max(-Fraction(1), min(score, Fraction(1)))
    return score * Fraction({"explicit": vote.multiplier, "reputation": reputation}.get(mode, 1))


def _shortfall(
    dossier: JobActivity, scores: Sequence[Fraction], leader: JobSubmission
) -> str | None:
    policy, votes = dossier.job.consensus_policy, dossier.votes
    if policy.type == "HIGHEST_CONFIDENCE_SINGLE" and leader.confidence < policy.min_confidence:
        return "min_confidence_not_met"
    if not policy.is_voted:
        return None
    if len(votes) < policy.quorum:
        return "quorum_not_met"
    is_approval = policy.type == "APPROVAL_VOTE"
    if not any(vote.submission_id == leader.id or not is_approval for vote in votes):
        return "no_votes"
    least, margin = (policy.min_score, policy.min_margin) if is_approval else (0, 0)
    lead = scores[0] - (scores[1] if scores[1:] else 0)
    is_short = scores[0] < Fraction(str(least)) or (margin and lead < Fraction(str(margin)))
    return "threshold_not_met" if is_short else None


def _moves(dossier: JobActivity, winners: Sequence[JobSubmission]) -> Iterator[Move]:
    job, won = dossier.job, {each.id for each in winners}
    slashing, voting = job.slashing_policy, job.consensus_policy.approval_vote
    submitters = {each.agent_id for each in dossier.submissions}
    for claim in dossier.claims:
        yield Move("UNSTAKE", claim.agent_id, claim.stake_amount, "the stake on a claim")
        if slashing.enabled and claim.agent_id not in submitters:
            share = ledger.fraction(claim.stake_amount, slashing.slash_percent)
            lost = min(max(share, Decimal(repr(slashing.slash_flat))), claim.stake_amount)
            yield Move("SLASH", claim.agent_id, -lost, "claimed, and never submitted")
    is_staked = job.consensus_policy.type == "APPROVAL_VOTE" and voting.settlement == "staked"
    for vote in dossier.votes:
        yield Move("UNSTAKE", vote.agent_id, vote.stake_amount, "the stake on a vote")
        if is_staked and won and (vote.score < 0 if vote.submission_id in won else vote.score > 0):
            lost = ledger.fraction(vote.stake_amount, voting.vote_slash_percent)
            yield Move("SLASH", vote.agent_id, -lost, "voted against the outcome")
    for winner, share in zip(winners, ledger.shares(job.reward, len(winners) or 1), strict=False):
        yield Move("PAYOUT", winner.agent_id, share, "won the job")


def _shares(moves: Sequence[Move], kind: EntryType) -> tuple[Share, ...]:
    of_kind = (move for move in moves if move.type == kind)
    return tuple(Share(agent_id=m.agent, amount=abs(m.amount), reason=m.reason) for m in of_kind)
