"""The policy, the approvers or the agent change while an action waits for people."""

import pytest

from support.governance import assign, guard, made, making, node, vote, workflow

CHECK, ASK = node("check", "guard", guardType="deployment"), node("ask", "hitl")
BOTH = {"approvers": ["lead", "member"], "quorum": 1}
LIMITS = [
    (lambda me: assign(me, block_above_risk=0.5), "The risk is above 0.5"),
    (lambda me: me.agent_suspend(id="bot"), "The agent bot is suspended"),
    (lambda me: me.agent_update(id="bot", scopes=["publish"]), "bot is not allowed to deploy"),
]


@pytest.fixture
def bot(me, team):
    me.agent_register(id="bot", name="Bot", kind="internal", scopes=[])
    assign(me)
    return team.bot


def deploy(client, env="prod", run="r1"):
    return guard(client, "deployment", {"env": env}, runId=run)


def waited(client, run="r1"):
    return client.approval_wait(run_id=run, wait=0).decision


@pytest.mark.parametrize(("limit", "why"), LIMITS)
def test_a_yes_does_not_outrank_a_limit_that_was_set_meanwhile(me, team, bot, limit, why):
    deploy(bot, run="answered")
    vote(team.lead, "yes", run="answered")
    deploy(bot)
    flow = workflow(me, CHECK, ASK, making(requireGuardPass=False))
    run = bot.workflow_run(workflow_id=flow, input={"env": "prod"})
    limit(me)
    assert [why in each.approval.notice for each in team.lead.waiting().approvals] == [True] * 2
    for run_id in ("r1", run.id):
        counted = vote(team.lead, "yes", run=run_id)
        assert (counted.effective_decision, counted.overruled) == ("NO", True)
        assert counted.summary.startswith(f"Blocked. A yes was no longer enough. {why}")
    assert {waited(bot), waited(me, "answered"), deploy(bot)["decision"]} == {"BLOCK"}
    assert not made(me)


def test_once_a_limit_is_lifted_people_are_asked_again(me, team, bot):
    deploy(bot)
    me.agent_suspend(id="bot")
    vote(team.lead, "yes")
    me.agent_activate(id="bot")
    assert deploy(bot)["decision"] == "REQUIRE_HUMAN"
    assert vote(team.lead, "yes", key="again").summary == "Approved."


def test_one_no_outlasts_a_looser_policy(me, team, bot, skip_ahead):
    assign(me, hitl_required_above_risk=0.1, **BOTH)
    deploy(bot, "dev")
    vote(team.lead, "no")
    assign(me, **BOTH)
    assert deploy(bot, "dev")["decision"] == waited(bot) == "REQUIRE_HUMAN"
    skip_ahead(minutes=16)
    assert deploy(bot, "dev")["decision"] == waited(bot) == "BLOCK"
    deploy(bot, "prod")
    assert deploy(bot, "dev")["decision"] == "BLOCK"


def test_an_approver_who_is_made_a_watcher_does_not_lower_the_bar(me, team, bot):
    assign(me, **BOTH)
    me.set_role(project="Default", id="member", role="Watchers")
    assert "is a Watcher, who only reads. This needs 2 answers" in deploy(bot)["hitl"]["notice"]
    assert not vote(team.lead, "yes").complete
    me.set_role(project="Default", id="member", role="Members")
    assert vote(team.member, "yes").effective_decision == "YES"


@pytest.mark.parametrize(("reply", "then"), [("yes", "REQUIRE_HUMAN"), ("no", "BLOCK")])
def test_a_removed_approvers_yes_lapses_and_their_no_stands(me, team, bot, reply, then):
    assign(me, **BOTH)
    deploy(bot)
    vote(team.lead, reply)
    assign(me, approvers=["member", "user"], quorum=1)
    vote(team.member, "yes")
    assert deploy(bot)["decision"] == then
