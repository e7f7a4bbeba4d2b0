"""Puts an agent's tool call before the guard `agent_action`, and waits if a person is asked.

This runs on every tool call, and nearly all are allowed. So it speaks wire JSON, which needs none
of the answers' classes, and leaves the rest to `guard_holds`.
"""

import os
from collections.abc import Iterable
from contextlib import suppress
from pathlib import Path

from consensus_core import Unavailable
from consensus_core.rules import limits
from consensus_core.rules.governance.tool_calls.credential_files import holds_credentials
from consensus_core.rules.text.shortening import shortened
from consensus_core.rules.wire import Json
from consensus_tui.agents.tool_calls import ToolCall
from consensus_tui.shared.session import Session

_SHOWN_CHARACTERS = 2000


def refusal(
    session: Session, call: ToolCall, own: Iterable[Path], *, hold_writes: bool, timeout: float
) -> str | None:
    """Say why a call must not be made, or give None if the guard has nothing against it.

    Whatever this raises, the caller must refuse the call.
    """
    payload = _payload(session.folder, call)
    if not payload.keys() & {"command", "reads", "writes", "deletes"}:
        return None
    address = None
    with suppress(Unavailable):  # if the home's server cannot start, its database still judges
        address = session.serve()
    project, own = session.project(anywhere=True) or "", [*own]
    if hold_writes and (files := _sent_back(session, project, call.conversation)) is not None:
        payload["planSentBack"], own = True, own + files
    payload["agentFiles"] = [_real(each) for each in own]
    # The id is new each time, so that a yes is for one call.
    run_id = f"call-{os.urandom(6).hex()}"
    action = {"type": "agent_action", "payload": payload}
    result = session.client.call(
        "guard_evaluate",
        {"boardId": project, "project": project, "runId": run_id, "action": action},
    )
    if result["decision"] == "ALLOW" and result["audit_id"] and not result.get("hitl"):
        return None
    from consensus_tui.agents import guard_holds  # noqa: PLC0415

    return guard_holds.refusal(session, result, run_id, address, timeout)


def _payload(start: Path, call: ToolCall) -> Json:
    folder, home = start / call.folder, _real(Path.home())

    def paths(names: Iterable[str]) -> list[str]:
        """Follow links. A link that is named like a file of credentials counts as one."""
        named = [folder / Path(each).expanduser() for each in map(limits.storable, names)]
        links = [each.as_posix() for each in named if holds_credentials(each.as_posix(), home)]
        return [*dict.fromkeys([*map(_real, named), *filter(_is_link, links)])]

    writes = paths(call.writes)
    is_secret = any(holds_credentials(each, home) for each in writes)
    payload = {
        "toolName": call.tool,
        "command": limits.storable(call.command or ""),
        # Any other read would be allowed, so it costs no request and leaves no record.
        "reads": [each for each in paths(call.reads) if holds_credentials(each, home)],
        "writes": writes,
        "deletes": paths(call.deletes),
        "newText": ""
        if is_secret
        else limits.storable(shortened(call.new_text, _SHOWN_CHARACTERS)),
        "cwd": _real(folder),
        "workspaceRoot": _real(_worktree(start)),
        "userHome": home,
    }
    return {key: value for key, value in payload.items() if value}


def _is_link(path: str) -> bool:
    return Path(path).is_symlink()


def _real(path: Path) -> str:
    return path.resolve().as_posix()


def _worktree(folder: Path) -> Path:
    """Find the top of the working copy around a folder, without the cost of starting git."""
    folder = folder.resolve()
    return next((each for each in (folder, *folder.parents) if (each / ".git").exists()), folder)


def _sent_back(session: Session, project: str, conversation: str) -> list[Path] | None:
    """List the files of this agent's plans that are sent back. Give None if no plan is."""
    inbox = session.client.call("waiting", {"Project": project, "Own": True})
    if inbox["Cursor"] and not inbox.get("SentBack"):
        return None
    from consensus_tui.agents import guard_holds  # noqa: PLC0415

    return guard_holds.plan_files(session, inbox, conversation, _worktree(session.folder))
