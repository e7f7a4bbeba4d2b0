"""Emptying the trash gives its space back, and leaves the rest whole."""

import sqlite3
from concurrent.futures import ThreadPoolExecutor
from contextlib import closing
from secrets import token_hex

import pytest

import consensus_core
from consensus_core.adapters.sql import shrinking


@pytest.fixture
def file(tmp_path):
    return tmp_path / "plans.db"


@pytest.fixture
def me(file, monkeypatch):
    monkeypatch.setattr(shrinking, "_PAGES_AT_ONCE", 20)
    with consensus_core.open(file) as client:
        yield client


def on_disk(file):
    return sum(each.stat().st_size for each in file.parent.glob(f"{file.name}*"))


def fill_trash(me):
    for _ in range(5):
        words = " ".join(token_hex(20) for _ in range(3000))
        me.delete_plan(id=me.create_plan(title="Gone", text=f"Aardvark {words}").id)


def test_the_file_and_its_log_shrink_while_it_is_open(me, file):
    kept = me.create_plan(title="Kept", text="A zebra stays.").id
    me.empty_trash()
    before = on_disk(file)
    fill_trash(me)
    assert on_disk(file) > 4 * before

    me.empty_trash()

    assert on_disk(file) < 1.1 * before
    assert [each.plan.id for each in me.search(text="zebra").results] == [kept]
    with closing(sqlite3.connect(file)) as raw:
        assert raw.execute("PRAGMA integrity_check").fetchall() == [("ok",)]


def test_writes_beside_it_are_kept(me):
    plan = me.create_plan(title="Kept").id
    fill_trash(me)
    with ThreadPoolExecutor() as pool:
        emptied = pool.submit(me.empty_trash)
        threads = [me.thread(id=plan, text=f"Number {n}").id for n in range(30)]
        assert emptied.result().emptied == 5
    assert [each.id for each in me.read_plan(id=plan).threads] == threads


def test_a_reader_that_holds_the_old_pages_neither_fails_it_nor_loses_them(me, file):
    fill_trash(me)
    with closing(sqlite3.connect(file, isolation_level=None)) as reader:
        reader.execute("BEGIN")
        count = "SELECT count(*) FROM plans WHERE title = 'Gone'"
        assert reader.execute(count).fetchone() == (5,)
        assert me.empty_trash().emptied == 5
        assert reader.execute(count).fetchone() == (5,)
    assert me.list_trash().plans == ()
