"""Has an action looked at by every evaluator of its type."""

import copy
import json
from collections.abc import Callable, Mapping
from typing import NamedTuple, TypeAlias

import attrs

from consensus_core.rules import limits
from consensus_core.rules.errors import Invalid
from consensus_core.rules.governance import domains, payloads, votes
from consensus_core.rules.governance.payloads import Action, Payload, Scanner
from consensus_core.rules.governance.votes import GuardDecision, GuardVote, Outcome
from consensus_core.rules.runs.transcripts import scrubbed
from consensus_core.rules.text.shortening import shortened
from consensus_core.rules.wire import SPARSE, Camel, Json, from_wire, to_wire

Evaluator: TypeAlias = Callable[[Json], GuardVote]
# By the type of action, and then by name.
Evaluators: TypeAlias = Mapping[str, Mapping[str, Evaluator]]

_LONGEST_REASON = 1000


class EvaluatorTimeout(Exception):
    """An evaluator was given up on. The message goes on from its name."""


@attrs.frozen(kw_only=True)
class FollowUp(Camel):
    """The tool through which a person answers."""

    tool: str = "human.approve"
    input: Json


@attrs.frozen(kw_only=True)
class Escalation(Camel):
    """The approval that was asked for, and what happens if nobody answers."""

    approval_id: str
    timeout_sec: int
    auto_decision_on_expiry: Outcome
    # Why it is for the Owners, why too few can answer, or why a yes would not be enough.
    notice: str | None = attrs.field(default=None, metadata=SPARSE)


@attrs.frozen(kw_only=True)
class GuardResult(Camel):
    """A guard's decision. Only ALLOW lets the action go ahead."""

    AS_WRITTEN = (
        "risk_score", "audit_id", "guard_type", "suggested_rewrite", "weighted_yes", "next_step",
    )  # fmt: skip

    decision: Outcome
    reason: str
    risk_score: float
    audit_id: str
    votes: tuple[GuardVote, ...]
    guard_type: str
    # For a REWRITE, what to take out or change.
    suggested_rewrite: str | None = attrs.field(default=None, metadata=SPARSE)
    weighted_yes: float | None = attrs.field(default=None, metadata=SPARSE)
    run_id: str | None = attrs.field(default=None, metadata=SPARSE)
    next_step: FollowUp | None = attrs.field(default=None, metadata=SPARSE)
    hitl: Escalation | None = attrs.field(default=None, metadata=SPARSE)


class Examined(NamedTuple):
    """An action with nothing sensitive left in it, the digest of the real one, and the votes."""

    shown: Action
    digest: str
    votes: tuple[GuardVote, ...]


def check_type(action_type: str, custom: Evaluators, name: str = "action.type") -> None:
    """Refuse a type of action that nothing evaluates."""
    if action_type not in (known := {**domains.DOMAINS, **custom}):
        raise Invalid(f"{name} must be one of {', '.join(known)}")


def examine(action: Action, scanner: Scanner, custom: Evaluators) -> Examined:
    """Gather the votes on an action."""
    check_type(action.type, custom)
    limits.check_size(json.dumps(action.payload, ensure_ascii=False), limits.BODY_BYTES, "payload")
    payload, domain = Payload(action.payload, scanner), domains.DOMAINS.get(action.type)
    cast = [domains.evaluate(domain, payload)] if domain else []
    cast += [_ask(name, each, action) for name, each in custom.get(action.type, {}).items()]
    return Examined(
        attrs.evolve(action, payload=payload.masked(action.payload)),
        payloads.digest(action),
        tuple(fit_to_keep(vote, scanner) for vote in cast),
    )


def fit_to_keep(vote: GuardVote, scanner: Scanner) -> GuardVote:
    """Mask and shorten a vote, since a reason may quote anything."""

    def fit(text: str) -> str:
        return shortened(payloads.masked(limits.storable(text), scanner), _LONGEST_REASON)

    findings = (attrs.evolve(f, what=fit(f.what), where=fit(f.where)) for f in vote.findings)
    return attrs.evolve(vote, reason=fit(vote.reason), findings=tuple(findings))


def result(
    audit_id: str,
    action_type: str,
    ruling: GuardDecision,
    cast: tuple[GuardVote, ...],
    run_id: str | None,
) -> GuardResult:
    """Answer with a ruling."""
    return GuardResult(
        decision=ruling.outcome,
        reason=ruling.reason,
        risk_score=ruling.risk,
        audit_id=audit_id,
        votes=cast,
        guard_type=action_type,
        suggested_rewrite=_advice(cast) if ruling.outcome == "REWRITE" else None,
        weighted_yes=ruling.yes,
        run_id=run_id,
    )


def _advice(cast: tuple[GuardVote, ...]) -> str:
    objections = [vote for vote in cast if vote.vote != "YES" and not vote.timed_out]
    points = [f"{each.what}, in {each.where}" for vote in objections for each in vote.findings]
    points += [vote.reason for vote in objections if not vote.findings]
    return f"Take out or change: {'; '.join(points)}"


def _ask(name: str, evaluator: Evaluator, action: Action) -> GuardVote:
    try:
        # Through the wire and back, which checks the type of every field.
        vote = from_wire(scrubbed(to_wire(evaluator(copy.deepcopy(action.payload))), ()), GuardVote)
        limits.check_range(vote.risk, 0, 1, "risk")
    except EvaluatorTimeout as late:
        return attrs.evolve(votes.failure(name, ""), reason=f"{name} {late}", timed_out=True)
    except Exception as error:  # noqa: BLE001 (whatever went wrong, it is not a yes)
        return votes.failure(name, f"{type(error).__name__}: {error}")
    return attrs.evolve(vote, evaluator=name, failed=False, timed_out=False)
