"""Merging two copies' verdicts, requests for review and go-aheads."""

from collections.abc import Iterable, Iterator
from datetime import datetime
from typing import TypeAlias

import attrs

from consensus_core.rules.exchange.history import History
from consensus_core.rules.plans import sets
from consensus_core.rules.plans.plans import Plan, Review, RevisionText, SignOff
from consensus_core.rules.plans.sets import FindRevision
from consensus_core.rules.values import recast

_Key: TypeAlias = tuple[datetime, str]


def merged(ours: History, theirs: History, head: RevisionText, find: FindRevision) -> Plan:
    """Give our plan the verdicts of both sides, as they stand on the merged revision `head`."""
    # A side that has other text, or a later verdict, cannot say whether a verdict still holds.
    judged = [
        verdict
        for side in (ours, theirs)
        if (verdict := side.plan.sign_off)
        and sets.only_progress(side.plan, side.revisions[-1], head, find)
    ]
    standing = {_key(v) for v in judged} - {_key(v) for v in judged if not v.current}
    plan = ours.plan.with_sign_offs(
        *(attrs.evolve(v, current=_key(v) in standing) for v in _united(ours.plan, theirs.plan))
    )
    builds = filter(None, (ours.plan.went_ahead, theirs.plan.went_ahead))
    # Of two copies of one record, the one that is no longer current is the later.
    went_ahead = max(builds, key=lambda each: (each.at, not each.current), default=None)
    ended = [each.at for each in (plan.sign_off, went_ahead) if each]

    def unanswered(reviews: Iterable[Review | None]) -> list[Review]:
        return [each for each in reviews if each and all(at <= each.at for at in ended)]

    reviews = unanswered((ours.plan.review, theirs.plan.review))
    if not (reviews or (plan.sign_off and plan.sign_off.current)):
        # As when it is given here, an approval that is not enough leaves the plan waiting.
        reviews = unanswered(recast(v, Review) for v in plan.sign_offs if _key(v) in standing)
    if went_ahead and (reviews or (plan.sign_off and plan.sign_off.at > went_ahead.at)):
        went_ahead = attrs.evolve(went_ahead, current=False)
    review = max(reviews, key=lambda review: review.at, default=None)
    return attrs.evolve(plan, review=review, went_ahead=went_ahead)


def _united(ours: Plan, theirs: Plan) -> Iterator[SignOff]:
    """List the verdicts, oldest first. An approval that is partial on either side is partial.

    So is one that arrives where people were asked by name. An imported name is none of them.
    """
    here, there = ({_key(v): v for v in side.sign_offs} for side in (ours, theirs))
    for key, verdict in sorted((there | here).items()):
        lacks_asked = bool(ours.asked) and key not in here and verdict.verdict == "approve"
        partial = lacks_asked or verdict.partial or there.get(key, verdict).partial
        yield attrs.evolve(verdict, partial=partial)


def _key(verdict: SignOff) -> _Key:
    return verdict.at, verdict.verdict
