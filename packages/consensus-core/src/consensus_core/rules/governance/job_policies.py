"""The ways in which a job's winners can be chosen, as they are written."""

from typing import Literal, TypeAlias, get_args

import attrs

from consensus_core.rules import limits
from consensus_core.rules.errors import Invalid
from consensus_core.rules.governance import ledger
from consensus_core.rules.governance.boards import MOST_PARTICIPANTS
from consensus_core.rules.wire import SPARSE, Camel, Json, WireError, from_wire, to_wire

Voted: TypeAlias = Literal[
    "MAJORITY_VOTE", "WEIGHTED_VOTE_SIMPLE", "WEIGHTED_REPUTATION", "APPROVAL_VOTE"
]
PolicyType: TypeAlias = Literal[
    "FIRST_SUBMISSION_WINS",
    "HIGHEST_CONFIDENCE_SINGLE",
    "TOP_K_SPLIT",
    "OWNER_PICK",
    "TRUSTED_ARBITER",
    Voted,
]


@attrs.frozen(kw_only=True)
class ApprovalVoting(Camel):
    """How an APPROVAL_VOTE weighs its votes, and what becomes of their stakes."""

    weight_mode: Literal["equal", "explicit", "reputation"] = "equal"
    settlement: Literal["immediate", "oracle", "staked"] = "immediate"
    vote_slash_percent: float = 0


@attrs.frozen(kw_only=True)
class JobPolicy(Camel):
    """How a job's winners are chosen. `quorum` is a number of votes."""

    type: PolicyType = "FIRST_SUBMISSION_WINS"
    min_confidence: float = attrs.field(default=0, metadata=SPARSE)
    top_k: int = attrs.field(default=2, metadata=SPARSE)
    ordering: Literal["confidence", "score"] = attrs.field(default="confidence", metadata=SPARSE)
    trusted_arbiter_agent_id: str | None = attrs.field(default=None, metadata=SPARSE)
    quorum: int = attrs.field(default=0, metadata=SPARSE)
    min_score: float = attrs.field(default=1, metadata=SPARSE)
    min_margin: float = attrs.field(default=0, metadata=SPARSE)
    tie_break: Literal["earliest", "confidence", "arbiter"] = attrs.field(
        default="earliest", metadata=SPARSE
    )
    approval_vote: ApprovalVoting = attrs.field(default=ApprovalVoting(), metadata=SPARSE)

    @property
    def is_voted(self) -> bool:
        """Whether votes decide it, in either mode."""
        return self.type in get_args(Voted)

    @property
    def is_picked(self) -> bool:
        """Whether somebody names the winners."""
        deferred = self.tie_break == "arbiter" or self.approval_vote.settlement == "oracle"
        by_hand = self.type in ("OWNER_PICK", "TRUSTED_ARBITER")
        return by_hand or (self.type == "APPROVAL_VOTE" and deferred)


@attrs.frozen(kw_only=True)
class Slashing(Camel):
    """What a claimant loses who never submits: the larger of a share of the stake and a sum."""

    enabled: bool = False
    slash_percent: float = 0
    slash_flat: float = 0


def policy(given: JobPolicy | None, key: PolicyType | None, config: Json | str | None) -> JobPolicy:
    """Make a policy of a type's name, the fields laid over that, and those given outright."""
    fields = (
        limits.parse_json(config.encode(), "policyConfigJson")
        if isinstance(config, str)
        else config
    )
    if not isinstance(fields or {}, dict):
        raise Invalid("policyConfigJson must be a JSON object")
    limits.check_json(fields, "policyConfigJson")
    try:
        made = from_wire({"type": key, **(fields or {}), **(to_wire(given) or {})}, JobPolicy)
    except WireError as error:
        raise Invalid.listing(error.problems, "policyConfigJson is not valid") from None
    limits.check_range(made.min_confidence, 0, 1, "minConfidence")
    limits.check_range(made.top_k, 1, MOST_PARTICIPANTS, "topK")
    limits.check_range(made.approval_vote.vote_slash_percent, 0, 1, "voteSlashPercent")
    for name, number in (("quorum", made.quorum), ("minMargin", made.min_margin)):
        ledger.exact(number, name)
    if made.type == "TRUSTED_ARBITER" and not made.trusted_arbiter_agent_id:
        raise Invalid("trustedArbiterAgentId is required for TRUSTED_ARBITER")
    return made


def slashing(given: Slashing | None) -> Slashing:
    """Check a slashing policy."""
    given = given or Slashing()
    limits.check_range(given.slash_percent, 0, 1, "slashPercent")
    ledger.exact(given.slash_flat, "slashFlat")
    return given
