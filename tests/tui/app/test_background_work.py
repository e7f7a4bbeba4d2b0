"""Work that a widget started may end while the widget is closing."""

import asyncio

import pytest
from textual.app import App
from textual.screen import Screen
from textual.widgets import Static
from textual.worker import WorkerFailed

from consensus_tui.app.state import in_background

pytestmark = pytest.mark.anyio


async def test_an_answer_that_comes_as_its_screen_closes_is_dropped():
    answered, tried = asyncio.Event(), asyncio.Event()

    class Quick(Static):
        pass

    class Slow(Static):
        async def on_unmount(self):
            while quick.is_attached:  # noqa: ASYNC110
                await asyncio.sleep(0.01)
            answered.set()
            await tried.wait()

    async def load():
        await answered.wait()
        tried.set()
        quick.refresh_bindings()

    async with (app := App()).run_test():
        await app.push_screen(screen := Screen())
        await screen.mount(quick := Quick(), Slow())
        in_background(screen, load)
        await app.pop_screen()
    assert (tried.is_set(), app.return_code or 0) == (True, 0)


async def test_a_missing_widget_on_an_open_screen_is_still_a_fault():
    async def use():
        async with (app := App()).run_test() as pilot:

            async def load():
                app.screen.query_one("#nothing")

            in_background(app.screen, load)
            await pilot.pause(0.1)

    with pytest.raises(WorkerFailed, match="NoMatches"):
        await use()
