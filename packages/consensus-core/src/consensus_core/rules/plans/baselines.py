"""What each person has reviewed: the last revision that they gave a verdict on, or marked."""

import attrs

from consensus_core.rules.plans.plans import Plan, Review, SignOff
from consensus_core.rules.stamps import Stamp
from consensus_core.rules.values import recast


def of(plan: Plan, account: str) -> int | None:
    """Give an account's baseline. With none, all since the first revision is new to it."""
    reviewed: tuple[SignOff | Review, ...] = (*plan.sign_offs, *plan.reviewed)
    return next((each.revision for each in reversed(reviewed) if each.account == account), None)


def marked(plan: Plan, revision: int, stamp: Stamp) -> Plan:
    """Move an account's baseline to a revision, even to an earlier one."""
    others = cleared(plan, stamp.account).reviewed
    return attrs.evolve(plan, reviewed=(*others, recast(stamp, Review, revision=revision)))


def cleared(plan: Plan, account: str | None) -> Plan:
    """Drop an account's mark, so that its baseline is its last verdict."""
    return attrs.evolve(
        plan, reviewed=tuple(each for each in plan.reviewed if each.account != account)
    )
