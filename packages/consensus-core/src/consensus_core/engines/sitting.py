"""One council, from wherever its record has got to until its end."""

import logging
from collections.abc import Sequence
from contextlib import suppress
from functools import partial

import attrs

from consensus_core.call import Memo, attempt
from consensus_core.engines.together import side_by_side
from consensus_core.operations import council_steps
from consensus_core.ports import Listener, World
from consensus_core.rules.access.roles import Right
from consensus_core.rules.councils import protocol, stances
from consensus_core.rules.councils.councils import Council, CouncilStatus, Source, Speech
from consensus_core.rules.councils.prompts import Ask
from consensus_core.rules.councils.record import Record
from consensus_core.rules.errors import ConsensusError, Unavailable
from consensus_core.rules.runs import connections, transcripts
from consensus_core.rules.runs.conversation import Request, Said, Usage, estimate
from consensus_core.rules.wire import from_wire, to_wire
from consensus_core.stopping import Signal, Stopped

_LONGEST_SPEECH = 100_000
# Providers refuse a limit above what their model can write, so a larger one is not sent.
_LARGEST_LIMIT = 8192
_SPENT = "the token budget was spent"

_logger = logging.getLogger(__name__)


class _Meter(Listener):
    tokens = 0

    def spends(self, usage: Usage) -> None:
        self.tokens += usage.prompt + usage.answer


class Sitting:
    """A council that this process holds. Stopping it loses only the calls that are under way."""

    def __init__(self, world: World, council_id: str) -> None:
        self.stop = Signal()
        self._world, self._id = world, council_id

    def carry_out(self) -> None:
        """Take stage after stage. If the store is lost, the next look takes it up again."""
        try:
            while self._take_stage():
                self.stop.check()
        except (Stopped, Unavailable):
            pass
        except Exception:
            _logger.exception("a council failed")
            self._end("failed", "internal error")

    def save_progress(self) -> None:
        """Do nothing, since each answer is saved as it comes."""

    def _take_stage(self) -> bool:
        with attempt(self._world) as call:
            council, self._connections = call.db.councils.get(self._id), call.connections
            if council is None or council.is_over:
                return False
            record = council_steps.record(call, council)
        if not (asks := protocol.next_asks(record)):
            return self._conclude(record)
        phase, tokens = asks[0].phase, protocol.allowance(record, asks)
        if tokens is None and phase == "verdict":
            self._keep(Speech(phase=phase, member=council.chairman.id, error=_SPENT))
        elif tokens is None:
            self._end("stopped", _SPENT)
        else:
            self._ask_all(council, asks, tokens)
        return True

    def _ask_all(self, council: Council, asks: Sequence[Ask], tokens: int) -> None:
        def answer(ask: Ask) -> None:
            self._keep(self._speech(council, ask, tokens))

        with attempt(self._world, writes=True) as call:
            if (current := call.db.councils.get(self._id)) and current.phase != asks[0].phase:
                council_steps.save(call, attrs.evolve(current, phase=asks[0].phase), progress=True)
        side_by_side((partial(answer, ask) for ask in asks), self.stop)

    def _speech(self, council: Council, ask: Ask, tokens: int) -> Speech:
        speech, meter = Speech(phase=ask.phase, member=ask.seat.id, loop=ask.loop), _Meter()
        try:
            if ask.phase == "sources":
                return attrs.evolve(speech, sources=tuple(self._search(council, ask)))
            text = self._say(council, ask, tokens, meter)
        except (ConsensusError, ModuleNotFoundError) as failure:
            self.stop.check()
            return attrs.evolve(speech, error=str(failure), tokens=meter.tokens)
        return attrs.evolve(
            speech,
            text=(words := stances.spoken(text)[:_LONGEST_SPEECH]),
            error=None if words else "it gave no answer",
            tokens=meter.tokens or estimate(ask.system + ask.prompt + text),
        )

    def _say(self, council: Council, ask: Ask, tokens: int, meter: _Meter) -> str:
        if (connection := connections.lookup(self._connections, ask.seat.connection)) is None:
            raise Unavailable("its connection was deleted")
        own_limit = connection.max_tokens
        limit = min(own_limit, tokens) if own_limit else tokens if tokens < _LARGEST_LIMIT else 0
        connection = attrs.evolve(connection, model=ask.seat.model, max_tokens=limit)
        request = Request(system=ask.system, messages=[Said(ask.prompt)])
        with self.stop.within(min(council.timeout, connection.timeout)) as own:
            return self._world.models.ask(connection, request, meter, own).text

    def _search(self, council: Council, ask: Ask) -> list[Source]:
        if ask.seat.research and ask.seat.research.search_api == "searxng":
            return self._world.search_web(self._world.settings.read().searxng, ask.prompt)
        with attempt(self._world) as call:
            return council_steps.search_project(call, council, ask.prompt)

    def _keep(self, speech: Speech) -> None:
        secrets = self._world.models.secrets(self._connections).values()
        speech = from_wire(transcripts.scrubbed(to_wire(speech), secrets), Speech)
        with attempt(self._world, writes=True) as call:
            if council := call.db.councils.get(self._id):
                call.db.councils.add_speech(council.id, speech)
                spent = attrs.evolve(council, tokens=council.tokens + speech.tokens)
                council_steps.save(call, spent, progress=True)

    def _conclude(self, record: Record) -> bool:
        if protocol.has_collapsed(record):
            failures = ((seat, record.failure(seat)) for seat in record.council.members)
            self._end("failed", "; ".join(f"{s.name} failed: {why}" for s, why in failures if why))
            return False
        # The posts and the end are one transaction, so that a crash cannot post twice.
        in_place = Memo(self._world.clock(), patience=0)
        with attempt(self._world, None, Right.WRITE, in_place, writes=True) as call:
            if (council := call.db.councils.get(self._id)) and not council.is_over:
                whole = Record(council, record.brief, record.speeches.values())
                council = council_steps.post(call, whole) if council.plan else council
                council_steps.save(call, attrs.evolve(council, status="done", ended=call.now))
        return False

    def _end(self, status: CouncilStatus, error: str) -> None:
        with suppress(Unavailable), attempt(self._world, writes=True) as call:
            if (council := call.db.councils.get(self._id)) and not council.is_over:
                ended = attrs.evolve(council, status=status, error=error, ended=call.now)
                council_steps.save(call, ended)
