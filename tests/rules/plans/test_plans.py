import pytest

from consensus_core import Conflict
from consensus_core.rules.plans import plans
from consensus_core.rules.text.visible import Span
from support.values.plans import plan, sign_off


def test_an_archived_plan_is_not_written():
    plans.check_writable(plan())
    with pytest.raises(Conflict, match="archived"):
        plans.check_writable(plan(archived=True))


def test_a_document_has_no_threads():
    plans.check_is_plan(plan(), "threads")
    with pytest.raises(Conflict, match="a document has no threads"):
        plans.check_is_plan(plan(state=None), "threads")


def test_a_stale_or_missing_revision_is_refused_with_the_current_one():
    assert plans.stale(plan(revision=4), 3, "edit").to_wire() == {
        "Error": "the text changed since revision 3; reload and edit again",
        "Revision": 4,
    }
    assert plans.stale(plan(revision=4), None, "apply").extra.keys() == {"Revision", "Problems"}


def test_only_the_last_whole_verdict_is_current():
    signed = plan().with_sign_offs(sign_off("revise"), sign_off(at=1), sign_off(at=2, partial=True))
    assert [each.current for each in signed.sign_offs] == [False, True, False]
    assert signed.sign_off == sign_off(at=1)


def test_lines_count_from_one_and_include_the_last():
    lines = plans.Lines.of(Span(2, 4))
    assert lines == plans.Lines(3, 4)
    assert [n for n in range(6) if lines.overlaps(Span(n, n + 1))] == [2, 3]
