"""Asking people by name to review a plan.

- With nobody asked, a plan waits on the Owners, and any one of them settles it.
- Otherwise a revision is approved once all who were asked have approved it, and so has an Owner.
- Any Owner, and anyone who was asked, can send it back alone.
- Someone who loses their role is no longer waited for, but that alone approves nothing.
"""

from collections.abc import Sequence
from typing import NamedTuple

import attrs

from consensus_core.rules.access import accounts
from consensus_core.rules.access.accounts import Account
from consensus_core.rules.access.callers import Caller
from consensus_core.rules.access.roles import Right, Role, Roles
from consensus_core.rules.errors import Forbidden, Invalid
from consensus_core.rules.plans.plans import Plan, SignOff
from consensus_core.rules.stamps import Stamp


class Author(NamedTuple):
    """As much of a stamp as says to whom a sent-back plan goes."""

    account: str | None
    service: str | None


@attrs.frozen(kw_only=True)
class Reviewer:
    """Someone with a part in a review by several people, and their verdict on this revision."""

    id: str
    login: str
    display: str
    asked: bool
    awaited: bool
    sign_off: SignOff | None


@attrs.frozen
class Team:
    """The accounts, with their roles in one project."""

    accounts: Sequence[Account]
    roles: Roles

    @property
    def eligible(self) -> list[Account]:
        """Those who can be asked."""
        return [a for a in self.accounts if self.roles.of_account(a) in ("Owners", "Members")]

    def asking(self, plan: Plan, names: Sequence[str], caller: Caller) -> Plan:
        """Set who is asked. Anyone but an Owner can only add to them."""
        wanted = []
        for name in names:
            if (account := accounts.lookup(self.eligible, name)) is None:
                raise Invalid(
                    f"{name[:100]} is not an Owner or a Member of the project; ask someone who is",
                    candidates=[each.login for each in self.eligible],
                )
            wanted.append(account.id)
        kept = () if self.roles.of(caller) == "Owners" and caller.is_person else plan.asked
        return attrs.evolve(plan, asked=tuple(dict.fromkeys([*kept, *wanted])))

    def check_reviewer(self, plan: Plan, caller: Caller, action: str = "sign off") -> None:
        """Refuse a caller who has no say on a plan."""
        if not role_reviews(self.roles.of(caller), asked=caller.account.id in plan.asked):
            raise Forbidden(f"only an Owner, or a Member who was asked to review, may {action}")

    def is_content(self, plan: Plan, also: str | None = None) -> bool:
        """Tell whether this revision has every approval that it needs, counting one more."""
        approvers = _approvers(plan) | {also}
        return self._asked(plan) <= approvers and bool(self._owners & approvers)

    def awaited(self, plan: Plan) -> set[str]:
        """Give the ids of the accounts whose verdicts a plan waits for."""
        return self._lacking(plan, _approvers(plan)) if plan.review else set()

    def awaited_after(self, plan: Plan, approver: str) -> set[str]:
        """Give the accounts whose approval a plan would still need after one more."""
        if self.is_content(plan, also=approver):
            return set()
        return self._lacking(plan, _approvers(plan) | {approver})

    def _lacking(self, plan: Plan, approvers: set[str]) -> set[str]:
        pending = self._asked(plan) - approvers
        has_owner = self._owners & (pending | approvers)
        return pending if pending and has_owner else pending | self._owners

    def returns_to(self, authors: Sequence[Stamp | Author], caller: Caller) -> bool:
        """Tell whether a sent-back plan is a caller's to revise: as an author, or else an Owner."""
        writers = {each.id for each in self.accounts if self.roles.grants(each, Right.WRITE)}
        present = {(each.account, each.service) for each in authors if each.account in writers}
        if present:
            return (caller.account.id, caller.service) in present
        return caller.is_person and caller.account.id in self._owners

    def reviewers(self, plan: Plan) -> tuple[Reviewer, ...]:
        """List who was asked, and whoever else has given a verdict on this revision."""
        if not plan.asked:
            return ()
        verdicts, awaited = _verdicts(plan), self.awaited(plan)
        return tuple(
            Reviewer(
                id=each.id,
                login=each.login,
                display=each.display,
                asked=each.id in plan.asked,
                awaited=each.id in awaited,
                sign_off=verdicts.get(each.id),
            )
            for each in self.eligible
            if each.id in plan.asked or each.id in verdicts
        )

    @property
    def _owners(self) -> set[str]:
        return {each.id for each in self.accounts if self.roles.of_account(each) == "Owners"}

    def _asked(self, plan: Plan) -> set[str]:
        return {each.id for each in self.eligible if each.id in plan.asked}


def role_reviews(role: Role | None, *, asked: bool) -> bool:
    """Tell whether a role may give a verdict on a plan, given whether its holder was asked to."""
    return role == "Owners" or (role == "Members" and asked)


def is_objected_to(plan: Plan) -> bool:
    """Tell whether someone's last word on the current revision was to send it back."""
    return any(each.verdict == "revise" for each in _verdicts(plan).values())


def _verdicts(plan: Plan) -> dict[str, SignOff]:
    """Give each account's last verdict on the current revision, or on it before some ticks."""
    standing = plan.sign_off and plan.sign_off.current and plan.was_approved
    first = plan.sign_off.revision if plan.sign_off and standing else plan.revision
    return {
        each.account: attrs.evolve(each, current=True)
        for each in plan.sign_offs
        if each.account and first <= each.revision <= plan.revision
    }


def _approvers(plan: Plan) -> set[str]:
    return {account for account, each in _verdicts(plan).items() if each.verdict == "approve"}
