"""A set of files in the app: one review, with links that can be followed."""

import pytest

from support import sets

pytestmark = pytest.mark.anyio


@pytest.fixture
def ids(me, agent):
    return sets.second_round(me, agent)


async def test_a_set_lists_each_file_and_its_keys_cover_them_all(terminal, me, ids):
    async with terminal(ids.lead) as ui:
        await ui.sees(
            "5 changes since revision 1 · 4 unasked",
            "Picture flow.png, changed",
            "notes.md new file",
            "spec.md 1 unasked · 1 open thread",
            "your turn · “Too short.”",
            "tasks.md 0 of 2 done",
        )
        assert "Edit" not in await ui.commands()
        await ui.press("h")
        await ui.sees("spec.md: Line 3, changed · for “Too short.”", "notes.md: Whole file, added")
        await ui.press("escape", "C")
        await ui.sees("for 1 thread?")
        await ui.press("enter")
        await ui.loses("open thread")
        await ui.press("u")
        await ui.sees("Mark as reviewed")
        await ui.press("right", "enter")
        await ui.loses("unasked")
        await ui.loses("new file")
    assert (me.read_set(id=ids.lead).unapplied, me.unreviewed(id=ids.spec).changes) == ((), ())


async def test_a_verdict_from_a_file_shows_the_whole_set_and_is_pinned(terminal, me, agent, ids):
    async with terminal(ids.tasks) as ui:
        await ui.sees("tasks.md is a file of 012-export", "In review · 0 of 2 done")
        assert not {"Move", "Archive"} & (await ui.commands()).keys()
        await ui.press("A")
        await ui.sees("Approve revision 2", "Open in spec.md: “Too short.”", "XML", "Finance asked")
        agent.write_text(id=ids.notes, text="Nobody asked.\n", revision=1)
        await ui.press("ctrl+s", "space", "ctrl+s")
        await ui.sees("The text changed since revision 2")
        assert me.read_plan(id=ids.lead).plan.sign_off.verdict == "revise"
        await ui.press("escape")
        await ui.until(lambda: ui.pane.reading.judged.revision == 3)
        await ui.press("A")
        await ui.sees("Approve revision 3", "Nobody asked.")
        await ui.press("ctrl+s", "space", "ctrl+s")
        await ui.sees("approved revision 3 of the set")


async def test_a_verdict_offers_the_drafts_on_another_file(terminal, me, ids):
    async with terminal(ids.tasks) as ui:
        await ui.press("c")
        await ui.paste("Which route?")
        await ui.press("escape")
        await ui.choose("g", "notes")
        await ui.sees("All of this file is new")
        await ui.press("S")
        await ui.sees("Send your drafts first?")
        await ui.press("enter")
        await ui.sees("Open in tasks.md: “Which route?”")


async def test_a_link_opens_its_file_at_the_heading_or_says_where_it_leads(terminal, ids):
    async with terminal(ids.design) as ui:
        await ui.sees("[image: Flow, flow.png]", "Picture flow.png, changed")
        await ui.press("down", "down", "down", "enter")
        await ui.sees("Where this link leads", f"{sets.WEB}/blob/main/shop/orders.py")
        await ui.press("escape", "down", "enter")
        await ui.sees("It leads outside the repository.")
        await ui.press("escape", "up", "up", "enter")
        await ui.sees("Second plan.")
        assert (ui.pane.plan, ui.picked, "First plan." in ui.text) == (ids.spec, "Plan", False)


async def test_the_inbox_names_a_files_thread_by_its_set_and_path(terminal, ids):
    async with terminal() as ui:
        await ui.sees("012-export · Default", "012-export/spec.md · Default")


async def test_a_removed_file_counts_only_while_it_is_under_its_set(terminal, me, agent):
    async with terminal(sets.with_files_taken_away(me, agent).lead) as ui:
        await ui.sees("design.md removed · 1 open thread", "changes since revision 1")
        await ui.press("A")
        await ui.sees("Approve over 1 thread not yet done", "Open in design.md")
