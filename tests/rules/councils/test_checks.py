import pytest

from consensus_core.rules.councils import checks
from support.values.councils import ADA, BOB, CYD, QUESTION, record, said, seat, stance

SOCRATES = seat("Socrates")


def turn(member, first, *, then=None, sure="high", objection=None, new="Backups matter.", more=""):
    """A member's first answer and its cross-examination, which by default passes every check."""
    lines = [
        f"OBJECTION: {objection or member.name}",
        f"NEW: {new}",
        more,
        stance(then or first, sure),
    ]
    return [
        said("blind", member, f"It is quick. Who will run it?\n{stance(first)}"),
        said("cross", member, "\n".join(lines)),
    ]


def sent_back(*turns):
    """Give the first sentence of each demand, by member."""
    council = record(*(each for both in turns for each in both), members=(ADA, BOB, CYD, SOCRATES))
    return {
        who: [each.partition(".")[0] for each in wanted]
        for who, wanted in checks.demands(council).items()
    }


@pytest.mark.parametrize(
    ("third", "demand"),
    [
        (turn(CYD, "A"), None),
        (turn(CYD, "A", new="None"), "You added nothing to your first answer"),
        (turn(CYD, "A", new="It is quick."), "You added nothing to your first answer"),
        (turn(CYD, "A", then="B"), "You changed your position"),
        (turn(CYD, "A", then="B", more="MY ERROR: I misread."), None),
        (turn(CYD, "A", more="Who will run it?"), None),
        (turn(SOCRATES, "A", more="Who will run it?"), "You have asked that before"),
        (turn(SOCRATES, "A", more="What does it cost?"), None),
    ],
)
def test_a_member_is_sent_back_for_adding_nothing_an_unexplained_move_or_a_repeated_question(
    third, demand
):
    assert sent_back(turn(ADA, "A"), turn(BOB, "B"), third) == (
        {third[0].member: [demand]} if demand else {}
    )


def test_with_one_distinct_objection_the_member_who_raised_fewest_must_make_another():
    turns = (
        turn(ADA, "A", objection="Too slow"),
        turn(BOB, "B", objection="too slow!"),
        turn(CYD, "A", objection="None"),
    )
    assert sent_back(*turns) == {"cyd": ["Too few objections were raised"]}


def test_when_over_seventy_percent_agree_the_two_likeliest_dissenters_argue_the_opposite():
    turns = (
        turn(ADA, "A"),
        turn(BOB, "A", sure="low"),
        turn(CYD, "A", sure="med"),
        turn(SOCRATES, "B"),
    )
    suspect = ["Nearly all agree, which is suspect"]
    assert sent_back(*turns) == {"bob": suspect, "socrates": suspect}


def test_abstaining_together_is_no_agreement():
    assert sent_back(turn(ADA, "abstain"), turn(BOB, "abstain")) == {}


@pytest.mark.parametrize(
    ("speech", "notes"),
    [
        (said("restate", ADA, QUESTION), []),
        (said("restate", ADA, "Is lunch ready?"), ["Ada's restatement has little in common with the question."]),
        (said("cross", ADA, "[Empirical] " * 5 + "(ethical)"), ["5 of the 6 tagged claims are of one kind: empirical."]),
        (said("cross", ADA, "[empirical] " * 4 + "[ethical]"), []),
    ],
)  # fmt: skip
def test_the_reader_is_told_of_drift_and_of_over_eighty_percent_of_one_kind_of_evidence(
    speech, notes
):
    assert list(checks.notes(record(speech))) == notes
