"""Runs, councils, workflows and webhooks, when the store fails or what it holds is wrong."""

import json
import threading
from contextlib import closing
from datetime import UTC, datetime

import attrs
import httpx
import pytest

import consensus_core
from consensus_core.adapters.http.policy import Policy
from consensus_core.adapters.sql.store import SqlStore, SqlTransaction
from consensus_core.engines.councils.runner import CouncilRunner
from consensus_core.rules import supervision
from consensus_core.rules.notices import webhooks
from consensus_core.rules.supervision import Assignment, StoreUnavailable
from consensus_web import create_app
from support import faults, servers
from support.commands import until
from support.councils import members
from support.governance import made, making, node, vote, workflow
from support.providers import Refusal, calls
from support.runs import ended

QUICK_CALLS = 7
ADDRESS = "http://127.0.0.1:3500"


@pytest.fixture
def file(tmp_path):
    return str(tmp_path / "plans.db")


@pytest.fixture(autouse=True)
def short_pauses(monkeypatch):
    monkeypatch.setattr(supervision, "_PAUSES", (0.05,))


def filling(database, reply):
    """Be a step of a provider's script, during which the database runs out of room."""
    return lambda request: faults.fill(database) or (reply(request) if callable(reply) else reply)


def stalled(me, work):
    """Wait until a save of some work has failed a few times."""
    return until(lambda: [s for s in me.list_stalls().stalls if s.work == work and s.tries > 2])[0]


def finished(me, run):
    return until(lambda: (now := me.run_get(id=run).run)["completedAt"] and now)


def test_on_a_full_disk_a_council_keeps_its_answers_and_the_server_says_so(home, provider):
    go = threading.Event()
    provider.otherwise = lambda request: go.wait() and members()(request)
    with servers.in_process(home) as server, consensus_core.connect(server.url) as me:

        def health():
            return httpx.get(f"{server.url}/api/health", trust_env=False)

        me.create_llm(**provider.connection())
        council = me.run_consensus(question="Keep it?", mode="quick", wait=0).id
        until(lambda: provider.requests)
        with faults.no_file_may_grow([server.pid]):
            go.set()
            assert "disk" in stalled(me, council).reason
            assert any(f"{council} failed at try 1" in line for line in server.stderr)
            assert (health().status_code, health().json()["Ok"]) == (503, False)
            assert health().json().keys() == {"Ok", "Error", "Stalls", "Version", "Instance"}
            assert "cannot save" in health().json()["Error"]
        assert me.read_consensus_run(id=council, wait=100).run.status == "done"
        assert (len(provider.requests), health().status_code) == (QUICK_CALLS, 200)


def test_a_run_saves_its_post_later_and_its_model_never_hears_of_the_failure(database, provider):
    with consensus_core.open(database) as me:
        me.create_llm(**provider.connection())
        plan = me.create_plan(title="Cache", text="Keep it.").id
        thread = me.thread(id=plan, text="Why?").id
        post = calls(reply={"Id": plan, "Thread": thread, "Text": "Speed."})
        provider.will(filling(database, post), filling(database, "Replied."))
        run = me.start_run(task="answer", plan=plan).id
        for asked in (1, 2):
            until(lambda asked=asked: len(provider.requests) == asked)
            assert stalled(me, run).store
            faults.make_room(database)
        record = ended(me, run)
        assert (record.status, record.answer, len(provider.requests)) == ("done", "Replied.", 2)
        assert [each.text for each in me.read_plan(id=plan).threads[0].replies] == [
            "Why?",
            "Speed.",
        ]
    assert "No space" not in json.dumps(provider.requests)


