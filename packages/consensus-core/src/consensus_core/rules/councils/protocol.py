"""The order of a council's phases.

A mode is a series of stages, and all the asks of a stage can be made at once. What comes next
depends only on the record, so a council goes on from its last speech in any process.
"""

from collections.abc import Callable, Iterator, Sequence
from typing import TypeAlias

from consensus_core.rules.councils import chairing, checks, prompts
from consensus_core.rules.councils.councils import Phase
from consensus_core.rules.councils.groups import Mode
from consensus_core.rules.councils.prompts import Ask
from consensus_core.rules.councils.record import Record
from consensus_core.rules.runs.conversation import estimate

Stages: TypeAlias = Iterator[list[Ask]]

# Up to this many members cross-examine in turn, so that each hears those before it.
_IN_TURN = 4
_TOKENS_PER_WORD = 2


def next_asks(record: Record) -> list[Ask]:
    """List what the first unfinished stage still lacks. None is left when the council is over."""
    for stage in _stages(record):
        if lacking := [a for a in stage if not record.speech(a.phase, a.seat, a.loop)]:
            return lacking
    return []


def has_collapsed(record: Record) -> bool:
    """Tell whether too few members are left for a verdict."""
    return len(record.present) < (2 if record.council.mode == "duo" else 1)


def allowance(record: Record, asks: Sequence[Ask]) -> int | None:
    """Give the most tokens that each answer of a stage may take, or None if the budget is spent."""
    spent = sum(speech.tokens for speech in record.speeches.values())
    needed = sum(estimate(ask.system + ask.prompt) for ask in asks)
    each = (record.council.token_budget - spent - needed) // len(asks)
    return each if each >= max(ask.words for ask in asks) * _TOKENS_PER_WORD else None


def _stages(record: Record) -> Stages:
    for stage in (_research, _MODES[record.council.mode]):
        for asks in stage(record):
            if has_collapsed(record):
                return
            yield asks
    if not has_collapsed(record):
        yield [chairing.ask(record)]


def _research(record: Record) -> Stages:
    loops = {seat.id: seat.research.loops for seat in record.council.members if seat.research}
    for loop in range(max(loops.values(), default=0)):
        yield [
            prompts.research(record, s, loop) for s in record.present if loop < loops.get(s.id, 0)
        ]
        yield [
            Ask("sources", seat, prompts.query(record, seat, loop), 0, loop)
            for seat in record.present
            if loop < loops.get(seat.id, 0)
        ]


def _panel(record: Record) -> Stages:
    yield [prompts.blind(record, seat, 400) for seat in record.present]


def _council(record: Record) -> Stages:
    yield [prompts.restate(record, seat) for seat in record.present]
    yield [prompts.blind(record, seat, 400) for seat in record.present]
    yield _repeats(record, "blind")
    if len(record.council.members) > _IN_TURN:
        yield [prompts.cross(record, seat, ()) for seat in record.present]
    else:
        order = sorted(record.present, key=lambda seat: seat.letter)
        yield from (
            [prompts.cross(record, seat, order[:place])] for place, seat in enumerate(order)
        )
    wanted = checks.demands(record)
    yield [prompts.check(record, s, wanted[s.id]) for s in record.present if s.id in wanted]
    yield from _vote(record)


def _quick(record: Record) -> Stages:
    yield [prompts.blind(record, seat, 200) for seat in record.present]
    yield _repeats(record, "blind")
    yield from _vote(record)


def _duo(record: Record) -> Stages:
    yield [prompts.blind(record, seat, 300) for seat in record.present]
    yield [prompts.rebut(record, seat) for seat in record.present]
    yield [prompts.close(record, seat) for seat in record.present]


def _vote(record: Record) -> Stages:
    yield [prompts.final(record, seat) for seat in record.present]
    yield _repeats(record, "final")


def _repeats(record: Record, phase: Phase) -> list[Ask]:
    return [prompts.repeat(record, s, phase) for s in record.present if not record.stance(phase, s)]


_MODES: dict[Mode, Callable[[Record], Stages]] = {
    "panel": _panel,
    "council": _council,
    "quick": _quick,
    "duo": _duo,
}
