"""Writes a hook's command for the shell that the agent runs it in.

A hook that cannot start, or is killed, must not pass for one that had no objection. So a command
may say what happens then: an answer is printed, or the shell ends with a status.
"""

import json
import re
import shlex
import sys
from collections.abc import Sequence
from typing import Literal, TypeAlias

from consensus_core.rules import platforms
from consensus_core.rules.wire import Json

# Copilot CLI keeps a command under the name of its shell, and these are its names.
Shell: TypeAlias = Literal["bash", "powershell"]

_BARE = re.compile(r"(?:--)?[a-z][a-z-]*")


def native() -> Shell:
    """Name this system's own shell, which most agents use."""
    return "powershell" if sys.platform == "win32" else "bash"


def command(shell: Shell, words: Sequence[str], if_it_fails: Json | int | None = None) -> str:
    """Write a command, with the answer to print or the status to end with if it fails."""
    if shell == "bash":
        line = shlex.join(words)
        if isinstance(if_it_fails, int):
            return f"{line} || exit {if_it_fails}"
        return f"{line} || {answer(shell, if_it_fails)}" if if_it_fails else line
    # Without the &, PowerShell takes a quoted program for a string to print.
    quoted = (
        each if _BARE.fullmatch(each) else platforms.powershell_string(each) for each in words
    )
    line = " ".join(["&", *quoted])
    if if_it_fails is None:
        return line
    is_status = isinstance(if_it_fails, int)
    then = f"exit {if_it_fails}" if is_status else f"{answer(shell, if_it_fails)}; exit 0"
    # Windows PowerShell has no ||. The code is null, and so not 0, if the program never started.
    return f"{line}; if ($LASTEXITCODE -ne 0) {{ {then} }}"


def answer(shell: Shell, decision: object) -> str:
    """Write a command that prints JSON."""
    quote = shlex.quote if shell == "bash" else platforms.powershell_string
    return f"echo {quote(json.dumps(decision))}"
