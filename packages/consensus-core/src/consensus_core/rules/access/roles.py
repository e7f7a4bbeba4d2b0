"""The role matrix: what each of a project's roles allows."""

from collections.abc import Iterable, Mapping
from enum import Enum
from typing import Literal, Self, TypeAlias

import attrs

from consensus_core.rules.access import licences
from consensus_core.rules.access.accounts import Account
from consensus_core.rules.access.callers import Caller
from consensus_core.rules.access.licences import Licence
from consensus_core.rules.errors import Forbidden, Invalid, Unauthorized

Role: TypeAlias = Literal["Owners", "Members", "Service", "Watchers"]


class Right(Enum):
    """What an operation asks of its caller. The value says who has it."""

    ACCOUNT = "any account"
    OWN_ACCOUNT = "that account, and the Administrator"
    OWN_RUN = "the one who pressed it, and the Administrator"
    READ = "any role in the project"
    WRITE = "Owners, Members and Service accounts"
    RESOLVE = "Owners, and Members on their own threads"
    REVIEW = "Owners, and Members who were asked to review"
    APPROVE = "Owners and Members"
    MANAGE = "Owners"
    APPOINT = "Owners, and the Administrator"
    CONVENE = "accounts that were granted councils, and the Administrator"
    ADMINISTER = "the Administrator"
    OWN_SERVER = "the server's owner"


_WATCH = frozenset({Right.READ, Right.OWN_RUN})
_TAKE_PART = _WATCH | {Right.WRITE, Right.RESOLVE, Right.REVIEW, Right.APPROVE}
_GRANTS: dict[Role, frozenset[Right]] = {
    "Owners": _TAKE_PART | {Right.MANAGE, Right.APPOINT},
    "Members": _TAKE_PART,
    "Service": _WATCH | {Right.WRITE},
    "Watchers": _WATCH,
}
_LICENSED: tuple[Role, ...] = ("Owners", "Members")


@attrs.frozen(kw_only=True)
class Roles:
    """The account ids in each of a project's role folders. The server's owner is in none."""

    owners: tuple[str, ...] = ()
    members: tuple[str, ...] = ()
    service: tuple[str, ...] = ()
    watchers: tuple[str, ...] = ()

    @classmethod
    def holding(cls, held: Mapping[str, Role]) -> Self:
        """Put each account id in its folder."""
        return cls(**{r.lower(): tuple(i for i in held if held[i] == r) for r in _GRANTS})

    @property
    def held(self) -> dict[str, Role]:
        """Each account id's role."""
        return {account: role for role in _GRANTS for account in getattr(self, role.lower())}

    def of(self, caller: Caller) -> Role | None:
        """Find the role that a caller acts in."""
        return self.of_account(caller.account)

    def of_account(self, account: Account) -> Role | None:
        """Find the role that an account acts in."""
        return "Owners" if account.type == "owner" else self.held.get(account.id)

    def grants(self, account: Account, right: Right) -> bool:
        """Tell whether an account's role gives it a right. Being the Administrator adds none."""
        return allows(right, self.of_account(account), administrator=False, owner=False)

    def without(self, account_id: str) -> Self:
        """Take an account out of its folder."""
        return self.holding({each: role for each, role in self.held.items() if each != account_id})


def allows(
    right: Right, role: Role | None, *, administrator: bool, owner: bool, councils: bool = False
) -> bool:
    """Tell whether someone has a right, given their role in the project at hand."""
    if right in (Right.ACCOUNT, Right.OWN_ACCOUNT) or owner:
        return True
    if right is Right.CONVENE:
        return administrator or councils
    if administrator and right in (Right.ADMINISTER, Right.APPOINT, Right.OWN_RUN):
        return True
    return role is not None and right in _GRANTS[role]


def implies(held: Right, wanted: Right) -> bool:
    """Tell whether every role that has one right has another."""
    holders = [rights for rights in _GRANTS.values() if held in rights]
    return held is wanted or (bool(holders) and all(wanted in rights for rights in holders))


def is_server_right(right: Right) -> bool:
    """Tell whether a right depends on the caller alone, and on no project or other account."""
    return right in (Right.ACCOUNT, Right.ADMINISTER, Right.OWN_SERVER, Right.CONVENE)


def check_server_right(caller: Caller, right: Right) -> None:
    """Refuse a caller who lacks a right that does not depend on a project."""
    if is_server_right(right) and not _has(caller, right, None):
        raise Forbidden(f"this is for {right.value} only")


def check_project_right(caller: Caller, right: Right, roles: Roles) -> None:
    """Refuse a caller whose role in a project does not give a right."""
    check_server_right(caller, right)
    role = roles.of(caller)
    if not _has(caller, right, role):
        reasons = {None: "no role in this project", "Watchers": "a Watcher reads only"}
        raise Forbidden(reasons.get(role, f"this is for {right.value}"))


def check_own_account(caller: Caller, account: Account) -> None:
    """Refuse a caller who is neither that account nor the Administrator."""
    if not caller.looks_after(account.id):
        raise Forbidden("this is for that account and the Administrator only")


def check_minter(caller: Caller, account: Account) -> None:
    """Refuse a caller who may not make a token for an account."""
    if account.type == "service" and not caller.is_administrator:
        raise Forbidden("only the Administrator mints a Service account's tokens")
    if account.type != "service" and account.id != caller.account.id:
        raise Forbidden(
            "people mint their own tokens; send a sign-in link with invite",
            plain="people make their own tokens; send them a sign-in link",
        )


def check_inviter(caller: Caller, account: Account) -> None:
    """Refuse a caller who may not make a sign-in link for an account."""
    if account.type == "service":
        raise Invalid("a Service account does not sign in; mint it a token")
    if account.type == "owner" and not caller.owns_server:
        raise Forbidden("only the server's owner can make a link for the server's owner")


def check_maker(caller: Caller, maker: str, deed: str = "made it") -> None:
    """Refuse a caller who is neither the account that made something nor the Administrator."""
    if not caller.looks_after(maker):
        raise Forbidden(f"this is for the one who {deed}, and the Administrator")


def sees(caller: Caller, roles: Roles) -> bool:
    """Tell whether a project shows in a caller's lists."""
    return caller.is_administrator or roles.of(caller) is not None


def check_licence(caller: Caller, everywhere: Iterable[Roles]) -> None:
    """Refuse someone from Clerk whose roles ask for a licence that they lack."""
    takes_part = any(roles.of(caller) in _LICENSED for roles in everywhere)
    wanted: Licence | None = "Host" if caller.is_administrator else "User" if takes_part else None
    if not licences.covers(caller.account.plan, wanted):
        raise Unauthorized("license", plan=wanted, has=caller.account.plan)


def check_fits(account: Account, role: Role, *, licensed: bool) -> None:
    """Refuse a role that an account cannot have."""
    if account.type == "owner":
        raise Invalid(f"{account.login} owns the server, and so is an Owner of every project")
    if (account.type == "service") != (role == "Service"):
        raise Invalid(
            f"{account.login} cannot be in {role}: "
            "Service accounts, and no others, have the role Service"
        )
    if licensed and account.plan_is_known and role in _LICENSED and account.plan is None:
        raise Invalid(f"{account.login} needs the User licence to be in {role}", plan="User")


def _has(caller: Caller, right: Right, role: Role | None) -> bool:
    return allows(
        right,
        role,
        administrator=caller.is_administrator,
        owner=caller.owns_server,
        councils=caller.account.councils,
    )
