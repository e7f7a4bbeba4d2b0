"""Several processes on one database, when it drops their locks or one of them dies."""

import signal
import subprocess
import sys
import threading
import time
from contextlib import ExitStack, closing, contextmanager

import psycopg
import pytest

import consensus_core
from consensus_core.adapters.sql import locks
from consensus_core.adapters.sql.store import SqlStore
from consensus_web import create_app
from support import faults, postgres, teams
from support.commands import until
from support.councils import members, stance
from support.governance import TOKEN, github, made, making, node, workflow
from support.providers import Reply
from support.runs import ended

ADDRESS = "http://127.0.0.1:3500"


@contextmanager
def process_running(database, flow):
    start = (
        "import sys, consensus_core\n"
        "with consensus_core.open(sys.argv[1]) as me:\n"
        "    me.workflow_run(workflow_id=sys.argv[2], input={'repo': 'shop/app', 'number': 7})\n"
        "    sys.stdin.read()"
    )
    command = [sys.executable, "-c", start, database, flow]
    with subprocess.Popen(command, stdin=subprocess.PIPE, stderr=subprocess.PIPE, text=True) as it:
        try:
            yield it
        finally:
            it.kill()


def last_flow(me):
    return until(lambda: (run := me.workflow_runs().runs[0]).completed_at and run)


def test_live_work_outlasts_a_restart_and_dropped_sessions_and_acts_once(provider, monkeypatch):
    monkeypatch.setattr(locks, "GRACE_SECONDS", grace := 3)
    with ExitStack() as stack:
        database = stack.enter_context(postgres.own_cluster())
        receiver = stack.enter_context(faults.receiver())
        one, two = (stack.enter_context(consensus_core.open(database.url)) for _ in range(2))
        one.create_llm(**provider.connection())
        one.destination_save(name="hook", kind="webhook", url=receiver.url)
        tell = node("tell", "action", action="webhook", destination="hook")

        receiver.free.clear()
        provider.will(Reply("Because.", trouble="stall"))
        provider.otherwise = members(munger_blind=Reply(stance("yes"), trouble="stall"))
        run = one.start_run(task="explain", text="Why?").id
        provider.stalled.wait()
        council = one.run_consensus(question="Keep it?", mode="quick", wait=0).id
        one.workflow_run(workflow_id=workflow(one, tell, making()), wait=0)
        until(lambda: receiver.ids and len(provider.requests) == 1 + 3)
        two.serve_at(ADDRESS)

        database.crash()
        database.start()
        with psycopg.connect(database.url, autocommit=True) as other:
            until(lambda: not (one.list_stalls().stalls or two.list_stalls().stalls))
            other.execute(
                "SELECT pg_terminate_backend(pid) FROM pg_stat_activity "
                "WHERE backend_type = 'client backend' AND pid <> pg_backend_pid()"
            )
        time.sleep(grace * 1.5)  # in which the other server would have taken it all over

        # The answers come while PostgreSQL is down again.
        database.crash()
        provider.let_go.set()
        receiver.free.set()
        time.sleep(0.5)
        database.start()
        assert (ended(two, run).status, ended(two, run).answer) == ("done", "Because.")
        assert two.read_consensus_run(id=council, wait=100).run.status == "done"
        assert last_flow(two).status == "completed"
        assert (len(provider.requests), len(receiver.ids), made(two)) == (1 + 7, 1, 1)


def test_a_holder_that_was_taken_for_dead_saves_nothing_and_takes_no_further_step(short_grace):
    with postgres.own_cluster() as database, faults.receiver() as receiver:
        with consensus_core.open(database.url) as me:
            me.destination_save(name="hook", kind="webhook", url=receiver.url)
            hooks = (node(name, "action", action="webhook", destination="hook") for name in "ab")
            flow = workflow(me, *hooks)
        receiver.free.clear()
        with process_running(database.url, flow) as frozen:
            until(lambda: receiver.ids)
            frozen.send_signal(signal.SIGSTOP)
            database.crash()
            database.start()
            with consensus_core.open(database.url) as me:
                # The new holder is in the middle of the same step when the old one wakes.
                until(lambda: len(receiver.ids) == 2)
                frozen.send_signal(signal.SIGCONT)
                receiver.free.set()
                assert any("another process has taken it over" in line for line in frozen.stderr)
                run = last_flow(me)
        assert receiver.ids == [f"{run.id}-a", f"{run.id}-a", f"{run.id}-b"]


