"""The vote, in exact fractions. No model has a say in it.

A vote is its seat's weight times its confidence. An option carries with two thirds of all the
seats' weights, those of members who abstain or fail included. Anything less does not carry.
"""

from collections.abc import Sequence
from fractions import Fraction

import attrs

from consensus_core.rules.councils import checks
from consensus_core.rules.councils.councils import Outcome, Seat
from consensus_core.rules.councils.record import Record
from consensus_core.rules.councils.stances import ABSTAIN, Confidence, option
from consensus_core.rules.wire import Camel

_TO_CARRY = Fraction(2, 3)
_BY_CHOICE = "it chose to"
_SURENESS: dict[Confidence | None, Fraction] = {
    "high": Fraction(1),
    "med": Fraction(3, 4),
    "low": Fraction(1, 2),
    None: Fraction(0),
}


@attrs.frozen(kw_only=True)
class Ballot(Camel):
    """A member's vote, beside its `blind` position. With no `label` it abstains, for a `reason`.

    If it `moved`, `error` is the mistake of its own that it named for that.
    """

    member: str
    name: str
    base: float
    label: str | None
    confidence: Confidence | None = None
    dealbreaker: bool = False
    reason: str | None = None
    blind: str | None = None
    moved: bool = False
    error: str | None = None

    @property
    def weight(self) -> Fraction:
        """What it counts for."""
        return Fraction(self.base) * _SURENESS[self.confidence if self.label else None]


@attrs.frozen(kw_only=True)
class Backing(Camel):
    """An option, its weight, and the ids of the members who voted for it."""

    label: str
    weight: float
    members: tuple[str, ...]


@attrs.frozen(kw_only=True)
class Vote(Camel):
    """The options, heaviest first. One of them may have `carried`. Only `bar` is rounded."""

    total: float
    bar: float
    carried: str | None
    options: tuple[Backing, ...]
    ballots: tuple[Ballot, ...]

    @property
    def outcome(self) -> Outcome:
        """How it ended. It is a split only if members differ, and not for doubt or lost votes."""
        if self.carried:
            return "carried"
        if len(self.options) > 1:
            return "split"
        abstaining = [each for each in self.ballots if not each.label]
        if self.options and any(each.reason == _BY_CHOICE for each in abstaining):
            return "split"
        return "short" if abstaining else "unsure"


def count(ballots: Sequence[Ballot]) -> Vote:
    """Count some ballots."""
    total = sum(Fraction(ballot.base) for ballot in ballots)
    sides: dict[str, list[Ballot]] = {}
    for ballot in ballots:
        if ballot.label:
            sides.setdefault(option(ballot.label), []).append(ballot)
    weighed = [(sum(each.weight for each in side), side) for side in sides.values()]
    weighed.sort(key=lambda pair: -pair[0])
    return Vote(
        total=float(total),
        bar=float(total * _TO_CARRY),
        carried=next((side[0].label for w, side in weighed if w >= total * _TO_CARRY), None),
        options=tuple(
            Backing(
                label=side[0].label or "", weight=float(w), members=tuple(b.member for b in side)
            )
            for w, side in weighed
        ),
        ballots=tuple(ballots),
    )


def vote_of(record: Record) -> Vote | None:
    """Count a council's vote, once every member has had its last word or failed."""
    members = record.council.members
    is_in = record.speech("verdict", record.council.chairman) or all(
        record.failure(seat) or record.vote(seat) or record.speech("repeat", seat)
        for seat in members
    )
    if not (record.council.votes and is_in and record.present):
        return None
    return count([_ballot(record, seat) for seat in members])


def _ballot(record: Record, seat: Seat) -> Ballot:
    first, last = record.stance("blind", seat), record.vote(seat)
    ballot = Ballot(
        member=seat.id,
        name=seat.name,
        base=seat.weight,
        label=None,
        blind=first.label if first else None,
        dealbreaker=bool(last and last.dealbreaker),
    )
    if last is None or last.label == ABSTAIN:
        unread = "its vote could not be read, twice"
        failed = f"it failed: {failure}" if (failure := record.failure(seat)) else unread
        return attrs.evolve(ballot, reason=_BY_CHOICE if last else failed)
    moved = first is not None and first.option != last.option
    error = checks.named_error(record, seat) if moved else None
    return attrs.evolve(
        ballot, label=last.label, confidence=last.confidence, moved=moved, error=error
    )
