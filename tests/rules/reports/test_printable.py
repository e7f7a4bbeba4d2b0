from consensus_core.rules.reports.printable import page
from support.values.reports import outlined, reviewed


def test_passages_are_marked_and_numbered_and_a_suggestion_is_a_diff():
    html = page([reviewed()])
    assert '<mark class="contested">Friday</mark><sup class="mark-label" data-label="2">' in html
    assert "First on “Ship”" in html
    assert "<del>Friday</del><ins>Monday</ins>" in html


def test_what_people_wrote_stays_text():
    html = page([reviewed()])
    assert "<title>&lt;b&gt;*Cache*</title>" in html
    assert "<script>" not in html


def test_a_plan_with_no_threads_or_verdicts_has_no_empty_headings():
    assert "<h2>Threads" in page([reviewed()])
    assert "<h2>Threads" not in page([outlined()])
