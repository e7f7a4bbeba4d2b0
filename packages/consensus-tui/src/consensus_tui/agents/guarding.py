"""Puts an agent's tool call before the guard `agent_action`, and waits if a person is asked."""

import secrets
import time
from collections.abc import Iterable
from contextlib import suppress
from pathlib import Path

from consensus_core import Action, Unavailable, answers, open_page
from consensus_core.rules import limits
from consensus_core.rules.governance.tool_calls.places import holds_credentials
from consensus_core.rules.runs.transcripts import shortened
from consensus_core.rules.wire import Json
from consensus_tui.agents.hook_state import HookState
from consensus_tui.agents.tool_calls import ToolCall
from consensus_tui.shared import hints, output
from consensus_tui.shared.session import Session

_SHOWN_CHARACTERS = 2000
_WAIT_SECONDS = 30
_ADVICE = {
    "BLOCK": "Do not try to get the same effect in another way. Tell your user.",
    "REWRITE": "Change the call so that this no longer applies, or ask your user.",
}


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
    run_id = f"call-{secrets.token_hex(6)}"
    result = session.client.guard_evaluate(
        board_id=project,
        project=project,
        run_id=run_id,
        action=Action(type="agent_action", payload=payload),
    )
    decision, reason = result.decision, result.reason
    if result.hitl:
        output.mention(f"Held for a person. {hints.to_approve(run_id)}")
        if result.hitl.notice:
            output.mention(result.hitl.notice)
        if address:
            open_page(address)
        answer = _answer(session, run_id, min(timeout, result.hitl.timeout_sec + _WAIT_SECONDS))
        decision, reason = answer.decision, f"{reason}. A person was asked. {answer.reason}"
    if decision == "ALLOW":
        return None
    return f"Consensus stopped this call. {reason}. {_ADVICE[decision]}"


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
    plans = {each.plan.id for each in session.client.waiting(project=project, own=True).sent_back}
    files, byline = [], f"{session.service} "
    # A plan hook's key is the byline, the conversation, and perhaps the plan's file.
    for note in HookState(session, "").neighbours() if plans else ():
        if note.plan in plans and note.key and note.key.startswith(byline):
            whose, _, file = note.key.removeprefix(byline).partition(" ")
            if whose != conversation:
                plans.remove(note.plan)
            elif Path(file).is_absolute():
                files.append(Path(file))
    origins = (session.client.read_plan(id=each).plan.origin for each in plans)
    files += [_worktree(session.folder) / each.path for each in origins if each and each.path]
    return files if plans else None


def _answer(session: Session, run_id: str, timeout: float) -> answers.ApprovalAnswer:
    """Wait for the decision. The question is stored, so it outlasts a restart of the server."""
    deadline = time.monotonic() + timeout
    while (left := deadline - time.monotonic()) > 0:
        try:
            answer = session.client.approval_wait(run_id=run_id, wait=min(left, _WAIT_SECONDS))
        except Unavailable:
            time.sleep(1)
            session.reconnect()
            continue
        if answer.decision != "REQUIRE_HUMAN":
            return answer
    raise Unavailable(f"it was held for a person, and no answer came within {timeout:g} s")