def test_the_store_itself_refuses_a_former_holder(tmp_path, caplog):
    file = str(tmp_path / "plans.db")
    with (
        consensus_core.open(file) as me,
        closing(SqlStore(file)) as other,
        other.holding("other"),
        faults.receiver() as receiver,
    ):
        me.destination_save(name="hook", kind="webhook", url=receiver.url)
        receiver.then = lambda: faults.execute(file, "UPDATE assignments SET holder = 'other'")
        hooks = (node(name, "action", action="webhook", destination="hook") for name in "ab")
        run = me.workflow_run(workflow_id=workflow(me, *hooks), wait=0).id
        until(lambda: "taken it over" in caplog.text or receiver.ids[1:])
        assert (receiver.ids, [*me.run_get(id=run).run["cursor"]]) == ([f"{run}-a"], ["input"])


def merging_workflow(database, pull):
    with consensus_core.open(database) as me:
        me.destination_save(name="github", kind="github", url=pull.url, secret=TOKEN)
        trigger = node("pull", "trigger", source="github.pr.opened")
        return workflow(me, trigger, node("merge", "action", action="github.merge_pr"), making())


@pytest.mark.parametrize("github_ends", ["before", "after"])
def test_a_kill_in_the_middle_of_a_merge_merges_once(database, short_grace, github_ends):
    """GitHub ends the merge before or after the next process asks for it again."""
    with github() as pull:
        flow, done = merging_workflow(database, pull), threading.Event()
        pull.merging = lambda: done.wait() and None
        with process_running(database, flow):
            until(pull.busy.locked)
        if github_ends == "before":
            done.set()
            until(lambda: pull.merges)
        with consensus_core.open(database) as me:
            until(lambda: pull.merges or pull.refused)
            done.set()
            run = last_flow(me)
            assert (run.status, run.cursor["merge"]["sha"], made(me)) == ("completed", "c" * 40, 1)
        assert len(pull.merges) == 1
        assert pull.refused == ["Merge already in progress"] * (github_ends == "after")


def test_a_merge_that_is_made_but_answered_with_502_is_not_asked_for_again(tmp_path):
    with github() as pull:
        flow, pull.merging = merging_workflow(tmp_path / "plans.db", pull), lambda: 502
        with consensus_core.open(tmp_path / "plans.db") as me:
            run = me.workflow_run(workflow_id=flow, input={"repo": "shop/app", "number": 7})
        assert (run.status, len(pull.merges), pull.refused) == ("completed", 1, [])


def test_servers_share_the_count_of_failed_sign_ins(home, database):
    def guess(server, address="192.0.2.7"):
        peer = {"REMOTE_ADDR": address}
        return server.post("/session", json={"Token": "guess"}, environ_base=peer).status_code

    teams.go_public(home)
    with (
        consensus_core.home(database=database) as one,
        consensus_core.home(database=database) as two,
    ):
        both = [create_app(each).test_client() for each in (one, two)]
        assert [guess(both[n % 2]) for n in range(12)] == [401] * 10 + [429] * 2
        assert guess(both[0], "192.0.2.8") == 401
        faults.fill(database, ["INSERT ON sign_in_failures"])
        assert guess(both[0], "192.0.2.8") == 503
        faults.make_room(database)
        faults.execute(database, "UPDATE sign_in_failures SET at = '2000-01-01T00:00:00.000Z'")
        assert guess(both[1]) == 401
        assert one.read_sign_in_limit(address="192.0.2.7").failures == 1
