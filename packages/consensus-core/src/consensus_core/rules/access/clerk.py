"""What Clerk says of people, in session tokens and in webhook events, once that is verified."""

import base64
import re
from collections.abc import Sequence
from datetime import datetime
from typing import Any, Literal, Self

import attrs

from consensus_core.rules import limits
from consensus_core.rules.access import licences
from consensus_core.rules.access.accounts import EMAIL, Account, free_login
from consensus_core.rules.access.licences import Licence
from consensus_core.rules.errors import Invalid
from consensus_core.rules.wire import Json

_KEY = re.compile(r"pk_(?:test|live)_([A-Za-z0-9+/]+)=*")
_HOST = re.compile(rb"([A-Za-z0-9.-]+(?::[0-9]+)?)\$")
_MESSAGES_KEPT = 20
# A deleted user's id never comes back.
_FOR_GOOD = float(2**53)

_KINDS: dict[str, Literal["changed", "joined", "left", "deleted"]] = {
    "user.created": "changed",
    "user.updated": "changed",
    "user.deleted": "deleted",
    "organizationMembership.created": "joined",
    "organizationMembership.deleted": "left",
}


@attrs.frozen
class Person:
    """One of Clerk's users."""

    id: str
    email: str | None
    display: str | None

    @classmethod
    def of(cls, user_id: object, email: object, first: object, last: object, alias: object) -> Self:
        """Make a person of JSON values, any of which may be missing."""
        if not _text(user_id):
            raise Invalid("Clerk named no user")
        name = f"{_text(first)} {_text(last)}".strip() or _text(alias)
        address = _text(email) if EMAIL.fullmatch(_text(email)) else None
        return cls(_text(user_id), address, name[: limits.NAME_CHARACTERS] or None)


@attrs.frozen
class ClerkSession:
    """Who signed in, with what licence, and when that was attested in seconds since 1970."""

    person: Person
    plan: Licence | None
    issued: float

    @classmethod
    def of(cls, claims: Json, now: datetime) -> Self:
        """Read the claims of a session token."""
        person = Person.of(*map(claims.get, ("sub", "email", "first", "last", "username")))
        plan = licences.best((claims.get("license"), claims.get("org_license")), now)
        return cls(person, plan, float(claims.get("iat", 0)))


@attrs.frozen
class Notice:
    """A webhook event about a person."""

    kind: Literal["changed", "joined", "left", "deleted"]
    person: Person
    at: float

    @classmethod
    def of(cls, event: Json, now: datetime) -> Self | None:
        """Read an event, unless it is of a type that we do not follow."""
        kind, data = _KINDS.get(_text(event.get("type"))), _object(event.get("data"))
        if kind is None:
            return None
        stamp = event.get("timestamp") or data.get("updated_at")
        if kind in ("joined", "left"):
            data = _object(data.get("public_user_data"))
            user_id, email = data.get("user_id"), data.get("identifier")
        else:
            user_id, email = data.get("id"), _primary_email(data)
        person = Person.of(user_id, email, *map(data.get, ("first_name", "last_name", "username")))
        if isinstance(stamp, int | float) and 0 < stamp < _FOR_GOOD:
            return cls(kind, person, stamp / 1000)
        return cls(kind, person, now.timestamp())


@attrs.frozen(kw_only=True)
class Heard:
    """When each sort of thing last happened to a person. Events repeat, and come in any order."""

    changed: float = -1
    joined: float = -1
    left: float = -1
    messages: tuple[str, ...] = ()

    def after(self, notice: Notice, message: str) -> Self | None:
        """Take in a notice; or give None if it is a repeat, or a later one has overtaken it."""
        if message in self.messages:
            return None
        heard = attrs.evolve(self, messages=(*self.messages, message)[-_MESSAGES_KEPT:])
        if notice.kind == "deleted":
            return attrs.evolve(heard, left=_FOR_GOOD)
        if notice.at <= self.left:
            return None
        if notice.kind == "left":
            return attrs.evolve(heard, left=notice.at) if notice.at >= self.joined else None
        joined = max(self.joined, notice.at) if notice.kind == "joined" else self.joined
        return attrs.evolve(heard, joined=joined, changed=max(self.changed, notice.at))


def frontend_api(publishable_key: str) -> str | None:
    """Give the address of the Clerk instance that a key names, if it is a key."""
    key = _KEY.fullmatch(publishable_key)
    try:
        host = _HOST.fullmatch(base64.b64decode(f"{key[1]}==")) if key else None
    except ValueError:
        return None
    return f"https://{host[1].decode()}" if host else None


def linked(accounts: Sequence[Account], person: Person) -> Account | None:
    """Find the account that is already a person's."""
    return next((account for account in accounts if account.clerk_id == person.id), None)


def first_sight(
    accounts: Sequence[Account], person: Person, new_id: str, now: datetime
) -> Account | None:
    """Link a person to the user who has their address, or else make one. Without one, neither."""
    if person.email is None:
        return None
    for account in accounts:
        if account.type == "user" and not account.clerk and account.has_email(person.email):
            return attrs.evolve(account, clerk=True, clerk_id=person.id)
    login = free_login(person.email, accounts)
    return Account(
        id=new_id,
        type="user",
        login=login,
        display=person.display or login,
        email=person.email,
        clerk=True,
        clerk_id=person.id,
        created=now,
    )


def _primary_email(user: Json) -> object:
    """Give a user's main address. It opens an account here, so not if it is unproven."""
    listed = user.get("email_addresses")
    for entry in map(_object, listed if isinstance(listed, list) else ()):
        proven = _object(entry.get("verification")).get("status", "verified") == "verified"
        if proven and entry.get("id") == user.get("primary_email_address_id"):
            return entry.get("email_address")
    return None


def _text(value: object) -> str:
    return value.strip() if isinstance(value, str) else ""


def _object(value: object) -> dict[str, Any]:
    return value if isinstance(value, dict) else {}
