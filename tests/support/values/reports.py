"""Outlines of reports."""

from consensus_core import Edit
from consensus_core.rules.plans.anchors import place
from consensus_core.rules.reports.outline import section
from consensus_core.rules.text.visible import visible
from support import PLAN
from support.values import NAMES
from support.values.plans import plan, post, sign_off, thread


def outlined(*threads, text=PLAN, **fields):
    return section(plan(**fields), "Shop", text, threads, NAMES)


def reviewed():
    """An approved plan with a suggestion on reworded words, and markup wherever people write."""
    suggestion = post(text="<script>\r\n```", edits=(Edit("on Friday", "on Monday"),))
    discussion = thread(replies=(suggestion,), on="Ship")
    discussion = discussion.moved_to(visible(PLAN), place(visible(PLAN), "Friday"))
    return outlined(discussion, thread(), title="<b>*Cache*", sign_off=sign_off(note="Go."))
