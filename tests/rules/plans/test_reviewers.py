from consensus_core.rules.plans.reviewers import Team
from support.values import ACCOUNTS, ROLES
from support.values.plans import plan


def test_an_approval_leaves_only_those_awaited_who_are_still_needed():
    team = Team(ACCOUNTS, ROLES)
    assert team.awaited_after(plan(), "owner") == set()
    assert team.awaited_after(plan(asked=("member",)), "owner") == {"member"}
