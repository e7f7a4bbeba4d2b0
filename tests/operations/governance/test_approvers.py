"""Who may answer on a board, as its accounts and roles change."""

import json
import sqlite3
from contextlib import closing
from importlib import import_module

import pytest
import sqlalchemy
from alembic.migration import MigrationContext
from alembic.operations import Operations

import consensus_core
from consensus_core import Conflict, Forbidden, Invalid
from support import teams
from support.governance import assign, guard, hold, making, node, vote, workflow

ASK = node("ask", "hitl", threshold=0)


def waiting(team):
    return [name for name, client in vars(team).items() if client.waiting().approvals]


@pytest.mark.parametrize("argument", ["approvers", "participants"])
def test_a_list_is_read_as_a_list_and_a_misspelt_login_is_refused(me, team, argument):
    with pytest.raises(Invalid, match="nobody has the login membr; the nearest is member"):
        assign(me, **{argument: ["lead", "membr"]})
    assert me.policy_list() == ()
    assert assign(me, **{argument: ["lead, member"]}).participants == ("lead", "member")
    hold(team.bot)
    assert waiting(team) == ["lead", "member"]


def test_a_misspelt_login_is_refused_with_a_weight_too(me, team):
    with pytest.raises(Invalid, match="the nearest is member"):
        assign(me, participants=[{"id": "membr", "weight": 2}])


def test_an_approver_who_could_not_answer_is_refused(me, team):
    for login, cause in {
        "zed": "nobody has the login zed$",
        "watcher": "is a Watcher",
        "bot": "is a Service account",
        "outsider": "has no role",
    }.items():
        with pytest.raises(Invalid, match=cause):
            assign(me, approvers=[login])


def test_a_rename_is_followed_and_the_old_login_inherits_nothing(me, team):
    assign(me, approvers=["member"])
    hold(team.bot)
    me.update_user(id="member", login="mia")
    me.update_user(id="lead", login="member")
    assert me.policy_list()[0].participants == me.board_get(id="b").board.approvers == ("mia",)
    with pytest.raises(Forbidden, match="for mia to decide"):
        vote(team.lead, "yes")
    assert vote(team.member, "yes").effective_decision == "YES"


@pytest.mark.parametrize(
    ("change", "why"),
    [
        (lambda me: me.delete_user(id="admin"), "admin's account was deleted"),
        (lambda me: me.set_role(project="Default", id="admin", role="Watchers"), "is a Watcher"),
        (lambda me: assign(me, participants=["zed"]), "zed has no account"),
    ],
)
def test_a_board_with_no_approver_left_holds_for_its_owners_and_says_so(me, team, change, why):
    me.set_role(project="Default", id="admin", role="Members")
    assign(me, approvers=["admin"])
    hold(team.bot, "before")
    change(me)
    notice = hold(team.bot, "after")["hitl"]["notice"]
    assert (why in notice, "Owners decide" in notice) == (True, True)
    assert me.policy_list()[0].notice == notice
    assert [each.approval.notice for each in team.lead.waiting().approvals] == [notice] * 2
    assert team.member.waiting().approvals == ()
    for run in ("before", "after"):
        with pytest.raises(Forbidden, match="for user, lead to decide"):
            vote(team.member, "yes", run=run)
        assert vote(team.lead, "yes", run=run).effective_decision == "YES"


def test_the_names_of_evaluators_and_agents_are_no_approvers(me, team):
    me.agent_register(id="builder", name="Builder", kind="internal", scopes=[])
    assert assign(me, participants=["merge-risk", "builder", "bot", "security"]).notice is None
    hold(team.bot)
    assert waiting(team) == ["user", "lead", "member"]


def test_a_lone_owner_is_told_why_nobody_can_answer_and_the_advice_works(me):
    owner = me.acting_as(consensus_core.Credentials(token=teams.token_for(me, "user", "own")))
    run = owner.workflow_run(workflow_id=workflow(owner, ASK))
    assert run.notice == (
        "Nobody can answer this. User asked for it, and nobody approves their own request. "
        "Make another person an Owner or Member of the project, or have a Service account ask instead."
    )
    assert run.notice in owner.approval_wait(run_id=run.id, wait=0).reason
    inbox = owner.waiting()
    assert (inbox.count, [each.approval.notice for each in inbox.approval_warnings]) == (
        0,
        [run.notice],
    )
    team = teams.gather(me)
    assert owner.waiting().approval_warnings == ()
    assert owner.approval_wait(run_id=run.id, wait=0).approval.notice is None
    assert vote(team.member, "yes", run=run.id).resume_status == "completed"


