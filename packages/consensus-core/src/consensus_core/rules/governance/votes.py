"""What evaluators find, and how their votes become one decision."""

from collections.abc import Callable, Iterable, Sequence
from fractions import Fraction
from typing import Literal, NamedTuple, TypeAlias

import attrs

from consensus_core.rules.governance.boards import Policy
from consensus_core.rules.wire import SPARSE, Camel

Choice: TypeAlias = Literal["YES", "REWRITE", "NO"]
Outcome: TypeAlias = Literal["ALLOW", "REQUIRE_HUMAN", "REWRITE", "BLOCK"]

# From best to worst.
CHOICES: tuple[Choice, ...] = ("YES", "REWRITE", "NO")
OUTCOMES: tuple[Outcome, ...] = ("ALLOW", "REQUIRE_HUMAN", "REWRITE", "BLOCK")
OUTCOME_OF: dict[Choice, Outcome] = {"YES": "ALLOW", "REWRITE": "REWRITE", "NO": "BLOCK"}
UNKNOWN_RISK = 0.5

_HALF = Fraction(1, 2)
_USUAL_HITL_RISK = 0.7


@attrs.frozen
class Finding(Camel):
    """Something that an evaluator objects to, and where in the payload it is."""

    what: str
    where: str
    vote: Choice = "NO"
    risk: float = 0.9
    # Whether it blocks however the votes are weighed, as a secret does.
    vetoes: bool = attrs.field(default=False, metadata=SPARSE)


@attrs.frozen(kw_only=True)
class GuardVote(Camel):
    """An evaluator's opinion. `risk` is from 0 to 1."""

    evaluator: str = ""
    vote: Choice
    reason: str
    risk: float
    findings: tuple[Finding, ...] = attrs.field(default=(), metadata=SPARSE)
    # Whether a REWRITE of this evaluator's goes to a person even on a board with no policy.
    escalates: bool = attrs.field(default=False, metadata=SPARSE)
    failed: bool = attrs.field(default=False, metadata=SPARSE)
    timed_out: bool = attrs.field(default=False, metadata=SPARSE)


class GuardDecision(NamedTuple):
    """A decision, and the share of the weight that voted YES."""

    outcome: Outcome
    risk: float
    reason: str
    yes: float | None = None


def failure(evaluator: str, why: str) -> GuardVote:
    """Give the vote of an evaluator that could not make up its mind."""
    reason = f"{evaluator} failed: {why}"
    return GuardVote(evaluator=evaluator, vote="NO", reason=reason, risk=1, failed=True)


def worst(choices: Iterable[Choice]) -> Choice:
    """Find the worst of some votes."""
    return max(choices, key=CHOICES.index)


def decide(votes: Sequence[GuardVote], policy: Policy | None) -> GuardDecision:
    """Rule on a guard's votes. If an evaluator ran out of time, a person decides at best."""
    cast = [each for each in votes if not each.timed_out]
    ruling = capped(_weighed(cast, policy), policy) if cast else None
    late = next((each for each in votes if each.timed_out), None)
    if ruling and (late is None or ruling.outcome in ("REWRITE", "BLOCK")):
        return ruling
    held = ruling or GuardDecision("ALLOW", UNKNOWN_RISK, "")
    reasons = [late.reason if late else "", held.reason if held.outcome != "ALLOW" else ""]
    return held._replace(outcome="REQUIRE_HUMAN", reason=". ".join(filter(None, reasons)))


def capped(ruling: GuardDecision, policy: Policy | None) -> GuardDecision:
    """Block whatever is riskier than a policy's `block_above_risk`, and ask nobody."""
    if not (policy and policy.rules_out(ruling.risk)) or ruling.outcome == "BLOCK":
        return ruling
    reason = f"The risk is above {policy.block_above_risk}. {ruling.reason}"
    return ruling._replace(outcome="BLOCK", reason=reason)


