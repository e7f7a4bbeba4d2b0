import sqlite3
import subprocess
import sys
from concurrent.futures import ThreadPoolExecutor
from contextlib import closing
from datetime import UTC, datetime, timedelta
from pathlib import Path

import pytest
from alembic.autogenerate import compare_metadata
from alembic.migration import MigrationContext

import consensus_core
from consensus_core import Conflict, Edit, Invalid, Unavailable
from consensus_core.adapters.sql import databases, tables
from consensus_core.adapters.sql.store import SqlStore
from consensus_core.ports import Receipt
from support import PLAN, everything


def run_sql(database, statement):
    with (
        closing(databases.choose(database)) as opened,
        opened.transaction(write=True) as connection,
    ):
        connection.exec_driver_sql(statement)
        connection.commit()


def test_the_migrations_make_the_schema_that_the_code_uses(database):
    consensus_core.open(database).close()
    options = {
        "version_table": "consensus_version",
        "include_name": lambda name, *_: not (name or "").startswith("search_words"),
    }
    with (
        closing(databases.choose(database)) as opened,
        opened.transaction(write=False) as connection,
    ):
        assert (
            compare_metadata(MigrationContext.configure(connection, opts=options), tables.metadata)
            == []
        )


def test_what_was_written_is_there_after_reopening(database):
    with consensus_core.open(database) as me:
        me.thread(id=me.create_plan(title="Cache 🚀", text=PLAN).id, text="Why?", anchor="Friday")
        before = everything(me)
    with consensus_core.open(database) as me:
        assert everything(me) == before
    with pytest.raises(Unavailable, match="closed"):
        me.me()


def test_many_first_starts_at_once_make_one_owner_and_one_project(database):
    script = "import sys, consensus_core; print(consensus_core.open(sys.argv[1]).me().me.id)"
    starts = [
        subprocess.Popen([sys.executable, "-c", script, database], stdout=subprocess.PIPE)
        for _ in range(4)
    ]
    assert len({start.communicate()[0] for start in starts}) == 1
    assert [start.returncode for start in starts] == [0] * 4
    with consensus_core.open(database) as me:
        assert len(me.list_projects().projects) == 1


def test_concurrent_writers_lose_nothing_and_events_have_no_gaps(database):
    with consensus_core.open(database) as one, consensus_core.open(database) as two:
        plan = one.create_plan(
            title="Busy", text="".join(f"Point {n} is open.\n\n" for n in range(12))
        ).id
        thread = one.thread(id=plan, text="Go.").id
        stream = two.events()
        start = int(stream.cursor)

        def write(n):
            client = (one, two)[n % 2]
            client.reply(id=plan, thread=thread, text=f"Reply {n}")
            client.write_text(
                id=plan,
                edits=[Edit(f"Point {n} is open", f"Point {n} is done")],
                revision=1,
                merge=True,
            )

        with ThreadPoolExecutor(6) as pool:
            list(pool.map(write, range(12)))
        read = two.read_plan(id=plan)
        assert (read.text.count("done"), read.revision, len(read.threads[0].replies)) == (
            12,
            13,
            13,
        )
        assert [int(e.cursor) - start for _, e in zip(range(24), stream, strict=False)] == [
            *range(1, 25)
        ]


def test_of_writers_from_one_revision_exactly_one_wins(database):
    with consensus_core.open(database) as one, consensus_core.open(database) as two:
        plan = one.create_plan(title="Race").id
        with ThreadPoolExecutor(6) as pool:
            tries = [
                pool.submit(c.write_text, id=plan, text="Mine.", revision=1) for c in [one, two] * 3
            ]
        assert sorted(isinstance(each.exception(), Conflict) for each in tries) == [
            False,
            *[True] * 5,
        ]


