"""Performs operations against a world: the backend of `open()` and `home()`."""

import json
from collections.abc import Callable, Iterator
from contextlib import closing, nullcontext, suppress
from datetime import timedelta
from hashlib import sha256
from typing import Any

import attrs

from consensus_core import offload
from consensus_core.kernel import registry
from consensus_core.kernel.backend import HEARTBEAT_SECONDS, Answer, EventStream
from consensus_core.kernel.call import AfterCommit, Call, attempt
from consensus_core.kernel.compute import ComputeCache, ComputeNeeded
from consensus_core.kernel.operation import Operation
from consensus_core.ports import Receipt, World
from consensus_core.rules import commands, events
from consensus_core.rules.access.callers import Caller, Credentials
from consensus_core.rules.access.roles import check_server_right, is_server_right
from consensus_core.rules.errors import Conflict, ConsensusError, Forbidden, Unavailable
from consensus_core.rules.events import Event
from consensus_core.rules.governance.guards import Evaluator
from consensus_core.rules.settings import ServerSettings
from consensus_core.rules.wire import Json, from_wire, to_wire

_RECEIPTS_LAST = timedelta(days=1)
# After one of these, who may see what may have changed.
_CHANGES_OF_ACCESS = frozenset({"project", "settings", "users"})


class Dispatcher:
    """Runs each operation in one transaction, as its caller.

    `register` sees the credentials first, and may make an account for someone who is new.
    """

    def __init__(self, world: World, register: Callable[[World, Credentials], None]) -> None:
        self._world, self._register = world, register

    def perform(
        self, name: str, arguments: Json, credentials: Credentials, key: str | None
    ) -> Answer:
        """Perform an operation. A write with a key that was used before gives its first answer."""
        operation = registry.find(name)
        try:
            with offload.without_full_collections() if operation.heavy else nullcontext():
                return self._perform(operation, arguments, credentials, key)
        except ConsensusError as refusal:
            if not credentials.stranger:
                commands.complete_refusal(refusal, self._world.command_options)
            raise

    def events(self, credentials: Credentials, after: str | None) -> EventStream:
        """Follow the events that a caller may see."""
        self._register(self._world, credentials)
        with attempt(self._world, credentials) as call:
            seen, end, caller = _audiences(call), call.db.events.end(), call.caller
        if caller.grant:
            raise Forbidden("a run may not follow events")
        position = end if after is None else min(events.position(after), end)
        return EventStream(str(position), self._follow(caller, credentials, position, seen))

    def settings(self) -> ServerSettings:
        """Read the settings file, secrets and all."""
        return self._world.settings.read()

    def serve_at(self, address: str) -> None:
        """Learn where agent programs can reach this process."""
        self._world.worker.serve_at(address)

    def add_evaluator(self, action_type: str, name: str, evaluator: Evaluator) -> None:
        """Give this process's guards another evaluator."""
        self._world.outside.add_evaluator(action_type, name, evaluator)

    def close(self) -> None:
        """Stop this process's runs, and let go of the store."""
        self._world.worker.close()
        self._world.store.close()

    def _perform(
        self, operation: Operation, arguments: Json, credentials: Credentials, key: str | None
    ) -> Answer:
        self._register(self._world, credentials)
        try:
            values = operation.read(arguments)
        except ConsensusError:
            # Someone who may not call at all is told that, and not what their call lacks.
            with attempt(self._world, credentials, takes_links=operation.takes_links) as call:
                _admit(call, operation)
            raise
        request = _digest(operation, arguments) if key else ""
        with closing(ComputeCache(self._world.clock())) as cache:
            while True:
                try:
                    with attempt(
                        self._world,
                        credentials,
                        operation.who,
                        cache,
                        writes=operation.writes,
                        takes_links=operation.takes_links,
                    ) as call:
                        _admit(call, operation)
                        if operation.heavy and offload.enabled.get():
                            raise offload.Heavy
                        answer = _run(call, operation, values, key, request)
                        caller = call.caller
                    break
                except ComputeNeeded as needed:
                    cache.take(needed)
        self._note_use(caller)
        with offload.disabled():
            return self._finish(answer, operation, call.after_commit)

    def _follow(
        self, caller: Caller, credentials: Credentials, position: int, seen: set[str] | None
    ) -> Iterator[Event | None]:
        while True:
            batch, before = self._world.store.follow(position, HEARTBEAT_SECONDS), seen
            expired = caller.token and not caller.token.is_live(self._world.clock())
            if expired or any(event.kind in _CHANGES_OF_ACCESS for event in batch):
                with attempt(self._world, credentials) as call:
                    seen, caller = _audiences(call), call.caller
            if not batch:
                yield None
            for event in events.with_gap_noted(batch, position):
                position = event.position
                if events.reaches(event, seen, before):
                    yield event

    def _finish(self, answer: Answer, operation: Operation, steps: list[AfterCommit]) -> Answer:
        for step in steps:
            step.work()
        for amend in filter(None, (step.amend for step in steps)):
            with attempt(self._world) as later:
                result = amend(later, from_wire(answer.body, operation.result))
            answer = Answer(answer.status, to_wire(result))
        return answer

    def _note_use(self, caller: Caller) -> None:
        if caller.token and caller.token.use_is_news(self._world.clock()):
            # The call has succeeded, and is not to fail for this.
            with suppress(Unavailable), attempt(self._world, writes=True) as call:
                if token := call.db.accounts.token(caller.token.digest):
                    call.db.accounts.save_token(attrs.evolve(token, last_used=call.now))


def _admit(call: Call, operation: Operation) -> None:
    grant = call.caller.grant
    if grant and not operation.is_granted(grant):
        raise Forbidden(f"this run may not call {operation.name}")
    check_server_right(call.caller, operation.who)
    if operation.for_people and not call.caller.is_person:
        raise Forbidden(f"{operation.name} is for people only; ask your user to do it")


def _run(
    call: Call, operation: Operation, values: dict[str, Any], key: str | None, request: str
) -> Answer:
    if not (key and operation.writes):
        result = operation.handler(call, **values)
        if not (call.right_checked or is_server_right(operation.who)):
            raise Forbidden(f"{operation.name} did not check that it is for {operation.who.value}")
        return Answer(operation.status(result), to_wire(result))
    caller = f"{call.caller.account.id} {call.caller.service or ''}"
    since = call.now - _RECEIPTS_LAST
    receipt = call.db.server.receipt(caller, key, since)
    if receipt is None:
        answer = _run(call, operation, values, None, request)
        receipt = Receipt(request, answer.status, None if operation.secret else answer.body)
        call.db.server.save_receipt(caller, key, receipt, call.now, since)
        return answer
    if receipt.request != request:
        raise Conflict("that Idempotency-Key was used for another request; send a new key")
    if receipt.body is None:
        raise Conflict("that was done already; its answer held a secret, and so was not kept")
    return Answer(receipt.status, receipt.body)


def _digest(operation: Operation, arguments: Json) -> str:
    return sha256(json.dumps([operation.name, arguments], sort_keys=True).encode()).hexdigest()


def _audiences(call: Call) -> set[str] | None:
    """List whose events a caller gets: their own and their projects'. None is for all."""
    audiences = {call.caller.account.id, *(project.id for project in call.projects())}
    return None if call.caller.is_administrator else audiences
