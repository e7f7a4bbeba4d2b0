"""The sample plans of a new home are for a person to practise on, and are no agent's work."""

from collections.abc import Iterable

from consensus_core.rules.access.callers import Caller
from consensus_core.rules.plans.listening import SAMPLE_AGENT
from consensus_core.rules.plans.plans import Plan
from consensus_core.rules.plans.turns import Participant


def is_sample(plan: Plan) -> bool:
    """Tell whether the sample's agent submitted a plan."""
    return bool(plan.submitted and plan.submitted.service == SAMPLE_AGENT)


def is_kept_from(plan: Plan, caller: Caller) -> bool:
    """Tell whether a plan is a sample, and the caller a program."""
    return is_sample(plan) and not caller.is_person


def bystanders(plan: Plan, speakers: Iterable[Participant]) -> frozenset[str]:
    """Name the speakers on whom a plan's threads never wait."""
    return frozenset(each.name for each in speakers if each.role == "llm" and is_sample(plan))
