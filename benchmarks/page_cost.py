"""What other plans add to a small plan's page, and what a reply moves to a page that watches.

The other plans stand where they cost most: in the same project, at its root, beside the small one.
"""

import statistics
import sys
import tempfile
from collections.abc import Callable, Iterator
from contextlib import ExitStack, contextmanager
from pathlib import Path

import click
from playwright.sync_api import Page

import consensus_core
from consensus_core import Client
from serving import Line, request, serve
from timing import show

sys.path.append(str(Path(__file__).parent.parent / "scripts"))
from pictures import chromium

OTHERS = 1000
RUNS = 200
TEXT = "# Cache\n\nEntries live for **five minutes**.\n\nThe oldest entry goes first.\n"


def discussed(me: Client, number: int) -> None:
    """Make a plan with three threads that wait on an agent."""
    plan = me.create_plan(title=f"Another plan, number {number}", text=TEXT).id
    for words in ("Entries", "five minutes", "oldest"):
        me.thread(id=plan, anchor=words, text="Is that right?")


def submitted(me: Client, number: int) -> None:
    """Make a plan that waits for the reader's review, with a thread that waits on them too."""
    agent, title = me.as_service("Claude"), f"Another plan, number {number}"
    plan = agent.submit(project="Default", key=title, text=TEXT.replace("Cache", title)).id
    agent.thread(id=plan, anchor="five minutes", text="Is that right?")


def sent_back(me: Client, number: int) -> None:
    """Make a plan that waits for an agent's next round."""
    agent, title = me.as_service("Claude"), f"Another plan, number {number}"
    plan = agent.submit(project="Default", key=title, text=TEXT.replace("Cache", title)).id
    me.sign_off(id=plan, verdict="revise", revision=1, note="Again.")


@contextmanager
def beside(make: Callable[[Client, int], object], others: int) -> Iterator[tuple[int, str]]:
    """Serve a small plan in the middle of some others. Give the port and the plan's id."""
    with tempfile.TemporaryDirectory() as home:
        with consensus_core.home(home) as me:
            for number in range(others // 2):
                make(me, number)
            plan = me.create_plan(title="Cache", text=TEXT).id
            me.thread(id=plan, anchor="five minutes", text="Too short.")
            for number in range(others // 2, others):
                make(me, number)
        with serve(home) as server:
            yield server.port, plan


def page_beside_others(name: str, make: Callable[[Client, int], object]) -> None:
    """Take turns between a server with no other plan and one with many."""
    with ExitStack() as stack:
        served = [stack.enter_context(beside(make, others)) for others in (0, OTHERS)]
        lines = [(Line(port), request("GET", f"/plans/{plan}")) for port, plan in served]
        sizes = []
        for line, sent in lines:
            line.socket.sendall(sent)
            sizes.append(len(line.answer()))
        runs = [[line.timed(sent) for line, sent in lines] for _ in range(RUNS)]
    alone, crowded = (1000 * statistics.median(each) for each in zip(*runs, strict=True))
    show(f"bytes, beside {name}", sizes[1] / sizes[0], 1.5, f"{sizes[1]:,}; alone {sizes[0]:,}")
    show(f"time, beside {name}", crowded / alone, 1.5, f"{crowded:.1f} ms; alone {alone:.1f} ms")


class Traffic:
    """Counts a page's bytes in both directions: headers, bodies and the socket's messages."""

    def __init__(self, page: Page) -> None:
        self._page, self._requests, self._messages = page, [], []
        page.on("requestfinished", lambda each: self._requests.append(each))  # noqa: PLW0108
        page.on("websocket", lambda socket: socket.on("framereceived", self._heard))

    def _heard(self, message: str) -> None:
        self._messages.append(message)

    def take(self) -> int:
        """Wait for the page to settle, and give the bytes since the last time."""
        self._page.wait_for_timeout(2000)
        moved = sum(sum(each.sizes().values()) for each in self._requests)
        moved += sum(map(len, self._messages))
        self._requests, self._messages = [], []
        return moved


def reply_to_a_watching_page(threads: int) -> None:
    """Reply on a plan with many threads, and then on another plan."""
    text = "\n\n".join(f"Point {number} stands, for good reasons." for number in range(threads))
    with (
        tempfile.TemporaryDirectory() as home,
        serve(home) as server,
        consensus_core.connect(url := f"http://127.0.0.1:{server.port}") as me,
        chromium() as browser,
    ):
        agent, plan = me.as_service("Claude"), me.create_plan(title="Points", text=text).id
        ids = [me.thread(id=plan, anchor=f"Point {n} ", text="Why?").id for n in range(threads)]
        other = me.create_plan(title="Other", project=me.create_project(name="Other").id).id
        elsewhere = agent.thread(id=other, text="Why?").id
        traffic = Traffic(page := browser.new_page())
        page.goto(f"{url}/plans/{plan}")
        traffic.take()
        moved = []
        for number, thread in enumerate(ids[:: threads // 5]):
            agent.reply(id=plan, thread=thread, text=f"I recommend keeping it, reason {number}.")
            page.get_by_text(f"reason {number}.").wait_for(state="attached")
            moved.append(traffic.take())
        show(f"KB of a reply, among {threads} threads", max(moved) / 1000, 10, "the most of 5")
        agent.reply(id=other, thread=elsewhere, text="Because.")
        show("KB of a reply on another plan", traffic.take() / 1000, 10)


@click.command()
def main() -> None:
    """Measure both."""
    page_beside_others("1,000 plans with threads", discussed)
    page_beside_others("1,000 that wait on the reader", submitted)
    page_beside_others("1,000 that were sent back", sent_back)
    for threads in (100, 200):
        reply_to_a_watching_page(threads)


if __name__ == "__main__":
    main()
