"""The dialog in which a held action is read and answered."""

from collections.abc import Iterator

from consensus_core import answers
from consensus_core.rules.governance import approvals
from consensus_core.rules.governance.payloads import outline
from consensus_tui.app.desk import Desk
from consensus_tui.app.screens.dialogs import Question
from consensus_tui.app.typeset.strands import Line, Strand, label, safe, wrap

# The first has the focus, so a stray Enter decides nothing.
_ANSWERS = {"Later": "", "Approve": "YES", "Ask for a rewrite": "REWRITE", "Block": "NO"}


class Approving(Question[str]):
    """Sends its answer for exactly the approval that it shows."""

    hint = "Tab moves · Enter answers · Esc closes"

    def __init__(self, desk: Desk, waiting: answers.WaitingApproval) -> None:
        super().__init__(waiting.why, _ANSWERS, self._lines)
        self._desk, self._approval = desk, waiting.approval

    def choose(self, answer: str) -> None:
        approval, me = self._approval, self._desk.overview.identity.me.name
        vote = {"runId": approval.run_id, "approvalId": approval.id, "approver": me}
        vote |= {"replyText": answer, "idempotencyKey": approval.id}
        if not answer:
            return self.answer(None)

        async def send() -> str:
            await self._desk.link.write(lambda client: client.call("human_approve", vote))
            return answer

        self.submit(send)
        return None

    def _lines(self, width: int) -> Iterator[Line]:
        approval = self._approval
        until = f"until {approval.deadline.astimezone():%H:%M}"
        yield from wrap([label(approval.reason, "strong")], width)
        for finding in approval.findings[1:]:
            yield from wrap([label(f"Also {finding.what}, in {finding.where}")], width)
        yield from wrap([label(f"{approvals.account_of(approval)}, {until}", "muted")], width)
        yield []
        payload = safe(outline(approval.action.payload).expandtabs(4))
        yield from wrap([Strand(payload)], width, anywhere=True)
