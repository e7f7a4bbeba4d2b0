import pytest

from consensus_core.rules.councils import minutes, research
from support.values.councils import ADA, BOB, CHAIR, record, said, stance

COUNCIL = record().council


@pytest.mark.parametrize(
    ("speech", "gist", "position"),
    [
        (said("final", ADA, f"**Fast.**\n{stance('Redis', 'med', 'yes')}"), "Fast.", "Redis (med), a dealbreaker"),
        (said("final", ADA, f"Unsure.\n{stance('abstain')}"), "Unsure.", "abstains"),
        (said("blind", ADA, "x" * 201), "x" * 200 + "…", ""),
        (said("blind", ADA, error="timed out"), "timed out", "failed"),
        (said("sources", ADA, sources=(research.source("A", "/a", ""),)), "", "found 1"),
    ],
)  # fmt: skip
def test_a_remark_has_its_words_apart_from_its_position(speech, gist, position):
    remark = minutes.remark(COUNCIL, speech)
    assert (remark.gist, remark.position) == (gist, position)


def test_rounds_are_in_the_order_of_seating_and_leave_the_chairman_out():
    speeches = [
        said("research", ADA, loop=1),
        said("blind", BOB),
        said("blind", ADA),
        said("verdict", CHAIR),
    ]
    rounds = minutes.rounds(COUNCIL, speeches)
    assert {title: [each.seat for each in remarks] for title, remarks in rounds.items()} == {
        "Research, loop 2": [ADA],
        "First round, blind": [ADA, BOB],
    }


@pytest.mark.parametrize(
    ("speech", "tone"),
    [
        (said("blind", ADA, error="timed out"), "bad"),
        (said("final", ADA, stance("Redis", dealbreaker="yes")), "warning"),
        (said("final", ADA, stance("Redis")), "accent"),
    ],
)
def test_a_failure_and_a_dealbreaker_stand_out(speech, tone):
    assert minutes.remark(COUNCIL, speech).tone == tone


def test_a_repeat_of_the_first_round_has_a_title_of_its_own():
    speech = said("repeat", ADA, loop=minutes.REPEATS["blind"])
    assert minutes.title(speech) == "Asked again for a first position"
