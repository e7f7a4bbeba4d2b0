import pytest

from consensus_core.rules.councils import chairing
from support.values.councils import ADA, CHAIR, record, said, stance


@pytest.mark.parametrize(
    ("about", "asked"),
    [({"plan": "pln"}, True), ({"plan": "pln", "thread": "thr"}, False), ({}, False)],
)
def test_the_chairman_is_asked_for_concerns_about_a_whole_plan_only(about, asked):
    assert ("CONCERN:" in chairing.ask(record(**about)).prompt) is asked


def test_each_distinct_concern_and_each_dealbreaker_is_listed():
    lines = "CONCERN: “five minutes” | Too short.\nCONCERN: No rollback.\nCONCERN: No rollback."
    council = record(
        said("final", ADA, f"Unsafe.\n{stance('revise', 'high', 'yes')}"),
        said("verdict", CHAIR, lines),
        members=(ADA,),
    )
    assert list(chairing.concerns(council)) == [
        ("five minutes", "Too short."),
        (None, "No rollback."),
        (None, "A dealbreaker for Ada: Unsafe."),
    ]
