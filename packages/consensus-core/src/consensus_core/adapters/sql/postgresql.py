"""PostgreSQL."""

import threading
from collections.abc import Callable, Iterator
from contextlib import AbstractContextManager, contextmanager

from sqlalchemy import (
    URL,
    Connection,
    create_engine,
)

from consensus_core.adapters.sql import failures, locks, notifications, write_queue

_WRITER_LOCK = int.from_bytes(b"consensu")


class Postgresql:
    """PostgreSQL, where a lock held to the end of the transaction gives writers their turns."""

    def __init__(self, url: URL) -> None:
        self.name = url.set(query={}).render_as_string(hide_password=True)
        self.grace_seconds: float = locks.GRACE_SECONDS
        self._turn = threading.Lock()
        self._engine = create_engine(
            url.set(drivername="postgresql+psycopg"),
            connect_args={"connect_timeout": 10, "client_encoding": "utf8"},
            pool_pre_ping=True,
            pool_size=10,
            pool_timeout=write_queue.BUSY_SECONDS,
        )
        self._listener = notifications.Listener(self._engine)
        failures.explain_on(self._engine, self.name)

    @contextmanager
    def transaction(self, *, write: bool) -> Iterator[Connection]:
        if write:
            with write_queue.in_turn(self._turn, self.name), self._connect() as connection:
                # Each statement must see what the last writer committed while we waited.
                connection.exec_driver_sql(
                    "SET TRANSACTION ISOLATION LEVEL READ COMMITTED;"
                    f"SET LOCAL lock_timeout = '{write_queue.BUSY_SECONDS}s';"
                    f"NOTIFY {notifications.CHANNEL};"  # sent only at the commit
                    f"SELECT pg_advisory_xact_lock({_WRITER_LOCK})"
                )
                yield connection
        else:
            with self._connect() as connection:
                connection.exec_driver_sql(
                    "SET TRANSACTION ISOLATION LEVEL REPEATABLE READ READ ONLY"
                )
                yield connection

    def holding(self, name: str) -> AbstractContextManager[bool]:
        return locks.by_session(self._connect, name)

    def is_held(self, name: str) -> bool:
        return locks.is_held_by_session(self._connect, name)

    def listen(self, heard: Callable[[], None]) -> float:
        self._listener.start(heard)
        return write_queue.SELDOM_SECONDS

    def adopt(self) -> None:
        pass

    def shrink(self) -> None:
        pass  # autovacuum does it

    def close(self) -> None:
        self._listener.close()
        self._engine.dispose()

    def _connect(self) -> Connection:
        with failures.when_pool_is_spent(self._engine):
            return self._engine.connect()
