"""Moves a SQLite database into an empty PostgreSQL, whole or not at all."""

from contextlib import closing
from pathlib import Path

from sqlalchemy import Connection, Table, func, insert, select

from consensus_core.adapters.sql import databases, encrypting, tables
from consensus_core.adapters.sql.search import SqlSearch
from consensus_core.adapters.sql.upgrading import upgrade
from consensus_core.rules.errors import Conflict, Invalid, NotFound

_ROWS_AT_ONCE = 200
# Every write logs an event, so this stops a program that still has the old file open.
_SEAL = (
    "CREATE TRIGGER IF NOT EXISTS moved BEFORE INSERT ON events "
    "BEGIN SELECT RAISE(ABORT, 'it was moved to PostgreSQL; start this program again'); END"
)


def move(file: str, url: str) -> int:
    """Copy every row while no one can write, then seal the file. Give the number of rows."""
    databases.postgresql_url(url, "migrate-to")
    if "://" in file:
        raise Invalid("this home's database is not a SQLite file")
    if not Path(file).exists():
        raise NotFound(f"there is no database at {file}")
    with closing(databases.choose(file)) as old, closing(databases.choose(url)) as new:
        old_keys, new_keys = encrypting.keyring_of(old), encrypting.keyring_of(new)
        upgrade(old)
        encrypting.protect(old, old_keys)
        upgrade(new)
        with old.transaction(write=True) as source, new.transaction(write=True) as target:
            if target.scalar(select(func.count()).select_from(tables.accounts)):
                raise Conflict(f"{new.name} already holds Consensus's data; name an empty database")
            rows = sum(_copy(table, source, target) for table in tables.metadata.sorted_tables)
            # Other servers will not have the file's key.
            encrypting.rewrite(target, old_keys, new_keys, everything=True)
            source.exec_driver_sql(_SEAL)
            target.commit()
            source.commit()
    return rows


def _copy(table: Table, source: Connection, target: Connection) -> int:
    count, search = 0, SqlSearch(target)
    found = source.execute(select(table).order_by(*table.primary_key)).mappings()
    for batch in found.partitions(_ROWS_AT_ONCE):
        rows = [dict(row) for row in batch]
        if table is tables.search_entries:
            # PostgreSQL takes fewer words to a row, so these are cut and numbered afresh.
            keys = ("plan", "rank", "thread")
            rows = [
                {key: row[key] for key in keys} | {"words": words}
                for row in rows
                for words in search.pieces(row["words"].split(" "))
            ]
        target.execute(insert(table), rows)
        count += len(batch)
    serial = table.autoincrement_column
    if serial is not None and count:
        sequence = func.pg_get_serial_sequence(table.name, serial.name)
        target.execute(select(func.setval(sequence, func.max(serial))))
    return count
