"""Summaries of many plans at once."""

from collections.abc import Iterator, Sequence

from consensus_core.kernel.call import Call
from consensus_core.kernel.stages import stages_of
from consensus_core.rules.plans.plans import Plan
from consensus_core.rules.plans.projects import Project
from consensus_core.rules.plans.views import Summary


def summaries(call: Call, homes: Sequence[Project], found: Sequence[Plan]) -> Iterator[Summary]:
    """Summarise many plans, with one look at their threads."""
    by_id = {home.id: home for home in homes}
    gists = call.db.threads.gists([plan.id for plan in found])
    stages = stages_of(call.db, found)
    for plan in found:
        view = call.viewpoint(by_id[plan.project], plan, gists[plan.id])
        yield view.summary(plan, stages[plan.id])
