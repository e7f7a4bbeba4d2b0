"""What reaches the terminal."""

import re

import pytest
from click.testing import CliRunner

from consensus_core import Edit
from consensus_tui.cli import main
from consensus_tui.shared.output import UNSAFE

HOSTILE = "[b]x[/] [@click=app.quit]y[/nope] \x1b]0;z\x07\x9b2J\u202e"


@pytest.fixture
def hostile(me, agent):
    """A plan with markup and escape sequences wherever it can have them."""
    name = "[b]x[/] [/nope]\u202e"
    me.update_project(project="Default", name=name, states=[name])
    me.write_settings(owner={"Display": name})
    plan = me.create_plan(title=name, text=f"# {HOSTILE}\n\n```\n{HOSTILE}\n```\n\nEnd.").id
    agent.thread(id=plan, anchor="End", text=HOSTILE, edits=[Edit("End", HOSTILE)])
    me.sign_off(id=plan, verdict="revise", revision=1, note=HOSTILE)
    me.write_text(id=plan, edits=[Edit("End.", f"End.\n\n{HOSTILE}")], revision=1)
    return plan


@pytest.mark.anyio
async def test_markup_and_escapes_stay_text_on_every_screen(terminal, me, hostile):
    screens = {
        "r": "Reply to",
        "o": "Outline",
        "T": "State",
        "M": "Move [b]x[/]",
        "R": "Rename",
        "slash": "Search titles",
        "h": "Revision 1 to 2",
        "d": "Mark as reviewed",
        "i": "Which change",
        "E": "Editing",
    }

    async def check(sign):
        await ui.sees(sign, "[b]x[/]")
        assert not UNSAFE.search(ui.text)

    async with terminal() as ui:
        await check("␛]0;z␇")
        await ui.press("enter")
        await check("1 change since")
        await ui.press("j")
        for key, sign in screens.items():
            await ui.press(key)
            await check(sign)
            await ui.press("escape")
            await ui.loses(sign)
        me.delete_plan(id=hostile)
        await check("“[b]x[/] [/nope]")


def test_markup_and_escapes_stay_text_in_the_plain_commands(hostile):
    for command in (["show", hostile], ["diff", hostile], ["waiting"], ["search", "nope"]):
        printed = CliRunner().invoke(main, command, color=True).stdout
        printed = re.sub(r"\x1b\[(?:[012]|3[12])m", "", printed)  # our own styles
        assert "[b]x[/]" in printed
        assert not UNSAFE.search(printed)


@pytest.mark.anyio
async def test_a_theme_colours_the_plan_and_is_remembered(terminal, plan):
    async with terminal(plan) as ui:
        dark = ui.style("Eviction").color
        await ui.choose("f9", "solarized-light")
        await ui.until(lambda: "Eviction" in ui.text and ui.style("Eviction").color != dark)
        await ui.app.workers.wait_for_complete()
        light = ui.style("Eviction").color
    async with terminal(plan) as ui:
        assert ui.style("Eviction").color == light


@pytest.mark.anyio
async def test_without_colour_the_pick_the_passages_and_a_diff_can_still_be_told(
    terminal, agent, plan, monkeypatch
):
    monkeypatch.setenv("NO_COLOR", "1")
    agent.thread(id=plan, anchor="Friday", edits=[Edit("Friday", "Monday")])
    async with terminal(plan, size=(80, 24)) as ui:
        await ui.press("down")
        await ui.sees("“Friday”")
        assert ui.strips[2].crop(3, 4).text == "C"
        assert next(iter(ui.strips[2].crop(3, 4))).style.reverse
        assert (ui.style("Friday.").underline, ui.style("Ship").underline) == (True, None)
        await ui.press("n")
        await ui.sees("[-Friday-]{+Monday+}")
        await ui.press("f")
        await ui.sees("Not done")
        assert ui.style("All threads  ").underline
        assert not ui.style("Not done").underline
        styles = [segment.style for strip in ui.strips for segment in strip if segment.style]
        assert all(c.is_default for each in styles for c in (each.color, each.bgcolor) if c)
