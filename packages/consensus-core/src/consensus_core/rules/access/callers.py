"""The caller of an operation."""

import re
from collections.abc import Callable, Sequence
from datetime import datetime

import attrs

from consensus_core.rules.access import accounts, clerk
from consensus_core.rules.access.accounts import Account
from consensus_core.rules.access.clerk import ClerkSession
from consensus_core.rules.access.tokens import Grant, Token
from consensus_core.rules.errors import Invalid, Unauthorized
from consensus_core.rules.stamps import Stamp, byline

_SERVICE = re.compile(r"[A-Za-z0-9.:-]{1,40}")


@attrs.frozen
class Caller:
    """An account, acting in person or through a service. A service has its account's rights."""

    account: Account
    service: str | None = None
    token: Token | None = None
    # Whether the account has the address that the settings give for the Administrator.
    appointed: bool = False
    through_clerk: bool = False
    # The one project that a workflow acts in.
    within: str | None = None

    @property
    def speaker(self) -> str:
        """The byline of what this caller posts."""
        return byline(self.account.login, self.service)

    @property
    def grant(self) -> Grant | None:
        """The limits on this caller, if it is a run."""
        return self.token.grant if self.token else None

    def reaches(self, project_id: str) -> bool:
        """Tell whether a project is within the limits on a run or a workflow."""
        return (self.grant.project if self.grant else self.within) in (None, project_id)

    @property
    def is_vouched_for(self) -> bool:
        """Whether the server knows who this is, rather than trusting whoever can reach it."""
        return bool(self.token or self.through_clerk or self.within)

    @property
    def owns_server(self) -> bool:
        """Whether this is the server's owner, who passes every check of a role."""
        return self.account.type == "owner"

    @property
    def is_administrator(self) -> bool:
        """Whether this caller looks after the settings, the accounts and the list of projects."""
        return (self.owns_server or self.appointed) and self.grant is None

    def looks_after(self, account_id: str) -> bool:
        """Tell whether what is an account's is theirs to manage: as itself, or as Administrator."""
        return self.is_administrator or self.account.id == account_id

    @property
    def is_person(self) -> bool:
        """Whether a person is calling, rather than a program."""
        return self.service is None and self.account.type != "service"

    @property
    def token_name(self) -> str | None:
        """The name of the token that came with the call."""
        return self.token.name if self.token else None

    def stamp(self, at: datetime) -> Stamp:
        """Sign something done at a time."""
        return Stamp(
            by=self.account.login,
            service=self.service,
            token=self.token_name,
            at=at,
            account=self.account.id,
        )


@attrs.frozen(kw_only=True)
class Delegation:
    """Lets a workflow act for its author's account, in one project."""

    account: str
    project: str
    starter: str


@attrs.frozen(kw_only=True)
class Credentials:
    """What a call says of who makes it.

    With nothing to show it is the server's owner, unless it is a `stranger`: a request to a
    server that others can reach.
    """

    service: str | None = None
    token: str | None = attrs.field(default=None, repr=False)
    # A browser's cookie. It is sent unasked, so a stale one counts as none.
    session: str | None = attrs.field(default=None, repr=False)
    # From a session token that the front end has verified.
    clerk: ClerkSession | None = None
    stranger: bool = False
    # Where the call reached the server, if it came over HTTP.
    address: str | None = None
    # The caller's id as an agent, for guards and jobs, if that is not its service's name.
    agent: str | None = None
    # No request can bring one.
    mandate: Delegation | None = None
    # Tells a call that waits whether its HTTP client is still there.
    is_connected: Callable[[], bool] | None = attrs.field(default=None, repr=False, eq=False)

    @property
    def secret(self) -> str | None:
        """The token, or else the cookie."""
        return self.session if self.token is None else self.token


def identify(credentials: Credentials, known: Sequence[Account], token: Token | None) -> Caller:
    """Find who is calling, given the live token that their secret matched; or refuse them."""
    service, session = credentials.service, credentials.clerk
    if mandate := credentials.mandate:
        return Caller(accounts.find(known, mandate.account), service, within=mandate.project)
    if token:
        account = accounts.find(known, token.account)
        service = token.grant.service if token.grant else service
        return Caller(account, service, token, through_clerk=token.through_clerk)
    if credentials.token is not None:
        raise Unauthorized("unknown token")
    if not credentials.stranger:
        return Caller(accounts.owner(known), service)
    if session and (linked := clerk.linked(known, session.person)):
        return Caller(linked, service, through_clerk=True)
    raise Unauthorized("sign in")


def service_name(name: str) -> str:
    """Check a service's name. Ignoring a bad one would post an agent's words as a person's."""
    if not _SERVICE.fullmatch(name.strip()):
        raise Invalid(
            "the service name is not valid; use 1 to 40 letters, digits, dots, colons or hyphens"
        )
    return name.strip()


Mandate = Delegation  # its name in 0.1.0
