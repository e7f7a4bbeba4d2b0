"""Ways to make a database fail, and a receiver of webhooks."""

import resource
import sqlite3
import threading
from contextlib import closing, contextmanager
from types import SimpleNamespace

import psycopg
from werkzeug import Request, Response

from support import servers

# Every save of long work makes one of these changes.
_CHANGES = ("INSERT ON events", "DELETE ON deliveries")


@contextmanager
def no_file_may_grow(pids):
    """Stand in for a full disk. A write past the limit fails, as one on a full disk does."""
    before = resource.getrlimit(resource.RLIMIT_FSIZE)
    for pid in pids:
        resource.prlimit(pid, resource.RLIMIT_FSIZE, (1, before[1]))
    yield
    for pid in pids:
        resource.prlimit(pid, resource.RLIMIT_FSIZE, before)


def execute(database, script):
    if "://" in database:
        with psycopg.connect(database, autocommit=True) as connection:
            connection.execute(script)
    else:
        with closing(sqlite3.connect(database, timeout=60)) as connection:
            connection.executescript(script)


def fill(database, changes=_CHANGES):
    """Have a database refuse to save, as one with no room does, until `make_room`."""
    action = "BEGIN SELECT RAISE(ABORT, 'No space left'); END"
    if "://" in database:
        action = "EXECUTE FUNCTION no_room()"
        raising = "BEGIN RAISE 'No space left' USING ERRCODE = 'disk_full'; END"
        execute(
            database, f"CREATE FUNCTION no_room() RETURNS trigger AS $${raising}$$ LANGUAGE plpgsql"
        )
    for number, change in enumerate(changes):
        execute(database, f"CREATE TRIGGER no_room_{number} BEFORE {change} {action}")


def make_room(database):
    triggers = (f"DROP TRIGGER IF EXISTS no_room_{number}" for number in range(len(_CHANGES)))
    execute(database, "DROP FUNCTION no_room CASCADE" if "://" in database else ";".join(triggers))


@contextmanager
def receiver():
    """Keep the id of each webhook, call `then`, and answer with `status` once `free` is set."""
    state = SimpleNamespace(ids=[], free=threading.Event(), then=lambda: None, status=204)
    state.free.set()

    @Request.application
    def receive(request):
        state.ids.append(request.headers["webhook-id"])
        state.then()
        state.free.wait()
        return Response(status=state.status)

    with servers.in_thread(receive) as state.url:
        try:
            yield state
        finally:
            state.free.set()
