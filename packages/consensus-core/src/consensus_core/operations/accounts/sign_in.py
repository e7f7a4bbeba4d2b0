"""The ways in: tokens, sign-in links and sessions."""

from collections.abc import Iterable
from datetime import datetime, timedelta
from typing import Annotated, Any, TypeAlias

import attrs

from consensus_core.kernel.call import Call
from consensus_core.kernel.operation import About
from consensus_core.kernel.registry import operation
from consensus_core.operations.common import AccountName
from consensus_core.rules import limits
from consensus_core.rules.access import tokens
from consensus_core.rules.access.accounts import Account
from consensus_core.rules.access.roles import Right, check_inviter, check_minter
from consensus_core.rules.access.tokens import Token, TokenKind
from consensus_core.rules.errors import Invalid, NotFound

TokenName: TypeAlias = Annotated[str, About("the token's name, unique for the account")]


@attrs.frozen(kw_only=True)
class Minted:
    """A new token. Its value is never shown again."""

    token: str = attrs.field(repr=False)
    name: str


@attrs.frozen(kw_only=True)
class Revoked:
    """The name of a token that is gone."""

    revoked: str


@attrs.frozen(kw_only=True)
class Invitation:
    """A link that is good for one sign-in."""

    link: str = attrs.field(repr=False)
    login: str
    expires: datetime


@attrs.frozen(kw_only=True)
class SignedIn:
    """The secret of a session, which expires; or of a named token, which does not."""

    token: str = attrs.field(repr=False)
    login: str
    expires: datetime | None


@attrs.frozen(kw_only=True)
class Ended:
    """How many sessions, links and tokens stopped working."""

    ended: int


@operation("POST /api/users/{Id}/tokens", who=Right.OWN_ACCOUNT, creates=True, secret=True)
def mint_token(call: Call, *, id: AccountName, name: TokenName) -> Minted:
    """Create a token for yourself. The Administrator can also create one for a Service account."""
    check_minter(call.caller, account := call.account(id))
    name = tokens.new_name(name, call.db.accounts.tokens(account.id))
    return Minted(token=_issue(call, account, "token", name=name), name=name)


@operation("DELETE /api/users/{Id}/tokens/{Name}", who=Right.OWN_ACCOUNT, destructive=True)
def revoke_token(call: Call, *, id: AccountName, name: TokenName) -> Revoked:
    """Revoke a token. Its open streams end, and so does any session that was opened with it."""
    account = call.account(id)
    held = call.db.accounts.tokens(account.id)
    if not _end(call, account, (t for t in held if t.kind == "token" and t.name == name)):
        raise NotFound("no such token")
    return Revoked(revoked=name)


@operation(
    "POST /api/users/{Id}/invite", who=Right.OWN_ACCOUNT, creates=True, for_people=True, secret=True
)
def invite(
    call: Call,
    *,
    id: AccountName,
    hours: Annotated[float, About("how long the link lasts")] = tokens.LINK_HOURS,
) -> Invitation:
    """Make a link that signs a person in once. It replaces any earlier one."""
    account = call.account(id)
    limits.check_range(hours, 0, tokens.LONGEST_LINK_HOURS, "Hours")
    check_inviter(call.caller, account)
    _end(call, account, (t for t in call.db.accounts.tokens(account.id) if t.kind == "link"))
    expires = call.now + timedelta(hours=hours)
    secret = _issue(call, account, "link", expires=expires)
    settings = call.world.settings.read()
    server = settings.url or call.credentials.address or f"http://127.0.0.1:{settings.port}"
    # After the #, it reaches no log, and a chat's preview of the link cannot use it up.
    link = f"{server.rstrip('/')}/sign-in#{secret}"
    return Invitation(link=link, login=account.login, expires=expires)


@operation(
    "POST /api/sign-in",
    who=Right.ACCOUNT,
    creates=True,
    for_people=True,
    secret=True,
    takes_links=True,
)
def sign_in(
    call: Call,
    *,
    name: Annotated[str | None, About("make a token with this name, not a session")] = None,
) -> SignedIn:
    """Exchange this call's sign-in link, token or Clerk session for a browser session."""
    caller, expires = call.caller, None
    account, shown = caller.account, caller.token
    if name is not None:
        name = tokens.new_name(name, call.db.accounts.tokens(account.id))
        secret = _issue(call, account, "token", name=name)
    elif shown and shown.kind == "session":
        raise Invalid("a session cannot renew itself; sign in with a link or a token")
    else:
        expires = call.now + (tokens.CLERK_SESSION if caller.through_clerk else tokens.SESSION)
        parent = shown.digest if shown and shown.kind == "token" else None
        secret = _issue(
            call,
            account,
            "session",
            expires=expires,
            parent=parent,
            through_clerk=caller.through_clerk,
        )
    if shown and shown.kind == "link":
        _end(call, account, [shown])
    return SignedIn(token=secret, login=account.login, expires=expires)


@operation("POST /api/sign-out", who=Right.ACCOUNT, destructive=True, for_people=True)
def sign_out(call: Call) -> Ended:
    """End the session, or revoke the token, that authenticates this call."""
    return Ended(ended=_end(call, call.caller.account, filter(None, [call.caller.token])))


@operation("DELETE /api/users/{Id}/sessions", who=Right.OWN_ACCOUNT, destructive=True)
def end_sessions(call: Call, *, id: AccountName) -> Ended:
    """Sign an account out of every browser, and void its sign-in link. Its tokens stay."""
    account = call.account(id)
    held = call.db.accounts.tokens(account.id)
    return Ended(ended=_end(call, account, (t for t in held if t.kind in ("session", "link"))))


def _issue(call: Call, account: Account, kind: TokenKind, **details: Any) -> str:
    held, secret = call.db.accounts.tokens(account.id), call.world.new_secret()
    call.db.accounts.delete_tokens([token.digest for token in held if not token.is_live(call.now)])
    call.db.accounts.save_token(
        Token(
            digest=tokens.digest(secret), account=account.id, kind=kind, created=call.now, **details
        )
    )
    call.announce_users()
    return secret


def _end(call: Call, account: Account, ended: Iterable[Token]) -> int:
    digests = {token.digest for token in ended}
    digests |= {t.digest for t in call.db.accounts.tokens(account.id) if t.parent in digests}
    if digests:
        call.db.accounts.delete_tokens(digests)
        call.announce_users()
    return len(digests)
