import pytest

from consensus_core.rules.councils.tally import Ballot, count, vote_of
from support.values.councils import ADA, BOB, CYD, record, said, stance


def ballots(*votes):
    """Read votes such as "high A". The first is the domain seat's."""
    cast = [vote.partition(" ") for vote in votes]
    return [
        Ballot(
            member=str(n),
            name="",
            base=1 if n else 1.5,
            label=label or None,
            confidence=sure if label else None,
        )
        for n, (sure, _, label) in enumerate(cast)
    ]


@pytest.mark.parametrize(
    ("votes", "total", "weights", "carried"),
    [
        (("high A", "med A", "high B"), 3.5, [2.25, 1], None),
        (("high A", "med A", "med A", "high B"), 4.5, [3, 1], "A"),
        (("med A", "high A", "high A", "low B", "abstain"), 5.5, [3.125, 0.5], None),
        (("med A", "high A", "high A", "low B"), 4.5, [3.125, 0.5], "A"),
        (("low B", "high Redis", "high redis", "high use Redis"), 4.5, [3, 0.75], "Redis"),
    ],
)
def test_an_option_carries_with_two_thirds_of_all_the_seats(votes, total, weights, carried):
    vote = count(ballots(*votes))
    assert (vote.total, [each.weight for each in vote.options], vote.carried) == (
        total,
        weights,
        carried,
    )


def test_members_who_abstain_fail_or_cannot_be_read_stay_in_the_total():
    vote = vote_of(
        record(
            said("final", ADA, stance("abstain")),
            said("blind", BOB, error="timed out"),
            said("final", CYD, "Redis!"),
            said("repeat", CYD, "Redis!!"),
        )
    )
    assert (vote.total, vote.options, vote.carried) == (3, (), None)
    assert [each.reason for each in vote.ballots] == [
        "it chose to",
        "it failed: timed out",
        "its vote could not be read, twice",
    ]


def test_a_ballot_shows_a_move_and_the_error_named_for_it():
    speeches = [
        said("blind", ADA, stance("SQL")),
        said("final", ADA, "MY ERROR: I forgot the load."),
        said("repeat", ADA, stance("Redis")),
    ]
    (ballot,) = vote_of(record(*speeches, members=(ADA,))).ballots
    assert (ballot.blind, ballot.label, ballot.moved, ballot.error) == (
        "SQL",
        "Redis",
        True,
        "I forgot the load.",
    )


def test_nothing_is_counted_before_every_vote_is_in_or_in_a_mode_with_none():
    votes = [said("final", each, stance("Redis")) for each in (ADA, BOB, CYD)]
    assert vote_of(record(*votes[:2])) is None
    assert vote_of(record(*votes, mode="panel")) is None
