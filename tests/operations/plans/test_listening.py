import json
from concurrent.futures import ThreadPoolExecutor
from contextlib import contextmanager
from datetime import UTC, datetime, timedelta

import pytest

import consensus_core
from consensus_core import Invalid
from consensus_core.rules.plans import listening
from consensus_core.rules.plans.listening import Lease, Listening
from consensus_core.rules.plans.sets import SubmittedFile
from consensus_core.rules.plans.working_copies import WorkingCopy
from consensus_core.runtime import factory
from support import PLAN, everything
from support.commands import until

LEFT = WorkingCopy(repository="shop", branch="left", worktree="/src/shop-left")
RIGHT = WorkingCopy(repository="shop", branch="right", worktree="/src/shop-right")
NOON = datetime(2026, 1, 1, 12, tzinfo=UTC)


def submit(agent, place=LEFT):
    return agent.submit(project="Default", key=place.branch, text=PLAN, working_copy=place)


def is_heard(me, plan):
    return me.read_plan(id=plan).listening.active


def listen_briefly(agent, **scope):
    return agent.wait(after=agent.waiting().cursor, timeout=0.05, **scope)


@contextmanager
def waiting_in_background(agent, sent, **scope):
    with ThreadPoolExecutor() as pool:
        yield pool.submit(agent.wait, after=sent.cursor, timeout=60, **scope)


@pytest.fixture
def later(monkeypatch):
    """Moves the clock of whatever is opened afterwards."""
    shift, now = [timedelta()], factory._now  # noqa: SLF001
    monkeypatch.setattr(factory, "_now", lambda: now() + shift[0])
    return lambda seconds: shift.insert(0, shift[0] + timedelta(seconds=seconds))


def test_two_agents_rows_say_where_each_works_and_no_export_does(me, agent):
    left = submit(agent, LEFT)
    files = [SubmittedFile(path="a.md", text=PLAN)]
    right = agent.submit_set(project="Default", key="set", files=files, working_copy=RIGHT)
    agent.thread(id=right.files[0].id, text="Why?")
    assert me.waiting().waiting[0].working_copy == RIGHT
    assert {each.working_copy.label for each in me.waiting().reviews} == {
        "shop · left · /src/shop-left",
        "shop · right · /src/shop-right",
    }
    assert me.read_plan(id=left.id).plan.working_copy == LEFT
    assert "/src/" not in json.dumps(me.call("export_project", {"Project": "Default"}))


def test_a_round_from_another_agent_does_not_keep_the_first_ones_worktree(me, agent):
    submit(agent)
    assert agent.submit(project="Default", key="left", text=PLAN).plan.working_copy == LEFT
    other = me.as_service("Codex").submit(project="Default", key="left", text=PLAN)
    assert other.plan.working_copy is None


def test_a_name_that_is_too_long_is_refused_and_nothing_is_stored(me, agent):
    before = everything(me)
    with pytest.raises(Invalid, match=r"WorkingCopy\.Worktree is too long"):
        submit(agent, WorkingCopy(branch="b", worktree="w" * 501))
    assert everything(me) == before


def test_a_verdict_says_that_it_was_heard_and_the_agent_then_stops_listening(me, agent):
    sent = submit(agent)
    assert me.waiting().reviews[0].listening == Listening(agent="Claude by user", active=False)
    with waiting_in_background(agent, sent, plan=sent.id) as answer:
        until(lambda: me.waiting().reviews[0].listening.active)
        given = me.sign_off(id=sent.id, verdict="revise", revision=1)
        assert (given.heard, given.hand_over) == (True, None)
        assert answer.result().sign_offs
    assert me.read_plan(id=sent.id).listening is None


def test_a_verdict_that_nobody_listens_for_says_how_to_hand_it_over(me, agent, plan):
    sent = submit(agent)
    given = me.sign_off(id=sent.id, verdict="approve", revision=1)
    assert not given.heard
    assert f"tell Claude in /src/shop-left: “Run consensus show {sent.id} " in given.hand_over
    # A person's own plan has no agent to tell, and nor has the sample.
    sample = submit(me.as_service(listening.SAMPLE_AGENT), RIGHT)
    assert me.sign_off(id=sample.id, verdict="approve", revision=1).hand_over is None
    assert me.sign_off(id=plan, verdict="approve", revision=1).hand_over is None


def test_waiting_on_everything_counts_only_for_ones_own_plans_in_ones_worktree(me, agent):
    left, right = submit(agent, LEFT), submit(agent, RIGHT)
    listen_briefly(me, plan=left.id)
    listen_briefly(me.as_service("Codex"))
    agent.wait(plan=left.id)
    assert [is_heard(me, each.id) for each in (left, right)] == [False, False]
    listen_briefly(agent, worktree=LEFT.worktree)
    assert [is_heard(me, each.id) for each in (left, right)] == [True, False]
    listen_briefly(agent, project="Default")
    assert is_heard(me, right.id)


def test_another_process_sees_the_lease_until_shortly_after_the_call(database, later):
    with consensus_core.open(database) as me, consensus_core.open(database) as other:
        sent = submit(agent := other.as_service("Claude"))
        listen_briefly(agent, plan=sent.id)
        since = me.read_plan(id=sent.id).listening.since
        later(8)
        listen_briefly(agent, plan=sent.id)
        later(8)
        assert me.read_plan(id=sent.id).listening.since == since
        later(8)
        assert not is_heard(me, sent.id)


def test_only_the_start_of_listening_is_an_event_and_it_names_the_plan(me, agent):
    sent = submit(agent)
    with me.events() as stream:
        for _ in range(3):
            listen_briefly(agent, plan=sent.id)
        me.rename_plan(id=sent.id, title="Last")
        events = iter(stream)
        first, second = next(events), next(events)
    assert (first.kind, first.plan, first.progress) == ("listening", sent.id, True)
    assert second.kind == "title"


def test_a_long_call_renews_a_short_lease_about_every_twenty_seconds():
    asked = Lease(agent="a", since=NOON, until=NOON + timedelta(seconds=600))
    held, writes = None, 0
    for second in range(600):
        now = NOON + timedelta(seconds=second)
        if renewed := listening.renewal(held, asked, now):
            held, writes = renewed, writes + 1
        assert now < held.until <= now + timedelta(seconds=30)
    assert (held.since, writes) == (NOON, 30)
