"""What the before-tool hook does when a call is not simply allowed."""

import time
from pathlib import Path

from consensus_core import Unavailable, answers, from_wire, open_page
from consensus_core.rules.wire import Json
from consensus_tui.agents.hook_state import HookState
from consensus_tui.shared import hints, output
from consensus_tui.shared.session import Session

_WAIT_SECONDS = 30
_ADVICE = {
    "BLOCK": "Do not try to get the same effect in another way. Tell your user.",
    "REWRITE": "Change the call so that this no longer applies, or ask your user.",
}


def refusal(
    session: Session, answered: Json, run_id: str, address: str | None, timeout: float
) -> str | None:
    """Word the guard's answer as a refusal. If it asks a person, wait, and give None for a yes."""
    result = from_wire(answered, answers.GuardResult)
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


def plan_files(
    session: Session, inbox: Json, conversation: str, worktree: Path
) -> list[Path] | None:
    """List the files of the plans that are sent back. Give None if all are other conversations'."""
    plans = {each.plan.id for each in from_wire(inbox, answers.Inbox).sent_back}
    files, byline = [], f"{session.service} "
    # A plan hook's key is the byline, the conversation, and perhaps the plan's file.
    for note in HookState(session, "").neighbours():
        if note.plan in plans and note.key and note.key.startswith(byline):
            whose, _, file = note.key.removeprefix(byline).partition(" ")
            if whose != conversation:
                plans.remove(note.plan)
            elif Path(file).is_absolute():
                files.append(Path(file))
    origins = (session.client.read_plan(id=each).plan.origin for each in plans)
    files += [worktree / each.path for each in origins if each and each.path]
    return files if plans else None


def _answer(session: Session, run_id: str, timeout: float) -> answers.ApprovalAnswer:
    """Wait for the decision. The question is stored, so it outlasts a restart of the server."""
    deadline = time.monotonic() + timeout
    while (left := deadline - time.monotonic()) > 0:
        try:
            answer = session.client.approval_wait(
                run_id=run_id, wait=min(left, _WAIT_SECONDS), withdraw_on_hang_up=True
            )
        except Unavailable:
            time.sleep(1)
            session.reconnect()
            continue
        if answer.decision != "REQUIRE_HUMAN":
            return answer
    raise Unavailable(f"it was held for a person, and no answer came within {timeout:g} s")
