"""The secrets that stand for an account. Only their digests are kept."""

import re
from datetime import datetime, timedelta
from hashlib import sha256
from typing import Literal, TypeAlias

import attrs

from consensus_core.rules.errors import Invalid

# A token is a program's, a session is a browser's, and a link is good for one sign-in.
TokenKind: TypeAlias = Literal["token", "session", "link", "run"]
# What a run may change. Each level takes in the one before.
Writes: TypeAlias = Literal["none", "consensus", "files"]

LINK_HOURS = 72
LONGEST_LINK_HOURS = 30 * 24
SESSION = timedelta(days=30)
# Short, because we do not hear when Clerk ends a session or a licence.
CLERK_SESSION = timedelta(hours=8)

_NAME = re.compile(r"[A-Za-z0-9._: -]{1,40}")
# Noting every use would make each read a write.
_USE_PRECISION = timedelta(minutes=5)


@attrs.frozen(kw_only=True)
class Grant:
    """How far a run's token goes, within the rights of the account that pressed it."""

    run: str
    project: str
    service: str
    writes: Writes
    only_comments: bool
    # If nobody pressed the run: the ids of the posts that it may reply to, which is all it may do.
    posts: tuple[str, ...] = ()


@attrs.frozen(kw_only=True)
class Token:
    """What is known of one secret."""

    digest: str
    account: str
    kind: TokenKind
    created: datetime
    name: str | None = None
    last_used: datetime | None = None
    expires: datetime | None = None
    # The digest of the token that a session was opened with, and ends with.
    parent: str | None = None
    through_clerk: bool = False
    grant: Grant | None = None

    def is_live(self, now: datetime) -> bool:
        """Tell whether it has not expired."""
        return self.expires is None or now < self.expires

    def use_is_news(self, now: datetime) -> bool:
        """Tell whether a use at this time is worth noting."""
        return self.kind == "token" and (
            self.last_used is None or now - self.last_used > _USE_PRECISION
        )


def digest(secret: str) -> str:
    """Hash a secret. It is random and long, so it needs neither salt nor stretching."""
    return sha256(secret.encode(errors="replace")).hexdigest()


def new_name(name: str, held: list[Token]) -> str:
    """Check the name for another of an account's tokens."""
    if not _NAME.fullmatch(name := name.strip()):
        raise Invalid(
            "Name must be 1 to 40 letters, digits, spaces, dots, colons, hyphens or underscores"
        )
    if name in (".", ".."):  # most clients could not put it in the address that revokes it
        raise Invalid("a token's name needs more than dots")
    if any(token.name == name for token in held):
        raise Invalid(f"the account has a token named {name} already; revoke it, or use another")
    return name
