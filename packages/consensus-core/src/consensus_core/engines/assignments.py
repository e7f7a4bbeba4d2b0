"""Which process has which work.

An assignment is a row that names its holder. A holder shows that it is alive by a lock, which a
crash lets go. PostgreSQL also lets go when it restarts, so there a holder takes its lock again, and
the others give it time to. Every transaction of the work checks the row: a holder that was taken
for dead can neither save nor begin another step.
"""

import logging
import threading
import time
from collections.abc import Iterable
from contextlib import AbstractContextManager, ExitStack, suppress

import attrs

from consensus_core.kernel.call import attempt
from consensus_core.kernel.cancellation import Superseded
from consensus_core.ports import Store, Transaction, World
from consensus_core.rules.events import Event
from consensus_core.rules.supervision import Assignment, StoreUnavailable

_RENEW_SECONDS = 0.5
# A longer gap between two looks is no evidence, since the store may have been down in it.
_LONGEST_GAP_SECONDS = 1

_logger = logging.getLogger(__name__)


class Assignments:
    """This process's share of the work. It has its lock only while it has some."""

    def __init__(self, world: World) -> None:
        self._world, self._guard = world, threading.Lock()
        self._held: set[str] = set()
        self._lock: _RenewedLock | None = None
        # For each holder whose lock is free: when that was last seen, and for how long by then.
        self._missing: dict[str, tuple[float, float]] = {}

    @property
    def holder(self) -> str | None:
        """The name of this process, for as long as it has any work."""
        return lock.name if (lock := self._lock) else None

    @property
    def is_in_doubt(self) -> bool:
        """Whether another holder has lost its lock, and still has time to take it again."""
        return bool(self._missing)

    def take(self, work: str) -> Assignment | None:
        """Take some work, unless it is held."""
        with self._guard:
            if work in self._held:
                return None
            if self._lock is None:
                # The name is new, so nobody who looks for an old holder can be in our way.
                name = f"holder-{self._world.new_secret()[:16]}"
                self._lock = _RenewedLock(self._world.store, name)
            self._held.add(work)
        taken = None
        try:
            taken = self._assign(work)
        finally:
            if taken is None:
                self.forget(work)
        return taken

    def release(self, work: str) -> None:
        """Remove the row of some work of ours."""
        with attempt(self._world, writes=True) as call:
            if (found := call.db.assignments.get(work)) and found.holder == self.holder:
                call.db.assignments.delete(work)

    def forget(self, work: str) -> None:
        """Stop keeping our lock for some work."""
        with self._guard:
            self._held.discard(work)
            if self._lock and not self._held:
                self._lock.close()
                self._lock = None

    def fenced(self, work: str) -> World:
        """Give a world whose store is open only while some work is ours."""
        return attrs.evolve(self._world, store=_FencedStore(self._world.store, work, self.holder))

    def free_the_dead(self, found: Iterable[Assignment]) -> bool:
        """Free the work of each holder that is gone. Tell whether there was any."""
        holders = {each.holder for each in found if each.holder and not self._is_ours(each)}
        before, missing, has_freed = self._missing, {}, False
        for holder in holders:
            # Our own row is left over from a commit whose outcome we could not learn.
            if holder == self.holder:
                has_freed |= self._free(holder)
            elif not self._world.store.is_held(holder):
                now = time.monotonic()
                seen, seconds = before.get(holder, (now, 0))
                seconds += min(now - seen, _LONGEST_GAP_SECONDS)
                if seconds >= self._world.store.grace_seconds:
                    has_freed |= self._free(holder)
                else:
                    missing[holder] = (now, seconds)
        self._missing = missing
        return has_freed

    def _is_ours(self, assignment: Assignment) -> bool:
        return assignment.holder == self.holder and assignment.work in self._held

    def _assign(self, work: str) -> Assignment | None:
        with attempt(self._world, writes=True) as call:
            found = call.db.assignments.get(work) or Assignment(work=work, holder=None)
            if found.holder not in (None, self.holder):
                return None
            call.db.assignments.save(taken := attrs.evolve(found, holder=self.holder))
        return taken

    def _free(self, holder: str) -> bool:
        with attempt(self._world, writes=True) as call:
            records = call.db.assignments
            lost = [a for a in records.all() if a.holder == holder and not self._is_ours(a)]
            for each in lost:
                records.save(attrs.evolve(each, holder=None, crashes=each.crashes + 1))
        for each in lost:
            _logger.info("%s has lost its process", each.work)
        return bool(lost)


class _RenewedLock:
    """A lock that is taken again whenever the store has let go of it."""

    def __init__(self, store: Store, name: str) -> None:
        self._store, self.name = store, name
        self._hold, self._guard, self._closed = ExitStack(), threading.Lock(), threading.Event()
        self._renew()
        if store.grace_seconds:
            threading.Thread(target=self._keep, name="consensus-lock", daemon=True).start()

    def close(self) -> None:
        with self._guard, suppress(StoreUnavailable):
            self._closed.set()
            self._hold.close()

    def _keep(self) -> None:
        while not self._closed.wait(_RENEW_SECONDS):
            with suppress(StoreUnavailable):  # it may be back by the next try
                self._renew()

    def _renew(self) -> None:
        """Ask for the lock. We get it only if we have lost it."""
        with ExitStack() as fresh:
            if fresh.enter_context(self._store.holding(self.name)):
                with self._guard:
                    if not self._closed.is_set():
                        lost, self._hold = self._hold, fresh.pop_all()
                        lost.close()


@attrs.frozen
class _FencedStore:
    """The `Store` port, for the holder of one assignment."""

    _store: Store
    _work: str
    _holder: str | None

    @property
    def grace_seconds(self) -> float:
        return self._store.grace_seconds

    def begin(self, *, write: bool) -> Transaction:
        db = self._store.begin(write=write)
        with ExitStack() as undo:
            undo.callback(db.close)
            if not ((found := db.assignments.get(self._work)) and found.holder == self._holder):
                raise Superseded("another process has taken it over")
            undo.pop_all()
        return db

    def give_way(self) -> None:
        self._store.give_way()

    def follow(self, position: int, timeout: float) -> list[Event]:
        return self._store.follow(position, timeout)

    def holding(self, name: str) -> AbstractContextManager[bool]:
        return self._store.holding(name)

    def is_held(self, name: str) -> bool:
        return self._store.is_held(name)

    def shrink(self) -> None:
        self._store.shrink()

    def close(self) -> None:
        """Leave the store open, since it is the whole process's."""
