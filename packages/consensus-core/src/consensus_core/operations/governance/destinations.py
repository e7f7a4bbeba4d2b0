"""Destinations: where workflows may send a webhook, or merge a pull request."""

from base64 import b64encode
from collections.abc import Sequence
from typing import Annotated, TypeAlias

import attrs

from consensus_core.call import Call
from consensus_core.operations.governance import common
from consensus_core.operations.governance.common import governing
from consensus_core.operations.groups import Removed
from consensus_core.registry import About
from consensus_core.rules.access.roles import Right
from consensus_core.rules.errors import NotFound
from consensus_core.rules.governance.workflows import destinations
from consensus_core.rules.governance.workflows.destinations import Destination, DestinationKind
from consensus_core.rules.plans import projects as known
from consensus_core.rules.wire import SPARSE, Camel

Name: TypeAlias = Annotated[str, About("what workflows call it")]

_ROUTE = "/api/governance/destinations"


@attrs.frozen(kw_only=True)
class DestinationSaved(Camel):
    """A destination; and this once, a signing secret that was made for it."""

    destination: Destination
    secret: str | None = attrs.field(default=None, metadata=SPARSE, repr=False)


@attrs.frozen(kw_only=True)
class DestinationList(Camel):
    """Destinations, without their secrets."""

    destinations: tuple[Destination, ...]


@governing(f"POST {_ROUTE}", who=Right.ADMINISTER, for_people=True, secret=True)
def destination_save(
    call: Call,
    *,
    name: Name,
    kind: Annotated[DestinationKind, About("a webhook's receiver, or a GitHub server")],
    url: Annotated[str | None, About("its address; for GitHub, by default the public API")] = None,
    secret: Annotated[str | None, About("a GitHub token; a webhook's is made if left out")] = None,
    projects: Annotated[Sequence[str], About("keep it for these projects' workflows")] = (),
) -> DestinationSaved:
    """Add a destination, or replace the one of that name."""
    made = None
    if kind == "webhook" and not secret:
        made = f"whsec_{b64encode(bytes.fromhex(call.world.new_secret())).decode()}"
    every = call.db.projects.all()
    given = Destination(
        name=name,
        kind=kind,
        url=(url or destinations.GITHUB * (kind == "github")).strip(),
        projects=tuple((call.db.projects.get(p) or known.named(every, p)).id for p in projects),
        secret=(made or secret or "").strip(),
    )
    call.db.governance.destinations.save(destinations.checked(given))
    common.note(call, None, "DESTINATION_SAVED", {"name": name, "kind": kind})
    return DestinationSaved(destination=given, secret=made)


@governing(f"GET {_ROUTE}", who=Right.ADMINISTER, for_people=True)
def destination_list(call: Call) -> DestinationList:
    """List the destinations."""
    return DestinationList(destinations=tuple(call.db.governance.destinations.all()))


@governing(f"DELETE {_ROUTE}/{{name}}", who=Right.ADMINISTER, for_people=True, destructive=True)
def destination_delete(call: Call, *, name: Name) -> Removed:
    """Remove a destination. Workflows that use it fail from then on."""
    if call.db.governance.destinations.get(name) is None:
        raise NotFound("no such destination")
    call.db.governance.destinations.delete(name)
    common.note(call, None, "DESTINATION_DELETED", {"name": name})
    return Removed(deleted=name)
