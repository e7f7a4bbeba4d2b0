from consensus_core.rules.access.roles import Right
from consensus_core.rules.plans.abilities import Abilities
from consensus_core.rules.plans.views import Me


def test_an_owner_of_one_project_may_appoint_but_not_in_another():
    me = Me(
        name="owner",
        display="Owner",
        role="user",
        type="user",
        admin=False,
        speaker="owner",
        id="owner",
    )
    abilities = Abilities(me, {"shop": "Owners", "blog": "Members"})
    assert abilities.has(Right.APPOINT)
    assert not abilities.has(Right.APPOINT, "blog")
