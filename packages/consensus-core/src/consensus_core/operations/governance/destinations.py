"""Destinations: where workflows may send a webhook, or merge a pull request."""

from base64 import b64encode
from collections.abc import Sequence
from typing import Annotated, TypeAlias

import attrs

from consensus_core.kernel.call import Call
from consensus_core.kernel.operation import About
from consensus_core.operations.councils.groups import Removed
from consensus_core.operations.governance.common import governing
from consensus_core.rules.access.roles import Right
from consensus_core.rules.errors import NotFound
from consensus_core.rules.governance.workflows import destinations
from consensus_core.rules.governance.workflows.destinations import Destination, DestinationKind
from consensus_core.rules.plans import projects as known
from consensus_core.rules.wire import SPARSE, Camel
from consensus_core.services.governance import audit_log

Name: TypeAlias = Annotated[str, About("the name that workflows use for it")]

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
    url: Annotated[str | None, About("its address; GitHub's default is its public API")] = None,
    secret: Annotated[
        str | None, About("a GitHub token; a webhook's is generated if unset")
    ] = None,
    projects: Annotated[
        Sequence[str] | None, About("limit it to these projects; [] allows all")
    ] = None,
    keep_secret: Annotated[bool, About("keep a webhook's secret if its url is the same")] = False,
) -> DestinationSaved:
    """Add a destination, or change the one of that name. What you leave out stays.

    A stored secret never goes to a changed address.
    """
    before, every = call.db.governance.destinations.get(name), call.db.projects.all()
    kept_for = before.projects if before else ()
    if projects is not None:
        kept_for = tuple((call.db.projects.get(p) or known.named(every, p)).id for p in projects)
    before = before if before and before.kind == kind else None
    url, secret, made = (url or "").strip(), (secret or "").strip(), None
    usual = destinations.GITHUB * (kind == "github")
    place = before if before and not url else Destination(name=name, kind=kind, url=url or usual)
    if not secret and (kind == "github" or keep_secret):
        secret = destinations.kept_secret(before, place)
    if not secret and kind == "webhook":
        secret = made = f"whsec_{b64encode(bytes.fromhex(call.world.new_secret())).decode()}"
    given = destinations.checked(attrs.evolve(place, projects=kept_for, secret=secret))
    call.db.governance.destinations.save(given)
    audit_log.note(call, None, "DESTINATION_SAVED", {"name": name, "kind": kind})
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
    audit_log.note(call, None, "DESTINATION_DELETED", {"name": name})
    return Removed(deleted=name)