def test_where_nobody_signs_in_the_lone_owner_answers(me):
    assert me.workflow_run(workflow_id=workflow(me, ASK)).notice is None


def test_an_approval_that_loses_an_approver_says_that_it_cannot_be_finished(me, team):
    assign(me, approvers=["lead", "member"], quorum=1)
    hold(team.bot)
    vote(team.lead, "yes")
    me.delete_user(id="member")
    held = team.bot.approval_wait(run_id="r1", wait=0)
    assert (held.decision, held.approval.notice) == (
        "REQUIRE_HUMAN",
        (
            "Not every approver of this board can answer: member's account was deleted. "
            "This needs 2 answers, and only 1 can be given. Name another approver in the board's policy."
        ),
    )


def test_a_policy_from_an_older_format_follows_a_rename(home):
    with consensus_core.home() as me:
        teams.gather(me)
        assign(me, approvers=["member"])
    with closing(sqlite3.connect(home / "consensus.db")) as db, db:
        board = json.loads(db.execute("SELECT body FROM governed").fetchone()[0])
        del board["policy"]["account_ids"]
        db.execute("UPDATE governed SET body = ?", [json.dumps(board)])
    migrate(home / "consensus.db", "0015_approver_accounts")
    with consensus_core.home() as me:
        me.update_user(id="member", login="mia")
        assert me.policy_list()[0].participants == ("mia",)


def test_a_note_reaches_whoever_asked_with_its_secrets_masked(me):
    hold(me)
    with pytest.raises(Invalid) as refused:
        me.human_approve(run_id="r1", reply_text="no", idempotency_key="k", note="x" * 501)
    assert refused.value.plain == "a note must have 1 to 500 characters"
    note = "Not with password=" + "tr0ub4dor33"
    counted = me.human_approve(run_id="r1", reply_text="no", idempotency_key="k", note=note)
    assert counted.summary == "Blocked."
    told = me.approval_wait(run_id="r1").reason
    assert told.startswith("human said NO (“Not with password=[masked")
    assert hold(me)["reason"].startswith(told)


def test_block_above_a_risk_blocks_and_asks_nobody(me):
    assign(me, risk_threshold=0.5)
    assert guard(me, "deployment", {"env": "prod"})["decision"] == "REQUIRE_HUMAN"
    assign(me, block_above_risk=0.5)
    decided = [guard(me, "deployment", {"env": env})["decision"] for env in ("prod", "dev")]
    assert decided == ["BLOCK", "ALLOW"]
    check = node("check", "guard", guardType="deployment")
    flow = workflow(me, check, ASK, making(requireGuardPass=False))
    run = me.workflow_run(workflow_id=flow, input={"env": "prod"})
    assert run.result == {"decision": "BLOCK", "skipped": ["make"]}


def test_a_board_is_made_once_and_its_policy_removed(me):
    assert me.board_create(id=" b ").id == "b"
    with pytest.raises(Conflict, match="named b already"):
        me.board_create(id="b")
    assign(me)
    me.policy_remove(board_id="b")
    assert me.policy_list() == ()


def test_an_agent_is_changed_and_removed(me):
    me.agent_register(id="bot", name="Bot", kind="internal", scopes=[])
    assert me.agent_update(id="bot", scopes=["deployment"]).name == "Bot"
    assert guard(me.as_agent("bot"), "publish", {})["decision"] == "BLOCK"
    me.agent_remove(id="bot")
    assert guard(me.as_agent("bot"), "publish", {})["decision"] == "ALLOW"


def migrate(file, name):
    """Run one migration by itself."""
    module = import_module(f"consensus_core.adapters.sql.migrations.versions.{name}")
    engine = sqlalchemy.create_engine(f"sqlite:///{file}")
    with engine.begin() as connection, Operations.context(MigrationContext.configure(connection)):
        module.upgrade()
    engine.dispose()
