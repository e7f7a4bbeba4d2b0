"""Keeps a database and an export of today's format, which every later release must open."""

import gzip
import json
import sqlite3
import sys
import tempfile
from collections.abc import Iterator
from contextlib import closing
from pathlib import Path

import consensus_core
import demo
from consensus_core import Action, Client
from consensus_core.adapters.sql.upgrading import MIGRATIONS
from consensus_core.rules.wire import Json
from consensus_web import create_app

sys.path.append(str(Path(__file__).parent.parent / "tests"))
from support import servers

FORMATS = Path(__file__).parent.parent / "tests/store/formats"
_WITH_PATHS = (
    ("projects", "body"),
    ("runs", "body"),
    ("runs", "prompt"),
    ("footprints", "body"),
    ("build_rounds", "body"),
)


def fill(me: Client) -> str:
    """Store some of everything, and nothing that time would change. Give the project's id."""
    plan = demo.fill(me)
    project = me.read_plan(id=plan).project.id
    me.archive_item(id=me.create_plan(title="Überholt 旧", text="Kept 🚀\r\n").id)
    demo.work_on(me, project, "Carts")
    demo.govern(me, "Carts")
    me.update_llm(id="demo", command="demo-agent")
    me.create_group(name="Ours", members=["ada", "rams"])
    me.save_persona(name="Shopper", system="Think of the customer.")
    me.destination_save(name="ci", kind="webhook", url="https://ci.example.com/hook")
    me.cron_register(
        workflow_id=me.workflow_list().workflows[0].id, cron_expression="@yearly", timezone="UTC"
    )
    held = me.waiting().approvals[0].approval.run_id
    me.human_approve(run_id=held, reply_text="no", idempotency_key="1")
    me.guard_publish(board_id="releases", action=Action(payload={"text": "Hello"}))
    return project


def reads(me: Client, project: str) -> Iterator[tuple[str, Json]]:
    """List calls that between them read all that is stored."""
    for name in (
        "list_projects", "list_plans", "list_trash", "list_users", "list_llms", "list_runs",
        "list_groups", "waiting", "policy.list", "agent.list", "workflow.list", "workflow.runs",
        "cron.list", "consensus_ledger", "destination_list", "audit.search", "audit.verify",
    ):  # fmt: skip
        yield name, {}
    for plan in me.list_plans().plans:
        yield from (("read_plan", {"Id": plan.id}), ("list_revisions", {"Id": plan.id}))
        yield from (
            ("read_revision", {"Id": plan.id, "Revision": n + 1}) for n in range(plan.revision)
        )
    yield from (("read_run", {"Id": run.id}) for run in me.list_runs().runs)
    yield from (("read_consensus_run", {"id": each.id}) for each in me.list_consensus_runs().runs)
    yield from (("consensus_status", {"jobId": job.id}) for job in me.consensus_list_jobs().jobs)
    yield from (("search", {"Text": text}) for text in ("redis", "uberholt", "旧"))
    yield from (
        ("decisions", {"Project": project}),
        ("read_user", {"Id": "user"}),
        ("board.get", {"id": "releases"}),
    )


def unplace(home: Path) -> None:
    """Take this machine's path out of a database."""
    with closing(sqlite3.connect(home / "consensus.db")) as database, database:
        for table, column in _WITH_PATHS:
            statement = f"UPDATE {table} SET {column} = replace({column}, ?, 'HOME')"  # noqa: S608
            database.execute(statement, [str(home)])


def main() -> None:
    """Write the folder for the latest migration, unless it is there."""
    folder = FORMATS / max(file.name[:4] for file in MIGRATIONS.glob("versions/[0-9]*.py"))
    if folder.exists():
        sys.exit(f"{folder} exists, and must stay as it is")
    with tempfile.TemporaryDirectory() as name:
        home = Path(name)
        with consensus_core.home(home) as me, servers.in_thread(create_app(me)) as url:
            me.serve_at(url)
            project = fill(me)
        unplace(home)
        with consensus_core.home(home, works=False) as me:
            answers = [(name, given, me.call(name, given)) for name, given in reads(me, project)]
            export = me.call("export_project", {"Project": project})
        consensus_core.Home(home).back_up(home / "copy.db")
        with closing(sqlite3.connect(home / "copy.db")) as copy:  # this setting is a path too
            copy.executescript("DELETE FROM settings WHERE name = 'projects_root'; VACUUM")
        folder.mkdir(parents=True)
        (folder / "consensus.db.gz").write_bytes(gzip.compress((home / "copy.db").read_bytes()))
        if (key := home / "copy.db.key").exists():
            (folder / "consensus.db.key").write_bytes(key.read_bytes())
        (folder / "answers.json.gz").write_bytes(gzip.compress(json.dumps(answers).encode()))
        (folder / "export.json").write_text(json.dumps(export, indent=1) + "\n", encoding="utf-8")


if __name__ == "__main__":
    main()
