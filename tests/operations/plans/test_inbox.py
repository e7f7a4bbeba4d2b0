from concurrent.futures import ThreadPoolExecutor

import pytest

from consensus_core import Invalid
from support import PLAN


def test_waiting_keeps_to_a_project_and_skips_the_archive_and_the_trash(me, agent, plan, thread):
    other = me.create_project(name="Other").id
    elsewhere = [me.create_plan(title=title, project=other).id for title in "ABC"]
    for each in elsewhere:
        me.thread(id=each, text="Why?")
    me.archive_item(id=elsewhere[1])
    me.delete_plan(id=elsewhere[2])
    assert [w.plan.title for w in agent.waiting().waiting] == ["Cache", "A"]
    assert [w.plan.title for w in agent.waiting(project="Other").waiting] == ["A"]
    assert [w.plan.title for w in agent.waiting(plan=plan).waiting] == ["Cache"]


def test_wait_with_no_cursor_answers_at_once(agent, thread):
    news = agent.wait(timeout=600)
    assert ([w.thread.id for w in news.waiting], news.timed_out) == ([thread], False)


def test_wait_wakes_for_what_is_new_for_the_caller_and_for_nothing_else(me, agent, plan):
    cursor = agent.wait().cursor
    with ThreadPoolExecutor() as pool:
        waiter = pool.submit(agent.wait, after=cursor, timeout=200)
        me.rename_plan(id=plan, title="Not for the agent")
        agent.thread(id=plan, text="Nor is this.")
        comment = me.thread(id=plan, text="This is.").id
        news = waiter.result()
    assert ([w.thread.id for w in news.waiting], news.timed_out) == ([comment], False)
    assert agent.wait(after=news.cursor, timeout=0.05).timed_out


def test_what_was_posted_while_nobody_waited_reaches_the_next_wait(me, agent):
    sent = agent.submit(project="Default", key="k", text=PLAN)
    assert agent.wait(after=sent.cursor, timeout=0).sign_offs == ()
    me.sign_off(id=sent.id, verdict="revise", revision=1, note="Use WAL.")
    for _ in range(2):
        (verdict,) = agent.wait(after=sent.cursor, timeout=200).sign_offs
        assert (verdict.plan.id, verdict.sign_off.note) == (sent.id, "Use WAL.")
    assert [each.plan.id for each in agent.wait().sign_offs] == [sent.id]


def test_wait_on_one_plan_hears_nothing_of_another(me, agent, plan):
    cursor = agent.wait().cursor
    other = me.create_plan(title="Other").id
    me.thread(id=other, text="Why?")
    me.sign_off(id=other, verdict="revise", revision=1)
    news = agent.wait(after=cursor, plan=plan, timeout=0.05)
    assert (news.timed_out, news.waiting, news.sign_offs) == (True, (), ())


def test_a_submission_wakes_the_reviewer(me, agent):
    cursor = me.waiting().cursor
    sent = agent.submit(project="Default", key="k", text=PLAN)
    assert [r.plan.id for r in me.wait(after=cursor, timeout=200).reviews] == [sent.id]


@pytest.mark.parametrize(
    ("given", "cause"), [({"after": "soon"}, "cursor"), ({"timeout": 601}, "0 to 600")]
)
def test_wait_refuses_a_bad_cursor_or_timeout(me, given, cause):
    with pytest.raises(Invalid, match=cause):
        me.wait(**given)


def test_a_stream_resumes_from_a_cursor_with_no_gap(me, plan):
    with me.events() as stream:
        me.rename_plan(id=plan, title="One")
        first = next(iter(stream))
    me.set_state(id=plan, state="Plan")
    thread = me.thread(id=plan, text="Why?").id
    with me.events(first.cursor) as stream:
        events = iter(stream)
        missed = [next(events), next(events)]
    assert [(e.kind, e.plan, e.thread) for e in (first, *missed)] == [
        ("title", plan, None),
        ("state", plan, None),
        ("thread", plan, thread),
    ]


def test_archiving_a_plan_ends_a_wait_on_it(me, agent, plan):
    cursor = agent.waiting().cursor
    me.archive_item(id=plan)
    assert not agent.wait(after=cursor, plan=plan, timeout=30).timed_out
