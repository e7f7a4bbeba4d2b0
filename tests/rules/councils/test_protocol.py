import pytest

from consensus_core.rules.councils import protocol
from consensus_core.rules.councils.groups import Research
from support.values.councils import ADA, BOB, CYD, record, said, seat, stance


def stages(answer=lambda _: {}, **fields):
    """Play a council to its end, and write each stage as its phase and its members' letters."""
    speeches, played = [], []
    while asks := protocol.next_asks(record(*speeches, **fields)):
        played.append(f"{asks[0].phase} {''.join(each.seat.letter for each in asks)}")
        for ask in asks:
            text = f"OBJECTION: {ask.seat.name}\nNEW: {ask.phase}\n{stance(ask.seat.name)}"
            speeches.append(
                said(ask.phase, ask.seat, loop=ask.loop, **{"text": text} | answer(ask))
            )
    return ", ".join(played)


def when(phase, member, **speech):
    return lambda ask: speech if (ask.phase, ask.seat) == (phase, member) else {}


@pytest.mark.parametrize(
    ("mode", "members", "expected"),
    [
        ("panel", (ADA, BOB), "blind AB, verdict C"),
        ("quick", (ADA, BOB), "blind AB, final AB, verdict C"),
        ("duo", (ADA, BOB), "blind AB, cross AB, final AB, verdict C"),
        ("council", (BOB, ADA), "restate BA, blind BA, cross A, cross B, final BA, verdict C"),
        ("council", (ADA, BOB, CYD, seat("Dee"), seat("Eve")), "restate ABCDE, blind ABCDE, cross ABCDE, final ABCDE, verdict C"),
    ],
)  # fmt: skip
def test_each_mode_has_its_rounds(mode, members, expected):
    assert stages(mode=mode, members=members) == expected


@pytest.mark.parametrize(
    ("mode", "answer", "expected"),
    [
        ("quick", when("final", BOB, text="Hm."), "blind AB, final AB, repeat B, verdict C"),
        ("quick", when("blind", BOB, error="timed out"), "blind AB, final A, verdict C"),
        ("council", when("cross", BOB, text="OBJECTION: Cost"), "restate AB, blind AB, cross A, cross B, check B, final AB, verdict C"),
        ("duo", when("blind", BOB, error="timed out"), "blind AB"),
        ("panel", lambda _: {"error": "timed out"}, "blind AB"),
    ],
)  # fmt: skip
def test_a_member_is_asked_again_once_or_drops_out_and_too_few_give_no_verdict(
    mode, answer, expected
):
    assert stages(answer, mode=mode, members=(ADA, BOB)) == expected


def test_a_member_searches_for_its_loops_first_and_a_failed_search_does_not_unseat_it():
    searcher = seat("Ada", research=Research(enabled=True, loops=2))
    played = stages(when("sources", searcher, error="down"), mode="panel", members=(searcher, BOB))
    assert played == "research A, sources A, research A, sources A, blind AB, verdict C"


def test_a_round_that_does_not_fit_the_budget_is_not_started():
    def allowance(spent):
        council = record(
            said("blind", CYD, "Yes.", tokens=spent), mode="panel", token_budget=10_000
        )
        return protocol.allowance(council, protocol.next_asks(council))

    assert allowance(0) - allowance(1000) == 500
    assert allowance(9000) is None
