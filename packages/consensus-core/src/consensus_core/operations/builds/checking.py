"""Checking work against a plan, without reporting it."""

from typing import Annotated

from consensus_core.kernel.call import Call
from consensus_core.kernel.operation import About
from consensus_core.kernel.registry import operation
from consensus_core.operations.builds.common import Commits, SentDiff
from consensus_core.operations.common import PlanId
from consensus_core.rules.access.roles import Right
from consensus_core.rules.builds import rounds
from consensus_core.rules.builds.descriptions import WorkCheck, work_check
from consensus_core.rules.builds.snapshots import REQUEST_BYTES, BuildRange
from consensus_core.rules.errors import Conflict
from consensus_core.rules.plans import builds, plans
from consensus_core.services.builds import agreement, evidence, recording


@operation(
    "POST /api/plans/{Id}/check",
    who=Right.READ,
    only_reads=True,
    runs="open",
    body_limit=REQUEST_BYTES,
)
def check_build(
    call: Call,
    *,
    id: PlanId,
    commits: Commits = None,
    revision: Annotated[int | None, About("the revision to check; by default the current")] = None,
    snapshot: SentDiff = None,
) -> WorkCheck:
    """Check code against a plan, and store nothing.

    With no Commits, it compares the branch and the working tree with the default branch.
    """
    project, plan = call.plan(id)
    plans.check_is_plan(plan, "builds")
    revision = plan.revision if revision is None else revision
    agreed = agreement.load(call, plan, revision)
    wanted = BuildRange(commits=builds.check_commits(commits or None))
    diff = evidence.of_report(call, project, wanted, snapshot).diff
    if diff.trouble:
        raise Conflict(f"nothing was checked: {diff.trouble}")
    return work_check(
        recording.checked(call, agreed, diff),
        diff,
        warnings=rounds.of_approval(agreed.approvals, agreed.revision),
        decisions=agreed.decisions,
        approvals=agreed.approvals,
    )
