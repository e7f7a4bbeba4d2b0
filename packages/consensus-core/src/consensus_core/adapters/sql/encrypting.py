"""Encrypts the secrets that a database holds as typed, and wipes their old copies."""

import logging
import sqlite3
from contextlib import closing
from pathlib import Path
from typing import NamedTuple

from sqlalchemy import Connection, delete, insert, select, update

from consensus_core.adapters.sql import secret_fields
from consensus_core.adapters.sql.databases import Database
from consensus_core.adapters.sql.keyring import Keyring, decrypt
from consensus_core.adapters.sql.postgresql import Postgresql
from consensus_core.adapters.sql.secret_fields import CONNECTIONS, PATHS
from consensus_core.adapters.sql.sqlite import SqliteFile
from consensus_core.adapters.sql.tables import governed, settings
from consensus_core.rules.errors import Unavailable

# This setting is there from when a secret is replaced until its old copies are surely gone.
_PURGE = "purge"
_PATIENCE_SECONDS = 5

_logger = logging.getLogger(__name__)


class Stored(NamedTuple):
    """A row that may hold secrets."""

    kind: str
    id: str
    body: str


class Survey(NamedTuple):
    """Whether a database has secrets as typed, and secrets that our keys do not open."""

    clear: bool
    unreadable: bool


def keyring_of(database: Database) -> Keyring:
    """Find a database's keys. One in memory needs none."""
    if isinstance(database, SqliteFile):
        return Keyring.of_file(Path(database.name))
    return Keyring.shared() if isinstance(database, Postgresql) else Keyring()


def protect(database: Database, keyring: Keyring) -> Survey:
    """Encrypt what is not yet. If that fails, say so and go on; the next start tries again."""
    with database.transaction(write=False) as connection:
        rows, must_purge = stored(connection), _must_purge(connection)
    clear = any(secret_fields.has_clear_text(row.kind, row.body) for row in rows)
    # Several keys in the environment ask for a change to the first of them.
    rotates = len(keyring.given) > 1
    try:
        if keyring.encrypts and (clear or rotates):
            with database.transaction(write=True) as connection:
                rewrite(connection, keyring, keyring, everything=rotates)
                if clear and not _must_purge(connection):
                    connection.execute(insert(settings).values(name=_PURGE, body="true"))
                connection.commit()
            must_purge, clear = must_purge or clear, False
        if keyring.encrypts and must_purge:
            _purge(database)
    except (Unavailable, sqlite3.Error) as failure:
        _logger.warning("The database may still hold secrets unencrypted: %s", failure)
    tokens = (token for row in rows for token in secret_fields.ciphertexts(row.body))
    return Survey(clear, any(decrypt(token, keyring.keys()) is None for token in tokens))


def rewrite(connection: Connection, old: Keyring, new: Keyring, *, everything: bool) -> None:
    """Store under `new` the secrets that are clear, or with `everything`, all that `old` opens."""
    for row in stored(connection):
        is_encrypted = secret_fields.may_be_encrypted(row.body)
        if (everything and is_encrypted) or secret_fields.has_clear_text(row.kind, row.body):
            opened = secret_fields.decrypted(row.body, old.keys())
            body = secret_fields.encrypted(row.kind, opened, new, row.body)
            if row.kind == CONNECTIONS:
                change = update(settings).where(settings.c.name == CONNECTIONS)
            else:
                change = update(governed).where(
                    governed.c.kind == row.kind, governed.c.id == row.id
                )
            connection.execute(change.values(body=body))


def stored(connection: Connection) -> list[Stored]:
    """List the rows that may hold secrets."""
    listed = connection.scalars(select(settings.c.body).where(settings.c.name == CONNECTIONS))
    rows = [Stored(CONNECTIONS, CONNECTIONS, body) for body in listed]
    every = select(governed.c.kind, governed.c.id, governed.c.body)
    # Only a run that is not over has a parent, and only such a run has its outputs.
    runs = every.where(governed.c.kind == "flow", governed.c.parent.is_not(None))
    for query in (every.where(governed.c.kind.in_(PATHS.keys() - {"flow"})), runs):
        rows += map(Stored._make, connection.execute(query))
    return rows


def _must_purge(connection: Connection) -> bool:
    return bool(connection.scalar(select(settings.c.name).where(settings.c.name == _PURGE)))


def _purge(database: Database) -> None:
    """Write the data afresh, which leaves out the free pages, and on SQLite empty the log."""
    if isinstance(database, SqliteFile):
        with closing(sqlite3.connect(database.name, timeout=_PATIENCE_SECONDS)) as file:
            file.execute("VACUUM")
            if file.execute("PRAGMA wal_checkpoint(TRUNCATE)").fetchone()[0]:
                raise Unavailable("another program is reading it, so its log cannot be emptied")
    else:
        with database.transaction(write=False) as connection:
            connection.rollback()
            connection.execution_options(isolation_level="AUTOCOMMIT")
            connection.detach()  # so that the time limit goes with it
            connection.exec_driver_sql(f"SET lock_timeout = '{_PATIENCE_SECONDS}s'")
            connection.exec_driver_sql("VACUUM (FULL, ANALYZE) settings, governed")
    with database.transaction(write=True) as connection:
        connection.execute(delete(settings).where(settings.c.name == _PURGE))
        connection.commit()
