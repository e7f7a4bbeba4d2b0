"""SQLite, in a file or in memory."""

import sqlite3
import threading
import time
from collections.abc import Callable, Iterator
from contextlib import AbstractContextManager, contextmanager
from pathlib import Path

from sqlalchemy import (
    Connection,
    QueuePool,
    StaticPool,
    create_engine,
)

from consensus_core.adapters.files.writing import trying_to
from consensus_core.adapters.sql import direct, failures, locks, shrinking, write_queue
from consensus_core.rules.supervision import StoreUnavailable

_RETRY_SECONDS = 0.005
_POLL_SECONDS = 0.1
_PRAGMAS = "PRAGMA foreign_keys = ON; PRAGMA synchronous = FULL; PRAGMA wal_autocheckpoint = 4000"


class Memory:
    """SQLite in memory has one connection, so readers take turns too."""

    name = "in memory"
    grace_seconds = 0.0

    def __init__(self) -> None:
        self._held: list[str] = []
        self._turn = threading.Lock()
        self._engine = create_engine(
            "sqlite://", creator=lambda: _connect(":memory:"), poolclass=StaticPool
        )

    @contextmanager
    def transaction(self, *, write: bool) -> Iterator[Connection]:  # noqa: ARG002
        with write_queue.in_turn(self._turn, self.name), self._engine.connect() as connection:
            connection.exec_driver_sql("BEGIN")
            yield connection

    @contextmanager
    def holding(self, name: str) -> Iterator[bool]:
        self._held.append(name)
        try:
            yield True  # no other process can open it
        finally:
            self._held.remove(name)

    def is_held(self, name: str) -> bool:
        return name in self._held

    def listen(self, heard: Callable[[], None]) -> float:  # noqa: ARG002
        return write_queue.SELDOM_SECONDS

    def adopt(self) -> None:
        pass

    def shrink(self) -> None:
        pass

    def close(self) -> None:
        self._engine.dispose()


class SqliteFile:
    """SQLite in WAL mode, where readers never wait for the writer."""

    grace_seconds = 0.0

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
            with self._writing("BEGIN IMMEDIATE") as connection:
                yield connection
        else:
            # The first read takes the snapshot, and is the only one that can find the file busy.
            with self._begin("BEGIN", "PRAGMA schema_version") as connection:
                yield connection

    def holding(self, name: str) -> AbstractContextManager[bool]:
        return locks.by_file(self._file.with_name(f"{self._file.name}-{name}.lock"))

    def is_held(self, name: str) -> bool:
        with self.holding(name) as was_free:
            return not was_free

    def listen(self, heard: Callable[[], None]) -> float:  # noqa: ARG002
        return _POLL_SECONDS

    def adopt(self) -> None:
        with self._begin("PRAGMA journal_mode = WAL"):
            pass

    def shrink(self) -> None:
        shrinking.shrink(self._writing)

    def close(self) -> None:
        self._engine.dispose()

    @contextmanager
    def _writing(self, *statements: str) -> Iterator[Connection]:
        with write_queue.in_turn(self._turn, self.name), self._begin(*statements) as connection:
            yield connection

    @contextmanager
    def _begin(self, *statements: str) -> Iterator[Connection]:
        """Retry while the file is busy. SQLite's own wait would stall a server's greenlets."""
        deadline = time.monotonic() + write_queue.BUSY_SECONDS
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
        except StoreUnavailable as failure:
            if connection:
                connection.close()
            if last or not getattr(failure.__cause__, "sqlite_errorname", "").startswith(
                "SQLITE_BUSY"
            ):
                raise
            return None
        return connection


def _connect(file: Path | str) -> sqlite3.Connection:
    connection = sqlite3.connect(file, timeout=0, isolation_level=None, check_same_thread=False)
    try:
        connection.executescript(_PRAGMAS)
        connection.execute("PRAGMA fullfsync = ON")  # or macOS leaves a write in the drive's cache
    except sqlite3.Error:
        connection.close()
        raise
    return connection
