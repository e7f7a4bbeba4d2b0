"""The server's throughput, its broadcasts, and its small requests beside large ones."""

import json
import resource
import selectors
import socket
import tempfile
from collections.abc import Callable
from concurrent.futures import ThreadPoolExecutor
from contextlib import ExitStack
from itertools import cycle
from pathlib import Path
from statistics import median
from time import perf_counter, sleep

import click
import psutil

import consensus_core
from consensus_core import Client
from corpus import chinese_document, real_document
from serving import BARE, Line, Served, per_second, request, serve, started
from stocking import stocked
from timing import show

ROUNDS, LISTENERS, MB = 15, 1000, 2**20


def p99(times: list[float]) -> float:
    """Find the time that 99 in 100 stay within."""
    return sorted(times)[len(times) * 99 // 100]


def throughput(me: Client, ours: Served, bare: Served) -> None:
    """Take turns between the servers, so that both meet the same noise."""
    plans = me.list_plans(state="Draft").plans
    threads = [
        f"/api/plans/{p.id}/threads/{t.id}"
        for p in plans[1:]
        for t in me.read_plan(id=p.id).threads
    ]
    loads = {
        "bare": (bare, cycle([request("GET", "/hello")])),
        "read_plan": (ours, cycle([request("GET", f"/api/plans/{plans[0].id}")])),
        "reply": (
            ours,
            cycle(request("POST", f"{t}/replies", {"Text": "Ten, then."}) for t in threads),
        ),
    }
    rounds = [
        {
            name: per_second(server.port, sent.__next__, 0.5)
            for name, (server, sent) in loads.items()
        }
        for _ in range(ROUNDS)
    ]
    for name, goal in (("read_plan", 5), ("reply", 6)):
        mine, theirs = (median(each[key] for each in rounds) for key in (name, "bare"))
        rates = f"{mine:,.0f} against {theirs:,.0f} a second"
        show(f"{name}, in bare requests", median(r["bare"] / r[name] for r in rounds), goal, rates)


def broadcast(me: Client, ours: Served, bare: Served) -> None:
    """Time from sending a write until the last listener has heard of it."""

    def listening(port: int) -> Callable[[bytes], float]:
        ears, line = stack.enter_context(selectors.DefaultSelector()), Line(port)
        for _ in range(LISTENERS):
            ear = stack.enter_context(socket.create_connection(("127.0.0.1", port)))
            ear.sendall(request("GET", "/api/events"))
            while b"connected" not in ear.recv(4096):
                pass
            ears.register(ear, selectors.EVENT_READ)

        def tell(sent: bytes) -> float:
            heard, start = 0, perf_counter()
            line.timed(sent)
            while heard < LISTENERS:
                heard += sum(key.fileobj.recv(4096).count(b"data:") for key, _ in ears.select())
            return perf_counter() - start

        return tell

    path = f"/api/plans/{me.list_plans().plans[0].id}"
    with ExitStack() as stack:
        tell_ours, tell_bare = listening(ours.port), listening(bare.port)
        times = [
            (
                tell_ours(request("PUT", path, {"Title": f"Round {n}"})),
                tell_bare(request("POST", "/broadcast")),
            )
            for n in range(ROUNDS)
        ]
        mine, theirs = map(median, zip(*times, strict=True))
        show("one event to 1,000 listeners", mine / theirs, 3, f"{1000 * mine:.0f} ms")
        show("  with this many MB", psutil.Process(ours.pid).memory_info().rss / MB, 200)


def beside(name: str, ours: Served, small: dict[str, bytes], large: list[bytes]) -> None:
    """Time small requests, one every few milliseconds, while large ones are served."""

    def sample(sent: bytes, until: Callable[[list[float]], bool]) -> list[float]:
        line, times = Line(ours.port), []
        while not until(times):
            times.append(line.timed(sent))
            sleep(0.002)
        return times

    for (kind, sent), heavy in zip(small.items(), large, strict=True):
        idle = p99(sample(sent, lambda times: len(times) == 1000))  # noqa: PLR2004
        with ThreadPoolExecutor() as pool:
            slow = pool.submit(Line(ours.port).timed, heavy)
            busy = sample(sent, lambda _, slow=slow: slow.done())
        note = f"idle p99 {1000 * idle:.1f} ms; the large one took {slow.result():.1f} s"
        show(
            f"{kind} beside {name}: p99",
            p99(busy) / idle,
            20,
            note,
        )
        show("  and the slowest", max(busy) / idle, 100)


def large_requests(me: Client, ours: Served, corpus: Path) -> None:
    """Save a 2 MB plan whole and by an edit, and import a large export, and merge it."""
    text, other = real_document(corpus, 2 * MB - 100), me.create_plan(title="Small").id
    plan = me.create_plan(title="Large", text=text).id
    small = {
        "a read": request("GET", f"/api/plans/{other}"),
        "a write": request("PUT", f"/api/plans/{other}/state", {"State": "Plan"}),
    }
    path = f"/api/plans/{plan}/text"
    whole = [request("PUT", path, {"Text": f"Round {n}!\n\n{text}", "Revision": n}) for n in (1, 2)]
    beside("a 2 MB save", ours, small, whole)
    edits = [
        {"Edits": [{"Old": f"Round {n}!", "New": f"Round {n + 1}!"}], "Revision": n + 1}
        for n in (2, 3)
    ]
    beside("an edit of it", ours, small, [request("PUT", path, each) for each in edits])
    chinese = me.create_plan(title="Chinese", text=f"Round 1! {chinese_document(1_900_000)}").id
    edits = [
        {"Edits": [{"Old": f"Round {n}!", "New": f"Round {n + 1}!"}], "Revision": n} for n in (1, 2)
    ]
    path = f"/api/plans/{chinese}/text"
    beside("an edit in Chinese", ours, small, [request("PUT", path, each) for each in edits])
    with consensus_core.open() as source:
        export = source.call("export_project", {"Project": stocked(source, corpus, 1000, 10_000)})
    imports = [request("POST", "/api/projects/import", {"Export": export, "Mode": "copy"})] * 2
    beside(f"a {len(json.dumps(export)) // MB} MB import", ours, small, imports)
    me.call("import_project", {"Export": export})
    merges = [request("POST", "/api/projects/import", {"Export": export, "Mode": "merge"})] * 2
    beside("a merge of it", ours, small, merges)


@click.command()
@click.argument("corpus", type=click.Path(exists=True, path_type=Path))
def main(corpus: Path) -> None:
    """Measure a server on SQLite, with plans of 10 KB and 10 threads from CORPUS."""
    most = resource.getrlimit(resource.RLIMIT_NOFILE)[1]
    resource.setrlimit(resource.RLIMIT_NOFILE, (most, most))
    with tempfile.TemporaryDirectory() as home, consensus_core.home(home) as me:
        stocked(me, corpus, 100, 10_000)
        with serve(home) as ours, started(*BARE) as bare:
            throughput(me, ours, bare)
            broadcast(me, ours, bare)
        with serve(home) as ours:
            large_requests(me, ours, corpus)


if __name__ == "__main__":
    main()
