"""Who runs when; stopping; and crashes."""

import json
from datetime import UTC, datetime
from itertools import combinations

import attrs
import pytest
from hypothesis import given
from hypothesis import strategies as st

import consensus_core
from consensus_core import Conflict, Credentials, NotFound, Unauthorized, Unavailable
from consensus_core.rules.runs import queue
from consensus_core.rules.runs.runs import Named, Run, RunPlan, RunProject
from support import servers
from support.commands import until
from support.providers import Reply
from support.runs import ended, is_alive, pressed, printed, program

NOW = datetime(2026, 1, 1, tzinfo=UTC)
# Each folder, and those that it overlaps.
FOLDERS = {"/a": {"/a", "/a/b"}, "/a/b": {"/a", "/a/b"}, "/ab": {"/ab"}}
PRESSES = st.tuples(
    st.sampled_from("WXYZ"),
    st.sampled_from([None, *"pqr"]),
    st.sampled_from([*FOLDERS]),
    st.booleans(),
)
# One child ignores SIGTERM, and one leaves its parent and its session.
FAMILY = """
stubborn = "import signal, time; signal.signal(15, signal.SIG_IGN); print(flush=True); time.sleep(600)"
child = subprocess.Popen([sys.executable, "-c", stubborn], env={}, stdout=subprocess.PIPE)
child.stdout.readline()
runaway = subprocess.check_output(["setsid", "sh", "-c", "sleep 600 >/dev/null 2>&1 & echo $!"])
token = os.environ["CONSENSUS_TOKEN"]
print(json.dumps([token[:20], token[20:], os.getpid(), child.pid, int(runaway)]), flush=True)
time.sleep(600)
"""


def run_of(number, llm, plan, folder, writes_files):
    return Run(
        id=str(number),
        llm=Named(id=llm, name=llm),
        task=Named(id="t", name="T"),
        writes="files" if writes_files else "consensus",
        project=RunProject(id=folder, name=folder, path=folder),
        plan=plan and RunPlan(id=plan, title=plan),
        by="user", service=llm, token="T run", command="", pressed=NOW,
    )  # fmt: skip


def share(one, other):
    return (
        one.llm == other.llm
        or (one.plan is not None and one.plan == other.plan)
        or (
            one.writes == other.writes == "files"
            and one.project.path in FOLDERS[other.project.path]
        )
    )


@given(st.lists(PRESSES | st.integers(0, 9), max_size=40))
def test_the_queue_excludes_keeps_order_and_never_idles(steps):
    """A tuple presses a task, and a number ends a run, be it on or queued."""
    live, started = [], []
    for number, step in enumerate([*steps, *[0] * len(steps)]):
        if isinstance(step, tuple):
            live.append(run_of(number, *step))
        elif live:
            del live[step % len(live)]
        due = queue.due(live)
        started += due
        live = [attrs.evolve(run.begun(NOW), claimed=True) if run in due else run for run in live]
        assert not any(share(*pair) for pair in combinations([r for r in live if r.claimed], 2))
        for place, run in enumerate(live):
            assert run.claimed != any(share(run, earlier) for earlier in live[:place])
    assert all(int(a.id) < int(b.id) for a, b in combinations(started, 2) if share(a, b))


def test_runs_wait_in_press_order_and_are_packaged_at_their_turn(
    me, plan, provider, folder, tmp_path
):
    for name in "abc":
        me.create_llm(
            **program(f"print(PACKAGE, flush=True); wait_for({str(tmp_path / name)!r})", name)
        )
    other = me.create_plan(title="Other").id
    first, same_plan, same_folder, unrelated, same_llm = (
        me.start_run(task=task, llm=llm, plan=on).run
        for task, llm, on in (
            ("work", "a", plan), ("answer", "b", plan), ("work", "a", other),
            ("answer", "c", me.create_plan(title="Third").id), ("session", "c", None),
        )
    )  # fmt: skip
    assert [run.status for run in (first, unrelated)] == ["running", "running"]
    assert [run.behind.id for run in (same_plan, same_folder, same_llm)] == [
        first.id,
        first.id,
        unrelated.id,
    ]
    assert [each.running and each.running.id for each in me.list_llms().llms] == [
        first.id,
        None,
        unrelated.id,
    ]
    for refused in (lambda: me.delete_run(id=same_plan.id), lambda: me.delete_llm(id="b")):
        with pytest.raises(Conflict):
            refused()
    me.thread(id=plan, text="Said while it waited.")
    me.thread(id=other, text="Not settled after all.")
    me.stop_run(id=same_llm.id)
    for name in "abc":
        (tmp_path / name).touch()

    assert "Said while it waited." in ended(me, same_plan.id).output
    assert "not applied yet" in ended(me, same_folder.id).error
    stopped = ended(me, same_llm.id)
    assert (stopped.status, stopped.started, stopped.duration) == ("stopped", None, 0)
    with pytest.raises(NotFound, match="it is stopped"):
        me.stop_run(id=stopped.id)
    assert [run.id for run in me.list_runs(llm="a").runs] == [same_folder.id, first.id]
    assert [run.id for run in me.list_runs(before=same_folder.id, limit=1).runs] == [same_plan.id]


