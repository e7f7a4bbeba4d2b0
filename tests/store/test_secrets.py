"""Secrets are encrypted in the database, and a database without their key says so."""

import base64
import gzip
import json
import shutil
import sqlite3
from contextlib import closing
from pathlib import Path

import psycopg
import pytest

import consensus_core
from consensus_core import Conflict, Home, Invalid, Unavailable
from consensus_core.adapters.sql import encrypting
from consensus_web import create_app
from support import commands
from support.governance import making, node, vote, workflow
from support.providers import KEY, passing_check

VARIABLE = "CONSENSUS_SECRET_KEY"
ONE, TWO = (base64.b64encode(bytes([n]) * 32).decode() for n in (251, 2))
SIGNING = "whsec_" + "c2VjcmV0" * 4
HOOK = "http://127.0.0.1:9/services/private-path"
IN_DEFINITION, IN_INPUT, IN_SCHEDULE = (f"hunter2-{each}" for each in ("defined", "given", "timed"))
SECRETS = (KEY, SIGNING, HOOK, IN_DEFINITION, IN_INPUT, IN_SCHEDULE)
FIRST_RELEASE = Path(__file__).with_name("formats") / "0006"


def fill(me, provider):
    """Store one secret of each kind, with keys for repeats. Give the run that waits for people."""
    http = create_app(me).test_client()

    def post(path, body):
        answer = http.post(path, json=body, headers={"Idempotency-Key": path})
        assert answer.status_code < 300, answer.text
        return answer.json

    post("/api/llms", {name.title(): value for name, value in provider.connection().items()})
    post(
        "/api/governance/destinations",
        {"name": "chat", "kind": "webhook", "url": HOOK, "secret": SIGNING},
    )
    check = node("check", "guard", guardType="deployment", payload={"password": IN_DEFINITION})
    secretive = workflow(me, check)
    me.cron_register(
        workflow_id=secretive, cron_expression="@yearly", input={"password": IN_SCHEDULE}
    )
    asks = workflow(me, node("ask", "hitl", threshold=0), making(title="{{ input.password }}"))
    run = post(f"/api/governance/workflows/{asks}/runs", {"input": {"password": IN_INPUT}})
    assert run["status"] == "waiting"
    return run["id"]


def in_files(folder, secrets=SECRETS):
    data = b"".join(each.read_bytes() for each in folder.iterdir() if each.is_file())
    return [each for each in secrets if each.encode() in data]


def in_postgresql(url):
    with psycopg.connect(url) as connection:
        tables = ("settings", "governed", "receipts", "audit", "events")
        rows = [connection.execute(f"SELECT body FROM {name}").fetchall() for name in tables]
    return [each for each in SECRETS if each in str(rows)]


def unreadable(me):
    return [each.kind for each in me.list_unreadable_secrets().secrets]


def sent_key(me, provider):
    provider.will(*passing_check())
    checked = me.check_saved_llm(id="model")
    assert checked.ok, checked.error
    return provider.headers[-1]["Authorization"].removeprefix("Bearer ")


EVERY_KIND = ["connection", "destination", "workflow", "schedule"]


def test_no_secret_stands_in_the_homes_files_and_each_is_still_used(home, provider):
    with consensus_core.home() as me:
        assert not (home / "consensus.db.key").exists()
        run = fill(me, provider)
        assert in_files(home) == []
    assert (home / "consensus.db.key").stat().st_mode & 0o077 == 0
    with consensus_core.open(home / "consensus.db") as me:
        assert (unreadable(me), sent_key(me, provider)) == ([], KEY)
        assert me.destination_list().destinations[0].url == HOOK
        vote(me, "yes", run=run)
        commands.until(lambda: IN_INPUT in [each.title for each in me.list_plans().plans])


