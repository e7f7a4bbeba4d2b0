"""Recording a build that started without an approval."""

from consensus_core.kernel.call import Call
from consensus_core.kernel.registry import operation
from consensus_core.operations.common import PlanAnswer, PlanId
from consensus_core.rules.access.roles import Right
from consensus_core.rules.plans import go_ahead


@operation("POST /api/plans/{Id}/go-ahead", who=Right.WRITE)
def record_go_ahead(call: Call, *, id: PlanId) -> PlanAnswer:
    """Record that you are building your submission without an approval. This is not a verdict."""
    project, plan = call.plan(id)
    recorded = go_ahead.record(plan, call.stamp)
    if recorded != plan:
        call.db.plans.save(recorded)
        call.announce("went-ahead", recorded)
    return PlanAnswer(plan=call.summary(project, recorded))
