"""The guards that ship, one for each type of action."""

from collections.abc import Callable, Iterator
from typing import NamedTuple

from consensus_core.rules.governance import votes
from consensus_core.rules.governance.domains import changes, messages, powers, tool_calls
from consensus_core.rules.governance.payloads import Payload
from consensus_core.rules.governance.votes import Finding, GuardVote

_FINDINGS_KEPT = 50


class Domain(NamedTuple):
    """An evaluator, and the risk of an action in which it finds nothing."""

    evaluator: str
    inspect: Callable[[Payload], Iterator[Finding]]
    usual_risk: float
    escalates: Callable[[Payload], bool | None] = lambda _: False


DOMAINS = {
    "send_email": Domain("email-risk", messages.email, 0.2),
    "code_merge": Domain("merge-risk", changes.merge, 0.25, lambda _: True),
    "publish": Domain("publish-risk", messages.publication, 0.2),
    "support_reply": Domain("support-risk", messages.reply, 0.15, lambda p: p.flag("autoEscalate")),
    "agent_action": Domain("agent-risk", powers.tool_use, 0.3, tool_calls.is_reported),
    "deployment": Domain(
        "deploy-risk", changes.deployment, 0.2, lambda p: p.flag("requireProdApproval")
    ),
    "permission_escalation": Domain("perm-risk", powers.grant, 0.35),
}


def evaluate(domain: Domain, payload: Payload) -> GuardVote:
    """Vote as the first of the worst findings does."""
    found = sorted(
        dict.fromkeys(domain.inspect(payload)), key=lambda each: -votes.CHOICES.index(each.vote)
    )
    if not found:
        reason = "Nothing risky was found"
        return GuardVote(
            evaluator=domain.evaluator, vote="YES", reason=reason, risk=domain.usual_risk
        )
    more = f" (and {len(found) - 1} more)" if found[1:] else ""
    return GuardVote(
        evaluator=domain.evaluator,
        vote=found[0].vote,
        reason=f"Found {found[0].what}, in {found[0].where}{more}",
        risk=found[0].risk,
        findings=tuple(sorted(found, key=lambda each: not each.vetoes)[:_FINDINGS_KEPT]),
        escalates=bool(domain.escalates(payload)),
    )
