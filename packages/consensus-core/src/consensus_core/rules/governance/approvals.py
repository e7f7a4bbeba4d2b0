"""An action that is held until enough people have answered, or time runs out."""

import math
from collections.abc import Sequence
from datetime import datetime, timedelta
from fractions import Fraction
from typing import Literal, TypeAlias

import attrs

from consensus_core.rules import limits
from consensus_core.rules.access import accounts
from consensus_core.rules.access.accounts import Account
from consensus_core.rules.access.callers import Caller
from consensus_core.rules.errors import Conflict, Forbidden, Invalid
from consensus_core.rules.governance import votes
from consensus_core.rules.governance.boards import APPROVAL_SECONDS, Policy
from consensus_core.rules.governance.guards import Escalation, FollowUp, GuardResult
from consensus_core.rules.governance.payloads import Action
from consensus_core.rules.governance.votes import Choice, Finding, GuardDecision, Outcome
from consensus_core.rules.wire import HIDDEN, SPARSE, Camel

OnExpiry: TypeAlias = Literal["BLOCK", "REWRITE"]

TIMEOUT_APPROVER = "system:hitl-timeout"
_WARNING_SHARE = 0.75
_REPLIES: dict[Choice, tuple[str, ...]] = {
    "YES": ("yes", "y", "approve", "ack", "acknowledge"),
    "NO": ("no", "n", "block", "deny", "reject"),
    "REWRITE": ("rewrite", "revise", "revision"),
}


@attrs.frozen(kw_only=True)
class HumanVote(Camel):
    """One approver's answer. If it is `asserted`, only the client says who gave it."""

    approver: str
    decision: Choice
    asserted: bool
    idempotency_key: str
    at: datetime
    note: str = attrs.field(default="", metadata=SPARSE)
    account: str = attrs.field(default="", metadata=HIDDEN, repr=False)

    def is_by_same(self, other: "HumanVote") -> bool:
        """Tell whether another vote is this approver's too."""
        same_account = self.account == other.account and not (self.asserted or other.asserted)
        return same_account or self.approver.casefold() == other.approver.casefold()


@attrs.frozen(kw_only=True)
class HeldBy(Camel):
    """The workflow that asks, whether its schedule started it, and the plan that it was given."""

    workflow: str
    scheduled: bool = False
    plan_id: str | None = attrs.field(default=None, metadata=SPARSE)
    plan_title: str | None = attrs.field(default=None, metadata=SPARSE)


@attrs.frozen(kw_only=True)
class Approval(Camel):
    """A question to people about exactly one action, whose SHA-256 is `digest`."""

    id: str
    run_id: str
    board_id: str
    workflow_id: str | None = attrs.field(default=None, metadata=SPARSE)
    audit_id: str | None = attrs.field(default=None, metadata=SPARSE)
    asked_by: str
    held_by: HeldBy | None = attrs.field(default=None, metadata=SPARSE)
    action: Action
    digest: str
    reason: str
    findings: tuple[Finding, ...] = ()
    # Who may answer; with none, any Owner or Member.
    approvers: tuple[str, ...] = ()
    # Whether those are the Owners, standing in for a policy's approvers.
    for_owners: bool = attrs.field(default=False, metadata=SPARSE)
    # Why it is for the Owners, why too few can answer, or why a yes would not be enough.
    notice: str | None = attrs.field(default=None, metadata=SPARSE)
    required_votes: int = 1
    received_votes: tuple[HumanVote, ...] = ()
    mode: Literal["approval", "vote"] = "approval"
    timeout_sec: int = APPROVAL_SECONDS
    auto_decision_on_expiry: OnExpiry = "BLOCK"
    started_at: datetime
    warning_sent_at: datetime | None = None
    ended_at: datetime | None = None
    status: Literal["pending", "resolved", "expired"] = "pending"
    decision: Outcome = "REQUIRE_HUMAN"
    # Why it was stopped although people said yes.
    overruled: str | None = attrs.field(default=None, metadata=SPARSE)
    asker: str = attrs.field(default="", metadata=HIDDEN, repr=False)
    # The names as an agent under which a guard was asked.
    aliases: tuple[str, ...] = attrs.field(default=(), metadata=HIDDEN, repr=False)

    @property
    def deadline(self) -> datetime:
        """When time runs out."""
        return self.started_at + timedelta(seconds=self.timeout_sec)

    @property
    def is_withdrawn(self) -> bool:
        """Whether whoever asked gave up while there was still time."""
        return self.status == "expired" and (self.ended_at or self.deadline) < self.deadline

    @property
    def due(self) -> datetime | None:
        """When the clock next changes it: with a warning, and then with its end."""
        if self.status != "pending":
            return None
        share = 1 if self.warning_sent_at else _WARNING_SHARE
        return self.started_at + timedelta(seconds=self.timeout_sec * share)


