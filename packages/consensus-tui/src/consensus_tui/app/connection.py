"""The way to the server or the database: calls that never hold up the screen, and live events.

Its threads are daemons, unlike Textual's, so that quitting does not wait for a silent server.
"""

import asyncio
import json
from collections.abc import Callable
from concurrent.futures import Future
from hashlib import sha256
from threading import Event as Flag
from threading import Thread
from typing import Any, TypeVar

from consensus_core import Client, ConsensusError, Event, EventStream, registry, to_wire
from consensus_tui.shared.session import Session

T = TypeVar("T")

RETRY_SECONDS = 1.0


class Connection:
    """`report` hears of a refusal that comes after its caller has left the screen."""

    def __init__(self, session: Session, report: Callable[[ConsensusError], None]) -> None:
        self._session, self._report = session, report
        self._own_server = None if session.server else session.home.server()
        self._client = session.client
        # With no server, the runs that start here are carried out by this process.
        self.has_server = bool(session.server or self._own_server)
        self._closed = Flag()
        self._stream: EventStream | None = None

    async def read(self, work: Callable[[Client], T]) -> T:
        """Do some work on a thread."""
        return await asyncio.wrap_future(self._start(work))

    async def write(self, work: Callable[[Client], T], then: Callable[[], None] | None = None) -> T:
        """Do the same, and `then` something. Both end, or tell why not, even if nobody waits."""

        def both(client: Client) -> T:
            result = work(client)
            if then:
                then()
            return result

        future = self._start(both)
        try:
            return await asyncio.wrap_future(future)
        except asyncio.CancelledError:
            future.add_done_callback(self._orphaned)
            raise

    def follow(self, hear: Callable[[Event | ConsensusError | None], object]) -> None:
        """Tell of each event, of each failure to hear them, and with None, of each new start."""
        Thread(target=self._follow, args=[hear], name="consensus-events", daemon=True).start()

    def close(self) -> None:
        """Stop following."""
        self._closed.set()
        if self._stream:
            self._stream.close()

    def _start(self, work: Callable[[Client], T]) -> Future[T]:
        future = Future[T]()
        future.set_running_or_notify_cancel()

        def perform() -> None:
            try:
                future.set_result(work(self._client))
            except Exception as error:  # noqa: BLE001 (whoever awaits it gets it)
                future.set_exception(error)

        Thread(target=perform, name="consensus-call", daemon=True).start()
        return future

    def _orphaned(self, future: Future[Any]) -> None:
        if isinstance(error := future.exception(), ConsensusError) and not self._closed.is_set():
            self._report(error)

    def _follow(self, hear: Callable[[Event | ConsensusError | None], object]) -> None:
        while not self._closed.is_set():
            try:
                self._find_own_server()
                with self._client.events() as self._stream:
                    hear(None)
                    for event in self._stream:
                        hear(event)
            except ConsensusError as refusal:
                hear(refusal)
            except Exception:
                # Closing a stream under its reader can fail in any way.
                if not self._closed.is_set():
                    raise
            self._closed.wait(RETRY_SECONDS)

    def _find_own_server(self) -> None:
        """Follow the home's server to another port.

        While it is down, the home's database is no stand-in: the server may have used another.
        """
        if self._own_server and (now := self._session.home.server()) not in (
            None,
            self._own_server,
        ):
            self._client, self._own_server = self._session.reconnect(), now


def once(client: Client, operation: str, nonce: str, **arguments: object) -> Any:
    """Write so that trying again, after an answer was lost, cannot write twice."""
    wire = {registry.find(operation).key(name): to_wire(value) for name, value in arguments.items()}
    key = sha256(json.dumps([nonce, operation, wire]).encode()).hexdigest()
    return client.call(operation, wire, idempotency_key=key)
