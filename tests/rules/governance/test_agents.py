import pytest

from consensus_core import Forbidden
from consensus_core.rules.access.callers import Credentials
from consensus_core.rules.governance import agents
from support.values import NOW, caller, signed_in

AS_BOT = Credentials(agent="bot")


def test_a_caller_goes_by_its_chosen_name_its_service_and_its_login():
    assert agents.aliases(caller("root", "Claude"), AS_BOT) == ("bot", "Claude", "root")


@pytest.mark.parametrize(
    ("who", "named", "holder"),
    [
        (caller("root"), None, "bot"),
        (caller("root"), "ada", "ada"),
        (signed_in("member"), None, "member"),
        (signed_in("root"), "ada", "ada"),
    ],
)
def test_credits_are_the_named_agents_or_else_the_callers(who, named, holder):
    assert agents.holder(who, AS_BOT, named) == holder


def test_someone_who_is_signed_in_cannot_act_as_another_agent():
    with pytest.raises(Forbidden, match="signed in as member"):
        agents.holder(signed_in("member"), AS_BOT, "ada")


@pytest.mark.parametrize(
    ("status", "scopes", "objection"),
    [
        ("active", (), None),
        ("active", ("publish",), None),
        ("active", ("deployment",), "publish is not among the scopes of the agent bot"),
        ("suspended", (), "the agent bot is suspended"),
    ],
)
def test_an_agent_acts_only_while_active_and_within_its_scopes(status, scopes, objection):
    bot = agents.Agent(
        id="bot", name="Bot", kind="internal", scopes=scopes, status=status, created_at=NOW
    )
    assert agents.objection([bot], "publish") == objection