def test_stop_ends_the_whole_tree_and_the_token(me):
    me.create_llm(**program(FAMILY))
    run = me.start_run(task="session").id
    start, end, *pids = json.loads(printed(me, run))
    as_run = me.acting_as(Credentials(token=start + end))
    assert (as_run.me().me.writes, [*map(is_alive, pids)]) == ("files", [True] * 3)

    me.stop_run(id=run)

    with pytest.raises(Unauthorized):
        as_run.me()
    assert (ended(me, run).status, [*map(is_alive, pids)]) == ("stopped", [False] * 3)


def test_after_a_crash_the_cut_off_run_fails_and_the_queued_one_goes_on(home, database):
    second_time = "if 'Why?' in PACKAGE: sys.exit(print('Because.'))\n"
    with (
        servers.in_process(home, "--database", database) as server,
        consensus_core.connect(server.url) as me,
    ):
        me.create_llm(**program(second_time + FAMILY))
        cut_off, queued = (
            me.start_run(task="session").id,
            me.start_run(task="explain", text="Why?").id,
        )
        start, end, *pids = json.loads(printed(me, cut_off))
        with consensus_core.open(database) as bystander:
            assert bystander.read_run(id=cut_off).run.status == "running"
        server.kill()
    with (
        servers.in_process(home, "--database", database) as server,
        consensus_core.connect(server.url) as me,
    ):
        run = ended(me, cut_off)
        assert (run.status, "cut off" in run.error, bool(run.output)) == ("failed", True, True)
        assert ended(me, queued).answer == "Because."
        assert [*map(is_alive, pids)] == [False] * 3
        with pytest.raises(Unauthorized):
            me.acting_as(Credentials(token=start + end)).me()


def test_closing_stops_what_runs_and_leaves_the_queue_for_the_next_process(database, provider):
    provider.will(Reply("So far", trouble="stall"), "Second.")
    with consensus_core.open(database) as me:
        me.create_llm(**provider.connection())
        first, second = (me.start_run(task="explain", text="Why?").id for _ in range(2))
        provider.stalled.wait()
    with consensus_core.open(database) as me:
        assert (ended(me, first).status, ended(me, second).answer) == ("stopped", "Second.")


def test_two_processes_run_each_run_once_and_stop_each_others(database, provider):
    with consensus_core.open(database) as one, consensus_core.open(database) as other:
        one.create_llm(**provider.connection())
        provider.will(Reply("So far", trouble="stall"), *map(str, range(6)))
        held = one.start_run(task="explain", text="Why?").id
        provider.stalled.wait()
        runs = [each.start_run(task="explain", text="Why?").id for each in (one, other) * 3]
        other.stop_run(id=held)
        assert [ended(one, run).answer for run in runs] == [*map(str, range(6))]
        until(lambda: not one.list_runs(live=True).runs)


def test_the_library_runs_a_model_in_memory_but_a_program_needs_a_server(provider):
    with consensus_core.open() as me:
        me.create_llm(**provider.connection())
        me.create_llm(**program("pass"))
        provider.will("Nothing waits.")
        assert (
            pressed(me, "answer", llm="model", plan=me.create_plan(title="A").id).status == "done"
        )
        with pytest.raises(Unavailable, match="needs a running server"):
            me.start_run(task="explain", llm="agent", text="Why?")


def test_a_passing_command_or_script_costs_no_queued_run_its_turn(provider):
    provider.will(*[Reply("So far", trouble="stall")] * 2, "Second.")
    with consensus_core.home() as me:
        me.create_llm(**provider.connection())
        _, second, third = (me.start_run(task="explain", text="Why?").id for _ in range(3))
        provider.stalled.wait()
    with consensus_core.Home().reach() as command:
        command.stop_run(id=third)
    with consensus_core.home():
        until(lambda: len(provider.requests) == 2)
    with consensus_core.home() as me:
        assert ended(me, second).answer == "Second."