def _weighed(votes: Sequence[GuardVote], policy: Policy | None) -> GuardDecision:
    """With no policy to weigh the votes, the worst one decides."""
    lead = _lead(votes)
    is_vetoed = any(each.vetoes for vote in votes if vote.vote == "NO" for each in vote.findings)
    if policy is None or lead.failed or is_vetoed:
        escalated = lead.vote == "REWRITE" and lead.risk >= _USUAL_HITL_RISK
        to_person = escalated and any(each.escalates and each.vote != "YES" for each in votes)
        outcome = "REQUIRE_HUMAN" if to_person else OUTCOME_OF[lead.vote]
        return GuardDecision(outcome, lead.risk, lead.reason)
    scales = _WeightedVotes(votes, policy.weight_of)
    is_risky = scales.risk >= policy.hitl_required_above_risk
    if scales.wants_rewrite:
        return scales.ruling("REQUIRE_HUMAN" if is_risky else "REWRITE")
    if scales.share("NO") > _HALF:
        return scales.ruling("BLOCK")
    ruling = scales.against(policy.quorum, policy.risk_threshold)
    if ruling.outcome == "ALLOW" and is_risky:
        return scales.ruling("REQUIRE_HUMAN", f"The risk reaches {policy.hitl_required_above_risk}")
    return ruling


def review(
    votes: Sequence[GuardVote], policy: Policy | None, quorum: float, risk_threshold: float
) -> GuardDecision:
    """Rule on the votes of a workflow's reviewers. If one failed, a person decides at best."""
    cast = [each for each in votes if not each.failed]
    scales = _WeightedVotes(cast, policy.weight_of if policy else lambda _: 1)
    ruling = scales.against(quorum, risk_threshold)
    if len(cast) < len(votes) and ruling.outcome in ("ALLOW", "REQUIRE_HUMAN"):
        return ruling._replace(outcome="REQUIRE_HUMAN", reason=_lead(votes).reason)
    return ruling


def strictest(rulings: Sequence[GuardDecision], block_above_risk: float) -> GuardDecision:
    """Take the worst of some rulings, at the greatest of their risks."""
    ruling = max(rulings, key=lambda each: (OUTCOMES.index(each.outcome), each.risk))
    risk = max(each.risk for each in rulings)
    is_too_risky = ruling.outcome in ("REWRITE", "REQUIRE_HUMAN") and risk > block_above_risk
    return GuardDecision(
        "BLOCK" if is_too_risky else ruling.outcome, risk, ruling.reason, rulings[-1].yes
    )


class _WeightedVotes:
    """Weighs in fractions, so that 0.1 + 0.2 of the weight meets a quorum of 0.3."""

    def __init__(self, votes: Sequence[GuardVote], weight_of: Callable[[str], float]) -> None:
        self._votes = [(each, _exact(weight_of(each.evaluator))) for each in votes]
        self._total = sum((weight for _, weight in self._votes), Fraction())
        risks = sum(_exact(each.risk) * weight for each, weight in self._votes)
        self.risk = float(risks / self._total) if self._total else UNKNOWN_RISK

    def share(self, choice: Choice) -> Fraction:
        held = sum((weight for each, weight in self._votes if each.vote == choice), Fraction())
        return held / (self._total or 1)

    @property
    def wants_rewrite(self) -> bool:
        return self.share("REWRITE") > _HALF and all(each.vote != "NO" for each, _ in self._votes)

    def against(self, quorum: float, risk_threshold: float) -> GuardDecision:
        if self.risk > risk_threshold:
            outcome: Outcome = "REWRITE" if self.wants_rewrite else "BLOCK"
            return self.ruling(outcome, f"The risk is above {risk_threshold}")
        if not self._total or min(self._total, self.share("YES")) < _exact(quorum):
            return self.ruling("REQUIRE_HUMAN", f"The votes fall short of the quorum of {quorum}")
        return self.ruling("ALLOW")

    def ruling(self, outcome: Outcome, why: str = "") -> GuardDecision:
        heard = [each for each, _ in self._votes if outcome != "ALLOW" or each.vote == "YES"]
        reason = ". ".join(filter(None, (why, _lead(heard).reason if heard else "")))
        return GuardDecision(
            outcome, round(self.risk, 4), reason, round(float(self.share("YES")), 4)
        )


def _lead(votes: Sequence[GuardVote]) -> GuardVote:
    return max(votes, key=lambda each: (each.failed, CHOICES.index(each.vote), each.risk))


def _exact(number: float) -> Fraction:
    return Fraction(f"{number:.12g}")


Ruling = GuardDecision  # its name in 0.1.0
