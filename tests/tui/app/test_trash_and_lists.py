"""The trash, and lists that go on."""

import pytest

from consensus_tui.app.screens import runs

pytestmark = pytest.mark.anyio


async def test_a_plan_is_trashed_and_restored_and_a_lost_project_is_asked_for(terminal, me, plan):
    me.create_project(name="Private")
    me.delete_plan(id=(lost := me.create_plan(title="Layoffs", project="Private").id))
    me.delete_project(project="Private")
    async with terminal(plan) as ui:
        await ui.press("D")
        await ui.sees("Moved to the trash", "Nothing waits on you")
        await ui.choose("Z", "cache")
        await ui.sees("Ship on Friday.")

        await ui.choose("Z", "layoffs")
        await ui.sees("was deleted. Restore it into")
        await ui.press("enter")
        await ui.loses("Restore it into")
        assert lost in [each.id for each in me.list_trash().plans]
        await ui.choose("Z", "layoffs")
        await ui.sees("Restore it into")
        await ui.press("down", "enter")
        await ui.until(lambda: ui.pane.plan == lost)
    assert me.read_plan(id=lost).project.name == "Default"


async def test_search_says_that_there_is_more_and_goes_on(terminal, me, plan):
    for number in range(23):
        me.thread(id=plan, text=f"Quota number {number}.")
    async with terminal() as ui:
        await ui.press("slash")
        await ui.paste("quota")
        await ui.sees("These are the first 20.")
        await ui.press("pagedown", "pagedown")
        await ui.loses("These are the first")
        assert ui.app.screen.query_one("OptionList").option_count == 23


async def test_earlier_runs_are_listed_on_request(terminal, me, plan, provider, monkeypatch):
    monkeypatch.setattr(runs, "_LISTED", 2)
    llm = me.create_llm(**provider.connection()).id
    first, *_ = (me.start_run(task="explain", llm=llm, plan=plan, text="Why?").id for _ in "abc")
    async with terminal(plan) as ui:
        await ui.press("l")
        await ui.sees("m lists earlier ones")
        await ui.press("m")
        await ui.loses("m lists earlier ones")
        await ui.press("down", "down")
        await ui.until(lambda: ui.app.screen.shown and ui.app.screen.shown.id == first)
