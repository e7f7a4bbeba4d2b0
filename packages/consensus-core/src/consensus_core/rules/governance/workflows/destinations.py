"""The places outside that workflows may reach. Only the Administrator names them."""

import re
from collections.abc import Sequence
from typing import Literal, TypeAlias

import attrs

from consensus_core.rules.errors import Conflict, Forbidden, Invalid
from consensus_core.rules.runs.connections import is_address, is_same_address
from consensus_core.rules.secrets import advice, is_unreadable
from consensus_core.rules.settings import WEBHOOK_SECRET
from consensus_core.rules.wire import HIDDEN, SPARSE, Camel

DestinationKind: TypeAlias = Literal["webhook", "github"]

GITHUB = "https://api.github.com"

_QUERY = re.compile(r"[!\"$-~]{0,4096}")
# The values in a query that are as long as a signature or a key.
_SECRET_VALUE = re.compile(r"=([^&]{16,})")


@attrs.frozen(kw_only=True)
class Destination(Camel):
    """An address, and the ids of the projects whose workflows may use it; with none, all may."""

    name: str
    kind: DestinationKind
    url: str
    projects: tuple[str, ...] = ()
    # A webhook's signing secret, or a GitHub token.
    secret: str = attrs.field(default="", metadata=HIDDEN, repr=False)
    # What followed the "?" of a webhook's address. Teams and Google Chat keep their keys there.
    query: str = attrs.field(default="", metadata=HIDDEN, repr=False)
    has_query: bool = attrs.field(default=False, metadata=SPARSE)

    @property
    def address(self) -> str:
        """The whole address, which is never shown."""
        return f"{self.url}?{self.query}" if self.query else self.url

    @property
    def secrets(self) -> list[str]:
        """All of it that is to be masked."""
        return list(filter(None, (self.secret, *_SECRET_VALUE.findall(self.query))))

    def is_for(self, project: str) -> bool:
        """Tell whether the Administrator lets a project use it."""
        return not self.projects or project in self.projects

    @property
    def is_readable(self) -> bool:
        """Whether all that is secret in it could be decrypted."""
        return not is_unreadable(*attrs.astuple(self, recurse=False))


def checked(destination: Destination) -> Destination:
    """Pass through a destination that is valid, with a webhook's query out of its `url`."""
    if destination.kind == "webhook":
        url, _, query = destination.address.partition("?")
        destination = attrs.evolve(destination, url=url, query=query, has_query=bool(query))
    if not re.fullmatch(r"[\w.-]{1,40}", destination.name):
        raise Invalid("name must be 1 to 40 letters, digits, dots, hyphens or underscores")
    if not (is_address(destination.url) and _QUERY.fullmatch(destination.query)):
        barred = "password" if destination.kind == "webhook" else "password or query"
        raise Invalid(
            f"url must be an http or https address, with no {barred} in it",
            plain=f"that address cannot be used; write a web address with no {barred} in it",
        )
    if destination.kind == "webhook" and not WEBHOOK_SECRET.fullmatch(destination.secret):
        raise Invalid("a webhook's secret must be whsec_ and then base64; or leave it out")
    if not re.fullmatch(r"[!-~]{1,4096}", destination.secret):
        raise Invalid(
            "secret must be a token, of printable ASCII with no spaces",
            plain="GitHub needs a token, with no spaces in it",
        )
    return destination


def kept_secret(before: Destination | None, after: Destination) -> str:
    """Give the stored secret for a destination that is saved again, unless its address changes."""
    if before is None or is_same_address(before.address, after.address):
        return before.secret if before else ""
    if before.kind == "webhook":
        return ""
    raise Invalid(
        "secret is required, since url changes and the stored token is only for the old address",
        plain="the address has changed, so type the token again",
    )


def find(
    known: Sequence[Destination], name: str, kind: DestinationKind, project: str
) -> Destination:
    """Find a destination that a project may use."""
    found = next((each for each in known if (each.name, each.kind) == (name, kind)), None)
    if found is None:
        raise Invalid(f"no {kind} destination is named {name}; the Administrator can add one")
    if not found.is_for(project):
        raise Forbidden(f"the destination {name} is limited to other projects")
    if not found.is_readable:
        raise Conflict(advice("destination", name))
    return found
