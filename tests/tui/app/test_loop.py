"""The review loop, with a second client as the agent."""

import asyncio

import pytest

from consensus_core import Edit
from consensus_tui.app.widgets import thread_panel
from support import PLAN, teams

pytestmark = pytest.mark.anyio


def threads(me, plan):
    return me.list_threads(id=plan).threads


async def test_a_plan_goes_from_submission_to_approval_at_80_by_24(terminal, me, agent):
    async with terminal(size=(80, 24)) as ui:
        await ui.sees("Nothing waits on you")
        plan = agent.submit(project="Default", key="cache", text=PLAN).id
        await ui.sees("1 waiting", "Cache · Default")
        await ui.press("n", "enter")
        await ui.sees("Entries live for five minutes.", "In review")

        await ui.press("down", "down", "v", "right", "right", "right", "shift+right", "c")
        await ui.paste("Too short.")
        await ui.press("ctrl+s")
        (thread,) = await ui.until(lambda: threads(me, plan))
        assert (thread.anchor.text, thread.replies[0].text) == ("five minutes", "Too short.")

        agent.reply(id=plan, thread=thread.id, text="Ten, then?")
        await ui.sees("Ten, then?", "Your turn", "e Resolve")
        await ui.press("e")
        await ui.sees("It waits to be applied.")
        edits = [Edit("five", "ten"), Edit("Friday", "Monday")]
        agent.apply(id=plan, thread=thread.id, outcome="Doubled.", edits=edits, revision=1)
        await ui.sees("Entries live for ten minutes.", "five ten")
        await ui.sees("away from", "Friday Monday")

        await ui.press("A")
        await ui.paste("Go ahead.")
        await ui.sees("1 unasked · PgUp")
        await ui.press("ctrl+s")
        await ui.sees("Approved", "approved revision 2")
    verdict = agent.read_plan(id=plan).plan.sign_off
    assert (verdict.verdict, verdict.revision, verdict.note) == ("approve", 2, "Go ahead.")


async def test_what_waits_is_answered_in_place_and_each_action_lands_on_the_next(
    terminal, me, agent, plan
):
    other = me.create_plan(title="Queue", text="Retry twice.").id
    agent.thread(id=plan, anchor="Friday", edits=[Edit("Friday", "Monday")])
    agent.thread(id=plan, anchor="oldest", text="Or the least used?")
    agent.thread(id=other, anchor="twice", text="Why twice?", question=True)
    async with terminal() as ui:
        for left in (3, 2, 1):
            await ui.sees(f"{left} waiting")
            subject = await ui.until(lambda: ui.pane.subject)
            if subject.thread.question:
                await ui.press("r")
                await ui.paste("Once is flaky.")
                await ui.press("ctrl+s")
            else:
                await asyncio.sleep(0.5)  # any sooner would be a doubled key
                await ui.press("a" if subject.thread.replies[0].edits else "e")
        await ui.sees("Nothing waits on you")
    assert [each.state for each in threads(me, plan)] == ["applied", "resolved"]
    assert "Ship on Monday." in me.read_plan(id=plan).text
    assert threads(me, other)[0].replies[-1].text == "Once is flaky."


async def test_a_question_and_a_suggestion_carry_their_passage(terminal, me, plan):
    async with terminal(plan) as ui:
        await ui.press("down", "q")
        await ui.paste("Why a cache?")
        await ui.press("ctrl+s")
        await ui.until(lambda: ui.pane.subject)
        await ui.press("down", "down", "s")
        await ui.sees("Entries live for **five minutes**.")
        await ui.press("ctrl+s")
        await ui.sees("Change the wording first.")
        await ui.paste(" At most.")
        await ui.press("ctrl+r")
        await ui.sees("a Apply wording")
        await ui.press("a")
        await ui.sees("Revision 2")
    question, suggestion = threads(me, plan)
    assert (question.question, question.anchor.text) == (True, "Cache")
    assert suggestion.state == "applied"
    assert me.read_plan(id=plan).text == PLAN.replace("**.", "**. At most.")


async def test_nobody_agrees_to_a_reply_or_a_revision_that_they_were_not_shown(
    terminal, network, me, agent, plan, thread
):
    agent.reply(id=plan, thread=thread, text="Ten?")
    async with terminal(plan) as ui:
        await ui.press("n")
        network.writes.clear()
        await ui.press("e")
        await ui.until(lambda: network.held)
        agent.reply(id=plan, thread=thread, text="Or drop the cache.")
        network.mend()
        await ui.sees("newer reply", "Or drop the cache.")
        assert threads(me, plan)[0].state == "contested"

        await ui.press("A")
        await ui.sees("Approve revision 1", "Approve over 1 thread not yet done")
        await ui.press("ctrl+s")
        await ui.sees("Tick the box")
        agent.write_text(id=plan, edits=[Edit("Friday", "Sunday")], revision=1)
        await ui.press("space", "ctrl+s")
        await ui.sees("The text changed since revision 1")
    assert me.read_plan(id=plan).plan.sign_off is None


