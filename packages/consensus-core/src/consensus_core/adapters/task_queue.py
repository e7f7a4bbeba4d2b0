"""Shares long work out among workers, through Procrastinate.

Our own tables say what there is to do and how far it has got, and a queued job holds only an id.
So the queue can always be thrown away: it has a schema of its own for each version of
Procrastinate, and is never migrated.
"""

import asyncio
import logging
import signal
from collections.abc import Callable
from concurrent.futures import ThreadPoolExecutor
from contextlib import suppress
from typing import Protocol

import procrastinate
import psycopg
from procrastinate.exceptions import ProcrastinateException
from procrastinate.jobs import Status
from psycopg import sql
from sqlalchemy import URL

from consensus_core.adapters.sql import locks
from consensus_core.rules.errors import Unavailable

_PAUSE_SECONDS = 1
_DEFER_SECONDS = 10
_STALLED_SECONDS = 30
_SET_UP_LOCK = int.from_bytes(b"queue")

_logger = logging.getLogger(__name__)


class WorkSource(Protocol):
    """Knows the stored work."""

    def hand_out(self, defer: Callable[[str], None] | None) -> None:
        """From now on, give the id of whatever is due to `defer`; with None, to nobody."""

    def carry_out(self, name: str) -> None:
        """Do one thing, unless another process has it or has done it."""

    def close(self) -> None:
        """Stop what is under way."""


class TaskQueue:
    """One worker."""

    def __init__(self, url: URL, source: WorkSource, concurrency: int) -> None:
        self._conninfo = url.set(drivername="postgresql").render_as_string(hide_password=False)
        self._source, self._concurrency = source, concurrency

    async def work(self, ready: Callable[[], None]) -> None:
        """Work until Ctrl-C or SIGTERM. If the database goes away, wait for it."""
        loop, stop = asyncio.get_running_loop(), asyncio.Event()
        loop.set_default_executor(ThreadPoolExecutor(self._concurrency + 2))
        for number in (signal.SIGINT, signal.SIGTERM):
            signal.signal(number, lambda *_: loop.call_soon_threadsafe(stop.set))
        has_begun = False
        while not stop.is_set():
            try:
                async with await psycopg.AsyncConnection.connect(
                    self._conninfo, autocommit=True
                ) as own:
                    app = await self._set_up(own)
                    if not has_begun:
                        ready()
                    has_begun = True
                    await self._shift(app, own, stop)
            except (psycopg.Error, ProcrastinateException) as error:
                reason = str(error.__cause__ or error).partition("\n")[0]
                if not has_begun:
                    raise Unavailable(f"the queue cannot be set up: {reason}") from None
                _logger.warning("the queue cannot be used, and will be tried again: %s", reason)
                await asyncio.sleep(_PAUSE_SECONDS)

    async def _set_up(self, own: psycopg.AsyncConnection) -> procrastinate.App:
        """Make the queue's schema if it is missing, and count this process as a worker."""
        ours = await (await own.execute("SELECT current_schema()")).fetchall()
        name = f"{ours[0][0]}_queue_{procrastinate.__version__.replace('.', '_')}"
        schema = sql.Identifier(name)
        path = sql.SQL("SET search_path TO {}").format(schema)

        async def configure(connection: psycopg.AsyncConnection) -> None:
            await connection.execute(path)
            await connection.commit()

        app = procrastinate.App(
            connector=procrastinate.PsycopgConnector(
                conninfo=self._conninfo, min_size=1, max_size=3, configure=configure
            )
        )
        async with own.transaction():
            await own.execute("SELECT pg_advisory_xact_lock(%s)", [_SET_UP_LOCK])
            if not (
                await own.execute("SELECT FROM pg_namespace WHERE nspname = %s", [name])
            ).rowcount:
                await own.execute(
                    sql.SQL("CREATE SCHEMA {0}; SET LOCAL search_path TO {0}").format(schema)
                )
                await own.execute(app.schema_manager.get_schema().encode())
        await own.execute(locks.JOIN_WORKERS)
        return app

    async def _shift(
        self, app: procrastinate.App, own: psycopg.AsyncConnection, stop: asyncio.Event
    ) -> None:
        """Take jobs, for as long as the session that marks us as a worker lasts."""
        loop = asyncio.get_running_loop()

        @app.task(name="carry_out")
        async def carry_out(name: str) -> None:
            await asyncio.to_thread(self._source.carry_out, name)

        def defer(name: str) -> None:
            queued = carry_out.configure(queueing_lock=name).defer_async(name=name)
            with suppress(
                ProcrastinateException, TimeoutError
            ):  # it is queued, or will be next time
                asyncio.run_coroutine_threadsafe(queued, loop).result(_DEFER_SECONDS)

        async with app.open_async():
            taking = asyncio.create_task(
                app.run_worker_async(
                    concurrency=self._concurrency,
                    delete_jobs="always",
                    install_signal_handlers=False,
                    shutdown_graceful_timeout=_PAUSE_SECONDS,
                )
            )
            self._source.hand_out(defer)
            try:
                while not (stop.is_set() or taking.done()):
                    await own.execute("SELECT")
                    await _close_stalled(app)
                    with suppress(TimeoutError):
                        await asyncio.wait_for(stop.wait(), _PAUSE_SECONDS)
            finally:
                self._source.hand_out(None)
                if stop.is_set():
                    await asyncio.to_thread(self._source.close)
                taking.cancel()
                with suppress(asyncio.CancelledError):
                    await taking


async def _close_stalled(app: procrastinate.App) -> None:
    """Close the jobs of dead workers. Their work was queued anew as soon as their holds went."""
    for job in await app.job_manager.get_stalled_jobs(seconds_since_heartbeat=_STALLED_SECONDS):
        with suppress(ProcrastinateException):  # another worker was first
            await app.job_manager.finish_job(job, Status.FAILED, delete_job=True)
