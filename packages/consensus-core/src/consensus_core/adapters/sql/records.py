"""What every set of records shares.

Statements are built once, at import: building one costs more than running it.
"""

from collections.abc import Collection, Iterable, Iterator, Mapping, Sequence
from functools import cache
from importlib import import_module
from itertools import islice
from typing import Any, TypeAlias, TypeVar

from sqlalchemy import (
    BindParameter,
    ColumnElement,
    Connection,
    CursorResult,
    Executable,
    FunctionElement,
    Select,
    Table,
    Text,
    bindparam,
)
from sqlalchemy.ext.compiler import compiles
from sqlalchemy.sql.compiler import SQLCompiler

from consensus_core.adapters.sql import direct

T = TypeVar("T")
Rows: TypeAlias = CursorResult[*tuple[Any, ...]]

# Well under the number of parameters that either database takes in one statement.
_BATCH = 5000


def each_of(name: str) -> BindParameter[Any]:
    """Stand for a list of values."""
    return bindparam(name, expanding=True)


def among(
    query: Select[*tuple[Any, ...]], column: ColumnElement[Any]
) -> tuple[Executable, Executable]:
    """Narrow a query to the rows in which a column has one value, and to those with one of many."""
    return query.where(column == bindparam("key")), query.where(column.in_(each_of("keys")))


class Unindexed(FunctionElement[str]):
    """A column whose index SQLite must not start from. It keeps no statistics to know better by."""

    inherit_cache = True
    type = Text()


@compiles(Unindexed)
def _write_unindexed(element: Unindexed, compiler: SQLCompiler, **options: Any) -> str:
    return "+" * (compiler.dialect.name == "sqlite") + compiler.process(element.clauses, **options)


def batches(values: Iterable[T]) -> Iterator[list[T]]:
    """Cut a list of any length into lists that fit in a statement."""
    rest = iter(values)
    while batch := list(islice(rest, _BATCH)):
        yield batch


class Records:
    """Some tables, seen through one transaction."""

    def __init__(self, connection: Connection) -> None:
        self._connection, self._is_sqlite = connection, connection.dialect.name == "sqlite"

    def _run(self, statement: Executable, /, **values: object) -> Rows:
        return self._connection.execute(statement, values)

    def _rows(self, statement: Executable, /, **values: object) -> Sequence[Any]:
        """Run a query quickly. It must bind no list, and its rows are plain tuples."""
        if self._is_sqlite:
            return direct.run(self._connection, *direct.bound(statement, values))[0]
        return self._connection.execute(statement, values).all()

    def _rows_among(
        self, one: Executable, many: Executable, keys: Collection[str], /, **values: object
    ) -> Iterator[Any]:
        """Run a query of `among`. For a single key, which is the usual case, it binds no list."""
        if len(keys) == 1:
            yield from self._rows(one, key=next(iter(keys)), **values)
        else:
            for batch in batches(keys):
                yield from self._run(many, keys=batch, **values)

    def _value(self, statement: Executable, /, **values: object) -> Any:
        """Do the same for one value, which is None if there is no row."""
        return next((row[0] for row in self._rows(statement, **values)), None)

    def _change(self, statement: Executable, /, **values: object) -> int:
        """Do the same for a write, and count the rows that it changed."""
        if self._is_sqlite:
            return direct.run(self._connection, *direct.bound(statement, values))[1]
        return self._connection.execute(statement, values).rowcount

    def _run_each(self, statement: Executable, rows: Sequence[Mapping[str, Any]]) -> None:
        if len(rows) == 1:
            self._change(statement, **rows[0])
        elif rows:
            self._connection.execute(statement, rows)

    def _upsert(
        self, table: Table, key: tuple[str, ...], rows: Sequence[Mapping[str, Any]]
    ) -> None:
        if rows:
            self._run_each(_upsert(self._connection.dialect.name, table, key, tuple(rows[0])), rows)


@cache
def _upsert(
    dialect: str, table: Table, key: tuple[str, ...], columns: tuple[str, ...]
) -> Executable:
    insert = import_module(f"sqlalchemy.dialects.{dialect}").insert(table)
    changes = {name: insert.excluded[name] for name in columns if name not in key}
    statement: Executable = insert.on_conflict_do_update(index_elements=key, set_=changes)
    return statement
