"""The steps that `setup` and `doctor` share: working out an agent's settings, and testing them."""

import json
import shutil
import subprocess
import sys
from collections.abc import Sequence
from importlib.util import find_spec
from pathlib import Path
from typing import NamedTuple

from consensus_core import Home, Invalid, Unavailable, write_file
from consensus_tui.agents import guard_setup
from consensus_tui.agents.descriptor import Agent, Commands

_TEST_SECONDS = 60


class Edit(NamedTuple):
    """A settings file, with what it holds and what it should hold."""

    file: Path
    before: bytes
    after: bytes

    def apply(self) -> None:
        """Write the file if it differs, or delete it if nothing is left in it."""
        if self.after == self.before:
            return
        if self.after or self.file.is_symlink():
            write_file(self.file, self.after, private=not self.file.exists())
        else:
            self.file.unlink()


def commands_for(
    agent: Agent, home: Home, server: str | None, guard: guard_setup.Level | None = None
) -> Commands:
    """Give the commands that an agent should run. With no guard named, the installed one stays."""
    if find_spec("consensus_mcp") is None:
        raise Unavailable("consensus-mcp is not installed")
    if named := home.chosen(server):
        home.address(named)
    # Agents start these with a PATH and an environment of their own.
    # On Windows, a command is not told the ending of its own name.
    ending = ".exe" if sys.platform == "win32" else ""
    beside_python = Path(sys.executable).with_name(f"consensus{ending}")
    program = shutil.which(sys.argv[0].removesuffix(ending) + ending) or beside_python
    start = str(Path(program).absolute())
    place = ["--home", str(home.path), *(["--server", server] if server else [])]
    mcp = [start, "mcp", "--tools", "paged", "--service", agent.byline, *place]
    commands = Commands([*mcp, *agent.mcp_arguments], [start, "hook", agent.name, *place])
    return guard_setup.with_guard(agent, commands, guard)


def edits(agent: Agent, commands: Commands | None) -> list[Edit]:
    """Work out every file first, so that one that cannot be read leaves them all untouched."""
    planned = []
    for file, rewrite in agent.settings():
        before = file.read_bytes() if file.exists() else b""
        try:
            planned.append(Edit(file, before, rewrite(before, commands)))
        except Invalid as error:
            advice = "Nothing was changed; mend it, or add what --print shows by hand"
            raise Invalid(f"cannot change {file}: {error.message}. {advice}.") from None
    return planned


def is_connected(agent: Agent) -> bool:
    """Tell whether an agent's settings hold anything of ours. Unreadable ones do not."""
    try:
        return any(edit.after != edit.before for edit in edits(agent, None))
    except (Invalid, OSError):
        return False


def test_mcp(commands: Commands) -> None:
    """Call a tool through the very command that the agent will run."""
    call = {"jsonrpc": "2.0", "id": 1, "method": "tools/call", "params": {"name": "instructions"}}
    reply = json.loads(_run(commands.mcp, call).stdout or "{}")
    if "result" not in reply or reply["result"]["isError"]:
        raise Unavailable(f"the test call failed: {json.dumps(reply)}")


def test_hook(commands: Commands) -> None:
    """Send the hook an event that is about no plan, which it should pass over in silence."""
    if complaint := _run(commands.hook, {"session_id": "test", "tool_name": "none"}).stderr.strip():
        raise Unavailable(f"the test of the hook failed: {complaint}")


def _run(command: Sequence[str], message: object) -> subprocess.CompletedProcess[str]:
    try:
        return subprocess.run(  # noqa: S603
            command,
            input=f"{json.dumps(message)}\n",
            capture_output=True,
            encoding="utf-8",
            timeout=_TEST_SECONDS,
            check=True,
        )
    except (subprocess.SubprocessError, OSError) as error:
        raise Unavailable(f"the test failed: {error}") from None
