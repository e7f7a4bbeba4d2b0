"""Takes up runs, councils and workflows, stops them when asked, and keeps governance's timers.

A process holds a name in the store for as long as it works on that thing, and a crash lets go. So
whatever is under way, and whose name can be taken, has lost its process. A run then fails, since
what it had done to files is not known. A council or a workflow goes on from its checkpoint.

While there are workers, the other processes leave the work to them; but an agent program must reach
a server, and so stays with one.
"""

import atexit
import logging
import threading
import time
from collections.abc import Callable
from contextlib import ExitStack, suppress
from datetime import datetime
from functools import partial
from typing import NamedTuple, Protocol

import attrs

from consensus_core.backend import Backend
from consensus_core.call import attempt
from consensus_core.engines.flow import Flow
from consensus_core.engines.job import Job
from consensus_core.engines.sitting import Sitting
from consensus_core.operations import run_steps
from consensus_core.operations.governance import timers
from consensus_core.ports import World
from consensus_core.rules.access.callers import Credentials
from consensus_core.rules.errors import Unavailable
from consensus_core.rules.runs import queue
from consensus_core.rules.runs.runs import Run
from consensus_core.stopping import Leaving, Signal, Stopped

_BUSY_SECONDS = 0.25
# How often an idle server looks for what other processes have left.
_IDLE_SECONDS = 5
_LEAVING_SECONDS = 10
_OF_WORK = ("run", "council", "board", "approval")

_logger = logging.getLogger(__name__)


class Work(Protocol):
    """Something long, on a thread of its own."""

    stop: Signal

    def carry_out(self) -> None:
        """Do it."""

    def save_progress(self) -> None:
        """Store how far it has got. This is called from another thread."""


class Stored(NamedTuple):
    """What is not over: runs, the ids of councils and workflow runs, and the next timer."""

    runs: list[Run]
    councils: list[str]
    flows: list[str]
    alarm: datetime | None
    has_workers: bool