def test_without_its_key_a_database_opens_sends_nothing_and_loses_nothing(home, provider, caplog):
    with consensus_core.home() as me:
        run = fill(me, provider)
    kept = (home / "consensus.db.key").rename(home.parent / "kept.key")
    with consensus_core.home() as me:
        assert unreadable(me) == EVERY_KIND
        assert "no key to decrypt the API key of the connection model" in caplog.text
        assert "type it again" in me.check_saved_llm(id="model").error
        pressed = me.wait_run(id=me.start_run(task="session").id, timeout=60).run
        assert (pressed.status, "no key to decrypt" in pressed.error) == ("failed", True)
        with pytest.raises(Conflict, match="destination chat; put the database's secret key back"):
            me.set_webhook(project="Default", destination="chat")
        failed = me.workflow_run(workflow_id=me.workflow_list().workflows[0].id)
        assert (failed.status, "make the workflow again" in failed.result["error"]) == (
            "failed",
            True,
        )
        vote(me, "yes", run=run)
        commands.until(lambda: {each.status for each in me.workflow_runs().runs} == {"failed"})
        assert (provider.requests, len(me.list_plans().plans)) == ([], 1)

        # These write the rows again, and the last makes a new key.
        me.update_llm(id="model", timeout=60)
        me.call("write_settings", me.call("read_settings")["Settings"])
        me.create_llm(**provider.connection(name="second", key="another-key"))
        assert unreadable(me) == EVERY_KIND
        with (home / "consensus.db.key").open("a") as file:
            file.write(kept.read_text())
        assert (unreadable(me), sent_key(me, provider)) == ([], KEY)


def test_secrets_that_are_typed_again_work_under_a_new_key(tmp_path, provider):
    with consensus_core.open(tmp_path / "plans.db") as me:
        me.create_llm(**provider.connection())
        me.destination_save(name="chat", kind="webhook", url=HOOK)
        (tmp_path / "plans.db.key").write_text("damaged")
        assert unreadable(me) == ["connection", "destination"]
        with pytest.raises(Unavailable, match=r"no key can be read from .*plans\.db\.key"):
            me.update_llm(id="model", key="typed-again")
        assert (tmp_path / "plans.db.key").read_text() == "damaged"
        (tmp_path / "plans.db.key").unlink()
        me.update_llm(id="model", key="typed-again")
        me.destination_save(name="chat", kind="webhook", url=HOOK)
        assert (unreadable(me), sent_key(me, provider)) == ([], "typed-again")
    assert in_files(tmp_path, ["typed-again", HOOK]) == []


def test_a_key_from_the_environment_needs_no_file_and_can_be_changed(home, provider, monkeypatch):
    monkeypatch.setenv(VARIABLE, "a password")
    with pytest.raises(Invalid, match=f"{VARIABLE} must be 32 random bytes"):
        consensus_core.home()
    monkeypatch.setenv(VARIABLE, ONE)
    with consensus_core.home() as me:
        me.create_llm(**provider.connection())
    for keys, missing in ((TWO, 1), (ONE, 0), (f"{TWO},{ONE}", 0), (TWO, 0), (ONE, 1)):
        monkeypatch.setenv(VARIABLE, keys)
        with consensus_core.home() as me:
            assert len(unreadable(me)) == missing
    assert (in_files(home, [KEY, ONE, TWO]), [*home.glob("*.key")]) == ([], [])


@pytest.fixture
def first_release(home, provider):
    """A database of release 0.1.0, with secrets in its rows, its free pages and its log."""
    home.mkdir()
    file = home / "consensus.db"
    file.write_bytes(gzip.decompress((FIRST_RELEASE / "consensus.db.gz").read_bytes()))
    with closing(sqlite3.connect(file, isolation_level=None)) as old:
        old.executescript("PRAGMA journal_mode = WAL; PRAGMA secure_delete = OFF")
        (body,) = old.execute("SELECT body FROM governed WHERE kind = 'destination'").fetchone()
        secrets = [json.loads(body)["secret"], json.loads(body)["url"]]
        for key, padding in (("in-a-free-page", 400_000), ("in-the-log", 0), (KEY, 0)):
            # The padding comes first, so that the key is on a page that nothing reuses soon.
            fields = {"id": "llm-a", "prompts": {"session": " " * padding}}
            listed = json.dumps([fields | provider.connection(key=key)])
            old.execute("UPDATE settings SET body = ? WHERE name = 'connections'", [listed])
            if padding:
                old.execute("PRAGMA wal_checkpoint(TRUNCATE)")
            secrets.append(key)
        assert in_files(home, secrets) == secrets
        yield old, secrets  # it stays open, so that closing it does not empty the log for us


def test_an_upgrade_leaves_no_clear_copy_in_free_pages_or_the_log(home, first_release, provider):
    _, secrets = first_release
    with consensus_core.home(works=False) as me:
        assert in_files(home, secrets) == []
        assert sent_key(me, provider) == KEY
        assert me.destination_list().destinations[0].url == "https://ci.example.com/hook"
        assert "Rate limits" in str(me.search(text="rate limits"))