def test_a_wait_hears_another_process(database):
    with consensus_core.open(database) as me, ThreadPoolExecutor() as pool:
        plan = me.create_plan(title="Shared").id
        waiter = pool.submit(me.wait, after=me.waiting().cursor, timeout=200)
        script = "import sys, consensus_core as c; c.open(sys.argv[1]).as_service('bot').thread(id=sys.argv[2], text='Hi')"
        subprocess.run([sys.executable, "-c", script, database, plan], check=True)
        assert [w.thread.replies[0].text for w in waiter.result().waiting] == ["Hi"]


def test_a_write_that_fails_half_way_leaves_nothing(database):
    with consensus_core.open(database) as me:
        plan = me.create_plan(title="Cache", text=PLAN).id
        thread = me.thread(id=plan, edits=[Edit("five", "ten")]).id
        before = me.read_plan(id=plan)
        # The event is the last thing that an operation writes.
        run_sql(database, "ALTER TABLE events RENAME TO elsewhere")
        with pytest.raises(Exception, match="events"):
            me.accept(id=plan, thread=thread)
        assert me.read_plan(id=plan) == before


def test_a_receipt_lasts_until_it_is_too_old(database):
    now, receipt = datetime(2026, 1, 2, tzinfo=UTC), Receipt("digest", 201, {"A": 1})
    with closing(SqlStore(database)) as store, closing(store.begin(write=True)) as db:
        db.server.save_receipt("caller", "key", receipt, now, now - timedelta(days=1))
        assert db.server.receipt("caller", "key", since=now) == receipt
        assert db.server.receipt("caller", "key", since=now + timedelta(seconds=1)) is None


def test_a_database_from_a_newer_version_is_refused_untouched(database):
    consensus_core.open(database).close()
    run_sql(database, "UPDATE consensus_version SET version_num = '9999'")
    file = Path(database)
    before = file.exists() and file.read_bytes()
    with pytest.raises(Unavailable, match="newer Consensus"):
        consensus_core.open(database)
    assert (file.exists() and file.read_bytes()) == before
    with closing(databases.choose(database)) as opened, opened.transaction(write=False) as sql:
        assert sql.exec_driver_sql("SELECT version_num FROM consensus_version").scalar() == "9999"


def test_a_file_that_is_not_ours_is_refused_and_left_as_it_is(tmp_path):
    foreign, damaged = tmp_path / "foreign.db", tmp_path / "damaged.db"
    with closing(sqlite3.connect(foreign)) as connection:
        connection.execute("CREATE TABLE recipes (name)")
    damaged.write_bytes(b"not a database" * 100)
    for file, cause in ((foreign, "another program"), (damaged, "not a database")):
        before = file.read_bytes()
        with pytest.raises(Unavailable, match=cause):
            consensus_core.open(file)
        assert file.read_bytes() == before


def test_a_database_that_cannot_be_reached_is_named_without_its_password(tmp_path):
    with pytest.raises(Unavailable, match="cannot be used") as refusal:
        consensus_core.open(f"postgresql://me:hunter2@/plans?host={tmp_path}")
    assert "hunter2" not in refusal.value.message
    with pytest.raises(Invalid, match="not mysql"):
        consensus_core.open("mysql:///plans")


def test_sqlite_is_durable_and_readers_do_not_wait(tmp_path):
    file = str(tmp_path / "plans.db")
    with (
        consensus_core.open(file) as me,
        closing(databases.choose(file)) as other,
        other.transaction(write=True) as writer,
    ):
        pragmas = [
            writer.exec_driver_sql(f"PRAGMA {name}").scalar()
            for name in ("journal_mode", "synchronous")
        ]
        assert (pragmas, me.me().me.name) == (["wal", 2], "user")


def test_a_call_that_waits_for_the_writer_holds_up_no_reader(tmp_path):
    with (
        consensus_core.open(tmp_path / "plans.db") as me,
        closing(sqlite3.connect(tmp_path / "plans.db")) as other,
        ThreadPoolExecutor() as pool,
    ):
        other.execute("BEGIN IMMEDIATE")
        writing = pool.submit(me.create_plan, title="Late")
        for _ in range(200):
            assert len(me.list_plans().plans) == 1
        other.rollback()
        assert writing.result().title == "Late"
