"""An import is written in many transactions, and is still all or nothing."""

import json
import signal
import subprocess
import sys
from concurrent.futures import ThreadPoolExecutor
from contextlib import closing
from itertools import count
from threading import Event

import pytest
from sqlalchemy import func, select

import consensus_core
from consensus_core import Invalid, NotFound, Step, Target, Unavailable
from consensus_core.adapters.sql import databases, tables
from consensus_core.adapters.sql.store import SqlStore
from consensus_core.rules.plans.pictures import PictureFile
from consensus_core.services.projects import imports, staging
from support import PLAN, faults, pictures

TABLES = ("items", "plans", "revisions", "readings", "threads", "search_entries", "events")
# Is killed as soon as a function has returned for the nth time.
IMPORT_AND_DIE = """
import itertools, json, os, signal, sys
import consensus_core
from consensus_core.services.projects import imports, staging

database, module, name, nth = sys.argv[1:]
real, calls = getattr(globals()[module], name), itertools.count(1)

def die_after(*arguments):
    result = real(*arguments)
    return os.kill(os.getpid(), signal.SIGKILL) if next(calls) == int(nth) else result

setattr(globals()[module], name, die_after)
staging._AT_ONCE = 1
consensus_core.open(database).import_project(export=json.load(sys.stdin))
"""


@pytest.fixture(scope="module")
def export():
    """A project with plans in review, sent back, archived, discussed and built."""
    with consensus_core.open() as source:
        source.update_project(project="Default", name="Theirs")
        agent = source.as_service("Claude")
        plans = [agent.submit(project="Theirs", key=key, text=f"Zebra {key}.").id for key in "abc"]
        for plan in plans:
            agent.thread(id=plan, text="Which zebra?")
        agent.write_text(id=plans[0], text="Zebra, revised.", revision=1)
        picture = PictureFile.of("a.png", pictures.png())
        agent.submit(project="Theirs", key="c", text="Zebra ![c](a.png)", pictures=[picture])
        agent.report_build(id=plans[0], revision=2, steps=[Step("Zebra", "done")])
        source.sign_off(id=plans[1], verdict="revise", revision=1)
        source.archive_item(id=plans[2])
        file = source.call("export_project", {"Project": "Theirs"})
    assert {"Pictures", "Builds"} <= {key for entry in file["Plans"] for key in entry}
    return file


@pytest.fixture
def me(database):
    with consensus_core.open(database) as client:
        yield client


@pytest.fixture
def between(monkeypatch):
    """Cut imports as small as they go. What is added here is called after each of the parts."""
    steps, write = [], staging.write

    def write_and_step(world, work):
        result = write(world, work)
        if getattr(work, "func", None) is staging._save:  # noqa: SLF001
            for step in [*steps]:
                step()
        return result

    monkeypatch.setattr(staging, "_AT_ONCE", 1)
    monkeypatch.setattr(staging, "write", write_and_step)
    return steps


def rows(database):
    with closing(databases.choose(database)) as opened, opened.transaction(write=False) as db:
        counts = (select(func.count()).select_from(getattr(tables, name)) for name in TABLES)
        return dict(zip(TABLES, map(db.scalar, counts), strict=True))


def seen(me):
    """Give all that a reader could learn of an import. The inbox has the log's last cursor."""
    inboxes = [each.waiting() for each in (me, me.as_service("Claude"))]
    lists = me.list_projects(), me.list_plans(), me.list_trash(), me.search(text="zebra")
    return [*inboxes, me.count_waiting(), *lists]


def at(number, step):
    calls = count(1)
    return lambda: next(calls) == number and step()


def same_plans(me, export):
    return me.call("export_project", {"Project": "Theirs"})["Plans"] == export["Plans"]


@pytest.mark.parametrize("options", [{}, {"mode": "copy"}, {"into": Target(project="Default")}])
def test_no_reader_sees_part_of_an_import(me, database, export, between, options):
    before, stored, looks = seen(me), rows(database), []

    def look():
        looks.append((seen(me) == before, rows(database)["threads"]))
        for entry in export["Plans"]:
            for read in (me.read_plan, me.locate_item):
                with pytest.raises(NotFound):
                    read(id=entry["Plan"]["Id"])

    between.append(look)
    me.import_project(export=export, **options)
    assert set(looks) == {(True, threads) for threads in range(5)}
    assert len(me.search(text="which zebra").results) == 3
    assert rows(database)["events"] > stored["events"]
    assert len(me.waiting().sent_back) == 1


