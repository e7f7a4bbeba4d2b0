"""What stops an action that was judged earlier, as the policy and the agents now stand.

People may take days to answer. Their yes must not outrank a limit that was set in the meantime.
"""

from collections.abc import Sequence

from consensus_core.rules.governance import agents, votes
from consensus_core.rules.governance.agents import Agent
from consensus_core.rules.governance.boards import Policy
from consensus_core.rules.governance.guards import GuardResult
from consensus_core.rules.governance.votes import GuardDecision


def refusal(why: str) -> GuardDecision:
    """Block an agent that may not act at all."""
    return GuardDecision("BLOCK", 1, why[0].upper() + why[1:])


def of_guard(
    held: GuardResult, policy: Policy | None, askers: Sequence[Agent]
) -> GuardDecision | None:
    """Give the ruling with which a guard would now stop what it held, without asking anyone."""
    if why := agents.objection(askers, held.guard_type):
        return refusal(why)
    ruling = votes.decide(held.votes, policy)
    return ruling if ruling.outcome in ("REWRITE", "BLOCK") else None


def of_run(
    judged: Sequence[GuardResult], policy: Policy | None, starters: Sequence[Agent]
) -> GuardDecision | None:
    """Give the block that now holds for a workflow's actions, whatever its nodes or people say."""
    if why := agents.objection(starters):
        return refusal(why)
    for each in judged:
        # A guard that blocked has had its say on scopes, and the workflow decides what follows.
        if each.decision != "BLOCK" and (why := agents.objection(starters, each.guard_type)):
            return refusal(why)
        if policy and policy.rules_out(each.risk_score):
            return votes.capped(GuardDecision("ALLOW", each.risk_score, each.reason), policy)
    return None
