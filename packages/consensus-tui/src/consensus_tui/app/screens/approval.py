"""The dialog in which a held action is read and answered."""

from collections.abc import Iterator

from consensus_core import answers
from consensus_core.rules.governance import wording
from consensus_tui.app.screens.dialogs import Question
from consensus_tui.app.state import AppState
from consensus_tui.render.phrases import local_time
from consensus_tui.render.styled_text import Line, StyledText, label, safe, wrap

# The first has the focus, so a stray Enter decides nothing.
_ANSWERS = {"Later": ""} | {name: reply for reply, name in wording.ANSWERS.items()}


class ApprovalDialog(Question[str]):
    """Sends its answer for exactly the approval that it shows."""

    hint = "Tab moves · Enter answers · Esc closes"

    def __init__(self, app_state: AppState, waiting: answers.WaitingApproval) -> None:
        super().__init__(waiting.why, _ANSWERS, self._lines)
        self._app_state, self._approval = app_state, waiting.approval

    def choose(self, answer: str) -> None:
        approval, me = self._approval, self._app_state.overview.identity.me.name
        vote = {"runId": approval.run_id, "approvalId": approval.id, "approver": me}
        vote |= {"replyText": answer, "idempotencyKey": approval.id}
        if not answer:
            return self.answer(None)

        async def send() -> str:
            await self._app_state.link.write(lambda client: client.call("human_approve", vote))
            return answer

        self.submit(send)
        return None

    def _lines(self, width: int) -> Iterator[Line]:
        approval, names = self._approval, self._app_state.overview.names
        until = f"until {local_time(approval.deadline)}"
        yield from wrap([label(wording.reason(approval.reason), "strong")], width)
        for finding in approval.findings[1:]:
            yield from wrap([label(f"Also {wording.finding(finding)}")], width)
        if approval.notice:
            yield from wrap([label(approval.notice, "warning")], width)
        for answer in wording.answers_given(approval, names):
            yield from wrap([label(answer)], width)
        standing = wording.held_standing(approval, names).removesuffix(".")
        yield from wrap([label(f"{standing}, {until}", "muted")], width)
        yield []
        payload = safe(wording.held_outline(approval).expandtabs(4))
        yield from wrap([StyledText(payload)], width, anywhere=True)
