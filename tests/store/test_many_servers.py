"""Two servers and two workers on one PostgreSQL, which then restarts."""

import json
import threading
from concurrent.futures import ThreadPoolExecutor
from contextlib import ExitStack, closing
from itertools import islice
from types import SimpleNamespace

import httpx
import psutil
import psycopg
import pytest

import consensus_core
from consensus_core import Unavailable
from consensus_core.adapters.sql import write_queue
from consensus_core.adapters.sql.store import SqlStore
from consensus_core.rules.events import Event
from support import commands, postgres, servers
from support.commands import until
from support.councils import members
from support.governance import made, making, node, workflow
from support.providers import Reply


def start_worker(stack, url, *options):
    return stack.enter_context(commands.running("worker", "--database", url, *options))


@pytest.fixture
def cluster(tmp_path):
    with ExitStack() as stack:
        database = stack.enter_context(postgres.own_cluster())
        consensus_core.open(database.url).close()
        workers = [start_worker(stack, database.url) for _ in range(2)]
        running = [
            stack.enter_context(servers.in_process(tmp_path / name, "--database", database.url))
            for name in "ab"
        ]
        assert ["ready" in each.stdout.readline() for each in workers] == [True, True]
        one, two = (stack.enter_context(consensus_core.connect(each.url)) for each in running)
        yield SimpleNamespace(database=database, workers=workers, servers=running, one=one, two=two)


def callers_of(provider, processes):
    """List those of some processes that have a connection open to the provider."""
    port = int(provider.url.rpartition(":")[2])
    return [
        p
        for p in processes
        if any(c.raddr and c.raddr.port == port for c in psutil.Process(p.pid).net_connections())
    ]


def test_they_act_as_one_through_a_workers_death_and_a_restart(cluster, provider):
    one, two, workers = cluster.one, cluster.two, cluster.workers

    # A reader that changes servers at every few events misses none of either's writes.
    cursor, heard = one.waiting().cursor, []
    with ThreadPoolExecutor(4) as pool:
        writes = [pool.submit((one, two)[n % 2].create_plan, title=f"Plan {n}") for n in range(20)]
        for client in [one, two] * 4:
            with client.events(cursor) as stream:
                heard += [event.plan for event in islice(stream, 5) if event.kind == "created"]
                cursor = stream.cursor
    assert sorted(heard) == sorted(each.result().id for each in writes)

    # Workers do the work. A run whose worker dies is closed.
    one.create_llm(**provider.connection())
    provider.will(Reply("Hm", trouble="stall"))
    run = one.start_run(task="explain", text="Why?").id
    provider.stalled.wait()
    (doomed,) = callers_of(provider, [*workers, *cluster.servers])
    workers.remove(doomed)
    doomed.kill()
    assert "cut off" in two.wait_run(id=run).run.error

    # While PostgreSQL is down the servers say so, and afterwards all go on by themselves.
    flow = workflow(one, making())
    cluster.database.crash()
    for client, server in zip((one, two), cluster.servers, strict=True):
        with pytest.raises(Unavailable, match="cannot be used"):
            client.create_plan(title="Refused")
        assert httpx.get(f"{server.url}/api/health", trust_env=False).status_code == 503
    cluster.database.start()
    with psycopg.connect(cluster.database.url, autocommit=True) as connection:
        until(
            lambda: (
                connection.execute(
                    "SELECT FROM pg_locks WHERE mode = 'ShareLock' AND locktype = 'advisory'"
                ).rowcount
            )
        )
    two.cron_register(workflow_id=flow, cron_expression="* * * * * *")
    until(lambda: made(one) >= 2)
    one.cron_remove(workflow_id=flow)
    started = [run.created_at.replace(microsecond=0) for run in two.workflow_runs().runs]
    assert (len(set(started)), made(two, "Refused")) == (len(started), 0)

    # A council whose worker dies is taken up: with no worker left, by a server.
    provider.stalled.clear()
    provider.otherwise = Reply("Hm", trouble="stall")
    council = one.run_consensus(question="Keep it?", mode="duo", wait=0).id
    provider.stalled.wait()
    assert callers_of(provider, [*workers, *cluster.servers]) == workers
    workers[0].kill()
    provider.otherwise = members()
    assert two.read_consensus_run(id=council, wait=100).run.status == "done"


def test_a_stopped_worker_leaves_its_council_to_another_and_logs_json(postgresql, provider):
    with ExitStack() as stack, consensus_core.open(postgresql) as me:
        first = start_worker(stack, postgresql, "--log-format", "json")
        assert json.loads(first.stderr.readline()).keys() == {"time", "level", "logger", "message"}
        me.create_llm(**provider.connection())
        provider.otherwise = Reply("Hm", trouble="stall")
        council = me.run_consensus(question="Keep it?", mode="duo", wait=0).id
        provider.stalled.wait()
        start_worker(stack, postgresql, "--concurrency", "1").stdout.readline()
        assert callers_of(provider, [first]) == [first]
        provider.otherwise = members()
        first.terminate()
        assert first.wait() == 0
        assert me.read_consensus_run(id=council, wait=100).run.status == "done"
        # Its one place must be left to the council that a workflow waits for.
        asking = node(
            "ask", "action", action="council", arguments={"question": "Sure?", "mode": "duo"}
        )
        assert me.workflow_run(workflow_id=workflow(me, asking)).status == "completed"


def test_a_worker_needs_postgresql():
    assert "a worker needs a postgresql:// URL" in commands.run("worker", status=1).stderr


def test_events_cross_by_notification_and_not_by_looking(postgresql, monkeypatch):
    monkeypatch.setattr(write_queue, "SELDOM_SECONDS", 10_000)
    with (
        consensus_core.open(postgresql) as one,
        consensus_core.open(postgresql) as two,
        one.events() as stream,
    ):
        for title in ("First", "Second", "Third"):
            threading.Timer(0.2, two.create_plan, kwargs={"title": title}).start()
            assert {event.kind for event in islice(stream, 2)} == {"created", "project"}


def test_a_writer_that_begins_later_cannot_commit_first(database):
    """So a cursor never passes an event that is yet to be committed."""

    def append(store, kind):
        with closing(store.begin(write=True)) as db:
            db.events.append(Event(kind=kind))
            db.commit()

    with (
        closing(SqlStore(database)) as one,
        closing(SqlStore(database)) as two,
        ThreadPoolExecutor() as pool,
    ):
        with closing(one.begin(write=True)) as slow:
            slow.events.append(Event(kind="slow"))
            quick = pool.submit(append, two, "quick")
            assert two.follow(0, 0.3) == []
            slow.commit()
        quick.result()
        with closing(two.begin(write=False)) as db:
            assert [(event.kind, event.cursor) for event in db.events.after(0, 9)] == [
                ("slow", "1"),
                ("quick", "2"),
            ]
