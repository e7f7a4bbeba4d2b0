"""The commands that a screen tells its reader to run."""

from pathlib import Path

from consensus_core import Home
from consensus_core.rules import commands
from consensus_web import request_checks


def command(line: str) -> str:
    """Complete a command for the reader's own machine. A stranger has another home there."""
    return line if request_checks.is_stranger() else server_command(line)


def server_command(line: str) -> str:
    """Complete a command for the server's machine. It may name the home, so mind who is shown."""
    file = request_checks.owner().read_settings().path
    return commands.completed(line, Home(Path(file).parent).command_options) if file else line
