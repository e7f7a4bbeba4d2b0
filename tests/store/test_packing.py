"""A plan's history takes little room, and reads back exactly, also after an upgrade."""

import random
import signal
import sqlite3
import subprocess
import sys
from contextlib import closing

import pytest
import sqlalchemy as sa
from hypothesis import given
from hypothesis import strategies as st
from zstandard import ZstdError

import consensus_core
from consensus_core import Unavailable
from consensus_core.adapters.sql import databases, packing
from consensus_core.adapters.sql.store import SqlStore
from support import ROOT, old_databases

TEXTS = st.text(st.characters(exclude_categories=["Cs"]))


def prose(words, seed=0):
    chance = random.Random(seed)
    return [f"w{chance.randrange(3000)}" + "\n\n" * (n % 40 == 39) for n in range(words)]


def drifting(words, edits):
    """Give a text as it is after each of some one-word edits."""
    text, chance = prose(words), random.Random(1)
    for n in range(edits):
        text[chance.randrange(words)] = f"new{n}"
        yield " ".join(text)


def unpacked(rows):
    whole = {each.number: each.content for each in rows if each.base is None}
    return [packing.unpack(each.content, each.base and whole[each.base]) for each in rows]


@given(st.lists(st.tuples(TEXTS, st.booleans()), max_size=8))
def test_any_texts_read_back_exactly(parts):
    shared = " ".join(prose(300))
    texts = [own + shared * shares for own, shares in parts]
    assert unpacked([*packing.pack(enumerate(texts, 1))]) == texts


@pytest.mark.parametrize("words", [20_000, 340_000])
def test_a_one_word_edit_takes_few_bytes_at_any_size(words):
    whole, *edits = packing.pack(enumerate(drifting(words, 4), 1))
    assert max(len(each.content) for each in edits) < len(whole.content) / 100


def test_a_text_that_has_drifted_far_becomes_the_base_of_the_next():
    texts = [*drifting(2000, 400)]
    rows = [*packing.pack(enumerate(texts, 1))]
    assert 1 < sum(each.base is None for each in rows) < 10
    assert unpacked(rows) == texts


def test_a_damaged_text_is_never_read_as_another():
    whole, edit = packing.pack(enumerate(drifting(2000, 2), 1))
    (other,) = packing.pack([(1, " ".join(prose(4000, seed=2)))])
    assert edit.base == whole.number
    with pytest.raises(ZstdError):
        packing.unpack(edit.content, other.content)


def test_every_revision_reads_back_through_edits_rewrites_and_a_restore(database):
    texts = [*drifting(2000, 4), "Quite another\r\ntext 旧", "", " ".join(prose(2000, seed=2))]
    texts.append(texts[1])
    with consensus_core.open(database) as me:
        plan = me.create_plan(title="Long", text=texts[0]).id
        for revision, text in enumerate(texts[1:], 1):
            me.write_text(id=plan, revision=revision, text=text)
        assert [me.read_revision(id=plan, revision=n + 1).revision.text for n in range(8)] == texts
        assert me.list_revisions(id=plan).revisions[-1].note == "Restored revision 2"


@pytest.fixture
def old(database):
    """A database of 0.1.0 with a long history, and its texts by plan and revision."""
    old_databases.restore(ROOT / "tests/store/formats/0006/consensus.db.gz", database)
    with closing(databases.choose(database)) as opened, opened.transaction(write=True) as rows:
        revisions = sa.Table("revisions", sa.MetaData(), autoload_with=rows)
        first = rows.execute(revisions.select().limit(1)).mappings().one()
        more = [{**first, "number": n, "text": t} for n, t in enumerate(drifting(2000, 30), 100)]
        rows.execute(revisions.insert(), more)
        texts = {(row.plan, row.number): row.text for row in rows.execute(revisions.select())}
        rows.commit()
    return texts


def has_every_text(database, texts):
    with closing(SqlStore(database)) as store, closing(store.begin(write=False)) as db:
        return {key: db.plans.revision(*key).text for key in texts} == texts


def test_an_upgrade_packs_every_revision_and_leaves_no_free_pages(database, old):
    assert has_every_text(database, old)
    if "://" not in database:
        with closing(sqlite3.connect(database)) as file:
            assert file.execute("PRAGMA freelist_count").fetchone() < (10,)
            (stored,) = file.execute("SELECT sum(length(content)) FROM revisions").fetchone()
        assert stored < sum(map(len, old.values())) / 10


def test_an_upgrade_that_reads_back_another_text_drops_nothing(database, old, monkeypatch):
    with monkeypatch.context() as patch:
        patch.setattr(packing, "unpack", lambda *_: "Another text")
        with pytest.raises(Unavailable, match=r"revision \d+ of \S+ did not read back"):
            consensus_core.open(database)
    assert has_every_text(database, old)


KILLED_AT = """
import os, signal, sys
from sqlalchemy import Engine, event
from consensus_core.adapters.sql.store import SqlStore

@event.listens_for(Engine, "after_cursor_execute")
def kill(connection, cursor, statement, *_):
    if sys.argv[2] in statement:
        os.kill(os.getpid(), signal.SIGKILL)

SqlStore(sys.argv[1])
"""


def test_an_upgrade_that_is_killed_is_done_whole_at_the_next_start(database, old):
    for step in ("INSERT INTO packed_revisions", "DROP TABLE revisions", "events_by_expiry"):
        killed = subprocess.run([sys.executable, "-c", KILLED_AT, database, step], check=False)
        assert killed.returncode == -signal.SIGKILL
    assert has_every_text(database, old)
