"""Answering a held action."""

import pytest

from support.governance import diff_of, guard

pytestmark = pytest.mark.anyio


async def test_a_held_action_is_read_whole_and_only_a_chosen_answer_counts(terminal, me):
    guard(
        me.as_service("Claude"),
        "code_merge",
        {"diff": diff_of("auth.py", "[b]x\x1b[2J")},
        runId="r1",
    )
    async with terminal(size=(80, 30)) as ui:
        await ui.sees("Approval", "Code merge", "asks to merge code", "the sensitive file auth.py")
        await ui.press("enter")
        await ui.sees("+[b]x", "Ask for a rewrite")
        assert "\x1b" not in ui.text
        await ui.press("enter")
        await ui.sees("Enter shows it whole")
        assert me.approval_wait(run_id="r1", wait=0).approval.received_votes == ()
        await ui.press("enter")
        await ui.sees("Ask for a rewrite")
        await ui.press("right", "enter")
        await ui.sees("Nothing waits on you")
    assert me.approval_wait(run_id="r1").reason == "user said YES"