def test_a_workflow_asks_its_reviewer_and_calls_its_webhook_once(file, provider):
    with consensus_core.open(file) as me, faults.receiver() as receiver:
        me.create_llm(**provider.connection())
        me.destination_save(name="hook", kind="webhook", url=receiver.url)
        provider.will(filling(file, json.dumps({"vote": "YES", "risk": 0, "reason": "Fine."})))
        receiver.then = lambda: faults.fill(file)
        flow = workflow(
            me,
            node("review", "agent", agentCount=1),
            node("check", "guard", guardType="deployment"),
            node("tell", "action", action="webhook", destination="hook", requireGuardPass=False),
        )
        run = me.workflow_run(workflow_id=flow, wait=0).id
        for paid in (provider.requests, receiver.ids):
            until(lambda paid=paid: paid)
            stalled(me, run)
            faults.make_room(file)
        assert finished(me, run)["status"] == "completed"
        assert (len(provider.requests), len(receiver.ids)) == (1, 1)


def test_a_notification_that_was_accepted_is_not_sent_again_while_that_cannot_be_saved(file):
    with consensus_core.open(file) as me, faults.receiver() as receiver:
        me.destination_save(name="chat", kind="webhook", url=receiver.url)
        me.set_webhook(project="Default", destination="chat")
        me.serve_at(ADDRESS)
        receiver.then = lambda: faults.fill(file)
        me.as_service("Claude").submit(project="Default", key="k", text="# Cache")
        stalled(me, "webhooks")
        faults.make_room(file)
        until(lambda: not me.read_webhook(project="Default").pending)
        assert len(receiver.ids) == 1


def test_a_notification_is_given_up_at_the_cap_and_kept_for_an_owner(monkeypatch, caplog):
    monkeypatch.setattr("consensus_core.adapters.http.webhooks.POLICY", Policy(retries=0))
    monkeypatch.setattr(webhooks, "_PAUSES", (0,))
    monkeypatch.setattr(webhooks, "_MOST_FAILURES", 3)
    with consensus_core.open() as me, faults.receiver() as receiver:
        me.destination_save(name="chat", kind="webhook", url=receiver.url)
        me.set_webhook(project="Default", destination="chat")
        me.serve_at(ADDRESS)
        receiver.status = 500
        me.as_service("Claude").submit(project="Default", key="k", text="# Cache")
        until(lambda: "is given up: chat answered 500" in caplog.text)
        assert "no longer tried" in me.waiting().webhook_failures[0].sentence
        assert (len(receiver.ids), me.list_stalls().stalls) == (3, ())
        receiver.status = 204
        me.set_webhook(project="Default", destination="chat")
        until(lambda: not me.read_webhook(project="Default").pending)
        assert len(receiver.ids) == 4


def test_past_the_cap_work_fails_with_the_reason_and_is_not_begun_again(
    file, provider, monkeypatch, caplog
):
    monkeypatch.setattr(supervision, "RETRY_SECONDS", 0.1)
    with consensus_core.open(file) as me:
        me.create_llm(**provider.connection())
        provider.will(filling(file, "A paid answer."))
        run = me.start_run(task="explain", text="Why?").id
        until(lambda: f"{run} has failed" in caplog.text)
        until(lambda: any(each.work == run and each.tries > 8 for each in me.list_stalls().stalls))
        faults.make_room(file)
        record = ended(me, run)
        assert (record.status, record.answer) == ("failed", "A paid answer.")
        assert ("given up" in record.error, "No space left" in record.error) == (True, True)

        go = threading.Event()
        provider.otherwise = lambda request: go.wait() and members()(request)
        council = me.run_consensus(question="Keep it?", mode="quick", wait=0).id
        until(lambda: len(provider.requests) == 1 + 3)
        faults.fill(file)
        go.set()
        until(lambda: f"{council} has failed" in caplog.text)
        stalled(me, council)
        faults.make_room(file)
        assert "given up" in me.read_consensus_run(id=council, wait=100).run.error
        assert len(provider.requests) == 1 + 3


