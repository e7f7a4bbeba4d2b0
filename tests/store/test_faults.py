"""Kills, a full disk, a locked database, and a backup under load.

CONSENSUS_TEST_KILLS sets how many kills there are on each database.
"""

import os
import socket
import subprocess
import sys
import threading
from concurrent.futures import ThreadPoolExecutor
from contextlib import ExitStack, closing
from itertools import islice

import psutil
import psycopg
import pytest

import consensus_core
from consensus_core import Unavailable
from consensus_core.adapters.sql import databases, write_queue
from consensus_core.adapters.sql.store import SqlStore
from consensus_core.rules.events import Event
from consensus_web import create_app
from support import ROOT, postgres, servers, writers
from support.commands import until
from support.faults import no_file_may_grow

KILLS = int(os.environ.get("CONSENSUS_TEST_KILLS", "12"))


def test_no_kill_loses_an_acknowledged_write_or_leaves_an_apply_half_done(database):
    with consensus_core.open(database) as me:
        plans = writers.prepare(me)
    command = [sys.executable, ROOT / "tests/support/writers.py", database, str(KILLS), *plans]
    acknowledged = subprocess.run(command, stdout=subprocess.PIPE, text=True, check=True).stdout
    assert acknowledged.count("killed") == KILLS
    with consensus_core.open(database) as me:
        assert writers.check(me, plans, acknowledged.splitlines()) >= KILLS


def test_a_backup_taken_under_load_restores_whole(database, home, tmp_path, monkeypatch):
    monkeypatch.setenv("CONSENSUS_DATABASE", database)
    acknowledged, stop = [], threading.Event()
    with (
        consensus_core.open(database) as me,
        ThreadPoolExecutor() as pool,
        postgres.backups(database, tmp_path) as back_up,
    ):
        plans = writers.prepare(me)
        load = [
            pool.submit(writers.write, me, plans, name, acknowledged.append, stop) for name in "ab"
        ]
        try:
            until(lambda: len(acknowledged) > 10)
            before = acknowledged.copy()
            copy = back_up()
        finally:
            stop.set()
        assert [each.result() for each in load] == [None, None]
        with consensus_core.open(copy) as restored:
            assert writers.check(restored, plans, before) > 0
            assert restored.search(text="after").results
            assert restored.create_plan(title="More").id


def test_a_full_disk_is_a_503_and_then_the_server_goes_on(home):
    with servers.in_process(home) as server, consensus_core.connect(server.url) as me:
        plan = me.create_plan(title="Before").id
        with no_file_may_grow([server.pid]):
            with pytest.raises(Unavailable, match="cannot be used: disk"):
                me.rename_plan(id=plan, title="Refused")
            assert me.read_plan(id=plan).title == "Before"
        assert me.rename_plan(id=plan, title="After").title == "After"


def test_so_is_a_postgresql_that_has_no_room(postgresql):
    full = """CREATE FUNCTION no_room() RETURNS trigger LANGUAGE plpgsql AS
        $$ BEGIN RAISE 'could not extend file: No space left on device' USING ERRCODE = 'disk_full'; END $$;
        CREATE TRIGGER no_room BEFORE INSERT ON events EXECUTE FUNCTION no_room()"""
    with (
        consensus_core.open(postgresql) as me,
        psycopg.connect(postgresql, autocommit=True) as other,
    ):
        web = create_app(me).test_client()
        other.execute(full)
        refused = web.post("/api/plans", json={"Title": "Refused"})
        assert (refused.status_code, "No space left" in refused.json["Error"]) == (503, True)
        other.execute("DROP TRIGGER no_room ON events")
        assert web.post("/api/plans", json={"Title": "After"}).status_code == 201
        assert [plan.title for plan in me.list_plans(state="Draft").plans] == ["After"]


def test_a_locked_database_is_a_503_for_writers_alone_and_only_while_it_lasts(
    database, monkeypatch
):
    monkeypatch.setattr(write_queue, "BUSY_SECONDS", 0.2)
    with consensus_core.open(database) as me, closing(databases.choose(database)) as other:
        web = create_app(me).test_client()
        with other.transaction(write=True):
            refused = web.post("/api/plans", json={"Title": "Refused"})
            assert (refused.status_code, "lock" in refused.json["Error"]) == (503, True)
            assert web.get("/api/plans").status_code == 200
        assert web.post("/api/plans", json={"Title": "After"}).status_code == 201


def test_a_spent_pool_is_a_503_and_events_go_on_afterwards(postgresql, monkeypatch):
    monkeypatch.setattr(write_queue, "BUSY_SECONDS", 0.2)
    with closing(SqlStore(postgresql)) as store, ExitStack() as readers:
        with pytest.raises(Unavailable, match="connections to it are busy"):  # noqa: PT012
            while True:
                readers.enter_context(closing(store.begin(write=False)))
        assert store.follow(0, 0.5) == []
        readers.close()
        with closing(store.begin(write=True)) as db:
            db.events.append(Event(kind="after"))
            db.commit()
        assert [event.kind for event in store.follow(0, 60)] == ["after"]


def test_listeners_that_never_read_cost_no_memory_and_hold_nobody_up(home):
    upgrade = "Connection: Upgrade\r\nUpgrade: websocket\r\nSec-WebSocket-Version: 13\r\nSec-WebSocket-Key: AAAAAAAAAAAAAAAAAAAAAA==\r\n"

    def deaf(path, headers=""):
        ear = socket.socket()
        ear.setsockopt(socket.SOL_SOCKET, socket.SO_RCVBUF, 1024)
        ear.connect(("127.0.0.1", int(server.url.rpartition(":")[2])))
        ear.sendall(f"GET {path} HTTP/1.1\r\nHost: localhost\r\n{headers}\r\n".encode())
        assert ear.recv(10) in (b"HTTP/1.1 2", b"HTTP/1.1 1")
        return ear

    def flood(megabytes):
        """Have a listener hear so much, and give the server's memory in MB."""
        for _ in range(megabytes):
            with closing(store.begin(write=True)) as db:
                for _ in range(200):
                    db.events.append(Event(kind="x" * 5000))
                db.commit()
            assert len([*islice(stream, 200)]) == 200
        return psutil.Process(server.pid).memory_info().rss / 2**20

    with (
        servers.in_process(home) as server,
        closing(SqlStore(str(home / "consensus.db"))) as store,
        deaf("/api/events"),
        deaf("/api/socket", upgrade),
        consensus_core.connect(server.url) as me,
        me.events() as stream,
    ):
        once_stuck = flood(10)
        assert flood(25) - once_stuck < 10
