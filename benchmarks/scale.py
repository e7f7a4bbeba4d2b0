"""How calls slow down as the store grows, and how export and import grow with their size."""

import json
import tempfile
import tracemalloc
from collections.abc import Callable
from contextlib import ExitStack
from functools import partial
from itertools import cycle
from pathlib import Path
from statistics import median
from time import perf_counter

import click
import psycopg

import consensus_core
from consensus_core import Client
from stocking import stocked
from timing import seconds, show

Calls = dict[str, Callable[[], object]]


def calls(me: Client, corpus: Path, plans: int) -> Calls:
    """Stock a store, and give calls whose answers are the same at any size."""
    stocked(me, corpus, plans, 2000)
    agent, plan = (
        me.as_service("Claude"),
        me.create_plan(title="Zebra", text="A zebra crossing.").id,
    )
    for _ in range(10):
        agent.thread(id=plan, text="Which zebra?")
    others = me.list_plans(state="Draft").plans[1:91]
    threads = cycle([(p.id, t.id) for p in others for t in me.read_plan(id=p.id).threads[::2]])

    def reply() -> object:
        plan, thread = next(threads)
        return me.call("reply", {"Id": plan, "Thread": thread, "Text": "Well?"})

    return {
        "read_plan": partial(me.call, "read_plan", {"Id": plan}),
        "reply": reply,
        "waiting": partial(me.call, "waiting"),
        "search": partial(me.call, "search", {"Text": "zebra"}),
    }


def board_calls(me: Client, boards: int) -> Calls:
    """Give each board a job with a stake in it, and give calls about one of the boards."""
    for number in range(boards + 1):
        job = me.consensus_post_job(title="Review", board_id=f"board {number}").id
        me.consensus_claim(job_id=job, agent_id=f"agent-{number}")
    board = f"board {boards}"
    return {
        "one board's jobs": partial(me.consensus_list_jobs, board_id=board),
        "its ledger": partial(me.consensus_ledger, board_id=board),
        "its audit": partial(me.audit_search, board_id=board),
        "a job's record": partial(me.run_get, id=job),
    }


def compare(small: Calls, large: Calls, sizes: str) -> None:
    """Take turns between two stores, so that both meet the same noise."""
    for name in small:
        times: tuple[list[float], ...] = ([], [])
        for _ in range(300):
            for taken, work in zip(times, (small[name], large[name]), strict=True):
                start = perf_counter()
                work()
                taken.append(perf_counter() - start)
        few, many = map(median, times)
        show(f"{name}, {sizes}", many / few, 1.5, f"{1000 * many:.2f} ms")


def store_size(corpus: Path, databases: list[str]) -> None:
    """Compare 100 plans with 10,000, and a board that is alone with one beside 1,000."""
    with ExitStack() as stack:
        opened = [stack.enter_context(consensus_core.open(each)) for each in databases]
        on_plans = [*map(calls, opened, [corpus] * 2, (100, 10_000))]
        on_boards = [*map(board_calls, opened, (0, 1000))]
        for url in (each for each in databases if "://" in each):
            with psycopg.connect(url) as connection:
                connection.execute("ANALYZE")  # as autovacuum soon would
        compare(*on_plans, "10,000 plans against 100")
        compare(*on_boards, "beside 1,000 boards")


def exchange(corpus: Path, plans: int, folder: str) -> dict[str, float]:
    """Time an export and its import, and take the peak of Python's memory in each."""
    with consensus_core.open(f"{folder}/{plans}.db") as me:
        project = stocked(me, corpus, plans, 2000)
        text = json.dumps(me.call("export_project", {"Project": project}))
        works = {
            "export": lambda: json.dumps(me.call("export_project", {"Project": project})),
            "import": lambda: me.call(
                "import_project", {"Export": json.loads(text), "Mode": "copy"}
            ),
        }
        costs = {}
        for name, work in works.items():
            costs[f"{name} time"] = min(seconds(work) for _ in range(2))
            tracemalloc.start()
            work()
            costs[f"{name} memory"] = tracemalloc.get_traced_memory()[1]
            tracemalloc.stop()
        return costs


@click.command()
@click.argument("corpus", type=click.Path(exists=True, path_type=Path))
@click.argument("databases", nargs=-1)
def main(corpus: Path, databases: tuple[str, ...]) -> None:
    """Measure on SQLite; or the first part on two empty DATABASES."""
    with tempfile.TemporaryDirectory() as folder:
        store_size(corpus, [*databases] or [f"{folder}/small.db", f"{folder}/large.db"])
        if not databases:
            small, large = exchange(corpus, 200, folder), exchange(corpus, 2000, folder)
            for name in small:
                show(f"{name}, ten times the size", large[name] / small[name], 12)


if __name__ == "__main__":
    main()
