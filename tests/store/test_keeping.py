"""What was stored opens whole: in a later release, and after a move to PostgreSQL.

Each folder of `formats/` was written by `scripts/keep_format.py`, and is never changed.
"""

import gzip
import json
import shutil
import sqlite3
from contextlib import closing
from datetime import datetime
from pathlib import Path

import pytest

import consensus_core
from consensus_core import Conflict, Credentials, Home, Invalid, Unavailable
from consensus_core.adapters.sql.upgrading import MIGRATIONS
from consensus_core.runtime import factory
from support import commands, servers, teams

FORMATS = sorted(Path(__file__).with_name("formats").iterdir())


def holds(now, then):
    """Tell whether JSON data has all that it had. An answer may have gained keys since."""
    if isinstance(then, dict):
        return all(key in now and holds(now[key], value) for key, value in then.items())
    if isinstance(then, list):
        return len(now) == len(then) and all(map(holds, now, then))
    return now == then


def unpacked(folder, home):
    """Put a kept database in a home, and give the calls that were made on it, with their answers."""
    home.mkdir()
    (home / "consensus.db").write_bytes(gzip.decompress((folder / "consensus.db.gz").read_bytes()))
    for key in folder.glob("*.key"):
        shutil.copy(key, home)
    return json.loads(gzip.decompress((folder / "answers.json.gz").read_bytes()))


def differing(me, answers):
    for name, _, answer in answers:
        if name == "list_llms":  # the kinds are not stored, and a release may add one
            assert {*answer.pop("Kinds", ())} <= {*me.list_llms().kinds}
    return [
        (name, given) for name, given, answer in answers if not holds(me.call(name, given), answer)
    ]


def test_todays_format_is_kept():
    assert FORMATS[-1].name == max(file.name[:4] for file in MIGRATIONS.glob("versions/[0-9]*.py"))


@pytest.mark.parametrize("folder", FORMATS, ids=lambda folder: folder.name)
def test_a_kept_database_gives_the_answers_that_it_gave(folder, home, monkeypatch):
    answers = unpacked(folder, home)
    # Some answers hold for a day only, such as the tokens spent on it.
    then = datetime.fromisoformat(json.loads((folder / "export.json").read_bytes())["Exported"])
    monkeypatch.setattr(factory, "_now", lambda: then)
    with consensus_core.home(works=False) as me:
        assert differing(me, answers) == []
        assert me.create_plan(title="More").id


@pytest.mark.parametrize("folder", FORMATS, ids=lambda folder: folder.name)
def test_a_kept_export_comes_out_as_it_went_in(folder):
    export = json.loads((folder / "export.json").read_bytes())
    with consensus_core.open() as me:
        project = me.call("import_project", {"Export": export})["Report"]["Project"]["Id"]
        assert holds(me.call("export_project", {"Project": project})["Plans"], export["Plans"])


def test_migrate_to_moves_a_home_whole_and_seals_the_old_file(home, postgresql):
    answers = unpacked(FORMATS[-1], home)
    with consensus_core.home(works=False) as straggler:
        words = " ".join(f"{'ü' * 35}{n}" for n in range(16_000))
        straggler.create_plan(
            title="Wordy", text=words, project=straggler.create_project(name="Late").id
        )
        answers = [(name, given, straggler.call(name, given)) for name, given, _ in answers]
        assert "Moved" in commands.run("migrate-to", postgresql).stdout
        with pytest.raises(Unavailable, match="moved to PostgreSQL"):
            straggler.create_plan(title="Lost")
    shutil.move(home / "consensus.db", home / "old.db")
    with consensus_core.home(works=False) as me:
        assert differing(me, answers) == []
        me.thread(id=me.create_plan(title="More").id, text="Numbers go on from the last.")
        me.consensus_claim(job_id=me.consensus_post_job(title="More").id)
        assert me.audit_verify().intact
    assert (home / "database.url").stat().st_mode & 0o077 == 0


def test_migrate_to_refuses_a_used_database_and_a_running_server(home, postgresql, monkeypatch):
    consensus_core.open(postgresql).close()
    with consensus_core.home() as me:
        with pytest.raises(Conflict, match="already holds Consensus's data"):
            Home().migrate_to(postgresql)
        with pytest.raises(Invalid, match="needs a postgresql:// URL"):
            Home().migrate_to("other.db")
        with servers.in_process(home), pytest.raises(Conflict, match="stop it first"):
            Home().migrate_to(postgresql)
        monkeypatch.setenv("CONSENSUS_DATABASE", str(home / "consensus.db"))
        with pytest.raises(Conflict, match="CONSENSUS_DATABASE is set"):
            Home().migrate_to(postgresql)
        assert me.create_plan(title="Still here").id


@pytest.mark.parametrize(
    ("verdict", "current", "sent_back", "reviews"),
    [("revise", True, 1, 0), ("approve", False, 0, 1), ("approve", True, 0, 0)],
)
def test_an_unsettled_plan_of_the_first_release_reaches_an_inbox(
    home, verdict, current, sent_back, reviews
):
    unpacked(FORMATS[0].with_name("0006"), home)
    with closing(sqlite3.connect(home / "consensus.db")) as database, database:
        plan, body = database.execute(
            "SELECT id, body FROM plans WHERE title LIKE 'Rate limits%'"
        ).fetchone()
        stored = json.loads(body)
        stamp = {"by": "user", "at": stored["updated"], "revision": 1}
        stored |= {
            "review": None,
            "submitted": None,
            "sign_off": stamp | {"verdict": verdict, "current": current},
        }
        database.execute(
            "UPDATE plans SET body = ?, in_review = 0 WHERE id = ?", [json.dumps(stored), plan]
        )
    with consensus_core.home(works=False) as me:
        inboxes = [each.waiting(plan=plan) for each in (me, me.as_service("claude-code"))]
        assert (sum(len(each.sent_back) for each in inboxes), len(inboxes[0].reviews)) == (
            sent_back,
            reviews,
        )


def test_a_board_of_the_first_release_is_read_by_its_projects_members(home):
    unpacked(FORMATS[0].with_name("0006"), home)
    with consensus_core.home(works=False) as me:
        (board,) = (each for each in me.board_list().boards if each.id == "releases")
        me.create_user(type="user", login="newcomer", email="new@example.com")
        me.set_role(project=board.project, id="newcomer", role="Watchers")
        member = me.acting_as(Credentials(token=teams.token_for(me, "newcomer")))
        assert "releases" in {each.details["boardId"] for each in member.audit_search().events}


def test_a_council_that_was_stored_with_no_outcome_has_one(home):
    unpacked(FORMATS[0], home)
    with consensus_core.home(works=False) as me:
        (listed,) = me.list_consensus_runs().runs
        assert listed.result == me.read_consensus_run(id=listed.id).run.result == "Carried: Redis"
