"""People's answers to what a guard holds."""

import subprocess
import sys
from concurrent.futures import ThreadPoolExecutor
from contextlib import ExitStack

import attrs
import pytest

import consensus_core
from consensus_core import Conflict, Forbidden, Invalid, NotFound
from support.commands import PIPES, until
from support.governance import AUTH_CHANGE, assign, guard, hold, node, vote, workflow

VOTERS = """
import sys, consensus_core
from concurrent.futures import ThreadPoolExecutor

def cast(run, n):
    reply = "NO" if n == int(run) else "YES"
    return me.human_approve(run_id=run, reply_text=reply, approver=f"p{n}", idempotency_key="k")

with consensus_core.open(sys.argv[1]) as me, ThreadPoolExecutor(20) as pool:
    mine = range(int(sys.argv[2]), 50, 3)
    print(flush=True)
    for run in map(str.strip, sys.stdin):
        answers = pool.map(lambda n: cast(run, n), [*mine, *mine[:3]])
        print(*(a.effective_decision for a in answers if a.complete and not a.duplicate), flush=True)
"""


def test_a_yes_holds_for_that_payload_alone_and_not_for_ever(me, skip_ahead):
    held = hold(agent := me.as_service("Claude"))
    assert held["next_step"] == {
        "tool": "human.approve",
        "input": {"reason": held["reason"], "runId": "r1"},
    }
    assert (held["hitl"]["timeoutSec"], hold(agent)["hitl"]) == (900, held["hitl"])
    assert (me.waiting().approvals[0].approval.action.payload, agent.waiting().approvals) == (
        AUTH_CHANGE,
        (),
    )
    other = {"filesChanged": ["src/auth/other.py"]}
    with pytest.raises(Conflict, match="another payload"):
        guard(agent, "code_merge", other, runId="r1")
    with pytest.raises(Conflict, match="another board"):
        hold(agent, board="c")
    with ThreadPoolExecutor() as pool:
        waited = pool.submit(agent.approval_wait, run_id="r1")
        counted = vote(me, " Approve")
        assert waited.result().decision == "ALLOW"
    assert (counted.approver, counted.asserted, counted.effective_decision) == (
        "human",
        True,
        "YES",
    )
    assert (hold(agent)["decision"], me.waiting().approvals) == ("ALLOW", ())
    skip_ahead(minutes=16)
    assert agent.approval_wait(run_id="r1").decision == "BLOCK"
    assert hold(agent)["decision"] == "REQUIRE_HUMAN"
    vote(me, "y", key="again")
    assert guard(agent, "code_merge", other, runId="r1")["decision"] == "REQUIRE_HUMAN"
    with pytest.raises(Conflict, match="another waits in its place"):
        me.human_approve(
            run_id="r1",
            reply_text="y",
            idempotency_key="new",
            approval_id=held["hitl"]["approvalId"],
        )


def test_each_approver_counts_once_and_the_worst_vote_wins(me):
    assign(me, required_approvals=3)
    hold(me)
    assert not vote(me, "revise", "Ann").complete
    assert vote(me, "revise", "Ann").duplicate
    for refusal, arguments in [
        (Conflict, ("yes", " ann ", "r1", "fresh")),
        (Conflict, ("yes", "Ann")),
        (Invalid, ("perhaps", "Bo")),
        (NotFound, ("yes", "Bo", "r2")),
    ]:
        with pytest.raises(refusal):
            vote(me, *arguments)
    assert vote(me, "yes", "Bo").votes_received == 2
    assert vote(me, "yes", "Cy").effective_decision == hold(me)["decision"] == "REWRITE"
    with pytest.raises(Conflict, match="no approval is pending"):
        vote(me, "no", "Di")


def test_a_hang_up_withdraws_only_the_callers_own_question_and_only_on_request(me, team):
    def hang_up(client, run_id, *, asked=True):
        gone = client.acting_as(attrs.evolve(client.credentials, is_connected=lambda: False))
        gone.approval_wait(run_id=run_id, wait=0.3, withdraw_on_hang_up=asked)
        return me.approval_wait(run_id=run_id, wait=0).decision

    hold(team.bot, project="Default")
    asks = workflow(team.bot, node("check", "guard", guardType="deployment"), node("ask", "hitl"))
    run = team.bot.workflow_run(workflow_id=asks, input={"env": "prod"})
    assert hang_up(team.bot, run.id) == "REQUIRE_HUMAN"
    assert hang_up(team.watcher, "r1") == hang_up(team.bot, "r1", asked=False) == "REQUIRE_HUMAN"
    assert hang_up(team.bot, "r1") == "BLOCK"
    assert [each.by for each in me.audit_search(query="WITHDRAWN").events] == ["bot"]


def test_a_wait_hears_of_an_approval(me):
    cursor = me.waiting().cursor
    hold(me.as_service("Claude"))
    assert len(me.wait(after=cursor).approvals) == 1


