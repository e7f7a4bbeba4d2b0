"""Puts a kept SQLite file in place, with the schema that it was written for."""

import gzip
import tempfile
from contextlib import closing
from pathlib import Path

import sqlalchemy as sa
from alembic import command, config

from consensus_core.adapters.sql import databases
from consensus_core.adapters.sql.upgrading import MIGRATIONS, VERSION_TABLE

_COPIED = (
    "accounts", "projects", "items", "plans", "readings", "revisions", "threads", "events",
)  # fmt: skip


def restore(kept, database):
    """Unpack it at a path; or copy its plans and events to an empty PostgreSQL."""
    if "://" not in database:
        Path(database).write_bytes(gzip.decompress(kept.read_bytes()))
        return
    with tempfile.TemporaryDirectory() as folder:
        restore(kept, file := f"{folder}/old.db")
        source = sa.create_engine(f"sqlite:///{file}", poolclass=sa.NullPool)
        with (
            source.connect() as rows,
            closing(databases.choose(database)) as new,
            new.transaction(write=True) as target,
        ):
            _copy(rows, target)
            target.commit()


def _copy(rows, target):
    tables = sa.MetaData()
    tables.reflect(rows)
    settings = config.Config(attributes={"connection": target})
    settings.set_main_option("script_location", str(MIGRATIONS))
    command.upgrade(settings, rows.scalar(sa.select(tables.tables[VERSION_TABLE])))
    for table in map(tables.tables.get, _COPIED):
        target.execute(table.insert(), [*map(dict, rows.execute(table.select()).mappings())])
    target.execute(sa.text("SELECT setval('threads_number_seq', max(number)) FROM threads"))
