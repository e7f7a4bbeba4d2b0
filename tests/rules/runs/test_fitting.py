import pytest

from consensus_core import Invalid
from consensus_core.rules.runs.conversation import estimate
from consensus_core.rules.runs.fitting import Section, fit

ITEMS = [f"- item {n} {'x' * 390}" for n in range(5)]


def test_sections_keep_their_order_and_empty_ones_are_not_written():
    sections = [
        Section(heading="Later", rank=2, items=["- a", "- b"]),
        Section(heading="Empty", rank=3),
        Section(heading="Plan", rank=1, lead="Revision 1.", quoted="Text"),
    ]
    assert fit("T", sections, 1000) == (
        "# T\n\n## Later\n\n- a\n- b\n\n## Plan\n\nRevision 1.\n\n```markdown\nText\n```\n",
        (),
    )


@pytest.mark.parametrize(("keeps_last", "kept"), [(False, ITEMS[:2]), (True, ITEMS[3:])])
def test_room_goes_by_rank_and_what_is_left_out_is_listed(keeps_last, kept):
    sections = [
        Section(heading="Low", rank=2, items=["y" * 400]),
        Section(heading="High", rank=1, items=ITEMS, tool="waiting", keeps_last=keeps_last),
    ]
    text, left_out = fit("T", sections, 450)
    assert [each for each in ITEMS if each in text] == kept
    assert left_out == ("High: 3 of 5; `waiting` gives it", "Low: 1 of 1")
    assert estimate(text) <= 450


def test_a_long_text_is_cut_at_a_line_that_is_named():
    lines = "".join(f"line {n}\n" for n in range(1, 1000))
    text, (lacking,) = fit("T", [Section(heading="Plan", rank=1, quoted=lines)], 500)
    assert lacking == f"Plan: its text from line {text.count(chr(10) + 'line ') + 1} on"


def test_a_task_that_cannot_fit_is_refused_and_not_cut():
    with pytest.raises(Invalid, match="raise Context"):
        fit("T", [Section(heading="Task", items=ITEMS)], 450)
