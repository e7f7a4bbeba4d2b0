"""A PostgreSQL of a test's own, which it may stop."""

import os
import secrets
import shutil
import subprocess
import tempfile
from contextlib import contextmanager
from pathlib import Path
from types import SimpleNamespace

import psycopg
from sqlalchemy import make_url

from consensus_core import Home
from support import lacking


@contextmanager
def own_cluster():
    found = shutil.which("pg_ctl") or max(
        Path("/usr/lib/postgresql").glob("*/bin/pg_ctl"), default=None
    )
    pg_ctl = found or lacking("PostgreSQL is not installed")
    user = "postgres" if os.geteuid() == 0 else None  # it does not run as root
    with tempfile.TemporaryDirectory(prefix="consensus-pg.") as folder:
        shutil.chown(folder, user or os.geteuid())

        def control(*words):
            subprocess.run(
                [pg_ctl, "--silent", "--pgdata", f"{folder}/db", *words],
                user=user,
                cwd=folder,
                check=True,
            )

        def start():
            control(
                "start",
                "--log",
                f"{folder}/log",
                "-o",
                f"-c listen_addresses= -c fsync=off -k {folder}",
            )

        control(
            "init", "-o", "--username consensus --auth trust --encoding UTF8 --no-locale --no-sync"
        )
        start()
        try:
            url = f"postgresql://consensus@/postgres?host={folder}"
            yield SimpleNamespace(
                url=url, start=start, crash=lambda: control("stop", "--mode", "immediate")
            )
        finally:
            if Path(folder, "db/postmaster.pid").exists():
                control("stop", "--mode", "immediate")


@contextmanager
def backups(database, folder):
    """Give a function that backs a database up as the manual says, and gives a restored copy."""
    if "://" not in database:
        yield lambda: Home().back_up(folder / "copy.db") or folder / "copy.db"
        return
    url, name = make_url(database), f"copy_{secrets.token_hex(4)}"
    copy = url.set(database=name).render_as_string(hide_password=False)

    def back_up():
        schema = url.query["options"].partition("=")[2]
        subprocess.run(
            ["pg_dump", "--format=custom", "--schema", schema, "--file", folder / "dump", database],
            check=True,
        )
        subprocess.run(
            ["pg_restore", "--exit-on-error", "--dbname", copy, folder / "dump"], check=True
        )
        return copy

    with psycopg.connect(database, autocommit=True) as connection:
        connection.execute(f"CREATE DATABASE {name}")
        yield back_up
        connection.execute(f"DROP DATABASE {name} WITH (FORCE)")
