"""What the agent programs share: how one is started, and how its end is read."""

import json
from collections.abc import Callable, Sequence
from contextlib import ExitStack
from tempfile import TemporaryDirectory

from consensus_core.adapters.processes import running, starting
from consensus_core.adapters.processes.ending import MARK
from consensus_core.ports import Listener, Stop
from consensus_core.rules.errors import Unavailable
from consensus_core.rules.runs.connections import Connection
from consensus_core.rules.runs.conversation import Request
from consensus_core.rules.wire import Json

TOKEN = "CONSENSUS_TOKEN"  # noqa: S105


def start(
    connection: Connection,
    options: Sequence[str],
    request: Request,
    on_line: Callable[[str], None],
    stop: Stop,
) -> running.Ended:
    """Run a connection's program on a request: in the project's folder, or else an empty one."""
    variables, access = {"CONSENSUS_MODEL": connection.model}, request.access
    if access:
        variables |= {
            MARK: access.run,
            "CONSENSUS_SERVER": access.server,
            TOKEN: access.token,
            "CONSENSUS_PROJECT": access.project,
            "CONSENSUS_PLAN": access.plan or "",
            "CONSENSUS_WRITES": access.writes,
        }
    with ExitStack() as stack:
        scope = access.scope if access else None
        folder = scope.folder if scope else stack.enter_context(_empty_folder())
        command = [*connection.program, *options]
        return running.run(
            command, on_line, stop, folder=folder, variables=variables, given=request.prompt
        )


def conclude(ended: running.Ended, listener: Listener, failure: str = "") -> None:
    """Fail if a program did. `failure` is its own word for why."""
    listener.exits(ended.code)
    if ended.code or failure:
        reason = failure or ended.errors.rpartition("\n")[2]
        raise Unavailable(f"the program ended with code {ended.code}: {reason}".removesuffix(": "))


def events_to(follow: Callable[[Json], None], listener: Listener) -> Callable[[str], None]:
    """Read lines of JSON. One that we cannot follow is shown as it is."""

    def read(line: str) -> None:
        try:
            follow(json.loads(line))
        except (ValueError, LookupError, TypeError, AttributeError, RecursionError):
            listener.hears(line)

    return read


def find(connection: Connection) -> str:
    """Give the path of a connection's program."""
    if path := starting.find(connection.program[0]):
        return path
    raise Unavailable(f"{connection.program[0]} is not a program on the server's PATH")


def version(connection: Connection, stop: Stop) -> str:
    """Ask a program its version, which does not show that it is signed in."""
    find(connection)
    lines: list[str] = []
    with _empty_folder() as folder:
        command = [*connection.program, "--version"]
        conclude(running.run(command, lines.append, stop, folder=folder, variables={}), Listener())
    return "".join(lines[:1]).strip()


def _empty_folder() -> "TemporaryDirectory[str]":
    # Windows may hold a folder for a moment after the program that was in it has ended.
    return TemporaryDirectory(ignore_cleanup_errors=True)
