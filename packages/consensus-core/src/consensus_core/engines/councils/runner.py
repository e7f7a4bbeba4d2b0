"""One council, from wherever its record has got to until its end."""

from collections.abc import Sequence
from functools import partial

import attrs

from consensus_core.engines.councils import posting
from consensus_core.engines.execution import Execution
from consensus_core.engines.gateway.waits import PanelListener, Wait, Waits
from consensus_core.engines.parallel import side_by_side
from consensus_core.kernel.call import attempt
from consensus_core.kernel.compute import ComputeCache
from consensus_core.rules.access.roles import Right
from consensus_core.rules.councils import protocol, stances, verdicts
from consensus_core.rules.councils.councils import Council, CouncilStatus, Source, Speech
from consensus_core.rules.councils.prompts import Ask
from consensus_core.rules.councils.record import Record
from consensus_core.rules.errors import ConsensusError, Unavailable
from consensus_core.rules.runs import connections, transcripts
from consensus_core.rules.runs.conversation import Request, Said, Usage, estimate
from consensus_core.rules.wire import from_wire, to_wire
from consensus_core.services.councils import council_steps

_LONGEST_SPEECH = 100_000
_SPENT = "the token budget was spent"


class _Meter(PanelListener):
    def __init__(self, name: str, waits: Waits) -> None:
        super().__init__(name, waits)
        self.tokens = 0

    def spends(self, usage: Usage) -> None:
        self.tokens += usage.prompt + usage.answer


class CouncilRunner:
    """A council that this process holds. Stopping it loses only the calls that are under way."""

    def __init__(self, execution: Execution) -> None:
        self.stop, self._retry = execution.stop, execution.retry
        self._world, self._id = execution.world, execution.id
        self._waits, self._saved_wait = Waits(self._world.clock), Wait()

    def carry_out(self) -> None:
        """Take stage after stage."""
        while self._retry(self._take_stage):
            self.stop.check()

    def fail(self, reason: str) -> None:
        """End it as failed, unless it is over."""
        self._end("failed", reason)

    def save_progress(self) -> None:
        """Store what it waits for. Each answer is saved as it comes."""
        if (wait := self._waits.longest()) != self._saved_wait:
            with attempt(self._world, writes=True) as call:
                if (council := call.db.councils.get(self._id)) and not council.is_over:
                    council_steps.save(call, wait.shown_on(council))
            self._saved_wait = wait

    def _take_stage(self) -> bool:
        with attempt(self._world) as call:
            council, self._connections = call.db.councils.get(self._id), call.connections
            if council is None or council.is_over:
                return False
            record = council_steps.record(call, council)
        # A process that was cut off may have left one.
        self._saved_wait = Wait(council.waiting_until, council.waiting_reason)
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
            self._retry(partial(self._keep, self._speech(council, ask, tokens)))

        with attempt(self._world, writes=True) as call:
            if (current := call.db.councils.get(self._id)) and current.phase != asks[0].phase:
                council_steps.save(call, attrs.evolve(current, phase=asks[0].phase), progress=True)
        side_by_side((partial(answer, ask) for ask in asks), self.stop)

    def _speech(self, council: Council, ask: Ask, tokens: int) -> Speech:
        speech = Speech(phase=ask.phase, member=ask.seat.id, loop=ask.loop)
        meter = _Meter(ask.seat.name, self._waits)
        try:
            if ask.phase == "sources":
                found = self._retry(partial(self._search, council, ask))
                return attrs.evolve(speech, sources=tuple(found))
            text = self._say(council, ask, tokens, meter)
        except (ConsensusError, ModuleNotFoundError) as failure:
            self.stop.check()
            return attrs.evolve(speech, error=str(failure), tokens=meter.tokens)
        return attrs.evolve(
            speech,
            text=(words := stances.after_thinking(text)[:_LONGEST_SPEECH]),
            error=None if words else "it gave no answer",
            tokens=meter.tokens or estimate(ask.system + ask.prompt + text),
        )

    def _say(self, council: Council, ask: Ask, tokens: int, meter: _Meter) -> str:
        if (connection := connections.lookup(self._connections, ask.seat.connection)) is None:
            raise Unavailable("its connection was deleted")
        connection = attrs.evolve(connection, model=ask.seat.model)
        request = Request(
            system=ask.system,
            messages=[Said(ask.prompt)],
            timeout=council.timeout,
            max_tokens=tokens,
            schema=ask.schema(council.options),
        )
        # The gateway needs the store only before it has paid for anything.
        ask_model = partial(self._world.models.ask, connection, request, meter, self.stop)
        return self._retry(ask_model).text

    def _search(self, council: Council, ask: Ask) -> list[Source]:
        if ask.seat.research and ask.seat.research.search_api == "searxng":
            return self._world.search_web(
                self._world.settings.read().searxng, ask.prompt, self.stop
            )
        with attempt(self._world) as call:
            return council_steps.search_project(call, council, ask.prompt)

    def _keep(self, speech: Speech) -> None:
        secrets = self._world.models.secrets(self._connections).values()
        speech = from_wire(transcripts.scrubbed(to_wire(speech), secrets), Speech)
        with attempt(self._world, writes=True) as call:
            # A commit whose answer was lost may have been made.
            is_new = all(each.key != speech.key for each in call.db.councils.speeches(self._id))
            if is_new and (council := call.db.councils.get(self._id)):
                call.db.councils.add_speech(council.id, speech)
                spent = attrs.evolve(council, tokens=council.tokens + speech.tokens)
                council_steps.save(call, spent, progress=True)

    def _conclude(self, record: Record) -> bool:
        if protocol.has_collapsed(record):
            failures = ((seat, record.failure(seat)) for seat in record.council.members)
            self._end("failed", "; ".join(f"{s.name} failed: {why}" for s, why in failures if why))
            return False
        # The posts and the end are one transaction, so that a crash cannot post twice.
        in_place = ComputeCache(self._world.clock(), patience=0)
        with attempt(self._world, None, Right.WRITE, in_place, writes=True) as call:
            if (council := call.db.councils.get(self._id)) and not council.is_over:
                council = verdicts.concluded(Record(council, "", record.speeches.values()))
                whole = Record(council, record.brief, record.speeches.values())
                council = posting.post(call, whole) if council.plan else council
                council_steps.save(call, attrs.evolve(council, status="done", ended=call.now))
        return False

    def _end(self, status: CouncilStatus, error: str) -> None:
        with attempt(self._world, writes=True) as call:
            if (council := call.db.councils.get(self._id)) and not council.is_over:
                ended = attrs.evolve(council, status=status, error=error, ended=call.now)
                council_steps.save(call, ended)
