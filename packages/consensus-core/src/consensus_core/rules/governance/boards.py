"""A board, which is where actions are judged and jobs are posted, and its policy."""

from collections.abc import Sequence
from datetime import datetime
from typing import Literal, TypeAlias

import attrs

from consensus_core.rules import limits
from consensus_core.rules.errors import Invalid
from consensus_core.rules.governance import refusals
from consensus_core.rules.wire import HIDDEN, SPARSE, Camel

Weighting: TypeAlias = Literal["static", "reputation", "hybrid"]

APPROVAL_SECONDS = 15 * 60
LONGEST_APPROVAL = 30 * 24 * 60 * 60
MOST_PARTICIPANTS = 200
_FULL_REPUTATION = 100
_HEAVIEST = 1_000_000


@attrs.frozen(kw_only=True)
class Voter(Camel):
    """An evaluator or a reviewer, by its name, and how much its vote counts."""

    id: str
    weight: float = 1
    reputation: float = _FULL_REPUTATION


@attrs.frozen(kw_only=True)
class Policy(Camel):
    """How a board weighs its evaluators' votes, and who approves what they pass on."""

    board_id: str
    policy_id: str
    participants: tuple[str, ...] = ()
    weights: tuple[Voter, ...] = attrs.field(default=(), metadata=SPARSE)
    quorum: float
    weighting_mode: Weighting = "hybrid"
    risk_threshold: float = 0.7
    hitl_required_above_risk: float = 0.7
    required_approvals: int | None = attrs.field(default=None, metadata=SPARSE)
    timeout_sec: int = APPROVAL_SECONDS
    block_above_risk: float | None = attrs.field(default=None, metadata=SPARSE)
    assigned_at: datetime
    # What is wrong with its approvers now, in words for people.
    notice: str | None = attrs.field(default=None, metadata=SPARSE)
    # The account that each participant's name meant when the policy was assigned.
    account_ids: dict[str, str] = attrs.field(factory=dict, metadata=HIDDEN, repr=False, hash=False)

    def rules_out(self, risk: float) -> bool:
        """Tell whether a risk is blocked whatever anyone says."""
        return self.block_above_risk is not None and risk > self.block_above_risk

    def weight_of(self, evaluator: str) -> float:
        """Give the weight of a vote."""
        voter = next((each for each in self.weights if each.id == evaluator), Voter(id=evaluator))
        standing = voter.reputation / _FULL_REPUTATION
        weights = {"static": voter.weight, "reputation": standing}
        return weights.get(self.weighting_mode, voter.weight * standing)


@attrs.frozen(kw_only=True)
class Board(Camel):
    """A board follows the roles of its project."""

    id: str
    project: str
    policy: Policy | None = attrs.field(default=None, metadata=SPARSE)


def checked(policy: Policy) -> Policy:
    """Pass through a policy that is valid."""
    refusals.label(policy.policy_id, "policyId", "the policy's name")
    for number, least, most, argument, words in (
        (policy.quorum, 0, 1, "quorum", "the share that must agree"),
        (policy.risk_threshold, 0, 1, "riskThreshold", "a risk"),
        (policy.hitl_required_above_risk, 0, 1, "hitlRequiredAboveRisk", "a risk"),
        (policy.block_above_risk, 0, 1, "blockAboveRisk", "a risk"),
        (policy.timeout_sec, 1, LONGEST_APPROVAL, "timeoutSec", "the seconds to answer"),
        (
            policy.required_approvals,
            1,
            MOST_PARTICIPANTS,
            "requiredApprovals",
            "the answers needed",
        ),
    ):
        if number is not None:
            refusals.check_range(number, least, most, argument, words)
    for voter in policy.weights:
        limits.check_range(voter.weight, 0, _HEAVIEST, "a participant's weight")
        limits.check_range(voter.reputation, 0, _FULL_REPUTATION, "a participant's reputation")
    if len(set(policy.participants)) < len(policy.participants):
        raise Invalid("participants must be distinct")
    return attrs.evolve(policy, participants=names(policy.participants, "participants"))


def names(given: Sequence[str], what: str) -> tuple[str, ...]:
    """Check a list of names."""
    if len(given) > MOST_PARTICIPANTS:
        raise Invalid(f"{what} is too long; the limit is {MOST_PARTICIPANTS}")
    return tuple(limits.label(each, f"each of {what}") for each in given)