def test_an_upgrade_wipes_secrets_that_were_deleted_before_it(home, first_release):
    old, secrets = first_release
    old.executescript(
        "DELETE FROM governed WHERE kind IN ('destination', 'schedule');"
        "DELETE FROM settings WHERE name = 'connections'"
    )
    with consensus_core.home(works=False):
        assert in_files(home, secrets) == []


def test_a_wipe_that_a_reader_holds_up_is_reported_and_done_at_the_next_start(
    home, first_release, caplog, monkeypatch
):
    old, secrets = first_release
    monkeypatch.setattr(encrypting, "_PATIENCE_SECONDS", 0)
    old.executescript("BEGIN; SELECT count(*) FROM plans")
    consensus_core.home(works=False).close()
    assert "may still hold secrets unencrypted" in caplog.text
    assert in_files(home, secrets)
    old.execute("COMMIT")
    with consensus_core.home(works=False):
        assert in_files(home, secrets) == []


@pytest.mark.parametrize("variable", ["", ONE])
def test_a_backup_has_its_key_beside_it_and_says_so(
    home, tmp_path, provider, monkeypatch, variable
):
    monkeypatch.setenv(VARIABLE, variable)
    (folder := tmp_path / "backups").mkdir()
    with consensus_core.home() as me:
        assert "key" not in commands.run("backup", folder / "0.db").stdout.replace(str(folder), "")
        me.create_llm(**provider.connection())
        assert f"beside it, in {folder}/1.db.key" in commands.run("backup", folder / "1.db").stdout
    assert (in_files(folder), (folder / "1.db.key").stat().st_mode & 0o077) == ([], 0)
    monkeypatch.delenv(VARIABLE)
    shutil.rmtree(home)
    with consensus_core.home(database=folder / "1.db") as restored:
        assert sent_key(restored, provider) == KEY


def test_a_backup_overwrites_no_key_and_says_if_it_lacks_one(home, tmp_path, provider, caplog):
    with consensus_core.home() as me:
        me.create_llm(**provider.connection())
    (home / "consensus.db.key").rename(tmp_path / "taken.db.key")
    with pytest.raises(Conflict, match=r"taken\.db\.key exists"):
        Home().back_up(tmp_path / "taken.db")
    Home().back_up(tmp_path / "copy.db")
    assert "under a key that is not here" in caplog.text
    assert [each.name for each in tmp_path.glob("*.db*") if "copy" in each.name] == ["copy.db"]


@pytest.mark.parametrize("variable", ["", ONE])
def test_a_move_to_postgresql_leaves_the_secrets_open_to_every_server(
    postgresql, tmp_path, provider, monkeypatch, caplog, variable
):
    with consensus_core.home() as me:
        fill(me, provider)
    monkeypatch.setenv(VARIABLE, variable)
    Home().migrate_to(postgresql)
    assert in_postgresql(postgresql) == ([] if variable else [*SECRETS])
    assert ("stored in PostgreSQL unencrypted" in caplog.text) == (not variable)
    with consensus_core.home(tmp_path / "second", database=postgresql) as second:
        assert (unreadable(second), sent_key(second, provider)) == ([], KEY)


def test_servers_on_postgresql_go_on_with_a_warning_until_they_share_a_key(
    postgresql, tmp_path, provider, monkeypatch, caplog
):
    def server(name):
        return consensus_core.home(tmp_path / name, database=postgresql)

    def file_of_settings():
        with psycopg.connect(postgresql) as connection:
            return connection.execute("SELECT pg_relation_filenode('settings')").fetchone()

    with server("one") as one:
        fill(one, provider)
        with server("two") as two:
            assert sent_key(two, provider) == KEY
    assert (caplog.text.count(f"the same {VARIABLE}"), [*tmp_path.glob("*/*.key")]) == (2, [])
    caplog.clear()
    before = file_of_settings()
    monkeypatch.setenv(VARIABLE, ONE)
    with server("one") as one, server("two") as two:
        assert (in_postgresql(postgresql), sent_key(two, provider), caplog.text) == ([], KEY, "")
        assert file_of_settings() != before
        monkeypatch.delenv(VARIABLE)
        with server("forgotten") as forgotten:
            forgotten.update_llm(id="model", timeout=60)
            assert unreadable(forgotten) == EVERY_KIND
        assert sent_key(one, provider) == KEY
