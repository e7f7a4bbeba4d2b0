"""Locks that last as long as their process does, and so show whether it is still there."""

from collections.abc import Callable, Iterator
from contextlib import contextmanager, suppress
from hashlib import sha256
from pathlib import Path

from sqlalchemy import Connection, func, select

from consensus_core.rules.supervision import StoreUnavailable

# PostgreSQL drops a lock with its session, though the process may live and connect again.
GRACE_SECONDS = 10

# Workers share one lock. Its second number keeps apart the schemas of one database.
_WORKERS, _SCHEMA = int.from_bytes(b"work"), "to_regclass('events')::oid"
JOIN_WORKERS = f"SELECT pg_advisory_lock_shared({_WORKERS}, {_SCHEMA}::integer)".encode()
_ANY_WORKER = (
    "SELECT EXISTS (SELECT FROM pg_locks JOIN pg_database ON pg_database.oid = database "  # noqa: S608
    f"WHERE datname = current_database() AND classid = {_WORKERS} AND objid = {_SCHEMA})"
)


@contextmanager
def by_file(path: Path) -> Iterator[bool]:
    """Lock a file, which is there only while it is held or after a crash."""
    from filelock import FileLock, Timeout  # noqa: PLC0415 (slow to load, and seldom needed)

    lock = FileLock(path, blocking=False, thread_local=False)
    try:
        with suppress(Timeout):
            lock.acquire()
    except OSError as error:
        raise StoreUnavailable(f"cannot lock {path}: {error.strerror or error}") from None
    try:
        yield lock.is_locked
    finally:
        if lock.is_locked:
            with suppress(OSError):
                path.unlink()
            lock.release()


@contextmanager
def by_session(connect: Callable[[], Connection], name: str) -> Iterator[bool]:
    """Take one of PostgreSQL's advisory locks, on a connection that is kept for it."""
    with connect() as connection:
        taken = bool(connection.scalar(select(func.pg_try_advisory_lock(_key(name)))))
        connection.commit()
        if taken:
            connection.detach()  # so that closing it ends the session, and the pool is not short
        yield taken


def is_held_by_session(connect: Callable[[], Connection], name: str) -> bool:
    """Tell whether a session has a lock. Those who only ask are not in each other's way."""
    with connect() as connection:
        return not connection.scalar(select(func.pg_try_advisory_xact_lock_shared(_key(name))))


def has_workers(connection: Connection) -> bool:
    """Tell whether any session is a worker's."""
    return connection.dialect.name == "postgresql" and bool(
        connection.exec_driver_sql(_ANY_WORKER).scalar()
    )


def _key(name: str) -> int:
    return int.from_bytes(sha256(name.encode()).digest()[:8], signed=True)
