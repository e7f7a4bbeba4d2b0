"""Whether this process's long work is getting on."""

import attrs

from consensus_core.kernel.call import Call
from consensus_core.kernel.registry import operation
from consensus_core.rules.access.roles import Right
from consensus_core.rules.supervision import Stall


@attrs.frozen(kw_only=True)
class StallList:
    """The steps that keep failing, and are being tried again."""

    stalls: tuple[Stall, ...]


@operation("GET /api/health/stalls", who=Right.ADMINISTER, for_people=True)
def list_stalls(call: Call) -> StallList:
    """List the steps of runs, councils, workflows and webhooks that this server is retrying."""
    return StallList(stalls=tuple(call.world.worker.stalls()))
