"""The places outside that workflows may reach. Only the Administrator names them."""

import re
from collections.abc import Sequence
from typing import Literal, TypeAlias

import attrs

from consensus_core.rules.errors import Forbidden, Invalid
from consensus_core.rules.runs.connections import is_address
from consensus_core.rules.settings import WEBHOOK_SECRET
from consensus_core.rules.wire import HIDDEN, Camel

DestinationKind: TypeAlias = Literal["webhook", "github"]

GITHUB = "https://api.github.com"


@attrs.frozen(kw_only=True)
class Destination(Camel):
    """An address, and the ids of the projects whose workflows may use it; with none, all may."""

    name: str
    kind: DestinationKind
    url: str
    projects: tuple[str, ...] = ()
    # A webhook's signing secret, or a GitHub token.
    secret: str = attrs.field(default="", metadata=HIDDEN, repr=False)


def checked(destination: Destination) -> Destination:
    """Pass through a destination that is valid."""
    if not re.fullmatch(r"[\w.-]{1,40}", destination.name):
        raise Invalid("name must be 1 to 40 letters, digits, dots, hyphens or underscores")
    if not is_address(destination.url):
        raise Invalid("url must be an http or https address, with no password or query in it")
    if destination.kind == "webhook" and not WEBHOOK_SECRET.fullmatch(destination.secret):
        raise Invalid("a webhook's secret must be whsec_ and then base64; or leave it out")
    if not re.fullmatch(r"[!-~]{1,4096}", destination.secret):
        raise Invalid("secret must be a token, of printable ASCII with no spaces")
    return destination


def find(
    known: Sequence[Destination], name: str, kind: DestinationKind, project: str
) -> Destination:
    """Find a destination that a project may use."""
    found = next((each for each in known if (each.name, each.kind) == (name, kind)), None)
    if found is None:
        raise Invalid(f"no {kind} destination is named {name}; the Administrator can add one")
    if found.projects and project not in found.projects:
        raise Forbidden(f"the destination {name} is kept for other projects")
    return found