def test_a_writer_goes_on_during_an_import_and_nothing_of_either_is_lost(me, export, between):
    made = []
    between.append(lambda: made.append(me.create_plan(title="Meanwhile", text=PLAN).id))
    between.append(at(3, lambda: me.create_project(name="Theirs")))
    between.append(at(4, me.empty_trash))
    project = me.import_project(export=export).report.project
    assert project.name != "Theirs"
    assert me.call("export_project", {"Project": project.id})["Plans"] == export["Plans"]
    assert len(made) > 10
    assert {each.id for each in me.list_plans(title="Meanwhile").plans} == set(made)


def test_an_import_whose_place_has_gone_leaves_nothing(me, database, export, between):
    stored, target = rows(database), me.create_project(name="Brief").id
    between.append(at(3, lambda: me.delete_project(project=target)))
    with pytest.raises(Invalid, match="names no project"):
        me.import_project(export=export, into=Target(project=target))
    assert rows(database)["threads"] == stored["threads"]


@pytest.mark.parametrize("change", ["INSERT ON threads", "INSERT ON events"])
def test_a_failure_early_or_at_the_last_step_leaves_nothing(me, database, export, change):
    stored = rows(database)
    faults.fill(database, [change])
    with pytest.raises(Unavailable, match="No space left"):
        me.import_project(export=export)
    assert rows(database) == stored
    faults.make_room(database)
    me.import_project(export=export)
    assert same_plans(me, export)


@pytest.mark.parametrize(
    ("after", "then"),
    [(("staging", "_write_and_pause", 8), "start"), (("imports", "_finish", 1), "import")],
)
def test_a_kill_shows_nothing_and_its_rows_go_later(me, database, export, after, then):
    before, stored = seen(me), rows(database)
    command = [sys.executable, "-c", IMPORT_AND_DIE, database, *map(str, after)]
    ended = subprocess.run(command, input=json.dumps(export), text=True, check=False)
    assert ended.returncode == -signal.SIGKILL
    assert rows(database)["revisions"] > stored["revisions"]
    assert seen(me) == before
    if then == "start":
        consensus_core.open(database).close()
        assert rows(database) == stored
    me.import_project(export=export)
    assert same_plans(me, export)


def test_a_start_elsewhere_leaves_a_running_import_alone(me, database, export, between):
    between.append(at(3, lambda: consensus_core.open(database).close()))
    me.import_project(export=export)
    assert same_plans(me, export)


def test_an_import_that_was_taken_for_dead_is_refused_whole(
    me, database, export, between, monkeypatch
):
    stored = rows(database)
    monkeypatch.setattr(SqlStore, "is_held", lambda *_: False)
    between.append(at(3, lambda: consensus_core.open(database).close()))
    with pytest.raises(Unavailable, match="nothing was imported"):
        me.import_project(export=export)
    assert rows(database) == stored


def test_a_repeat_of_a_running_import_waits_and_gives_its_answer(me, export, between, monkeypatch):
    waits, remove = Event(), staging.remove_abandoned

    def send():
        return me.perform("import_project", {"Export": export}, idempotency_key="once")

    def repeat():
        monkeypatch.setattr(staging, "remove_abandoned", lambda w: (remove(w), waits.set()))
        repeats.append(pool.submit(send))
        waits.wait()

    with ThreadPoolExecutor() as pool:
        repeats = []
        between.append(at(3, repeat))
        assert send() == repeats[0].result()
    assert same_plans(me, export)


def test_two_imports_at_once_in_memory_both_land(export, between):
    with consensus_core.open() as me:
        between.append(at(3, lambda: me.import_project(export=export, mode="copy")))
        me.import_project(export=export)
        assert len(me.search(text="which zebra").results) == 6


@pytest.mark.parametrize("writes", [1, 5])
def test_a_merge_keeps_what_was_written_while_it_was_worked_out(me, monkeypatch, writes):
    plan = me.create_plan(title="Cache", text=PLAN).id
    thread = me.thread(id=plan, text="Why?").id
    with consensus_core.open() as there:
        project = there.import_project(export=me.call("export_project", {"Project": "Default"}))
        there.reply(id=plan, thread=thread, text="Theirs.")
        there.create_plan(title="New", project=project.report.project.id)
        theirs = there.call("export_project", {"Project": project.report.project.id})
    real, said = imports._read_and_unite, []  # noqa: SLF001

    def unite_and_reply(*arguments):
        unions = real(*arguments)
        if len(said) < writes:
            said.append(f"Ours, {len(said)}.")
            me.reply(id=plan, thread=thread, text=said[-1])
        return unions

    monkeypatch.setattr(imports, "_read_and_unite", unite_and_reply)
    assert me.import_project(export=theirs, mode="merge").report.made.plans == 1
    replies = me.read_plan(id=plan).threads[0].replies
    assert [each.text for each in replies] == ["Why?", "Theirs.", *said]
