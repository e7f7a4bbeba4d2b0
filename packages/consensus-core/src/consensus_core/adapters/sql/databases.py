"""How each database starts a transaction. Writers take turns; a reader sees one moment."""

import sqlite3
import threading
import time
from collections.abc import Callable, Iterator
from contextlib import AbstractContextManager, closing, contextmanager, nullcontext
from pathlib import Path
from typing import Protocol

from sqlalchemy import (
    URL,
    Connection,
    QueuePool,
    StaticPool,
    create_engine,
    make_url,
)
from sqlalchemy.exc import ArgumentError

from consensus_core.adapters.files import trying_to
from consensus_core.adapters.sql import direct, failures, holds, notifications
from consensus_core.rules.errors import Invalid, Unavailable

BUSY_SECONDS = 30
_RETRY_SECONDS = 0.005
_POLL_SECONDS = 0.1
# For a notification that was lost, as behind a pooler that does not pass them on.
_SELDOM_SECONDS = 5
_PRAGMAS = "PRAGMA foreign_keys = ON; PRAGMA synchronous = FULL; PRAGMA wal_autocheckpoint = 4000"
_WRITER_LOCK = int.from_bytes(b"consensu")


class Database(Protocol):
    """One kind of database."""

    name: str

    @contextmanager
    def transaction(self, *, write: bool) -> Iterator[Connection]:
        """Give a connection in a transaction, which is rolled back unless it is committed."""
        ...

    def holding(self, name: str) -> AbstractContextManager[bool]:
        """Hold a name against all other processes, if it is free."""

    def listen(self, heard: Callable[[], None]) -> float:
        """Call `heard` at other processes' writes, if it can. Give how often to look anyway."""

    def adopt(self) -> None:
        """Set up what cannot be set in a transaction, once the database is known to be ours."""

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


class Memory:
    """SQLite in memory has one connection, so readers take turns too."""

    name = "in memory"

    def __init__(self) -> None:
        self._turn = threading.Lock()
        self._engine = create_engine(
            "sqlite://", creator=lambda: _connect(":memory:"), poolclass=StaticPool
        )

    @contextmanager
    def transaction(self, *, write: bool) -> Iterator[Connection]:  # noqa: ARG002
        with _taking(self._turn, self.name), self._engine.connect() as connection:
            connection.exec_driver_sql("BEGIN")
            yield connection

    def holding(self, name: str) -> AbstractContextManager[bool]:  # noqa: ARG002
        return nullcontext(enter_result=True)  # no other process can open it

    def listen(self, heard: Callable[[], None]) -> float:  # noqa: ARG002
        return _SELDOM_SECONDS

    def adopt(self) -> None:
        pass

    def close(self) -> None:
        self._engine.dispose()


class SqliteFile:
    """SQLite in WAL mode, where readers never wait for the writer."""

    def __init__(self, path: Path) -> None:
        self.name = str(path)
        self._turn = threading.Lock()
        with trying_to(f"open the database {path}"):
            path.parent.mkdir(mode=0o700, parents=True, exist_ok=True)
        self._file = file = path.resolve()
        self._engine = create_engine(
            "sqlite://", creator=lambda: _connect(file), poolclass=QueuePool, max_overflow=-1
        )
        failures.explain_on(self._engine, self.name)

    @contextmanager
    def transaction(self, *, write: bool) -> Iterator[Connection]:
        if write:
            with _taking(self._turn, self.name), self._begin("BEGIN IMMEDIATE") as connection:
                yield connection
        else:
            # The first read takes the snapshot, and is the only one that can find the file busy.
            with self._begin("BEGIN", "PRAGMA schema_version") as connection:
                yield connection

    def holding(self, name: str) -> AbstractContextManager[bool]:
        return holds.by_file(self._file.with_name(f"{self._file.name}-{name}.lock"))

    def listen(self, heard: Callable[[], None]) -> float:  # noqa: ARG002
        return _POLL_SECONDS

    def adopt(self) -> None:
        with self._begin("PRAGMA journal_mode = WAL"):
            pass

    def close(self) -> None:
        self._engine.dispose()

    @contextmanager
    def _begin(self, *statements: str) -> Iterator[Connection]:
        """Retry while the file is busy. SQLite's own wait would stall a server's greenlets."""
        deadline = time.monotonic() + BUSY_SECONDS
        while (connection := self._try(statements, last=time.monotonic() > deadline)) is None:
            time.sleep(_RETRY_SECONDS)
        with connection:
            yield connection

    def _try(self, statements: tuple[str, ...], *, last: bool) -> Connection | None:
        connection = None
        try:
            connection = self._engine.connect()
            connection.begin()
            for statement in statements:
                direct.run(connection, statement)
        except Unavailable as failure:
            if connection:
                connection.close()
            if last or not getattr(failure.__cause__, "sqlite_errorname", "").startswith(
                "SQLITE_BUSY"
            ):
                raise
            return None
        return connection


class Postgresql:
    """PostgreSQL, where a lock held to the end of the transaction gives writers their turns."""

    def __init__(self, url: URL) -> None:
        self.name = url.set(query={}).render_as_string(hide_password=True)
        self._turn = threading.Lock()
        self._engine = create_engine(
            url.set(drivername="postgresql+psycopg"),
            connect_args={"connect_timeout": 10, "client_encoding": "utf8"},
            pool_pre_ping=True,
            pool_size=10,
            pool_timeout=BUSY_SECONDS,
        )
        self._listener = notifications.Listener(self._engine)
        failures.explain_on(self._engine, self.name)

    @contextmanager
    def transaction(self, *, write: bool) -> Iterator[Connection]:
        if write:
            with _taking(self._turn, self.name), self._engine.connect() as connection:
                # Each statement must see what the last writer committed while we waited.
                connection.exec_driver_sql(
                    "SET TRANSACTION ISOLATION LEVEL READ COMMITTED;"
                    f"SET LOCAL lock_timeout = '{BUSY_SECONDS}s';"
                    f"NOTIFY {notifications.CHANNEL};"  # sent only at the commit
                    f"SELECT pg_advisory_xact_lock({_WRITER_LOCK})"
                )
                yield connection
        else:
            with self._engine.connect() as connection:
                connection.exec_driver_sql(
                    "SET TRANSACTION ISOLATION LEVEL REPEATABLE READ READ ONLY"
                )
                yield connection

    def holding(self, name: str) -> AbstractContextManager[bool]:
        return holds.by_session(self._engine, name)

    def listen(self, heard: Callable[[], None]) -> float:
        self._listener.start(heard)
        return _SELDOM_SECONDS

    def adopt(self) -> None:
        pass

    def close(self) -> None:
        self._listener.close()
        self._engine.dispose()


def _connect(file: Path | str) -> sqlite3.Connection:
    connection = sqlite3.connect(file, timeout=0, isolation_level=None, check_same_thread=False)
    try:
        connection.executescript(_PRAGMAS)
    except sqlite3.Error:
        connection.close()
        raise
    return connection


@contextmanager
def _taking(turn: threading.Lock, name: str) -> Iterator[None]:
    if not turn.acquire(timeout=BUSY_SECONDS):
        raise Unavailable(f"the database {name} is busy; try again")
    try:
        yield
    finally:
        turn.release()
