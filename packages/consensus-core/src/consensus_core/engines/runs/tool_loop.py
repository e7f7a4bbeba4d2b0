"""Asks a model, carries out its calls, and asks again, until it answers."""

from collections.abc import Callable

from consensus_core.engines.runs.recorder import Recorder
from consensus_core.engines.runs.toolbox import Toolbox
from consensus_core.ports import Stop
from consensus_core.rules.errors import Unavailable
from consensus_core.rules.runs import conversation, prompts
from consensus_core.rules.runs.connections import Connection
from consensus_core.rules.runs.conversation import BYTES_PER_TOKEN, Message, Request, Said, Turn
from consensus_core.rules.runs.transcripts import RESULT_CHARACTERS


def converse(
    ask: Callable[[Connection, Request], Turn],
    connection: Connection,
    prompt: str,
    toolbox: Toolbox,
    recorder: Recorder,
    stop: Stop,
) -> None:
    """Go on until the model answers. After the connection's Rounds it must."""
    room = connection.context - conversation.weight(toolbox.tools)
    messages: list[Message] = [Said(prompt)]
    while True:
        recorder.next_round()
        last = recorder.round > connection.rounds
        messages += [Said(prompts.NO_ROUNDS_LEFT)] if last else []
        # A tenth is left for the reply, and one turn's results share a fifth.
        if (fitted := conversation.trimmed(messages, room * 9 // 10)) is None:
            raise Unavailable("the conversation outgrew the connection's Context")
        request = Request(messages=fitted, tools=toolbox.tools, last=last)
        turn = ask(connection, request)
        if last or not turn.calls:
            _check_answer(turn, may_be_blank=recorder.round > 1 and not last)
            recorder.answers(turn.text, nudged=last)
            return
        share = min(room // 5 // len(turn.calls), RESULT_CHARACTERS // BYTES_PER_TOKEN)
        messages = [*fitted, turn]
        for call in turn.calls:
            stop.check()
            recorder.calls(call)
            messages.append(result := toolbox.use(call, share))
            recorder.gets(call.id, result.text, failed=result.failed)


def _check_answer(turn: Turn, *, may_be_blank: bool) -> None:
    if turn.cut_short:
        raise Unavailable("the model's answer was cut short; raise MaxTokens or Context")
    if not (turn.text.strip() or may_be_blank):
        raise Unavailable("the model gave no answer")
