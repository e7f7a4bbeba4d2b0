"""Policies, votes and approvals, and a guard's vote on a payload."""

from consensus_core.adapters import scanning
from consensus_core.rules.governance.approvals import Approval
from consensus_core.rules.governance.boards import Policy
from consensus_core.rules.governance.guards import examine
from consensus_core.rules.governance.payloads import Action
from consensus_core.rules.governance.votes import GuardVote
from support.values import NOW

# It does no I/O, so the rules are tested with the real one.
SCANNER = scanning
SECRET = "password=" + "tr0ub4dor33"
CARD = "4111 1111 1111 1111"


def policy(**fields):
    return Policy(board_id="shop", policy_id="strict", assigned_at=NOW, **{"quorum": 0.7} | fields)


def vote(choice, risk=0.1, name="a", **fields):
    return GuardVote(
        evaluator=name, vote=choice, reason=f"{name} said {choice}", risk=risk, **fields
    )


def approval(**fields):
    """A pending approval that `member` asked for."""
    return Approval(
        id="apr", run_id="run", board_id="shop", asked_by="member", asker="member",
        action=Action(payload={}), digest="digest", reason="Risky", started_at=NOW, **fields,
    )  # fmt: skip


def guard_vote(action_type, payload):
    return examine(Action(type=action_type, payload=payload), SCANNER, {}).votes[0]


def judged(action_type, payload):
    cast = guard_vote(action_type, payload)
    return cast.vote, cast.risk
