from datetime import UTC, datetime

import pytest

from consensus_core import Conflict, ConsensusError
from consensus_core.rules import wording

NOW = datetime(2026, 5, 3, 0, 5, tzinfo=UTC)


def test_an_agent_is_named_with_the_person_it_acts_for():
    names = {"ada": "Ada"}
    speakers = ["ada", "Claude by ada", "Step by step by gone"]
    assert [wording.speaker_name(each, names) for each in speakers] == [
        "Ada",
        "Claude (for Ada)",
        "Step by step (for gone)",
    ]


def test_a_reason_from_the_inbox_names_its_agent_in_the_same_way():
    names = {"a": "Ada", "b": "Ada (QA)"}
    reasons = ["Claude by Ada (QA) replied last", "Ada replied last", "x by gone replied last"]
    assert [wording.reworded(each, names) for each in reasons] == [
        "Claude (for Ada (QA)) replied last",
        *reasons[1:],
    ]


def test_every_state_has_a_plain_label():
    states = ["contested", "reopened", "resolved", "applied"]
    assert [*map(wording.state_label, states)] == ["Open", "Reopened", "Agreed", "Done"]


@pytest.mark.parametrize(
    ("moment", "label", "phrase"),
    [
        (NOW.replace(minute=0), "00:00", "at 00:00"),
        (NOW.replace(day=2, hour=23), "2 May, 23:05", "on 2 May at 23:05"),
        (NOW.replace(day=4), "4 May, 00:05", "on 4 May at 00:05"),
        (NOW.replace(year=2025), "3 May 2025, 00:05", "on 3 May 2025 at 00:05"),
    ],
)
def test_a_time_has_its_date_unless_that_is_today(moment, label, phrase):
    assert (wording.time_label(moment, NOW), wording.time_phrase(moment, NOW)) == (label, phrase)


def test_a_sentence_for_people_crosses_the_wire_beside_the_released_one():
    sent = Conflict("approve with Anyway", plain="some are not done", threads=["t"]).to_wire()
    assert sent == {"Error": "approve with Anyway", "Plain": "some are not done", "Threads": ["t"]}
    back = ConsensusError.from_wire(409, sent)
    assert (back.plain, back.extra) == ("some are not done", {"Threads": ["t"]})
    assert Conflict("no").to_wire() == {"Error": "no"}
