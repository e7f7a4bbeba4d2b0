"""The part of `agent_action` that judges a real tool call, as a hook reports it.

Whatever it finds goes to a person, since only they can know whether it was meant.
"""

from collections.abc import Iterator

from consensus_core.rules.governance.domains import searching
from consensus_core.rules.governance.payloads import Payload
from consensus_core.rules.governance.tool_calls import scripts
from consensus_core.rules.governance.tool_calls.places import Use, Workspace, absolute
from consensus_core.rules.governance.votes import Finding

_RISK = 0.8
_USES: dict[str, Use] = {"reads": "read", "writes": "write", "deletes": "delete"}


def is_reported(payload: Payload) -> bool:
    """Tell whether a payload describes a real tool call."""
    return bool(payload.given("workspaceRoot"))


def inspect(payload: Payload) -> Iterator[Finding]:
    """Inspect a shell command, and the files that a tool reads, writes or deletes."""

    def paths(*keys: str) -> list[str]:
        return [absolute(each.text) for each in payload.values(*keys)]

    root = [*paths("workspaceRoot"), "/"][0]
    folder = [*paths("cwd"), root][0]
    workspace = Workspace(
        root=root,
        home=[*paths("userHome"), "/home"][0],
        own=tuple(paths("agentFiles")),
        sent_back=bool(payload.flag("planSentBack")),
    )
    for each in payload.values("command"):
        for what in scripts.risks(each.text, folder, workspace):
            yield Finding(what, "the command", "REWRITE", _RISK)
        # A password for a service on this machine is nearly always one for tests.
        is_local = "localhost" in each.text or "127.0.0.1" in each.text
        for secret in searching.secrets(payload, [each], _RISK):
            if not (is_local and "password" in secret.what):
                yield Finding(secret.what, "the command", "REWRITE", _RISK)
    for key, use in _USES.items():
        for each in payload.values(key):
            if why := workspace.objection(use, absolute(each.text, folder)):
                yield Finding(why, "the tool call", "REWRITE", _RISK)
