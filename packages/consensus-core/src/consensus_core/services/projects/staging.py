"""Writes an import's new plans ahead of it, so that other writers never wait for all of them.

The import reserves its items' ids, and saves the plans under them in many short transactions.
Nothing finds a plan whose id is only reserved. The operation's own transaction then saves the
items, which shows every plan at once. What is still reserved when the operation ends is removed.

An import holds a lock under its name for as long as it runs, so others can tell what a killed one
has left. It does not rely on that lock: every transaction checks that its ids are still its own.
"""

from collections.abc import Callable, Collection, Iterable, Iterator, Sequence
from contextlib import contextmanager, suppress
from datetime import timedelta
from functools import partial
from typing import NamedTuple, TypeVar

import attrs

from consensus_core.kernel.call import Call, attempt, write
from consensus_core.ports import World
from consensus_core.rules import limits
from consensus_core.rules.errors import Unavailable
from consensus_core.rules.exchange.history import History
from consensus_core.rules.plans.plans import RevisionText
from consensus_core.rules.plans.threads import Thread
from consensus_core.rules.text.visible import Visible
from consensus_core.services.plans import storage

T = TypeVar("T")

# Work is counted in characters. One transaction's worth takes some tens of milliseconds.
_AT_ONCE = 400 * limits.KB
_ROW = 2 * limits.KB
_BUILD_ROUND = 100 * limits.KB
_DISCARDED_AT_ONCE = 10
_LONGEST_WAIT = timedelta(minutes=2)
_POLL_SECONDS = 0.2
_BLANK = Visible("", ())


class _Part(NamedTuple):
    """A history, or some of it, and how many of its revisions were saved by earlier parts."""

    history: History
    saved: int = 0


def stage(call: Call, item_ids: Iterable[str], histories: Sequence[History]) -> None:
    """Have the plans of some new items written, unseen. The caller then saves the items."""
    if ids := frozenset(item_ids):
        _check_reserved(call, call.prepare(_staged, call.world, ids, tuple(histories)), ids)


def remove_abandoned(world: World) -> None:
    """Remove what was written by imports whose process is gone."""
    for holder in _holders(world):
        if not world.store.is_held(holder):
            _discard(world, holder)


@contextmanager
def _staged(world: World, ids: frozenset[str], histories: Sequence[History]) -> Iterator[str]:
    holder = f"import-{world.new_secret()[:16]}"
    with world.store.holding(holder):
        try:
            if _reserve(world, holder, ids):
                parts = (part for history in histories for part in _parts(history))
                for batch in _batches(parts, _size):
                    _write_and_pause(world, partial(_save, holder, batch))
            yield holder
        finally:
            with suppress(Unavailable):  # then they count as abandoned, and go later
                if holder in _holders(world):
                    _discard(world, holder)


def _reserve(world: World, holder: str, ids: frozenset[str]) -> bool:
    """Wait for any other import of the same ids. False if some of them are now in use."""

    def take(call: Call) -> bool | None:
        if call.db.projects.find_items(ids):
            return False
        if call.db.staging.holders(ids):
            return None
        call.db.staging.reserve(holder, ids)
        return True

    deadline = world.clock() + _LONGEST_WAIT
    while world.clock() < deadline:
        remove_abandoned(world)
        if (is_reserved := _write_and_pause(world, take)) is not None:
            return is_reserved
        with attempt(world) as call:
            call.pause_within(_POLL_SECONDS)  # one that fails logs no event
    raise Unavailable("another import of the same plans is under way; try again when it has ended")


def _check_reserved(call: Call, holder: str, ids: Collection[str]) -> None:
    if call.db.staging.holders(ids) != dict.fromkeys(ids, holder):
        raise Unavailable("the import was interrupted, and nothing was imported; try again")


def _save(holder: str, parts: Sequence[_Part], call: Call) -> None:
    _check_reserved(call, holder, {part.history.plan.id for part in parts})
    for part in parts:
        storage.save_history(call, *part)


def _parts(history: History) -> Iterator[_Part]:
    """Cut up a plan that is too large for one transaction."""
    if _size(_Part(history)) <= _AT_ONCE:
        yield _Part(history)
        return
    only, saved = partial(attrs.evolve, History(history.plan, history.revisions, (), _BLANK)), 0
    for revisions in _batches(history.revisions, _size_of_revision):
        yield _Part(only(revisions=history.revisions[: saved + len(revisions)]), saved)
        saved += len(revisions)
    for threads in _batches(history.threads, _size_of_thread):
        yield _Part(only(threads=tuple(threads)), saved)
    for digest, content in history.pictures.items():
        yield _Part(only(pictures={digest: content}), saved)
    for build in history.builds:
        yield _Part(only(builds=(build,)), saved)
    yield _Part(only(document=history.document), saved)


def _size(part: _Part) -> int:
    history = part.history
    return (
        len(history.document.text)
        + sum(map(_size_of_revision, history.revisions[part.saved :]))
        + sum(map(_size_of_thread, history.threads))
        + sum(map(len, history.pictures.values()))
        + _BUILD_ROUND * len(history.builds)
    )


def _size_of_revision(revision: RevisionText) -> int:
    return _ROW + len(revision.text)


def _size_of_thread(thread: Thread) -> int:
    return _ROW + len(thread.words)


def _batches(values: Iterable[T], size_of: Callable[[T], int]) -> Iterator[list[T]]:
    """Cut values into lists that each fit in a transaction, or hold one value."""
    batch: list[T] = []
    total = 0
    for value in values:
        size = size_of(value)
        if batch and total + size > _AT_ONCE:
            yield batch
            batch, total = [], 0
        batch.append(value)
        total += size
    if batch:
        yield batch


def _holders(world: World) -> list[str]:
    with attempt(world) as call:
        return call.db.staging.all_holders()


def _discard(world: World, holder: str) -> None:
    while _write_and_pause(world, lambda call: call.db.staging.discard(holder, _DISCARDED_AT_ONCE)):
        pass


def _write_and_pause(world: World, work: Callable[[Call], T]) -> T:
    result = write(world, work)
    world.store.give_way()
    return result
