"""Brings a database's schema up to date, or refuses one that is not ours to change."""

import threading
from pathlib import Path

from sqlalchemy import Connection, inspect, text

from consensus_core.adapters.sql.databases import Database
from consensus_core.adapters.sql.tables import metadata
from consensus_core.rules.errors import Unavailable

MIGRATIONS = Path(__file__).with_name("migrations")
VERSION_TABLE = "consensus_version"
# Alembic keeps the migration that it is running in a global.
_ALEMBIC = threading.Lock()


def upgrade(database: Database) -> None:
    """Run the migrations that a database lacks, all in one transaction."""
    # Read off the file names, because importing Alembic would slow every start.
    versions = sorted(file.name.partition("_")[0] for file in MIGRATIONS.glob("versions/[0-9]*.py"))
    with database.transaction(write=False) as connection:
        version = _version(connection, database.name, versions)
    database.adopt()
    if version == versions[-1]:
        return
    from alembic import command, config  # noqa: PLC0415

    with database.transaction(write=True) as connection:
        settings = config.Config(attributes={"connection": connection})
        settings.set_main_option("script_location", str(MIGRATIONS).replace("%", "%%"))
        with _ALEMBIC:
            command.upgrade(settings, "head")
        connection.commit()
    database.shrink()


def _version(connection: Connection, name: str, known: list[str]) -> str | None:
    tables = set(inspect(connection).get_table_names())
    if VERSION_TABLE not in tables:
        # A PostgreSQL database may be shared, so long as no name clashes.
        if tables if connection.dialect.name == "sqlite" else tables & metadata.tables.keys():
            raise Unavailable(
                f"the database {name} belongs to another program; it was left as it is"
            )
        return None
    version: str | None = connection.scalar(text(f"SELECT version_num FROM {VERSION_TABLE}"))  # noqa: S608
    if version not in known:
        raise Unavailable(
            f"the database {name} was written by a newer Consensus; upgrade to open it"
        )
    return version
