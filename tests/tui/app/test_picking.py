"""Picking a passage, and keeping one's place."""

import pytest

from consensus_core import Edit

pytestmark = pytest.mark.anyio

TEXT = """\
Cache reads, e.g. lists. Cache **writes** too!

設計を決める。🚀 ship it.

| 名前 | abcd |
| --- | --- |
| go go go | 60 |
"""


@pytest.fixture
def plan(me):
    return me.create_plan(title="Mixed", text=TEXT).id


async def test_keys_pick_by_block_sentence_and_word(terminal, plan):
    steps = [
        (["down"], "Cache reads, e.g. lists. Cache writes too!"),
        (["right"], "Cache reads, e.g. lists."),
        (["right", "shift+right"], "Cache writes too! 設計を決める。"),
        (["right"], "🚀 ship it."),
        (["v", "shift+right"], "🚀 ship"),
        (["left", "left", "shift+left"], "る。"),
        (["down"], "前"),
        (["v", "down"], "go go go 60"),
        (["escape"], None),
    ]
    async with terminal(plan) as ui:
        for keys, expected in steps:
            await ui.press(*keys)
            assert ui.picked == expected


async def test_the_mouse_picks_words_and_opens_threads(terminal, me, plan):
    async with terminal(plan) as ui:
        await ui.drag(ui.cell("決"), ui.cell("hip"))
        assert ui.picked == "決める。🚀 ship"
        await ui.pilot.triple_click(offset=ui.cell("lists"))
        assert ui.picked == "Cache reads, e.g. lists. Cache writes too!"

        column, row = ui.cell("go go go")
        await ui.pilot.double_click(offset=(column + 6, row))
        await ui.pilot.click(offset=ui.cell("c Comment"))
        await ui.paste("The last one.")
        await ui.press("ctrl+s")
        await ui.until(lambda: ui.pane.subject)
        (thread,) = me.list_threads(id=plan).threads
        assert (thread.anchor.text, thread.anchor.suffix) == ("go", " 60")

        await ui.press("escape")
        assert (ui.pane.subject, ui.style("go go go").underline) == (None, None)
        assert ui.style("go │ 60").underline
        await ui.pilot.click(offset=(column + 6, row))
        assert ui.pane.subject.thread.id == thread.id


async def test_a_live_edit_moves_neither_the_text_in_view_nor_the_pick(terminal, me, agent):
    text = "# Top\n\n" + "".join(f"## Step {n}\n\nDo thing number {n}.\n\n" for n in range(100))
    plan = me.create_plan(title="Long", text=text).id
    async with terminal(plan, size=(80, 24)) as ui:
        await ui.choose("o", "Step 50")
        await ui.until(lambda: ui.picked == "Step 50")
        await ui.press("down")
        place = ui.cell("thing number 50.")
        agent.write_text(id=plan, edits=[Edit("# Top", "# Top\n\nNew.\n\nMore.")], revision=1)
        await ui.until(lambda: ui.pane.changes)
        await ui.settle()
        assert (ui.cell("thing number 50."), ui.picked) == (place, "Do thing number 50.")
        await ui.pilot.resize_terminal(160, 24)
        await ui.sees("Projects", "thing number 50.")


async def test_a_comment_follows_its_words_while_it_is_typed_and_never_lands_on_a_twin(
    terminal, me, agent
):
    plan = me.create_plan(
        title="Retries", text="# API\n\nRetry twice.\n\n# CLI\n\nRetry twice.\n"
    ).id
    async with terminal(plan) as ui:
        await ui.press("down", "down", "c")
        await ui.paste("Too few.")
        agent.write_text(id=plan, edits=[Edit("API\n\nRetry twice.\n", "API\n")], revision=1)
        await ui.sees("Revision 2")
        await ui.press("ctrl+s")
        await ui.sees("Those words are no longer in the plan")
        assert me.list_threads(id=plan).threads == ()

        await ui.press("escape", "down", "down", "down", "c")
        await ui.sees("Move it to the pick")
        await ui.press("right", "enter")
        agent.write_text(id=plan, edits=[Edit("# API", "Intro.\n\n# API")], revision=2)
        await ui.press("ctrl+s")
        (thread,) = await ui.until(lambda: me.list_threads(id=plan).threads)
    assert (thread.anchor.prefix, thread.replies[0].text) == ("Intro. API CLI ", "Too few.")
