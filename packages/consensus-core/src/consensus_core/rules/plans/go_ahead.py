"""An agent starts to build with no approval, because a person said yes in its own prompt."""

import attrs

from consensus_core.rules.errors import Forbidden
from consensus_core.rules.plans import rounds
from consensus_core.rules.plans.plans import GoAhead, Plan
from consensus_core.rules.stamps import Stamp
from consensus_core.rules.values import recast


def record(plan: Plan, stamp: Stamp) -> Plan:
    """End the wait for a verdict, without giving one. An approved plan is left as it is."""
    if not (plan.submitted and plan.submitted.speaker == stamp.speaker):
        raise Forbidden("only whoever last submitted the plan may say that its build went ahead")
    verdict = rounds.verdict_on(plan)
    if plan.is_built_unapproved or (verdict and verdict.verdict == "approve"):
        return plan
    # The agent has the revision that it submitted, without any later edits by a reviewer.
    revision = (plan.review or verdict or plan).revision
    return attrs.evolve(plan, review=None, went_ahead=recast(stamp, GoAhead, revision=revision))