def choice(reply: str) -> Choice:
    """Read a person's reply."""
    for meant, replies in _REPLIES.items():
        if reply.strip().lower() in replies:
            return meant
    raise Invalid("replyText must be YES, NO or REWRITE")


def panel(
    policy: Policy | None, known: Sequence[Account], asker: str | None, at_least: int = 1
) -> tuple[tuple[str, ...], int]:
    """Give who may approve, if a policy names people, and how many must. `asker` is left out."""
    if policy is None:
        return (), at_least
    found = filter(None, (accounts.lookup(known, name) for name in policy.participants))
    people = {each.login: each.id for each in found if each.type != "service"}
    others = tuple(login for login, account in people.items() if account != asker)
    required = max(policy.required_approvals or by_quorum(policy, len(others)), at_least)
    if people and required > len(others):
        own = ", since nobody approves their own request" if asker in people.values() else ""
        raise Conflict(
            f"{required} must approve, and the policy leaves only {len(others)} who may{own}; "
            "an Owner can name more approvers in the board's policy"
        )
    return others, required


def by_quorum(policy: Policy, people: int) -> int:
    """Count how many of some people a policy's quorum needs, rounded up."""
    return math.ceil(Fraction(str(policy.quorum)) * people)


def as_of(approval: Approval, now: datetime) -> Approval:
    """Expire an approval whose time is up, whether or not any process was there to see it."""
    if approval.status != "pending" or now < approval.deadline:
        return approval
    vetoed = any(vote.decision == "NO" for vote in approval.received_votes)
    decision: Outcome = "BLOCK" if vetoed else approval.auto_decision_on_expiry
    return attrs.evolve(approval, status="expired", decision=decision, ended_at=approval.deadline)


def withdrawn(approval: Approval, now: datetime) -> Approval:
    """End an approval that nobody waits for any more."""
    return attrs.evolve(approval, status="expired", decision="BLOCK", ended_at=now)


def ending(approval: Approval) -> str:
    """Say why an approval expired."""
    if not approval.is_withdrawn:
        return "Time ran out"
    return "Its run was stopped" if approval.workflow_id else "Its agent stopped waiting"


def ballot(caller: Caller, named: str | None, reply: str, key: str, now: datetime) -> HumanVote:
    """Make a caller's vote. Someone who is signed in votes as themselves, and in person."""
    if caller.is_vouched_for and not caller.is_person:
        raise Forbidden("only a person who is signed in may approve; ask your user to do it")
    asserted = "human" if named is None else limits.label(named, "approver")
    return HumanVote(
        approver=caller.account.login if caller.is_vouched_for else asserted,
        decision=choice(reply),
        asserted=not caller.is_vouched_for,
        idempotency_key=limits.label(key, "idempotencyKey"),
        at=now,
        account=caller.account.id,
    )


def replayed(approval: Approval, vote: HumanVote) -> HumanVote | None:
    """Find the vote that this one only repeats."""
    for each in approval.received_votes:
        if each.is_by_same(vote) and each.idempotency_key == vote.idempotency_key:
            if each.decision != vote.decision:
                raise Conflict(
                    f"that idempotencyKey was used to answer {each.decision}",
                    plain="you have answered this already, and an answer cannot be changed",
                )
            return each
    return None