class Supervisor:
    """The `Worker` port. Its thread lives only while there is work, a timer or a server."""

    def __init__(self, *, works: bool = True) -> None:
        self.address: str | None = None
        self._defer: Callable[[str], None] | None = None
        self._lock, self._bell = threading.Lock(), threading.Event()
        self._under_way: dict[str, tuple[Work, threading.Thread]] = {}
        # The ids of what was asked for through this process.
        self._own: set[str] = set()
        self._watcher: threading.Thread | None = None
        self._closed, self._resumes = not works, False

    def begin(self, world: World, backend: Backend, *, resume: bool) -> None:
        """Close the runs that were cut off; and with `resume`, take up others' work too."""
        self._world, self._backend, self._resumes = world, backend, resume
        if self._closed:
            return
        stored = self._live()
        self._recover(stored.runs)
        if resume and (stored.runs or stored.councils or stored.flows or stored.alarm):
            self.wake()

    def serve_at(self, address: str) -> None:
        """Learn where agent programs can reach this process, and from now on stay on the watch."""
        if self.address is None:
            self.address, self._resumes = address, True
            self.wake()

    def wake(self, own: str | None = None) -> None:
        """Look at the stored work now."""
        with self._lock:
            self._own |= {own} if own and not (self._resumes or self._defer) else set()
            self._bell.set()
            if self._watcher is None and not self._closed:
                self._watcher = threading.Thread(target=self._watch, name="consensus-work")
                self._watcher.daemon = True
                self._watcher.start()
                atexit.register(self.close)

    def hand_out(self, defer: Callable[[str], None] | None) -> None:
        """Be a worker's: give the id of whatever is due to `defer`, which has it carried out."""
        self._defer = defer
        if defer:
            threading.Thread(target=self._follow, args=[defer], daemon=True).start()

    def carry_out(self, name: str) -> None:
        """Do one thing and wait for its end, unless another process has it or has done it."""
        with suppress(Unavailable):
            take_up = self._due(stored := self._live()).get(name)
            # A workflow takes no place of a worker's, since it may wait for work that needs one.
            if take_up and (thread := self._start(name, take_up)) and name not in stored.flows:
                thread.join()

    def close(self) -> None:
        """Stop the work of this process. Queued runs, councils and workflows stay for the next."""
        with self._lock:
            self._closed, watcher = True, self._watcher
            self._bell.set()
        if watcher:
            watcher.join(_LEAVING_SECONDS)
        under_way = list(self._under_way.values())
        for work, _ in under_way:
            work.stop.give(Leaving("Consensus was shut down"))
        for _, thread in under_way:
            thread.join(_LEAVING_SECONDS)

    def _watch(self) -> None:
        while True:
            self._bell.clear()
            pause: float | None = _BUSY_SECONDS
            try:
                with suppress(Unavailable):  # the store may be back by the next look
                    pause = None if self._closed else self._look()
            except Exception:
                _logger.exception("the stored work could not be looked at")
            with self._lock:
                if self._closed or not (pause or self.address or self._bell.is_set()):
                    self._watcher = None
                    atexit.unregister(self.close)
                    return
            self._bell.wait(pause or _IDLE_SECONDS)

    def _follow(self, defer: Callable[[str], None]) -> None:
        """Look whenever any process has stored some work."""
        position = None
        while self._defer is defer and not self._closed:
            try:
                if position is None:
                    with attempt(self._world) as call:
                        position = call.db.events.end()
                    self.wake()
                news = self._world.store.follow(position, _IDLE_SECONDS)
            except Unavailable:
                time.sleep(_BUSY_SECONDS)
                continue
            position = news[-1].position if news else position
            if not news or any(event.kind in _OF_WORK for event in news):
                self.wake()

    def _look(self) -> float | None:
        """Do what the stored work calls for. If there is any, give the seconds to the next look."""
        under_way = self._under_way.copy()
        runs, councils, flows, alarm, has_workers = stored = self._live()
        going_on = {*councils, *flows, *(run.id for run in runs if not run.is_over)}
        for name, (work, _) in under_way.items():
            if name not in going_on:
                work.stop.give(Stopped())
            work.save_progress()
        self._recover([run for run in runs if run.id not in under_way])
        for_server = {run.id for run in runs if run.needs_server}
        for name, take_up in self._due(stored).items():
            if defer := self._defer:
                self._pass_on(name, defer)
            elif (self._resumes or name in self._own) and (name in for_server or not has_workers):
                self._start(name, take_up)
        to_alarm = self._ring(alarm) if alarm else None
        return _BUSY_SECONDS if runs or councils or flows or under_way else to_alarm

    def _due(self, stored: Stored) -> dict[str, Callable[[], Work | None]]:
        """Give what this process could begin, each with how to take it up."""
        runs = (run for run in queue.due(stored.runs) if self.address or not run.needs_server)
        due: dict[str, Callable[[], Work | None]] = {
            **{run.id: partial(self._claim, run.id) for run in runs},
            **{name: partial(Sitting, self._world, name) for name in stored.councils},
            **{name: partial(Flow, self._world, self._backend, name) for name in stored.flows},
        }
        return {name: take_up for name, take_up in due.items() if name not in self._under_way}

    def _pass_on(self, name: str, defer: Callable[[str], None]) -> None:
        with self._world.store.holding(name) as is_free:
            pass
        if is_free:
            defer(name)

    def _live(self) -> Stored:
        with attempt(self._world) as call:
            db = call.db
            flows = [run.id for run in db.governance.flows.due()]
            return Stored(
                db.runs.live(),
                db.councils.running(),
                flows,
                db.governance.next_due(),
                db.server.has_workers(),
            )

    def _ring(self, alarm: datetime) -> float:
        """See to the timers if one is due. Give the seconds until the next look."""
        if (left := (alarm - self._world.clock()).total_seconds()) > 0:
            return min(left, _IDLE_SECONDS)
        with attempt(self._world, Credentials(service="Clock"), writes=True) as call:
            moving = timers.ring(call)
        for name in moving:
            self.wake(name)
        return _BUSY_SECONDS

    def _recover(self, runs: list[Run]) -> None:
        for name in (run.id for run in runs if run.claimed):
            with self._world.store.holding(name) as is_orphan:
                if is_orphan:
                    self._fail(name)

    def _fail(self, run_id: str) -> None:
        self._world.workspace.end_leftovers(run_id)
        with attempt(self._world, writes=True) as call:
            if (run := call.db.runs.get(run_id)) and run.claimed:
                reason = "it was cut off: the process that ran it is gone"
                run_steps.end(call, attrs.evolve(run, claimed=False), "failed", reason)
        self._bell.set()

    def _claim(self, run_id: str) -> Work | None:
        with attempt(self._world, writes=True) as call:
            claim = run_steps.claim(call, run_id)
        return Job(self._world, self._backend, claim) if claim else None

    def _start(self, name: str, take_up: Callable[[], Work | None]) -> threading.Thread | None:
        with ExitStack() as hold:
            if (
                not self._closed
                and hold.enter_context(self._world.store.holding(name))
                and (work := take_up())
            ):
                arguments = [name, work, hold.pop_all()]
                thread = threading.Thread(target=self._hold_during, args=arguments, daemon=True)
                self._under_way[name] = (work, thread)
                thread.start()
                return thread
        return None

    def _hold_during(self, name: str, work: Work, hold: ExitStack) -> None:
        with suppress(Unavailable), hold:
            try:
                work.carry_out()
            finally:
                del self._under_way[name]
        self._bell.set()
