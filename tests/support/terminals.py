"""The terminal app, used through its keys and its mouse, and read off its screen."""

import asyncio
import time
from contextlib import asynccontextmanager, closing

from rich.cells import cell_len
from textual import events

from consensus_tui.app.app import ConsensusApp
from consensus_tui.shared.session import Session

PATIENCE = 60
QUIET_ROUNDS = 3


class Terminal:
    def __init__(self, pilot):
        self.pilot, self.app = pilot, pilot.app

    @property
    def strips(self):
        return self.app.screen._compositor.render_strips()  # noqa: SLF001

    @property
    def lines(self):
        return [strip.text for strip in self.strips]

    @property
    def text(self):
        return "\n".join(self.lines)

    @property
    def pane(self):
        return self.app.screen_stack[0].pane

    @property
    def picked(self):
        return self.pane.pick

    async def until(self, condition):
        """Give a condition's first true value, or fail with the screen."""
        deadline = time.monotonic() + PATIENCE
        while not (value := condition()):
            assert self.app.is_running
            assert time.monotonic() < deadline, f"\n{self.text}"
            await asyncio.sleep(0.01)
        return value

    async def sees(self, *phrases):
        await self.until(lambda: all(map(self.text.__contains__, phrases)))

    async def loses(self, phrase):
        await self.until(lambda: phrase not in self.text)

    async def press(self, *keys):
        for key in keys:
            self.burst([key])
            await self.settle()

    async def settle(self):
        """Wait until no message is on its way. Pilot guesses at that by the processor's load."""
        quiet = 0
        while quiet < QUIET_ROUNDS:
            await self.pilot.pause(0)
            nodes = [self.app, *self.app.screen.walk_children(with_self=True)]
            quiet = 0 if any(node.message_queue_size for node in nodes) else quiet + 1

    async def paste(self, text):
        """Put text in the field that has the focus, as soon as one does."""
        await self.until(lambda: self.app.focused and self.app.focused.check_consume_key("x", "x"))
        self.app.post_message(events.Paste(text))
        await self.settle()

    def burst(self, keys):
        """Send keys all at once, as a slow connection does."""
        for key in keys:
            self.app.post_message(events.Key(key, key if len(key) == 1 else None))

    async def choose(self, key, typed):
        """Open a list with a key, narrow it, and take its first row."""
        await self.press(key)
        await self.sees("Enter chooses")
        await self.paste(typed)
        await self.press("enter")

    async def commands(self):
        """Read the palette's keys, by their descriptions."""
        await self.settle()
        bindings = (each.binding for each in self.app.active_bindings.values())
        return {each.description.partition(":")[0]: each.key for each in bindings if each.id}

    def cell(self, phrase):
        """Find where a phrase first starts, as a column and a row."""
        row, line = next((row, line) for row, line in enumerate(self.lines) if phrase in line)
        return cell_len(line[: line.index(phrase)]), row

    def style(self, phrase):
        column, row = self.cell(phrase)
        return next(iter(self.strips[row].crop(column, column + 1))).style

    async def drag(self, start, end):
        await self.pilot.mouse_down(offset=start)
        await self.pilot.hover(offset=end)
        await self.pilot.mouse_up(offset=end)


@asynccontextmanager
async def terminal(plan="", size=(150, 40), **options):
    """Run the app until the block ends. Its options are those of the command."""
    with closing(Session(**options)) as session:
        async with ConsensusApp(session, plan).run_test(size=size, notifications=True) as pilot:
            opened = Terminal(pilot)
            await opened.until(lambda: opened.pane.plan == plan and opened.pane.cards.is_mounted)
            await opened.until(lambda: opened.app.focused in opened.pane.query("*"))
            await opened.settle()
            yield opened