def refusal(approval: Approval, vote: HumanVote) -> Conflict | Forbidden | None:
    """Say why a vote cannot be counted."""
    if approval.status != "pending":
        why = "it was decided" if approval.status == "resolved" else ending(approval).lower()
        return Conflict(
            f"no approval is pending; it is {approval.status}, as {approval.decision}",
            plain=f"{why} before your answer came, so that was not counted",
        )
    if not vote.asserted and vote.account == approval.asker:
        return Forbidden(
            "you asked for this, in person or through an agent, so you cannot answer it"
        )
    listed = {name.casefold() for name in approval.approvers}
    # Only the server's owner can assert a name, and that is an Owner under any name.
    is_owner = approval.for_owners and vote.asserted
    if listed and vote.approver.casefold() not in listed and not is_owner:
        return Forbidden(f"this is for {', '.join(approval.approvers)} to decide")
    if any(each.is_by_same(vote) for each in approval.received_votes):
        return Conflict(f"{vote.approver} has voted already; each approver counts once")
    return None


def counted(approval: Approval, vote: HumanVote) -> Approval:
    """Add a vote. With the last that is needed, the worst of them all decides."""
    if refused := refusal(approval, vote):
        raise refused
    approval = attrs.evolve(approval, received_votes=(*approval.received_votes, vote))
    if len(approval.received_votes) < approval.required_votes:
        return approval
    decision = votes.OUTCOME_OF[votes.worst(each.decision for each in approval.received_votes)]
    return attrs.evolve(approval, status="resolved", decision=decision, ended_at=vote.at)


def overruled(approval: Approval, ruling: GuardDecision) -> Approval:
    """Put a ruling in the place of people's yes."""
    return attrs.evolve(approval, decision=ruling.outcome, overruled=ruling.reason.rstrip("."))


def objection(asked: Sequence[Approval], digest: str) -> Approval | None:
    """Find the approval in which someone objected to a payload, unless a later one allowed it.

    One objection is enough, even if the other answers never came.
    """
    for each in reversed([each for each in asked if each.digest == digest]):
        if any(vote.decision != "YES" for vote in each.received_votes):
            return each
        if each.status == "resolved":
            break
    return None


def waits_on(approval: Approval, caller: Caller, now: datetime) -> bool:
    """Tell whether a person could vote now."""
    if not caller.is_person:
        return False
    vote = ballot(caller, caller.account.login, "yes", approval.id, now)
    return refusal(as_of(approval, now), vote) is None


def covers(approval: Approval, digest: str, asker: str, now: datetime) -> bool:
    """Tell whether an approval answers a guard that is asked again. A yes is its asker's alone."""
    if approval.status == "pending" and approval.digest != digest:
        raise Conflict("that runId waits for approval of another payload; use a new runId")
    is_theirs = approval.decision != "ALLOW" or approval.asker == asker
    is_spent = approval.overruled is not None or has_lapsed(approval, now)
    return approval.digest == digest and is_theirs and not is_spent


def has_lapsed(approval: Approval, now: datetime) -> bool:
    """Tell whether a yes is older than the time that people had to give it."""
    age = now - (approval.ended_at or now)
    return approval.decision == "ALLOW" and age > timedelta(seconds=approval.timeout_sec)


def applied(approval: Approval, result: GuardResult) -> GuardResult:
    """Give a guard's answer with the people's decision; or while there is none, how to get it."""
    if approval.status != "pending":
        reason = f"{account_of(approval)}. {result.reason}"
        return attrs.evolve(result, decision=approval.decision, reason=reason)
    if result.decision == "ALLOW":
        reason = f"{account_of(approval)}. {approval.reason}"
        result = attrs.evolve(result, decision=approval.decision, reason=reason)
    return attrs.evolve(
        result,
        run_id=approval.run_id,
        next_step=FollowUp(input={"reason": result.reason, "runId": approval.run_id}),
        hitl=Escalation(
            approval_id=approval.id,
            timeout_sec=approval.timeout_sec,
            notice=approval.notice,
            auto_decision_on_expiry=approval.auto_decision_on_expiry,
        ),
    )


def account_of(approval: Approval) -> str:
    """Say in a sentence how an approval stands."""
    said = ", ".join(
        f"{vote.approver} said {vote.decision}{f' (“{vote.note}”)' if vote.note else ''}"
        for vote in approval.received_votes
    )
    counted_so_far = f"{len(approval.received_votes)} of {approval.required_votes}"
    if approval.status == "resolved":
        return (
            f"{said}, but that is not enough. {approval.overruled}" if approval.overruled else said
        )
    lead = f"{ending(approval)} with" if approval.status == "expired" else "It waits, with"
    return f"{lead} {counted_so_far} answers{f' ({said})' if said else ''}"
