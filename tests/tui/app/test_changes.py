"""Nobody approves a change that the app did not show them."""

import re

import pytest
from textual import events

from consensus_core import Edit
from consensus_core.operations.plans import applying
from support import teams

pytestmark = pytest.mark.anyio

JOBS = """# Jobs

A job times out after **five minutes**. It is then marked failed.

See [the runbook](https://ops.test/a) for 1,800 s limits.

Workers log to stderr.
"""
COSTS = "\n## Costs\n\nAbout 40 a month.\n"
SMALL = (80, 24)


@pytest.fixture
def submit(agent):
    def submit(*changes, text=JOBS):
        for old, new in changes:
            text = text.replace(old, new)
        return agent.submit(project="Default", key="k", text=text).id

    return submit


@pytest.fixture
def plan(submit):
    return submit()


def card(ui):
    """Read the open card as running text."""
    lines = (line.rpartition("│▌")[2] for line in ui.lines if re.search("│▌ ", line))
    return " ".join(re.sub("[│▏▁-▇]", " ", " ".join(lines)).split())


async def reads(ui, *phrases):
    await ui.until(lambda: all(each in card(ui) for each in phrases))


def standings(me, plan):
    return [change.standing for change in me.unreviewed(id=plan).changes]


async def test_flags_outlast_any_visit_until_the_plan_is_marked(terminal, me, submit, plan, thread):
    submit(("five", "ten"), ("marked failed", "deleted"))
    me.write_text(id=plan, edits=[Edit("stderr", "syslog")], revision=2)
    for keys in (["h", "escape"], ["d", "escape"]):
        async with terminal(plan) as ui:
            await ui.press(*keys)
            await ui.sees("3 changes since revision 1 · 1 unasked", "! A job", "+ Workers")
    async with terminal(plan) as ui:
        await ui.sees("1 unasked")
        await ui.press("d")
        await ui.sees("not asked for", "for “Too short.”", "your own edit")
        await ui.press("escape", "u")
        await ui.sees("not asked for", "Mark as reviewed")
        await ui.press("right", "enter")
        await ui.loses("unasked")
    assert me.read_plan(id=plan).baseline == 3


async def test_words_that_miss_their_field_press_no_key(terminal, me, agent, plan, thread):
    agent.reply(id=plan, thread=thread, text="Ten?", edits=[Edit("five", "ten")])
    async with terminal(plan) as ui:
        await ui.press("n")
        await reads(ui, "Ten?")
        for letter in "bad":
            ui.app.post_message(events.Key(letter, letter))
        await ui.sees("No field is open")
        assert (me.read_plan(id=plan).revision, ui.text.count("No field")) == (1, 1)
        await ui.press("right", "a")
        await ui.until(lambda: me.read_plan(id=plan).revision == 2)


async def test_the_count_is_in_view_wherever_the_text_is_scrolled(terminal, submit):
    long = JOBS + "".join(f"\nStep {number} is done.\n" for number in range(60))
    async with terminal(submit(text=long), size=SMALL) as ui:
        await ui.press("end")
        await ui.sees("Step 59")
        submit(("stderr", "syslog"), text=long)
        await ui.sees("1 unasked", "Step 59")


async def test_a_card_shows_the_change_beside_it_in_the_inbox_too(terminal, submit, plan, thread):
    submit(("five", "ten"), ("marked failed", "silently deleted"))
    async with terminal() as ui:
        await ui.press("j")
        await reads(ui, "five ten", "beside this passage", "marked failed silently deleted")
        await ui.press("enter")
        await ui.sees("All threads (1)")
        await reads(ui, "beside this passage", "not asked for")
        assert "**" not in ui.text


async def test_a_change_is_linked_to_a_thread_on_the_whole_plan_and_unlinked(
    terminal, me, submit, plan
):
    me.thread(id=plan, text="Add costs.")
    submit(("stderr", "syslog"), text=JOBS + COSTS)
    async with terminal(plan) as ui:
        await ui.press("j")
        await reads(ui, "Is one of these for this thread?", "stderr syslog", "About 40 a month.")
        await ui.choose("i", "costs")
        await reads(ui, "linked a change", "About 40")
        await ui.sees("a Accept change", "1 unasked")
        assert standings(me, plan) == ["unasked", "asked"]
        await ui.choose("I", "costs")
        await ui.sees("2 unasked")
        assert "a Accept change" not in ui.text


async def test_a_claim_is_the_agents_word_until_it_is_accepted(terminal, me, agent, submit, plan):
    agent.claim_change(id=plan, thread=me.thread(id=plan, text="Add costs.").id, quote="Costs")
    submit(text=JOBS + COSTS)
    async with terminal(plan) as ui:
        await ui.sees("1 claimed", "? About 40")
        await ui.press("A")
        await ui.sees("Claude says this is for “Add costs.”")
        await ui.press("escape", "n")
        await reads(ui, "claims a change")
        assert card(ui).count("About 40") == 1
        await ui.press("a")
        await ui.sees("+ About 40")
        await reads(ui, "applied it")
        assert card(ui).count("About 40") == 1
    assert standings(me, plan) == ["asked"]


