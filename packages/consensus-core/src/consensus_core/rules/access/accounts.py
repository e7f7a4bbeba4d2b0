"""Accounts, and what makes one valid."""

import re
from collections.abc import Iterable, Sequence
from datetime import datetime
from itertools import count
from typing import Literal, TypeAlias

import attrs

from consensus_core.rules import limits
from consensus_core.rules.access.licences import Licence
from consensus_core.rules.errors import Invalid, NotFound
from consensus_core.rules.stamps import SYSTEM
from consensus_core.rules.wire import HIDDEN, SPARSE

AccountType: TypeAlias = Literal["owner", "user", "service"]

LOGIN = re.compile(r"[A-Za-z0-9._-]{1,40}")
EMAIL = re.compile(r"[^@\s]{1,64}@[^@\s]{1,255}")
# Leaves room for a number after it.
_STEM = 34


@attrs.frozen(kw_only=True)
class Account:
    """The server's owner, a user, or a Service account. `plan` is its licence, from Clerk."""

    id: str
    type: AccountType
    login: str
    display: str
    email: str | None = None
    clerk: bool = False
    plan: Licence | None = None
    created: datetime
    # Whether the Administrator has granted it councils.
    councils: bool = attrs.field(default=False, metadata=SPARSE)
    clerk_id: str | None = attrs.field(default=None, metadata=HIDDEN, repr=False)
    # Only a sign-in through Clerk tells us a licence.
    plan_is_known: bool = attrs.field(default=False, metadata=HIDDEN, repr=False)

    def has_email(self, email: str | None) -> bool:
        """Tell whether an address is this account's, in any case."""
        return bool(email and self.email and email.lower() == self.email.lower())


def owner(accounts: Iterable[Account]) -> Account:
    """Find the server's owner."""
    return next(account for account in accounts if account.type == "owner")


def lookup(accounts: Sequence[Account], name: str) -> Account | None:
    """Look for an account by its id, or else by its login in any case."""
    by_login = (account for account in accounts if account.login.lower() == name.lower())
    return next((account for account in accounts if account.id == name), next(by_login, None))


def find(accounts: Sequence[Account], name: str) -> Account:
    """Find an account by its id or login."""
    if account := lookup(accounts, name):
        return account
    raise NotFound("no such user")


def checked(account: Account, accounts: Sequence[Account]) -> Account:
    """Pass through an account that is valid, and clashes with no other."""
    others = [other for other in accounts if other.id != account.id]
    if not LOGIN.fullmatch(account.login):
        raise Invalid("Login must be 1 to 40 letters, digits, dots, hyphens or underscores")
    if _is_taken(account.login, others):
        raise Invalid(f"the login {account.login} is taken")
    if account.email is None and account.type == "user":
        raise Invalid("Email is required for a user")
    if account.email is not None and not EMAIL.fullmatch(account.email):
        raise Invalid("Email must be an address, such as name@example.com")
    holders = [each.id for each in accounts if each.has_email(account.email)]
    if holders and account.id not in holders:
        raise Invalid(
            "another account has that Email", plain="another account has that email address"
        )
    return attrs.evolve(account, display=limits.label(account.display, "Display"))


def free_login(email: str, accounts: Sequence[Account]) -> str:
    """Make a login of an address, with a number if that is taken."""
    stem = re.sub(r"[^a-z0-9._-]", "-", email.partition("@")[0].lower())[:_STEM]
    choices = (stem if number == 1 else f"{stem}-{number}" for number in count(1))
    return next(login for login in choices if not _is_taken(login, accounts))


def _is_taken(login: str, accounts: Sequence[Account]) -> bool:
    return login.lower() == SYSTEM or lookup(accounts, login) is not None