def test_after_15_minutes_it_blocks_though_nothing_was_running(database, skip_ahead):
    def types():
        return [event.type for event in me.audit_search(query="hitl_").events]

    with consensus_core.open(database) as me:
        hold(me)
    skip_ahead(minutes=12)
    with consensus_core.open(database) as me:
        until(lambda: "HITL_TIMEOUT_WARNING" in types())
        assert me.approval_wait(run_id="r1", wait=0).decision == "REQUIRE_HUMAN"
    skip_ahead(minutes=3)
    with consensus_core.home(database=database, resume=False) as me:
        with pytest.raises(Conflict, match="expired"):
            vote(me, "yes")
        assert me.approval_wait(run_id="r1").decision == hold(me)["decision"] == "BLOCK"
    with consensus_core.open(database) as me:
        until(lambda: "HITL_DEADLINE_EXPIRED" in types())
        assert len(types()) == 3


def test_a_wait_ends_at_the_deadline(me):
    assign(me, timeout_sec=1)
    hold(me)
    assert me.approval_wait(run_id="r1", wait=600).approval.status == "expired"


def test_fifty_votes_from_several_processes_with_one_no_always_block(database):
    with consensus_core.open(database) as me, ExitStack() as stack:
        assign(me, required_approvals=50)
        voters = [
            stack.enter_context(
                subprocess.Popen(
                    [sys.executable, "-c", VOTERS, database, str(n)], text=True, **PIPES
                )
            )
            for n in range(3)
        ]
        assert [each.stdout.readline() for each in voters] == ["\n"] * 3
        for vetoer in ("0", "25", "49"):
            hold(me, vetoer)
            for each in voters:
                print(vetoer, file=each.stdin, flush=True)
            assert "".join(each.stdout.readline() for each in voters).split() == ["NO"]
            decided = me.approval_wait(run_id=vetoer)
            assert (decided.decision, len(decided.approval.received_votes)) == ("BLOCK", 50)
        assert me.audit_verify().intact


def test_signed_in_the_approver_is_that_person_and_never_the_asker_or_a_service(me, team):
    assign(team.lead, participants=["lead", "member", "user", "bot", "merge-risk"], quorum=1)
    hold(team.member.as_service("Claude"))
    assert [name for name, client in vars(team).items() if client.waiting().approvals] == [
        "user",
        "lead",
    ]
    for client in (team.member, team.bot, team.lead.as_service("Claude"), team.watcher, team.admin):
        with pytest.raises(Forbidden):
            vote(client, "yes", "lead")
    counted = vote(team.lead, "yes", "user")
    assert (counted.approver, counted.asserted, counted.votes_required) == ("lead", False, 2)
    me.update_user(id="lead", login="chief")
    with pytest.raises((Conflict, Forbidden)):
        vote(team.lead, "yes", key="other")
    assert vote(team.user, "yes").effective_decision == "YES"
    assert (hold(team.member)["decision"], hold(team.bot)["decision"]) == ("ALLOW", "REQUIRE_HUMAN")


def test_an_approval_that_nobody_could_give_is_refused_at_once(team):
    assign(team.lead, participants=["lead", "member"], required_approvals=2)
    with pytest.raises(Conflict, match="leaves only 1"):
        hold(team.member)


def test_signed_in_an_agent_cannot_shed_its_suspension_or_borrow_a_name(me, team):
    job = team.lead.consensus_post_job(title="A").id
    assert team.bot.as_agent("rich").consensus_claim(job_id=job).agent_id == "bot"
    with pytest.raises(Forbidden, match="another agent"):
        team.bot.consensus_submit(job_id=job, agent_id="lead")
    me.agent_register(id="bot", name="Bot", kind="internal", scopes=[])
    me.agent_suspend(id="bot")
    assert guard(team.bot.as_service("new").as_agent("new"), "publish", {})["decision"] == "BLOCK"


def test_a_board_belongs_to_one_project(me, team):
    other = me.create_project(name="Other").id
    me.set_role(project=other, id="outsider", role="Owners")
    hold(team.member)
    with pytest.raises(Forbidden):
        hold(team.outsider)
    boards = {
        client.consensus_post_job(title="A").board_id for client in (team.member, team.outsider)
    }
    assert boards == {"default", f"default-{other}"}
    me.set_role(project=other, id="member", role="Members")
    with pytest.raises(Invalid, match="project is required"):
        hold(team.member, "r2", board="new")
    hold(team.member, "r2", board="other")
    assert [board.id for board in team.outsider.board_list().boards] == [
        f"default-{other}",
        "other",
    ]
    me.delete_project(project=other)
    assert (team.outsider.board_list().boards, me.board_get(id="other").board.project) == (
        (),
        other,
    )