@pytest.mark.parametrize(("key", "word"), [("a", "syslog"), ("U", "stderr")])
async def test_a_suggestion_stays_on_offer_under_a_later_reply(
    terminal, me, agent, plan, key, word
):
    thread = me.thread(id=plan, edits=[Edit("stderr", "`syslog`")]).id
    agent.reply(id=plan, thread=thread, text="Well.\n\n" * 20 + "fine")
    async with terminal(plan, size=SMALL) as ui:
        await ui.press("n")
        await reads(ui, "fine Still suggested: stderr syslog")
        await ui.sees("a Apply wording", "U Close without it")
        await ui.press(key)
        await ui.until(lambda: me.read_plan(id=plan).threads[0].applied)
    assert word in me.read_plan(id=plan).text


async def test_a_change_that_was_undone_is_not_on_offer(terminal, me, submit, plan, thread):
    submit(("five minutes", "one hour"))
    me.write_text(id=plan, text=JOBS, revision=2)
    async with terminal(plan) as ui:
        await ui.press("j")
        await reads(ui, "no longer in the text")
        assert {"Close as is"} == {"Close as is", "Accept change"} & {*await ui.commands()}
        await ui.press("a")
        await reads(ui, "Accepted, with no change")


async def test_an_apply_stored_without_its_wording_still_shows_it(
    terminal, me, agent, plan, thread, monkeypatch
):
    stored = applying._applied  # noqa: SLF001
    monkeypatch.setattr(applying, "_applied", lambda *given: stored(*given[:3], ()))
    me.resolve(id=plan, thread=thread)
    done = agent.apply(id=plan, thread=thread, outcome="Ok.", edits=[Edit("five", "9")], revision=1)
    me.mark_reviewed(id=plan, revision=2)
    assert done.thread.applied.shown == ()
    async with terminal(plan) as ui:
        await ui.press("j")
        await reads(ui, "after five 9 minutes")


async def test_approve_from_the_inbox_shows_every_flagged_change_first(terminal, me, submit):
    steps = JOBS + "".join(f"\nStep {number} takes one try.\n" for number in range(8))
    plan = submit(text=steps)
    submit(("test/a", "test/b"), ("1,800", "3,600"), ("one try", "two tries"), text=steps)
    async with terminal(size=SMALL) as ui:
        await ui.press("A")
        await ui.sees(
            "Approve revision 2", "9 unasked", "1,800 3,600", "In the markdown", "Approve "
        )
        shown = ui.text
        while "Step 7 takes one try two tries" not in ui.text:
            assert me.read_plan(id=plan).plan.sign_off is None
            top = ui.app.screen.query_one("Pager").in_view.start
            await ui.press("ctrl+s")
            await ui.sees("more to read")
            await ui.until(lambda top=top: ui.app.screen.query_one("Pager").in_view.start > top)
            await ui.pilot.pause()
            shown += ui.text
        assert all(f"Step {number} takes one try two tries" in shown for number in range(8))
        await ui.press("ctrl+s")
        await ui.sees("Approved revision 2.")


async def test_keys_typed_ahead_approve_no_flagged_change(terminal, network, me, submit, plan):
    submit(("stderr", "syslog"))
    async with terminal(plan) as ui:
        await ui.sees("1 unasked")
        network.reads.clear()
        await ui.press("A")
        await ui.sees("Approve revision 2")
        await ui.press("ctrl+s")
        submit(("stderr", "nowhere"))
        network.mend()
        await ui.sees("stderr syslog")
        assert "changed since revision" not in ui.text
        await ui.press("ctrl+s")
        await ui.sees("The text changed since revision 2")
    assert me.read_plan(id=plan).plan.sign_off is None


async def test_an_approval_that_is_not_enough_says_who_is_awaited(terminal, me, team, plan):
    me.request_review(id=plan, reviewers=["member"])
    team.member.sign_off(id=plan, verdict="revise", revision=1)
    me.write_text(id=plan, edits=[Edit("five", "ten")], revision=1)
    name = me.read_user(id="member").user.display
    async with terminal(plan) as ui:
        await ui.press("A")
        await ui.sees(f"will still wait for {name}")
        await ui.press("ctrl+s")
        await ui.sees(f"still waits for {name}", "In review")


async def test_a_plan_that_was_sent_back_is_in_its_authors_inbox(terminal, me, team):
    plan = team.member.create_plan(project="Default", title="Mine", text=JOBS).id
    me.sign_off(id=plan, verdict="revise", revision=1, note="Too vague.")
    async with terminal(token=teams.token_for(me, "member", "app")) as ui:
        await ui.sees("1 waiting", "sent back revision 1", "Too vague.")
        await ui.press("enter")
        await ui.sees("A job times out")


async def test_an_approval_can_let_the_agent_edit_and_a_go_ahead_is_shown(terminal, me, agent):
    def submit():
        return agent.submit(project="Default", key="m", text=JOBS, modes=["accept-edits"]).id

    agent.record_go_ahead(id=(plan := submit()))
    async with terminal(plan) as ui:
        await ui.sees("Went ahead without approval")
        submit()
        await ui.sees("In review")
        await ui.press("A")
        await ui.sees("[ ] Let the agent edit files without asking")
        await ui.press("tab", "space", "ctrl+s")
        await ui.sees("Approved revision 1.")
    assert me.read_plan(id=plan).plan.sign_off.mode == "accept-edits"
