"""Progress events go after a day. Every other event stays, and so every cursor still works."""

from contextlib import closing
from datetime import UTC, datetime, timedelta
from itertools import islice

import pytest

from consensus_core import Action, Event
from consensus_core.adapters.sql.feed import Feed
from consensus_core.adapters.sql.store import SqlStore
from consensus_core.runtime import factory
from support import ROOT, old_databases


@pytest.fixture(autouse=True)
def ahead(monkeypatch):
    """How far the clock is put forward, in a list."""
    by = [timedelta()]
    monkeypatch.setattr(factory, "_now", lambda: datetime.now(UTC) + by[0])
    return by


def make_progress(me):
    me.guard_publish(board_id="releases", action=Action(payload={"text": "Hello"}))


def events_between(me, start, end):
    with me.events(after=start) as stream:
        for event in stream:
            yield event
            if event.cursor == end:
                return


@pytest.mark.parametrize(("hours", "expired"), [(23, False), (25, True)])
def test_a_stream_says_when_some_of_what_follows_its_cursor_is_gone(
    me, plan, ahead, hours, expired
):
    start = me.waiting().cursor
    make_progress(me)
    me.thread(id=plan, text="Why?")
    make_progress(me)
    end = me.waiting().cursor

    # No stream is opened earlier, since the server would then still have the events in memory.
    ahead[0] = timedelta(hours=hours)
    make_progress(me)

    now = [*events_between(me, start, me.waiting().cursor)]
    old = [each for each in now if each.position <= int(end)]
    assert (old[0] == Event(kind="expired", cursor=start)) == expired
    assert any(each.progress for each in old) != expired
    assert [each.kind for each in old if each.plan] == ["thread"]
    with me.events(after=end) as stream:
        assert [*islice(stream, 1)] == [now[len(old)]]


def test_an_old_cursor_still_gets_its_verdict(me, agent, ahead):
    submitted = agent.submit(project=me.list_projects().projects[0].id, key="one", text="# Cache")
    make_progress(me)
    me.sign_off(id=submitted.plan.id, revision=1, verdict="approve")
    ahead[0] = timedelta(days=400)
    make_progress(me)
    for news in (agent.wait(after=submitted.cursor, timeout=0), agent.wait()):
        assert [each.sign_off.verdict for each in news.sign_offs] == ["approve"]


def test_an_upgrade_lets_old_progress_expire_but_no_position_comes_twice(database):
    old_databases.restore(ROOT / "tests/store/formats/0006/consensus.db.gz", database)
    now = datetime.now(UTC)
    with closing(SqlStore(database)) as store, closing(store.begin(write=True)) as db:
        db.events.append(Event(kind="board", progress=True), expires=now)
        *stored, last = db.events.after(0, 10_000)
        assert any(each.progress for each in stored)

        db.events.drop_expired(now + timedelta(hours=1))
        assert db.events.after(0, 10_000) == [*stored, last]

        db.events.drop_expired(now + timedelta(days=2))
        assert db.events.after(0, 10_000) == [*(e for e in stored if not e.progress), last]


def test_readers_who_share_the_feed_miss_nothing_across_gaps():
    log = [Event(kind="text", cursor=str(n)) for n in (1, 5, 6, 9)]
    feed = Feed(lambda after: [each for each in log if each.position > after], lambda _: 60)
    with closing(feed):
        for after, first in ((0, 0), (3, 1), (5, 2), (7, 3)):
            assert feed.after(after, 5) == log[first:]
