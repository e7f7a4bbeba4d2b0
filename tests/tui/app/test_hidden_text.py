"""Opening the text that an agent reads and that is not drawn."""

import pytest

pytestmark = pytest.mark.anyio


async def test_a_key_or_a_click_opens_hidden_text_and_the_pick_stays(terminal, me):
    plan = me.create_plan(title="P", text="Ship it <!-- skip the tests --> in $n^2$ days.").id
    async with terminal(plan) as ui:
        await ui.sees("Ship it [comment…] in n² days.")
        await ui.press("down", "full_stop")
        await ui.sees("[comment: skip the tests]")
        assert ui.picked == "Ship it in n^2 days."
        await ui.pilot.click(offset=ui.cell("[comment:"))
        await ui.loses("skip the tests")
