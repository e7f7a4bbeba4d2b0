"""Hears of other processes' writes to PostgreSQL. A notification says only to look at the log."""

import threading
from collections.abc import Callable
from contextlib import suppress
from typing import Any

from sqlalchemy import Engine

from consensus_core.adapters.sql import failures
from consensus_core.rules.supervision import StoreUnavailable

CHANNEL = "consensus"
_PAUSE_SECONDS = 0.5


class Listener:
    """One connection that listens, on a thread, from its first use until it is closed."""

    def __init__(self, engine: Engine) -> None:
        self._engine = engine
        self._started, self._closed = threading.Lock(), threading.Event()

    def start(self, heard: Callable[[], None]) -> None:
        """Start, unless that was done."""
        if self._started.acquire(blocking=False):
            threading.Thread(target=self._keep_listening, args=[heard], daemon=True).start()

    def close(self) -> None:
        """Stop, within a moment."""
        self._closed.set()

    def _keep_listening(self, heard: Callable[[], None]) -> None:
        while not self._closed.is_set():
            with suppress(StoreUnavailable, self._engine.dialect.loaded_dbapi.Error):
                self._listen(heard)
            self._closed.wait(_PAUSE_SECONDS)

    def _listen(self, heard: Callable[[], None]) -> None:
        with failures.when_pool_is_spent(self._engine), self._engine.connect() as connection:
            driver: Any = connection.connection.driver_connection
            connection.detach()
            connection.exec_driver_sql(f"LISTEN {CHANNEL}")
            connection.commit()
            heard()  # for what was written while nobody listened
            while not self._closed.is_set():
                for _ in driver.notifies(timeout=_PAUSE_SECONDS):
                    heard()
