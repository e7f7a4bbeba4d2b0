"""What was stored opens whole: in a later release, and after a move to PostgreSQL.

Each folder of `formats/` was written by `scripts/keep_format.py`, and is never changed.
"""

import gzip
import json
import shutil
from pathlib import Path

import pytest

import consensus_core
from consensus_core import Conflict, Home, Invalid, Unavailable
from consensus_core.adapters.sql.upgrading import MIGRATIONS
from support import commands, servers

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
    return json.loads(gzip.decompress((folder / "answers.json.gz").read_bytes()))


def differing(me, answers):
    return [
        (name, given) for name, given, answer in answers if not holds(me.call(name, given), answer)
    ]


def test_todays_format_is_kept():
    assert FORMATS[-1].name == max(file.name[:4] for file in MIGRATIONS.glob("versions/[0-9]*.py"))


@pytest.mark.parametrize("folder", FORMATS, ids=lambda folder: folder.name)
def test_a_kept_database_gives_the_answers_that_it_gave(folder, home):
    answers = unpacked(folder, home)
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
        with pytest.raises(Conflict, match="holds a Consensus already"):
            Home().migrate_to(postgresql)
        with pytest.raises(Invalid, match="needs a postgresql:// URL"):
            Home().migrate_to("other.db")
        with servers.in_process(home), pytest.raises(Conflict, match="stop it first"):
            Home().migrate_to(postgresql)
        monkeypatch.setenv("CONSENSUS_DATABASE", str(home / "consensus.db"))
        with pytest.raises(Conflict, match="CONSENSUS_DATABASE is set"):
            Home().migrate_to(postgresql)
        assert me.create_plan(title="Still here").id