async def test_a_last_word_that_is_out_of_view_is_shown_before_it_can_be_agreed_to(
    terminal, me, agent, plan, thread
):
    agent.reply(id=plan, thread=thread, text="A reason.\n\n" * 20 + "So drop the cache.")
    async with terminal(size=(80, 24)) as ui:
        await ui.sees("So drop the cache.")
        await ui.press("home")
        await ui.loses("So drop the cache.")
        await ui.press("e")
        await ui.sees("So drop the cache.", "Press again")
        assert threads(me, plan)[0].state == "contested"
        await ui.press("e")
        await ui.until(lambda: threads(me, plan)[0].state == "resolved")


async def test_keys_that_arrive_together_neither_settle_unseen_threads_nor_lose_typing(
    terminal, me, agent, plan
):
    for words in ("five", "oldest", "Friday"):
        agent.thread(id=plan, anchor=words, text="Sure?")
    async with terminal(plan) as ui:
        ui.burst(["n", "r", *"agreed", "ctrl+s"])
        await ui.until(lambda: ui.pane.subject and ui.pane.subject.thread.anchor.text == "oldest")
        ui.burst("ee")
        await ui.until(lambda: ui.pane.subject.thread.anchor.text == "Friday")
    first, second, third = threads(me, plan)
    assert first.replies[-1].text == "agreed"
    assert [each.state for each in (first, second, third)] == ["contested", "resolved", "contested"]


async def test_a_doubled_key_does_not_settle_the_thread_that_comes_next(
    terminal, me, agent, plan, monkeypatch
):
    monkeypatch.setattr(thread_panel, "_DOUBLED_KEY_SECONDS", 600)
    for words in ("five", "Friday"):
        agent.thread(id=plan, anchor=words, text="Sure?")
    async with terminal(plan) as ui:
        await ui.press("n", "e")
        await ui.until(lambda: ui.pane.subject and ui.pane.subject.thread.anchor.text == "Friday")
        await ui.press("e", "r")
        await ui.sees("Reply to Claude")
    assert [each.state for each in threads(me, plan)] == ["resolved", "contested"]


async def test_a_detached_thread_is_found_by_the_filter_and_moved(terminal, me, plan, thread):
    me.thread(id=plan, anchor="Ship", text="Which build?")
    me.write_text(id=plan, edits=[Edit("Entries live for **five minutes**.\n\n", "")], revision=1)
    async with terminal(plan) as ui:
        await ui.choose("f", "detached")
        await ui.sees("Detached (1)", "Too short.")
        assert "Which build?" not in ui.text
        await ui.press("j", "m", "down", "down", "down", "enter")
        await ui.sees("All threads (2)", "Started on “five minutes”")
    assert threads(me, plan)[0].anchor.text == "The oldest entry goes first."


async def test_a_round_shows_what_nobody_asked_for_and_is_accepted_at_once(terminal, me, agent):
    plan = agent.submit(project="Default", key="cache", text=PLAN).id
    me.thread(id=plan, anchor="five minutes", text="Too short.")
    async with terminal(plan) as ui:
        await ui.press("S")
        await ui.sees("Send back revision 1")
        await ui.press("ctrl+s")
        await ui.sees("Sent back")
        second = PLAN.replace("five", "ten").replace("Friday", "Sunday")
        agent.submit(project="Default", key="cache", text=second)
        await ui.sees("2 changes since revision 1 · 1 unasked", "+ Entries", "! Ship on Sunday")
        await ui.press("right_square_bracket", "right_square_bracket")
        assert ui.picked == "Ship on Sunday."
        await ui.press("C")
        await ui.sees("Accept what the agent changed for 1 thread?")
        await ui.press("enter")
        await ui.sees("Done")
        await ui.choose("T", "work")
        await ui.sees("Filed in the project as Working.", "In review")
    async with terminal(plan) as ui:
        await ui.sees("2 changes since revision 1")


async def test_any_two_revisions_are_compared(terminal, me, agent, plan, thread):
    me.resolve(id=plan, thread=thread)
    agent.apply(id=plan, thread=thread, outcome="Done.", edits=[Edit("five", "ten")], revision=1)
    me.write_text(id=plan, edits=[Edit("Friday", "Monday")], revision=2)
    me.mark_reviewed(id=plan, revision=3)
    async with terminal(plan) as ui:
        await ui.press("h")
        await ui.sees("Revision 2 to 3: 1 change", "Friday Monday", "your own edit")
        await ui.press("down", "down", "space", "up", "up")
        await ui.sees("Revision 1 to 3: 2 changes", "changed · for “Too short.”", "five ten")
        await ui.press("escape")
        await ui.sees("All threads (1)")


@pytest.mark.parametrize(
    ("login", "offered"),
    [
        ("watcher", set()),
        ("member", {"Reply", "Comment", "Edit", "New plan"}),
        ("lead", {"Reply", "Comment", "Edit", "New plan", "Resolve", "Approve", "Archive"}),
    ],
)
async def test_a_role_is_offered_only_what_it_may_do(terminal, me, plan, thread, login, offered):
    me.create_user(type="user", login=login, email=f"{login}@example.com")
    me.set_role(project="Default", id=login, role=teams.ROLES[login])
    writes = {
        "Reply",
        "Comment",
        "Edit",
        "New plan",
        "Resolve",
        "Approve",
        "Archive",
        "New project",
    }
    async with terminal(plan, token=teams.token_for(me, login)) as ui:
        await ui.press("j")
        await ui.sees("Too short.")
        assert writes & set(await ui.commands()) == offered
