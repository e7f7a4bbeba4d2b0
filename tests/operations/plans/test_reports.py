import base64
import re

import pytest

from consensus_core import Edit, Invalid


def test_a_report_numbers_whole_plan_threads_then_by_position_then_the_detached(me, plan):
    for quote in ("oldest entry", "Friday", "five minutes", None):
        me.thread(id=plan, text=f"On {quote}.", anchor=quote)
    me.write_text(id=plan, edits=[Edit("The oldest entry goes first.", "")], revision=1)
    me.create_plan(title="Warm-up", text="Load the top ten.", parent=plan)
    for report in (me.report(id=plan), me.report_markdown(id=plan)):
        assert re.findall(r"On (\w[\w ]+)\.", report) == [
            "None",
            "five minutes",
            "Friday",
            "oldest entry",
        ]
        assert report.index("Subplan of Cache") < report.index("Load the top ten.")
    assert (
        '<mark class="contested">five minutes</mark><sup class="mark-label" data-label="2">'
        in me.report(id=plan)
    )


def test_nothing_that_users_wrote_becomes_markup(me):
    attack = (
        "<script>x</script><img src=x onerror=y> [a](javascript:z) ![b](http://tracker.test/p.png)"
    )
    plan = me.create_plan(title=attack, text=attack).id
    me.thread(id=plan, text=attack, anchor="<script>x")
    me.sign_off(id=plan, verdict="revise", revision=1, note=attack)
    assert not re.search(r'<script|<img|href="javascript', me.report(id=plan))


def test_a_document_has_no_report(me):
    with pytest.raises(Invalid, match="document"):
        me.report(id=me.create_plan(title="Notes", kind="document").id)


@pytest.mark.parametrize(
    "opening", ["# Cache", "## *cache*", "Cache\n=====", "\ufeff---\r\nby: me\r\n---\r\n# Cache"]
)
def test_a_title_that_opens_the_text_is_given_once(me, opening):
    plan = me.create_plan(title="Cache", text=f"{opening}\n\nFive minutes.\n\n## Costs").id
    for report in (me.report(id=plan).partition("<body>")[2], me.report_markdown(id=plan)):
        assert [report.lower().count(each) for each in ("cache", "five", "costs")] == [1, 1, 1]
        assert ("by: me" in report) == ("by: me" in opening)


def test_another_heading_stays_and_a_thread_on_the_title_keeps_its_mark(me):
    other = me.create_plan(title="Cache", text="# Why\n\n# Cache").id
    assert me.report(id=other).count("<h1") == 3
    plan = me.create_plan(title="Cache", text="# Cache\n\nFive minutes.").id
    me.thread(id=plan, text="Rename it.", anchor="Cache")
    assert re.search(r'<header><h1>\s*<mark class="contested">Cache</mark>', me.report(id=plan))


def test_diagrams_are_drawn_into_the_report_and_marks_after_them_stay_in_place(me):
    diagram = "```mermaid\ngraph TD\nCart-->Pay\n```"
    plan = me.create_plan(title="P", text=f"{diagram}\n\n```mermaid\n?\n```\n\nShip on Friday.").id
    me.thread(id=plan, text=diagram, anchor="Friday")
    me.thread(id=plan, text="Why?", anchor="Cart")
    report = me.report(id=plan)
    pictures = re.findall(r'src="data:image/svg\+xml;base64,([^"]+)"', report)
    assert [b"Pay" in base64.b64decode(each) for each in pictures] == [True, True]
    assert re.findall(r"<mark[^>]*>(.*?)</mark>", report) == ["Cart", "Friday"]
    assert (report.count('class="undrawn"'), "://" in report) == (1, False)
