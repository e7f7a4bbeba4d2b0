"""Checking what claims to come from Clerk: session tokens, and webhook events.

The libraries load on first use, since most servers never need them.
"""

import time
from collections.abc import Mapping
from datetime import UTC, datetime
from functools import cache
from typing import TYPE_CHECKING, Any

from consensus_core import Invalid, Unauthorized, Unavailable, fetch_json
from consensus_core.rules import limits
from consensus_core.rules.access.clerk import ClerkSession

if TYPE_CHECKING:
    from jwt import PyJWK, PyJWKClient

_ALGORITHM = "RS256"
_LEEWAY_SECONDS = 60
_FETCH_SECONDS = 5
# An unknown key id has the keys fetched again, but no more often than this.
_REFETCH_SECONDS = 2


def verify(token: str, issuer: str, host: str) -> ClerkSession:
    """Read a session token that a Clerk instance gave to a page of `host`, or refuse it."""
    import jwt

    try:
        header = jwt.get_unverified_header(token)
        if header.get("alg") != _ALGORITHM or "kid" not in header:
            raise Unauthorized("sign in")
        claims = jwt.decode(
            token,
            _key(issuer, header["kid"]),
            algorithms=[_ALGORITHM],
            issuer=issuer,
            leeway=_LEEWAY_SECONDS,
            options={"require": ["exp", "iss", "sub"], "verify_aud": False},
        )
        limits.check_json(claims)
        session = ClerkSession.of(claims, datetime.now(UTC))
    except (jwt.PyJWTError, Invalid):
        raise Unauthorized("sign in") from None
    party = str(claims.get("azp", f"://{host}")).partition("://")[2]
    # A pending session still owes Clerk a step, such as a second factor.
    if party.lower() != host.lower() or claims.get("sts") == "pending":
        raise Unauthorized("sign in")
    return session


def check_signature(secret: str, body: bytes, headers: Mapping[str, str]) -> None:
    """Refuse a webhook event that was not signed with a secret in the last five minutes."""
    from svix.webhooks import Webhook, WebhookVerificationError

    if not secret:
        raise Unauthorized("this server has no Clerk.WebhookSecret to check the signature with")
    try:
        Webhook(secret).verify(body, dict(headers))
    except WebhookVerificationError as error:
        raise Unauthorized(f"bad signature: {error}") from None


def _key(issuer: str, key_id: str) -> "PyJWK":
    import jwt

    keys, known = _keys(issuer), None
    try:
        known = keys.get_signing_keys()
        return keys.get_signing_key(key_id)
    except (jwt.PyJWTError, Unavailable, ValueError) as error:
        if known and type(error) is jwt.PyJWKClientError:
            raise  # we have the keys, and this is none of them
        raise Unavailable(f"Clerk's keys cannot be fetched from {issuer}; try again") from error


@cache
def _keys(issuer: str) -> "PyJWKClient":
    from jwt import PyJWKClient

    class Keys(PyJWKClient):
        """PyJWT's cache of keys, filled by the policy that all outside calls follow."""

        not_before = 0.0

        def fetch_data(self) -> Any:
            if time.monotonic() < self.not_before:
                raise Unavailable("Clerk has asked us to wait")
            try:
                return fetch_json("Clerk", self.uri, seconds=_FETCH_SECONDS)
            except Unavailable as failure:
                self.not_before = time.monotonic() + failure.extra.get("RetryAfter", 0)
                raise

    return Keys(f"{issuer}/.well-known/jwks.json", cooldown_duration=_REFETCH_SECONDS)
