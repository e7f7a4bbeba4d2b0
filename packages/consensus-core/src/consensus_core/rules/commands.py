"""The commands that we tell someone to run. Each must reach the home that we are using."""

import re
from collections.abc import Mapping

from consensus_core.rules import platforms
from consensus_core.rules.errors import ConsensusError

_QUOTED = re.compile(r"(?<=`)consensus [^`\n]+(?=`)")
# These act on the home itself, and take no --server.
_OF_THE_HOME = frozenset(
    {"backup", "login", "logout", "migrate-to", "serve", "servers", "stop", "worker"}
)
_TAKE_DATABASE = frozenset({"approvals", "approve", "audit", "guard", "workflows"})


def completed(command: str, options: Mapping[str, str]) -> str:
    """Add to a command such as "consensus invite" those options that it takes, and lacks."""
    words = command.split()
    if "--help" in words or words[1] == "completion":
        return command
    takes = {
        "--home": True,
        "--server": words[1] not in _OF_THE_HOME,
        "--database": words[1] in _TAKE_DATABASE,
    }
    wanted = (name for name in options if takes[name] and name not in words)
    return " ".join([command, *(f"{name} {platforms.quote(options[name])}" for name in wanted)])


def completed_in(sentence: str, options: Mapping[str, str]) -> str:
    """Complete each command that a sentence has in backticks."""
    return _QUOTED.sub(lambda found: completed(found[0], options), sentence)


def complete_refusal(refusal: ConsensusError, options: Mapping[str, str]) -> None:
    """Complete the commands that a refusal advises."""
    refusal.message = completed_in(refusal.message, options)
    refusal.plain = refusal.plain and completed_in(refusal.plain, options)
    refusal.args = (refusal.message,)
