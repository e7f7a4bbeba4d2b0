"""Who may answer on a board, as its policy, the accounts and the project's roles now stand.

A policy that names approvers never opens to everyone. If none of them can answer, the Owners do.
"""

import re
from collections.abc import Collection, Iterable, Iterator, Sequence
from difflib import get_close_matches

import attrs

from consensus_core.rules.access import accounts
from consensus_core.rules.access.accounts import Account
from consensus_core.rules.access.roles import Right, Roles
from consensus_core.rules.errors import Invalid
from consensus_core.rules.governance import approvals
from consensus_core.rules.governance.approvals import Approval, HumanVote
from consensus_core.rules.governance.boards import Policy

# How like a login a name must be to count as a slip of the keyboard.
_LIKENESS = 0.8


def split(names: Iterable[str], separators: str = ",") -> list[str]:
    """Read names of which some may be lists themselves, such as `alice, bob`."""
    parts = (part.strip() for name in names for part in re.split(f"[{separators}]", name))
    return [part for part in parts if part]


@attrs.frozen
class Roster:
    """The accounts, their roles in a board's project, and the names of evaluators and agents."""

    accounts: Sequence[Account]
    roles: Roles
    programs: Collection[str] = ()

    def assigned(self, policy: Policy, logins: Sequence[str]) -> Policy:
        """Add some approvers to a new policy, and tie each person in it to their account."""
        added = [self._approver(name).login for name in split(logins, r",;\s")]
        users = [each.login for each in self.accounts if each.type == "user"]
        for name in policy.participants:
            is_known = name in self.programs or accounts.lookup(self.accounts, name)
            if not is_known and _closest(name, users):
                raise self._unknown(name)
        policy = attrs.evolve(
            policy, participants=(*dict.fromkeys((*policy.participants, *added)),)
        )
        ids = {name: account.id for name, account in self.named(policy).items() if account}
        return attrs.evolve(policy, account_ids=ids)

    def named(self, policy: Policy | None) -> dict[str, Account | None]:
        """Find the participants who are meant as people, and the account of each who has one."""
        if policy is None:
            return {}
        programs, found = {*self.programs, *split(each.id for each in policy.weights)}, {}
        for name in split(policy.participants):
            account = accounts.lookup(self.accounts, policy.account_ids.get(name, name))
            is_program = name in programs and name not in policy.account_ids
            if account.type != "service" if account else not is_program:
                found[name] = account
        return found

    def shown(self, policy: Policy) -> Policy:
        """Give a policy with its people under their present logins, and what is wrong with them."""
        logins = {name: account.login for name, account in self.named(policy).items() if account}
        renamed = {name: logins[name] for name in policy.account_ids.keys() & logins.keys()}
        return attrs.evolve(
            policy,
            participants=(*dict.fromkeys(renamed.get(n, n) for n in policy.participants),),
            weights=tuple(attrs.evolve(w, id=renamed.get(w.id, w.id)) for w in policy.weights),
            notice=self._notice(policy),
        )

    def required(self, policy: Policy | None, asker: str | None, at_least: int = 1) -> int:
        """Count the answers that a new approval needs. Refuse one that the policy rules out."""
        able = policy and attrs.evolve(policy, participants=(*(a.id for a in self._able(policy)),))
        required = approvals.panel(able, self.accounts, asker, at_least)[1]
        if not (policy and self._able(policy)) or policy.required_approvals:
            return required
        # An approver who lost their role or their account must not lower the bar for the rest.
        named = self.named(policy).items()
        people = {each.id if each else policy.account_ids.get(name) for name, each in named}
        return max(required, approvals.by_quorum(policy, len(people - {asker, None})))

    def applied(self, approval: Approval, policy: Policy | None, *, signs_in: bool) -> Approval:
        """Say on a pending approval who may answer it, and why if they are too few.

        A yes from someone who may no longer answer is left out. An objection stands.

        Where nobody `signs_in`, every caller is the server's owner, and may answer under any name.
        """
        if approval.status != "pending":
            return approval
        able = self._able(policy)
        for_owners = bool(self.named(policy)) and not able
        pool = able or self._granted(Right.MANAGE if for_owners else Right.APPROVE)
        others = [a for a in pool if a.id != approval.asker or (a.type == "owner" and not signs_in)]
        cast = tuple(each for each in approval.received_votes if _stands(each, pool, able))
        voted = {vote.account for vote in cast if not vote.asserted}
        possible = len(voted | {each.id for each in others})
        is_short = possible < approval.required_votes and (signs_in or bool(able))
        notices = [self._notice(policy)] if for_owners or is_short else []
        if is_short:
            asker = next((each for each in pool if each not in others), None)
            role = "Owner" if for_owners else "Owner or Member"
            notices.append(_shortfall(approval, possible, asker, None if able else role))
        return attrs.evolve(
            approval,
            approvers=tuple(each.login for each in others or pool) if able or for_owners else (),
            for_owners=for_owners,
            received_votes=cast,
            notice=" ".join(filter(None, notices)) or None,
        )

    def _granted(self, right: Right) -> list[Account]:
        return [each for each in self.accounts if self.roles.grants(each, right)]

    def _able(self, policy: Policy | None) -> list[Account]:
        people = dict.fromkeys(filter(None, self.named(policy).values()))
        return [each for each in people if self.roles.grants(each, Right.APPROVE)]

    def _notice(self, policy: Policy | None) -> str | None:
        if not (reasons := "; ".join(self._obstacles(policy))):
            return None
        if self._able(policy):
            return f"Not every approver of this board can answer: {reasons}."
        return (
            f"No approver of this board can answer: {reasons}. The project's Owners decide "
            "instead, until one of them names other approvers in the board's policy."
        )

    def _obstacles(self, policy: Policy | None) -> Iterator[str]:
        for name, account in self.named(policy).items():
            if account is None:
                was_deleted = policy and name in policy.account_ids
                yield f"{name}'s account was deleted" if was_deleted else f"{name} has no account"
            elif why := self._obstacle(account):
                yield why

    def _obstacle(self, account: Account) -> str | None:
        if self.roles.grants(account, Right.APPROVE):
            return None
        if account.type == "service":
            return f"{account.display} is a Service account"
        if self.roles.of_account(account) is None:
            return f"{account.display} has no role in this project"
        return f"{account.display} is a Watcher, who only reads"

    def _approver(self, name: str) -> Account:
        if (account := accounts.lookup(self.accounts, name.removeprefix("@"))) is None:
            raise self._unknown(name)
        if why := self._obstacle(account):
            raise Invalid(f"{why}; an approver must be a person who is an Owner or a Member")
        return account

    def _unknown(self, name: str) -> Invalid:
        meant = _closest(name, [each.login for each in self.accounts if each.type != "service"])
        return Invalid(f"nobody has the login {name}{f'; the nearest is {meant}' if meant else ''}")


def _stands(vote: HumanVote, pool: Sequence[Account], named: Sequence[Account]) -> bool:
    if vote.decision != "YES":
        return True
    if vote.asserted:
        return not named or vote.approver.casefold() in {each.login.casefold() for each in named}
    return vote.account in {each.id for each in pool}


def _closest(name: str, logins: Sequence[str]) -> str | None:
    by_lowercase = {each.lower(): each for each in logins}
    found = get_close_matches(name.lower(), by_lowercase, n=1, cutoff=_LIKENESS)
    return by_lowercase[found[0]] if found else None


def _shortfall(approval: Approval, possible: int, asker: Account | None, role: str | None) -> str:
    problem = (
        f"This needs {approval.required_votes} answers, and only {possible} can be given."
        if possible
        else "Nobody can answer this."
    )
    advice = (
        f"Make another person an {role} of the project"
        if role
        else "Name another approver in the board's policy"
    )
    if asker is None:
        return f"{problem} {advice}."
    return (
        f"{problem} {asker.display} asked for it, and nobody approves their own request. "
        f"{advice}, or have a Service account ask instead."
    )
