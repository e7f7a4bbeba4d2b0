"""Gives a statement straight to SQLite, for the few that nearly every call runs.

SQLAlchemy takes several times longer to run a small statement than SQLite does. It still writes
them; but on this path it converts no types, and expands no lists.
"""

import sqlite3
from collections.abc import Mapping, Sequence
from functools import cache
from typing import Any

from sqlalchemy import Connection, Executable
from sqlalchemy.dialects import sqlite

from consensus_core.adapters.sql import failures


def run(connection: Connection, sql: str, values: Sequence[object] = ()) -> tuple[list[Any], int]:
    """Give a statement's rows, and how many it changed."""
    driver: Any = connection.connection.driver_connection
    try:
        cursor = driver.execute(sql, values)
        return cursor.fetchall(), cursor.rowcount
    except sqlite3.Error as error:
        raise (failures.refusal(error, connection.engine) or error) from error


def bound(statement: Executable, values: Mapping[str, object]) -> tuple[str, list[object]]:
    """Write a statement as SQL, with its values in order."""
    sql, order, constants = _compiled(statement, tuple(values))
    return sql, [values[name] if name in values else constants[name] for name in order]


@cache
def _compiled(statement: Any, names: tuple[str, ...]) -> tuple[str, list[str], dict[str, object]]:
    compiled = statement.compile(dialect=sqlite.dialect(), column_keys=list(names))
    return str(compiled), compiled.positiontup, compiled.params
