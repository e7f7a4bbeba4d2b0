"""How soon the terminal shows a 200 KB plan with 200 threads, against Textual's Markdown widget.

Both are timed in an app that is already running, until a frame with the text is drawn. Ours also
reads the plan from a real server and draws its threads; the widget is handed the text.
"""

import asyncio
import gc
import statistics
import sys
import tempfile
from contextlib import closing
from pathlib import Path
from time import perf_counter

from textual.app import App
from textual.containers import VerticalScroll
from textual.widget import Widget
from textual.widgets import Markdown

import consensus_core
from consensus_tui.app.app import ConsensusApp
from consensus_tui.app.state import Navigate
from consensus_tui.shared.session import Session
from corpus import real_document
from page_load import SIZE, THREADS, discussed, serving
from timing import show

RUNS = 3
SCREEN = (160, 48)


async def drawn(widget: Widget) -> None:
    """Wait for the next frame."""
    frame = asyncio.Event()
    widget.call_after_refresh(frame.set)
    await frame.wait()


async def ours(url: str, plan: str) -> float:
    """Time going from what waits to the plan."""
    with tempfile.TemporaryDirectory() as home, closing(Session(home=home, server=url)) as session:
        app = ConsensusApp(session)
        async with app.run_test(size=SCREEN) as pilot:
            await pilot.pause(1)
            main = app.screen
            gc.collect()
            start = perf_counter()
            main.post_message(Navigate(plan))
            while not (main.pane.plan and main.pane.document_view.virtual_size.height):  # noqa: ASYNC110
                await asyncio.sleep(0.001)
            await drawn(main.pane.document_view)
            took = perf_counter() - start
            if f"({THREADS})" not in app.export_screenshot():
                sys.exit("the threads were not drawn")
            return took


async def stock(text: str) -> float:
    """Time giving the widget its text."""
    app, widget = App(), Markdown()
    async with app.run_test(size=SCREEN):
        await app.mount(VerticalScroll(widget))
        gc.collect()
        start = perf_counter()
        await widget.update(text)
        await drawn(widget)
        return perf_counter() - start


def main(corpus: str) -> None:
    """Print the ratio of the medians."""
    text = real_document(Path(corpus), SIZE)
    with serving() as url, consensus_core.connect(url) as me:
        plan = discussed(me, text)
        pairs = [(asyncio.run(ours(url, plan)), asyncio.run(stock(text))) for _ in range(RUNS)]
    mine, theirs = map(statistics.median, zip(*pairs, strict=True))
    show("terminal / stock Markdown widget", mine / theirs, 0.1, f"{mine:.2f} s, {theirs:.2f} s")


if __name__ == "__main__":
    main(*sys.argv[1:])
