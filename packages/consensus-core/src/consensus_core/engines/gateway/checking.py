"""Check: the shortest talk that needs all that a run needs, and what its failure means."""

from collections.abc import Callable
from http import HTTPStatus

from consensus_core.engines.gateway import fallbacks
from consensus_core.ports.providers import Refused
from consensus_core.rules.errors import Unavailable
from consensus_core.rules.runs.connections import Connection
from consensus_core.rules.runs.conversation import Request, Result, Said, Tool, Turn

_TOOL = Tool("waiting", "Give the word that waits for you.", {"type": "object", "properties": {}})
_TASK = Said("Call the tool `waiting`. Then answer with the one word that it gives.")
_MEANINGS: dict[int, str] = {
    HTTPStatus.UNAUTHORIZED: "The provider does not accept the key.",
    HTTPStatus.PAYMENT_REQUIRED: "The account has no credit.",
    HTTPStatus.FORBIDDEN: "The key may not use this model, or not from here.",
    HTTPStatus.NOT_FOUND: "Check the address, which often ends in /v1, and the model's name.",
    HTTPStatus.METHOD_NOT_ALLOWED: "Check the address, which often ends in /v1.",
}


def rehearse(connection: Connection, ask: Callable[[Request], Turn]) -> str:
    """Have a program answer, or a model call a tool and take its result. Say what it did."""
    if connection.is_program:
        ask(Request(messages=[Said("Answer with the one word: ready")]))
        return "answers"
    turn = _whole(ask(Request(messages=[_TASK], tools=[_TOOL])))
    if not turn.calls:
        raise Unavailable(
            f"{connection.model} answers, but did not call the tool that it was asked to. "
            "Runs need a model that calls tools; a council does not."
        )
    results = [Result(call, "ready") for call in turn.calls]
    _whole(ask(Request(messages=[_TASK, turn, *results], tools=[_TOOL])))
    return "answers and calls tools"


def explained(connection: Connection, failure: Unavailable) -> str:
    """Add to a failure what it most likely means."""
    meaning = ""
    if isinstance(failure, Refused) and not fallbacks.lacks_model(failure):
        meaning = _MEANINGS.get(failure.code, "")
    if connection.kind == "command" and "ended with code" in failure.message:
        meaning = "Check starts it as a council does: with a question, but no plan and no token."
    return f"{failure.message.rstrip('.')}. {meaning}" if meaning else failure.message


def _whole(turn: Turn) -> Turn:
    if turn.cut_short and not turn.calls:
        raise Unavailable("the model's answer was cut short; allow it a longer reply")
    return turn