def test_a_commit_whose_answer_is_lost_is_not_made_twice(provider, monkeypatch):
    commit, has_failed = SqlTransaction.commit, set()

    def commit_then_fail_once_for_each_thread(db):
        commit(db)
        if (thread := threading.current_thread()).name.endswith("(attempt)") and (
            thread not in has_failed
        ):
            has_failed.add(thread)
            raise StoreUnavailable("the connection was lost")

    with consensus_core.open() as me:
        me.create_llm(**provider.connection())
        provider.otherwise = members()
        usual = me.run_consensus(question="Keep it?", mode="quick", wait=100).run.tokens
        monkeypatch.setattr(SqlTransaction, "commit", commit_then_fail_once_for_each_thread)
        again = me.run_consensus(question="Keep it?", mode="quick", wait=100).run
        assert (again.status, again.tokens, len(has_failed)) == ("done", usual, QUICK_CALLS)
        flow = workflow(me, making(), node("rest", "action", action="noop"))
        assert (me.workflow_run(workflow_id=flow).status, made(me)) == ("completed", 1)


def test_a_provider_that_is_down_is_an_outcome_and_the_server_is_healthy(provider, caplog):
    with consensus_core.open() as me:
        me.create_llm(**provider.connection(retries=0))
        provider.otherwise = Refusal(503, "down")
        council = me.run_consensus(question="Keep it?", mode="quick", wait=100).run
        assert (council.status, len(provider.requests)) == ("failed", 3)
        assert create_app(me).test_client().get("/api/health").json["Ok"]
    assert "try again" not in caplog.text


def test_a_stored_workflow_or_schedule_that_no_longer_validates_says_why(file, caplog):
    with consensus_core.open(file) as me, closing(SqlStore(file)) as store:
        broken, sound = (
            workflow(me, node("ask", "hitl", threshold=0), making()),
            workflow(me, making("z", "On")),
        )
        run = me.workflow_run(workflow_id=broken, input={}).id
        me.cron_register(workflow_id=broken, cron_expression="0 0 1 1 *")
        with closing(store.begin(write=True)) as db:
            kept, source = db.governance, {"nodes": [node("ask", "hitl", retired=True)]}
            kept.workflows.save(
                attrs.evolve(kept.workflows.get(broken), source=source, definition=source)
            )
            due = {"timezone": "Mars/Olympus", "next_run_at": datetime.now(UTC)}
            kept.schedules.save(attrs.evolve(kept.schedules.get(broken), **due))
            db.commit()
        vote(me, "yes", run=run)
        record = finished(me, run)
        assert (record["status"], made(me)) == ("failed", 0)
        assert (
            "the definition is not valid: nodes[0].config has no retired"
            in record["result"]["error"]
        )
        page = create_app(me).test_client().get(f"/records/{run}")
        assert "The run failed: the definition is not valid" in page.text

        me.cron_register(workflow_id=sound, cron_expression="* * * * * *")
        until(lambda: made(me, "On"))
        assert "timezone" in me.audit_search(query="CRON_DISABLED").events[0].details["reason"]
    assert caplog.text.count(f"{run} has failed") == 1


def test_work_that_meets_a_bug_or_keeps_killing_its_process_is_given_up(
    file, provider, monkeypatch
):
    with consensus_core.home(database=file, works=False) as me:
        me.create_llm(**provider.connection())
        buggy, deadly = (me.run_consensus(question="Keep it?", wait=0).id for _ in range(2))
    with closing(SqlStore(file)) as store, closing(store.begin(write=True)) as db:
        db.assignments.save(Assignment(work=deadly, holder="holder-gone", crashes=4))
        db.commit()
    monkeypatch.setattr(CouncilRunner, "_take_stage", lambda _: 1 / 0)
    with consensus_core.open(file) as me:
        errors = [me.read_consensus_run(id=each, wait=100).run.error for each in (buggy, deadly)]
    assert errors == ["internal error", "it was given up after its process had died 5 times"]
    with closing(SqlStore(file)) as store, closing(store.begin(write=False)) as db:
        assert db.assignments.all() == []


def test_closing_does_not_wait_for_a_store_that_stays_down(file, provider, caplog):
    with consensus_core.open(file) as me:
        me.create_llm(**provider.connection())
        provider.will(filling(file, "Lost."))
        run = me.start_run(task="explain", text="Why?").id
        stalled(me, run)
    assert f"{run} is shut down with a step that is not saved" in caplog.text
    with consensus_core.open(file) as me:
        assert me.read_run(id=run).run.status == "running"
        faults.make_room(file)
        assert "cut off" in ended(me, run).error
