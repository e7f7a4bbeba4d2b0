"""Drafts, edits that meet, and a server that is slow or gone."""

import shlex
import sys

import pytest

import consensus_core
from consensus_core import Edit
from support import PLAN, servers, terminals

pytestmark = pytest.mark.anyio


async def test_drafts_survive_quitting_until_they_are_sent_or_discarded(
    terminal, home, me, plan, thread
):
    async with terminal(plan) as ui:
        await ui.press("down", "c")
        await ui.paste("A comment")
        await ui.press("escape", "E")
        await ui.paste("An edit\n")
        await ui.press("escape", "j", "r")
        await ui.paste("A reply")
    async with terminal(plan) as ui:
        await ui.sees("c resumes your draft", "E resumes your edit")
        await ui.press("j", "r")
        await ui.sees("A reply")
        await ui.press("ctrl+t")
        await ui.sees("Discard what you wrote?")
        await ui.press("right", "enter")
        await ui.loses("A reply")
        await ui.press("c", "ctrl+s")
        await ui.sees("All threads (2)")
        await ui.press("E")
        await ui.sees("Not saved")
        await ui.press("ctrl+s")
        await ui.sees("Revision 2")
    whole = me.read_plan(id=plan)
    said = [(each.anchor.text, [r.text for r in each.replies]) for each in whole.threads]
    assert said == [("five minutes", ["Too short."]), ("Cache", ["A comment"])]
    assert whole.text == f"An edit\n{PLAN}"
    assert list(home.glob("drafts/*/*")) == []


async def test_a_slow_post_holds_nothing_up_and_a_lost_answer_does_not_post_twice(
    terminal, network, me, plan, thread
):
    async with terminal(plan) as ui:
        await ui.press("j", "r")
        await ui.paste("Once.")
        network.loses_answers = True
        await ui.press("ctrl+s")
        await ui.sees("answered 502")

        network.mend()
        network.writes.clear()
        await ui.press("ctrl+s")
        await ui.sees("Sending…")
        await ui.paste("And more")
        await ui.sees("Once.And more")
        network.mend()
        await ui.until(lambda: ui.pane.composer.draft.text == "And more")
    assert [r.text for r in me.read_plan(id=plan).threads[0].replies] == ["Too short.", "Once."]


async def test_a_lost_server_is_shown_and_is_caught_up_with_on_another_port(home, me, agent, plan):
    with servers.in_process(home) as first:
        async with terminals.terminal(plan) as ui:
            first.kill()
            await ui.sees("Offline")
            agent.thread(id=plan, anchor="Friday", text="Said meanwhile.")
            await ui.press("down")
            assert ui.picked == "Cache"
            with servers.in_process(home):
                await ui.sees("Said meanwhile.", "1 waiting")
                assert "Offline" not in ui.text


async def test_a_load_that_fails_is_tried_again_with_no_further_event(
    terminal, network, agent, plan
):
    async with terminal(plan) as ui:
        agent.thread(id=plan, text="First.")
        await ui.sees("First.", "1 waiting")
        network.is_down = True
        agent.thread(id=plan, text="Second.")
        await ui.until(lambda: network.failed > 2)
        network.mend()
        await ui.sees("Second.", "2 waiting")


async def test_with_no_server_it_opens_the_database_and_is_still_live(me, agent, plan):
    assert consensus_core.Home().server() is None
    async with terminals.terminal(plan) as ui:
        agent.thread(id=plan, anchor="Friday", edits=[Edit("Friday", "Monday")])
        await ui.sees("1 waiting", "Your turn")
        await ui.press("n", "a")
        await ui.sees("Ship on Monday.")


async def test_an_edit_is_merged_and_at_a_conflict_the_writer_chooses(terminal, me, agent):
    text = "Keep five.\r\n\r\nOdd \x1b\x0c\u2028␛ marks stay.\r\n\r\nShip on Friday"
    plan = me.create_plan(title="Windows", text=text).id
    async with terminal(plan) as ui:
        await ui.press("E")
        await ui.paste("First.\n\n")
        await ui.press("pagedown", "end", "ctrl+w")
        await ui.paste("Monday")
        assert "\x1b" not in ui.text
        agent.write_text(id=plan, edits=[Edit("five", "ten"), Edit("Friday", "Sunday")], revision=1)
        await ui.press("ctrl+s")
        await ui.sees("Someone changed the same words (1 of 1)", "on Monday", "on Sunday")
        await ui.press("enter")
        await ui.sees("Merged with revision 2")
        await ui.press("ctrl+s")
        await ui.sees("Saved as revision 3")
    expected = f"First.\r\n\r\n{text}".replace("five", "ten").replace("Friday", "Monday")
    assert me.read_plan(id=plan).text == expected


async def test_the_users_own_editor_is_used_and_its_failure_is_told(
    terminal, me, plan, monkeypatch
):
    script = f"""
import pathlib, sys, consensus_core
file = pathlib.Path(sys.argv[1])
file.write_text(file.read_text().replace("Friday", "Monday"))
consensus_core.home().write_text(id={plan!r}, edits=[consensus_core.Edit("five", "ten")], revision=1)
"""
    async with terminal(plan) as ui:
        monkeypatch.setenv("VISUAL", "false")
        await ui.press("ctrl+g")
        await ui.sees("The editor failed", "E Edit")
        monkeypatch.setenv("VISUAL", shlex.join([sys.executable, "-c", script]))
        await ui.press("ctrl+g")
        await ui.sees("Saved as revision 3, merged")
    assert me.read_plan(id=plan).text == PLAN.replace("five", "ten").replace("Friday", "Monday")
