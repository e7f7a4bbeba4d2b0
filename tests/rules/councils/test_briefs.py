from consensus_core.rules.councils.briefs import brief
from support import PLAN
from support.values import NAMES
from support.values.plans import plan, thread


def test_a_council_on_a_thread_gets_the_passage_and_the_discussion_before_the_plan():
    text = brief(plan(), PLAN * 200, thread("member", on="five minutes"), NAMES, 1000)
    assert "## The passage\n\n```\nfive minutes\n```" in text
    assert "Member, 2026-01-01T00:00:00.000Z:\n```\nWhy?" in text
    assert "- Its text: its text from line" in text
