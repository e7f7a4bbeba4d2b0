"""Finding plans, and arranging them."""

import pytest

from support import shape
from support.commands import run

pytestmark = pytest.mark.anyio


async def name(ui, key, typed):
    await ui.press(key)
    await ui.paste(typed)
    await ui.press("enter")
    await ui.loses("Enter saves")


async def test_a_plan_is_made_renamed_moved_archived_and_restored(terminal, me):
    def tree():
        (project,) = me.list_projects().projects
        return shape(project.items[1:]), shape(project.archive)

    async with terminal() as ui:
        await ui.press("t", "down")
        await name(ui, "F", "Later")
        await ui.until(lambda: ui.app.screen.sidebar.cursor_line > 1)
        await ui.press("N", "enter")
        await ui.sees("New plan in Later", "Title is required")
        await ui.paste("Queue")
        await ui.press("enter")
        await ui.sees("Nothing is written here yet.")
        await name(ui, "R", "Jobs")
        assert tree() == ([("Later", ["Jobs"])], [])

        await ui.choose("M", "Default")
        await ui.until(lambda: tree() == (["Later", "Jobs"], []))
        await ui.press("X")
        await ui.sees("· Archived", "▾ Archive")
        assert tree() == (["Later"], ["Jobs"])
        assert not {"Edit", "Comment", "Rename"} & set(await ui.commands())
        await ui.choose("question_mark", "restore")
        await ui.until(lambda: tree() == (["Later", "Jobs"], []))


async def test_search_and_the_tree_open_plans_and_a_deleted_one_closes(terminal, me, plan, thread):
    other = me.create_plan(title="Queue", text="Retry twice.").id
    async with terminal(size=(80, 24)) as ui:
        await ui.choose("slash", "too short")
        await ui.until(lambda: ui.pane.subject and ui.pane.subject.thread.id == thread)
        await ui.loses("Projects")
        await ui.press("t")
        await ui.sees("Projects")
        await ui.loses("All threads")
        await ui.pilot.click(offset=ui.cell("Queue"))
        await ui.sees("Retry twice.")
        me.delete_plan(id=other)
        await ui.sees("“Queue” is no longer here", "Nothing waits on you")


async def test_a_window_with_no_room_for_the_text_comes_back_whole(terminal, plan):
    async with terminal(plan, size=(20, 5)) as ui:
        await ui.press("down", "right", "v", "down")
        await ui.pilot.resize_terminal(150, 40)
        await ui.sees("Ship on Friday.")


def test_the_command_says_that_it_needs_a_terminal():
    assert "needs a terminal" in run("tui", status=2).stderr
