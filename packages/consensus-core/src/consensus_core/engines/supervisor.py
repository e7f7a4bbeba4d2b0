"""Takes up runs, councils, workflows and webhooks, stops them when asked, and keeps the timers.

Each is assigned to one process (`assignments.py`), and carried out under one failure policy
(`execution.py`). When a process dies, its runs fail, since what they had done to files is not
known. Its councils and workflows go on from their checkpoints.

While there are workers, the other processes leave the work to them; but an agent program must reach
a server, and so stays with one, as do the webhooks.
"""

import atexit
import threading
import time
from collections.abc import Callable, Iterator
from contextlib import suppress
from datetime import datetime
from functools import partial
from typing import NamedTuple, TypeAlias

import attrs

from consensus_core.engines import webhooks
from consensus_core.engines.assignments import Assignments
from consensus_core.engines.councils.runner import CouncilRunner
from consensus_core.engines.execution import Execution, Work
from consensus_core.engines.retries import Retries
from consensus_core.engines.runs import auto_answer
from consensus_core.engines.runs.executor import RunExecutor
from consensus_core.engines.workflows.runner import WorkflowRunner
from consensus_core.kernel.backend import Backend
from consensus_core.kernel.call import attempt
from consensus_core.kernel.cancellation import ShuttingDown, Stopped, Superseded
from consensus_core.ports import World
from consensus_core.rules.access.callers import Credentials
from consensus_core.rules.runs import queue
from consensus_core.rules.runs.runs import Run
from consensus_core.rules.supervision import Assignment, Stall, StoreUnavailable
from consensus_core.services.governance import timers
from consensus_core.services.runs import run_steps

_BUSY_SECONDS = 0.25
# How often an idle server looks for what other processes have left.
_IDLE_SECONDS = 5
_LEAVING_SECONDS = 10
_OF_WORK = ("run", "council", "board", "approval")

TakeUp: TypeAlias = Callable[[Execution], Work | None]


class OpenWork(NamedTuple):
    """What is not over, who has it, and the next timer. Councils and workflow runs are ids."""

    runs: list[Run]
    councils: list[str]
    flows: list[str]
    has_webhooks: bool
    has_posts: bool
    assignments: list[Assignment]
    alarm: datetime | None
    has_workers: bool

    @property
    def ids(self) -> set[str]:
        """The ids of all that a process should be working on."""
        runs = (run.id for run in self.runs if not run.is_over)
        return {*runs, *self.councils, *self.flows, *[webhooks.WORK] * self.has_webhooks}

    @property
    def holders(self) -> dict[str, str]:
        """The process that has each piece of work, by the work's id."""
        return {each.work: each.holder for each in self.assignments if each.holder}


