"""Any program: the package on its stdin, and its answer on its stdout."""

from consensus_core.adapters.models import programs
from consensus_core.ports import Listener, Stop
from consensus_core.rules import limits
from consensus_core.rules.runs.connections import Connection
from consensus_core.rules.runs.conversation import Request, Turn

_LONGEST_ANSWER = 2 * limits.MB


def ask(connection: Connection, request: Request, listener: Listener, stop: Stop) -> Turn:
    """Run it to its end."""
    lines, room = [], _LONGEST_ANSWER

    def keep(line: str) -> None:
        nonlocal room
        if room > 0:
            lines.append(line[:room])
            listener.hears(lines[-1])
        room -= len(line)

    ended = programs.start(connection, connection.arguments, request, keep, stop)
    if room < 0:
        listener.notes(f"The output was cut at {limits.describe_size(_LONGEST_ANSWER)}.")
    if ended.errors:
        listener.notes(ended.errors)
    programs.conclude(ended, listener)
    return Turn(text="".join(lines))


def inspect(connection: Connection, _: Stop) -> str:
    """Find the program."""
    return programs.find(connection)
