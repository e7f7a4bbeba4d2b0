"""What a plan's relative links and pictures lead to."""

import posixpath
from typing import Annotated

import attrs

from consensus_core.kernel.call import Call
from consensus_core.kernel.operation import About
from consensus_core.kernel.registry import operation
from consensus_core.operations.common import PlanId
from consensus_core.rules.access.roles import Right
from consensus_core.rules.errors import NotFound
from consensus_core.rules.plans import pictures, sets
from consensus_core.rules.plans.addresses import LinkTargets, Origin
from consensus_core.rules.plans.plans import Plan
from consensus_core.services.plans import set_files


@attrs.frozen(kw_only=True)
class StoredPicture:
    """A picture's type, and its bytes in base64."""

    media_type: str
    data: str = attrs.field(repr=False)


@operation("GET /api/plans/{Id}/link-targets", who=Right.READ)
def link_targets(
    call: Call,
    *,
    id: PlanId,
    revision: Annotated[int | None, About("a revision; by default the current one")] = None,
) -> LinkTargets:
    """List the plans and stored pictures that a plan's relative links can lead to."""
    _, plan = call.plan(id)
    found = set_files.revision(call, plan, revision)
    # A file that was only moved has a new origin, and no new revision.
    origin = plan.origin if found.id == plan.head else found.origin
    lead = set_files.lead_of(call, plan) or plan
    pins = found.files or lead.files
    folder = origin if found.files else lead.origin
    paths = _in_project(call, plan, origin) if origin else {}
    paths |= {sets.origin_of(pin.path, folder).path: pin.id for pin in reversed(pins)}
    path = origin.path if origin else ""
    return LinkTargets(
        plan=plan.id,
        folder=path if found.files else posixpath.dirname(path),
        origin=origin,
        plans=paths,
        pictures={each.path: each.digest for each in found.pictures},
    )


@operation("GET /api/plans/{Id}/pictures/{Digest}", who=Right.READ)
def read_picture(
    call: Call, *, id: PlanId, digest: Annotated[str, About("the picture's Digest")]
) -> StoredPicture:
    """Read a picture from any revision of a plan. Add /file to the route to get just its bytes."""
    _, plan = call.plan(id)
    content = call.db.pictures.get(plan.id, digest)
    if content is None:
        raise NotFound("no such picture")
    kind = pictures.media_type(content, digest)
    return StoredPicture(media_type=kind, data=pictures.encoded(content))


def _in_project(call: Call, plan: Plan, origin: Origin) -> dict[str, str]:
    """Give a repository's plans by path. One on the same branch wins, and then the latest."""
    found = [
        (each.origin.branch == origin.branch, each.updated, each.origin.path, each.id)
        for each in call.db.plans.on(["tree"], [plan.project])
        if each.origin and each.origin.web == origin.web
    ]
    return {path: plan_id for *_, path, plan_id in sorted(found)}