class Supervisor:
    """The `Worker` port. Its thread lives only while there is work, a timer or a server."""

    def __init__(self, *, works: bool = True) -> None:
        self.address: str | None = None
        self._defer: Callable[[str], None] | None = None
        self._lock, self._bell = threading.Lock(), threading.Event()
        self._under_way: dict[str, tuple[Execution, threading.Thread]] = {}
        # The ids of what was asked for through this process.
        self._own: set[str] = set()
        self._watcher: threading.Thread | None = None
        self._closed, self._resumes = not works, False

    def begin(self, world: World, backend: Backend, *, resume: bool) -> None:
        """Close the runs that were cut off; and with `resume`, take up others' work too."""
        self._world, self._backend, self._resumes = world, backend, resume
        self._assignments, self._retries = Assignments(world), Retries(world.clock)
        self._backoff = self._retries.backoff("the supervisor")
        if self._closed:
            return
        stored = self._live()
        with suppress(StoreUnavailable):  # a store that takes no writes can still be read
            self._recover(stored)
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

    def stalls(self) -> list[Stall]:
        """List the steps that this process is trying again."""
        return self._retries.stalls()

    def hand_out(self, defer: Callable[[str], None] | None) -> None:
        """Be a worker's: give the id of whatever is due to `defer`, which has it carried out."""
        self._defer = defer
        if defer:
            threading.Thread(target=self._follow, args=[defer], daemon=True).start()

    def carry_out(self, name: str) -> None:
        """Do one thing and wait for its end, unless another process has it or has done it."""
        backoff = self._retries.backoff(name)
        while not self._closed:
            try:
                take_up = self._due(stored := self._live()).get(name)
                thread = self._start(name, take_up) if take_up else None
            except StoreUnavailable as failure:
                time.sleep(backoff.failed(failure))
                continue
            backoff.succeeded()
            # A workflow takes no place of a worker's, since it may wait for work that needs one.
            if thread and name not in stored.flows:
                thread.join()
            return

    def close(self) -> None:
        """Stop the work of this process. Queued runs, councils and workflows stay for the next."""
        with self._lock:
            self._closed, watcher = True, self._watcher
            self._bell.set()
        if watcher:
            watcher.join(_LEAVING_SECONDS)
        under_way = list(self._under_way.values())
        for execution, _ in under_way:
            execution.stop.give(ShuttingDown("Consensus was shut down"))
        self._retries.close()
        for _, thread in under_way:
            thread.join(_LEAVING_SECONDS)

    def _watch(self) -> None:
        while True:
            self._bell.clear()
            try:
                pause = None if self._closed else self._look()
                self._backoff.succeeded()
            except Exception as failure:  # noqa: BLE001 (the backoff logs it)
                pause = self._backoff.failed(failure)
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
            except StoreUnavailable:
                time.sleep(_BUSY_SECONDS)
                continue
            position = news[-1].position if news else position
            if not news or any(event.kind in _OF_WORK for event in news):
                self.wake()

    def _look(self) -> float | None:
        """Do what the stored work calls for. If there is any, give the seconds to the next look."""
        under_way = [execution for execution, _ in self._under_way.copy().values()]
        stored, failures = self._live(), []
        # One duty that keeps failing must not hold up the others.
        for duty in self._duties(stored, under_way):
            try:
                duty()
            except StoreUnavailable:
                raise
            except Exception as failure:  # noqa: BLE001 (it is raised below)
                failures.append(failure)
        if failures:
            raise failures[0]
        is_working = any(each.id != webhooks.WORK for each in under_way)
        is_open = stored.runs or stored.councils or stored.flows
        if is_open or is_working or self._assignments.is_in_doubt:
            return _BUSY_SECONDS
        if stored.alarm is None:
            return None
        left = (stored.alarm - self._world.clock()).total_seconds()
        return min(left, _IDLE_SECONDS) if left > 0 else _BUSY_SECONDS

    def _duties(
        self, stored: OpenWork, under_way: list[Execution]
    ) -> Iterator[Callable[[], object]]:
        ids, holders = stored.ids, stored.holders
        for execution in under_way:
            if execution.id not in ids:
                execution.stop.give(Stopped())
            elif holders.get(execution.id) != self._assignments.holder:
                execution.stop.give(Superseded("another process has taken it over"))
        yield from (execution.save_progress for execution in under_way)
        yield partial(self._recover, stored)
        for_server = {webhooks.WORK, *(run.id for run in stored.runs if run.needs_server)}
        for name, take_up in self._due(stored).items():
            if defer := self._defer:
                yield partial(defer, name)
            elif (self._resumes or name in self._own) and (
                name in for_server or not stored.has_workers
            ):
                yield partial(self._start, name, take_up)
        if stored.has_posts and self.address:
            yield partial(auto_answer.start_due, self._world)
        if stored.alarm and stored.alarm <= self._world.clock():
            yield self._ring

    def _due(self, stored: OpenWork) -> dict[str, TakeUp]:
        """Give what this process could begin, each with how to take it up."""
        runs = (run for run in queue.due(stored.runs) if self.address or not run.needs_server)
        due: dict[str, TakeUp] = {
            **{run.id: RunExecutor.claim for run in runs},
            **dict.fromkeys(stored.councils, CouncilRunner),
            **dict.fromkeys(stored.flows, WorkflowRunner),
        }
        if stored.has_webhooks and self.address:
            due[webhooks.WORK] = partial(webhooks.WebhookSender, address=self.address)
        held = {*stored.holders, *self._under_way.copy()}
        return {name: take_up for name, take_up in due.items() if name not in held}

    def _live(self) -> OpenWork:
        with attempt(self._world) as call:
            db = call.db
            return OpenWork(
                runs=db.runs.live(),
                councils=db.councils.running(),
                flows=[run.id for run in db.governance.flows.due()],
                has_webhooks=bool(db.webhooks.projects()),
                has_posts=bool(db.auto_answers.projects_with_posts()),
                assignments=db.assignments.all(),
                alarm=db.governance.next_due(),
                has_workers=db.server.has_workers(),
            )

    def _ring(self) -> None:
        with attempt(self._world, Credentials(service="Clock"), writes=True) as call:
            moving = timers.ring(call)
        for name in moving:
            self.wake(name)

    def _recover(self, stored: OpenWork) -> None:
        """Free the work of dead processes, and close what cannot go on."""
        if self._assignments.free_the_dead(stored.assignments):
            stored = self._live()
            self._bell.set()
        cut_off = {run.id for run in stored.runs if run.claimed} - {*stored.holders}
        freed = {each.work for each in stored.assignments if not each.holder}
        # These keep their count of crashes.
        over = freed - {*stored.councils, *stored.flows}
        for name in cut_off | over:
            if name in cut_off:
                self._world.workspace.end_leftovers(name)
            self._close_orphan(name)

    def _close_orphan(self, name: str) -> None:
        with attempt(self._world, writes=True) as call:
            if (found := call.db.assignments.get(name)) and found.holder:
                return
            call.db.assignments.delete(name)
            if (run := call.db.runs.get(name)) and run.claimed:
                reason = "it was cut off: the process that ran it is gone"
                run_steps.end(call, attrs.evolve(run, claimed=False), "failed", reason)
        self._bell.set()

    def _start(self, name: str, take_up: TakeUp) -> threading.Thread | None:
        if self._closed or not (assignment := self._assignments.take(name)):
            return None
        execution = Execution(assignment, self._assignments, self._retries, self._backend)
        thread = threading.Thread(target=self._run, args=[execution, take_up], daemon=True)
        self._under_way[name] = (execution, thread)
        thread.start()
        return thread

    def _run(self, execution: Execution, take_up: TakeUp) -> None:
        try:
            execution.run(take_up)
        finally:
            del self._under_way[execution.id]
            self._assignments.forget(execution.id)
            self._bell.set()
