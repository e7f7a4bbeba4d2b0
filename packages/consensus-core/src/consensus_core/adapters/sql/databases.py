"""What a database must do, and choosing one. Writers take turns; a reader sees one moment."""

from collections.abc import Callable, Iterator
from contextlib import AbstractContextManager, closing, contextmanager
from pathlib import Path
from typing import Protocol

from sqlalchemy import (
    URL,
    Connection,
    make_url,
)
from sqlalchemy.exc import ArgumentError

from consensus_core.adapters.sql.postgresql import Postgresql
from consensus_core.adapters.sql.sqlite import Memory, SqliteFile
from consensus_core.rules.errors import Invalid


class Database(Protocol):
    """One kind of database."""

    name: str
    grace_seconds: float

    @contextmanager
    def transaction(self, *, write: bool) -> Iterator[Connection]:
        """Give a connection in a transaction, which is rolled back unless it is committed."""
        ...

    def holding(self, name: str) -> AbstractContextManager[bool]:
        """Hold a name against all other processes, if it is free."""

    def is_held(self, name: str) -> bool:
        """Tell whether another process holds a name."""

    def listen(self, heard: Callable[[], None]) -> float:
        """Call `heard` at other processes' writes, if it can. Give how often to look anyway."""

    def adopt(self) -> None:
        """Set up what cannot be set in a transaction, once the database is known to be ours."""

    def shrink(self) -> None:
        """Give free space back to the disk, in steps that hold up no writer for long."""

    def close(self) -> None:
        """Close the connections."""


def choose(location: str | None) -> Database:
    """Make the database that a path or URL names; with neither, one in memory."""
    if location in (None, ":memory:"):
        return Memory()
    if not location or "://" not in location:
        return SqliteFile(Path(location or ".").expanduser())
    try:
        url = make_url(location)
    except (ArgumentError, ValueError):
        raise Invalid(
            "the database URL cannot be read; write postgresql://user@host/name"
        ) from None
    if url.get_backend_name() == "sqlite":
        return choose(url.database or None)
    if url.get_backend_name() not in ("postgresql", "postgres"):
        raise Invalid(
            f"the database must be a SQLite file or a postgresql:// URL, not {url.drivername}"
        )
    return Postgresql(url)


def postgresql_url(location: str, purpose: str) -> URL:
    """Read a URL that must be PostgreSQL's."""
    if not location.startswith("postgres") or "://" not in location:
        raise Invalid(f"{purpose} needs a postgresql:// URL")
    with closing(choose(location)):
        return make_url(location)
