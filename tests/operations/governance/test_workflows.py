"""Workflows and their schedules."""

import json
import random
import subprocess
import sys
import threading
from contextlib import ExitStack
from datetime import UTC, datetime, timedelta
from zoneinfo import ZoneInfo

import pytest
from flask import Flask, request
from svix.webhooks import Webhook

import consensus_core
from consensus_core import Conflict, Forbidden, Invalid
from support import keys, servers
from support.commands import until
from support.councils import members
from support.governance import TOKEN, diff_of, github, made, making, node, vote, workflow

KEY = keys.generate(random.Random(2))["GitLab"]
DEPLOY = node("check", "guard", guardType="deployment")
ASK = node("ask", "hitl")
PROD, BROKEN = {"env": "prod"}, {"ci_passed": False}
ALLOWED, BLOCKED = (
    {"decision": "ALLOW", "skipped": []},
    {"decision": "BLOCK", "skipped": ["make"]},
)


def said(choice, risk=0.1):
    return (
        f"Well.\n```json\n{json.dumps({'vote': choice, 'risk': risk, 'reason': 'A {reason}'})}\n```"
    )


def ended(me, run):
    return until(lambda: (now := me.run_get(id=run).run)["completedAt"] and now)


@pytest.fixture
def receiver():
    """Takes webhooks, but holds each for as long as `free` is clear."""
    app = Flask(__name__)
    app.got, app.statuses, app.free = [], [], threading.Event()
    app.free.set()

    @app.post("/")
    def take():
        app.got.append((request.data, dict(request.headers)))
        app.free.wait()
        return "", app.statuses.pop(0) if app.statuses else 200

    with servers.in_thread(app) as app.url:
        yield app
        app.free.set()


def test_a_definition_is_checked_when_it_is_made(me):
    def doing(operation, **arguments):
        return node("a", "action", action="operation", operation=operation, arguments=arguments)

    for nodes, cause in [
        ([], "from 1 to 100 nodes"),
        ([ASK, ASK], "an id of its own"),
        ([node("a", "loop")], r"nodes\[0\].type must be one of trigger"),
        ([node("a", "guard", quorum=2)], "a: quorum must be from 0 to 1"),
        ([node("a", "guard", guardType="x")], "guardType must be one of"),
        ([node("a", "hitl", autoDecisionOnExpiry="ALLOW")], "must be one of BLOCK, REWRITE"),
        ([node("a", "group", children=[ASK])], "a group holds only"),
        ([node("a", "group", children=[making()], linkedGuardId="x")], "linkedGuardId"),
        ([making(requireFinalHumanApprovalYes=True)], "needs a hitl node"),
        (
            [making(title="{{ later.x }}"), node("later", "action")],
            "neither input nor an earlier node",
        ),
        ([node("a", "action", action="linear.assign_subtasks")], "must be one of noop"),
        ([node("a", "action", action="webhook", destination="http://x")], "no webhook destination"),
        ([node("a", "action", action="github.merge_pr")], "needs a github. trigger"),
        ([node("a", "guard", type="deployment")], "config has no type; it takes guardType"),
        ([making(title="{{ input.envs[0] }}")], "a placeholder must be written"),
        ([DEPLOY, node("a", "agent"), making()], "no guard before it weighs the votes of a"),
        ([node("a", "group", children=[DEPLOY, making()])], "would not wait for check"),
        ([doing("explode")], "no such operation"),
        ([doing("create_plan", Titel="A")], "takes no Titel"),
        ([doing("reply")], "needs Id"),
        ([doing("human.approve")], "not for workflows"),
        ([doing("mint_token")], "not for workflows"),
        ([doing("workflow.run", workflowId="{{ input.id }}")], "must be written out"),
    ]:
        with pytest.raises(Invalid, match=cause):
            workflow(me, *nodes)
    with pytest.raises(Invalid, match="there are github_pr_merge_guard and plan_review"):
        me.workflow_create(name="w", definition={}, template_id="linear_task_decomp")
    assert me.workflow_list().workflows == ()


def test_an_action_runs_only_if_guards_or_people_allow_it(me):
    for nodes, given, answer, result in [
        ([DEPLOY, ASK, making()], {}, None, ALLOWED),
        ([DEPLOY, making()], BROKEN, None, BLOCKED),
        ([DEPLOY, making()], PROD, None, BLOCKED | {"decision": "REWRITE"}),
        ([DEPLOY, making(requireGuardPass=False)], BROKEN, None, BLOCKED | {"skipped": []}),
        ([DEPLOY, ASK, making()], PROD, "yes", ALLOWED),
        ([DEPLOY, ASK, making()], BROKEN, "yes", ALLOWED),
        ([DEPLOY, ASK, making(requireGuardPass=True)], BROKEN, None, BLOCKED),
        ([DEPLOY, ASK, making(requireGuardPass=False)], PROD, "no", BLOCKED),
        ([DEPLOY, ASK, making(requireFinalHumanApprovalYes=True)], {}, "no", BLOCKED),
        ([DEPLOY, node("ask", "hitl", threshold=0.2), making()], {}, "yes", ALLOWED),
        ([DEPLOY, ASK, DEPLOY | {"id": "again"}, making()], BROKEN, "yes", BLOCKED),
    ]:
        before, run = made(me), me.workflow_run(workflow_id=workflow(me, *nodes), input=given)
        assert run.status == ("waiting" if answer else "completed")
        assert not answer or vote(me, answer, run=run.id).resume_status == "completed"
        assert (nodes, me.run_get(id=run.id).run["result"], made(me) - before) == (
            nodes,
            result,
            not result["skipped"],
        )


def test_an_approval_that_expires_or_is_cancelled_stops_the_run(me):
    hurried = workflow(me, DEPLOY, node("ask", "hitl", timeoutSec=1, requiredVotes=2), making())
    late = me.workflow_run(workflow_id=hurried, input=PROD)
    cancelled = me.workflow_run(workflow_id=workflow(me, DEPLOY, ASK, making()), input=PROD)
    assert me.workflow_cancel(run_id=cancelled.id).status == "cancelled"
    with pytest.raises(Conflict, match="no approval is pending"):
        vote(me, "yes", run=cancelled.id)
    run = ended(me, late.id)
    assert (run["result"], run["cursor"]["ask"]["approvers"], made(me)) == (
        BLOCKED,
        ["system:hitl-timeout"],
        0,
    )


def test_outputs_flow_on_secrets_are_masked_and_a_failed_action_fails_the_run(me):
    reading = node(
        "read",
        "action",
        action="operation",
        operation="read_plan",
        arguments={"Id": "{{ make.answer.Plan.Id }}"},
    )
    flow = workflow(
        me, making(title="For {{ input.who }}"), reading, making("next", "{{ input.missing }}")
    )
    run = me.workflow_run(workflow_id=flow, input={"who": "Ann", "key": KEY})
    assert (run.status, run.result) == (
        "failed",
        {"nodeId": "next", "error": "there is no input.missing"},
    )
    assert run.cursor["read"]["answer"]["Plan"]["Title"] == "For Ann"
    assert KEY not in json.dumps(me.call("run.get", {"id": run.id}))


def test_a_workflow_has_its_authors_rights_and_stays_in_its_project(me, team):
    foreign = me.create_plan(title="A", project=me.create_project(name="Other").id).id
    reading = node(
        "a",
        "action",
        action="operation",
        operation="read_plan",
        arguments={"Id": "{{ input.plan }}"},
    )
    settings = node("a", "action", action="operation", operation="read_settings")
    assert me.workflow_run(workflow_id=workflow(team.member, settings)).status == "failed"
    assert (
        team.bot.workflow_run(workflow_id=workflow(me, reading), input={"plan": foreign}).status
        == "failed"
    )
    me.destination_save(name="hook", kind="webhook", url="http://127.0.0.1:1", projects=["Other"])
    for author, config in [
        (team.member, node("a", "action", action="webhook", destination="hook")),
        (team.lead, node("a", "action", action="webhook", destination="hook")),
        (team.lead, node("a", "agent")),
    ]:
        with pytest.raises(Forbidden):
            workflow(author, config)


def test_whoever_starts_a_run_is_the_asker_in_the_runs_that_it_starts(team):
    inner = {"workflowId": workflow(team.lead, node("ask", "hitl", threshold=0))}
    outer = workflow(
        team.lead,
        node("a", "action", action="operation", operation="workflow.run", arguments=inner),
    )
    held = team.member.workflow_run(workflow_id=outer).cursor["a"]["answer"]["id"]
    with pytest.raises(Forbidden, match="you asked for this"):
        vote(team.member, "yes", run=held)


def test_reviewers_are_weighed_and_an_unreadable_one_is_no_yes(me, provider):
    me.create_llm(**provider.connection())
    group = node(
        "all",
        "group",
        children=[node("a", "agent", agentCount=2), node("b", "agent", agentCount=1)],
    )
    flow = workflow(me, group, node("check", "guard", quorum=0.6, consensusCost=0.5), making())
    for answers, decision in [
        ([said("yes"), said("YES"), said("NO", 0.9)], "ALLOW"),
        ([said("YES"), said("NO"), said("NO")], "REQUIRE_HUMAN"),
        ([said("YES"), said("YES"), "Looks good to me"], "REQUIRE_HUMAN"),
        ([said("YES"), said("YES"), said("NO") + said("YES")], "REQUIRE_HUMAN"),
        ([said("REWRITE", 0.9)] * 3, "REWRITE"),
        ([said("REWRITE", 0.9), said("REWRITE", 0.9), said("NO", 0.9)], "BLOCK"),
    ]:
        provider.will(*answers)
        assert (answers, me.workflow_run(workflow_id=flow).result["decision"]) == (
            answers,
            decision,
        )
    provider.otherwise = said("YES")
    assert me.workflow_run(workflow_id=flow, input={"toolInput": KEY}).result == BLOCKED
    assert KEY not in str(provider.requests)
    assert (made(me), me.consensus_ledger().balances) == (1, {"user": 996.5})


def test_a_webhook_is_signed_tried_again_and_fails_the_run_if_refused(me, receiver):
    secret = me.destination_save(name="hook", kind="webhook", url=receiver.url).secret
    flow = workflow(
        me,
        node("tell", "action", action="webhook", destination="hook", body={"n": "{{ input.n }}"}),
    )
    receiver.statuses = [503, 200, 302]
    assert me.workflow_run(workflow_id=flow, input={"n": 7}).status == "completed"
    Webhook(secret).verify(*receiver.got[1])
    assert json.loads(receiver.got[1][0])["data"] == {"n": 7}
    assert me.workflow_run(workflow_id=flow, input={"n": 8}).result["error"] == "hook answered 302"
    assert secret not in str(me.call("destination_list")) + str(me.call("audit.search"))


def test_after_a_crash_a_run_goes_on_from_its_checkpoint(database, receiver, short_grace):
    with consensus_core.open(database) as me:
        me.destination_save(name="hook", kind="webhook", url=receiver.url)
        flow = workflow(
            me,
            making(),
            node("tell", "action", action="webhook", destination="hook"),
            making("z", "Last"),
        )
    receiver.free.clear()
    start = "import sys, consensus_core; consensus_core.open(sys.argv[1]).workflow_run(workflow_id=sys.argv[2])"
    with subprocess.Popen([sys.executable, "-c", start, database, flow]) as doomed:
        until(lambda: receiver.got)
        doomed.kill()
    receiver.free.set()
    with consensus_core.open(database) as me:
        assert ended(me, me.workflow_runs().runs[0].id)["status"] == "completed"
        assert (made(me), made(me, "Last")) == (1, 1)
    first, second = (headers["Webhook-Id"] for _, headers in receiver.got)
    assert first == second


def test_an_agent_that_is_suspended_in_the_middle_of_a_run_takes_no_later_action(me, receiver):
    me.destination_save(name="hook", kind="webhook", url=receiver.url)
    me.agent_register(id="bot", name="Bot", kind="internal", scopes=[])
    flow = workflow(me, node("tell", "action", action="webhook", destination="hook"), making())
    receiver.free.clear()
    run = me.as_agent("bot").workflow_run(workflow_id=flow, wait=0)
    until(lambda: receiver.got)
    me.agent_suspend(id="bot")
    receiver.free.set()
    assert ended(me, run.id)["result"] == {"decision": "BLOCK", "skipped": ["make"]}


def test_a_cut_off_action_that_is_now_forbidden_is_not_repeated(database, receiver, short_grace):
    with consensus_core.open(database) as me:
        me.destination_save(name="hook", kind="webhook", url=receiver.url)
        me.agent_register(id="user", name="User", kind="internal", scopes=[])
        flow = workflow(me, node("tell", "action", action="webhook", destination="hook"))
    receiver.free.clear()
    start = "import sys, consensus_core; consensus_core.open(sys.argv[1]).workflow_run(workflow_id=sys.argv[2])"
    with subprocess.Popen([sys.executable, "-c", start, database, flow]) as doomed:
        until(lambda: receiver.got)
        with consensus_core.home(database=database, resume=False) as me:
            me.agent_suspend(id="user")
        doomed.kill()
    receiver.free.set()
    with consensus_core.open(database) as me:
        error = ended(me, me.workflow_runs().runs[0].id)["result"]["error"]
    assert error.endswith("check whether it was done. The agent user is suspended")
    assert len(receiver.got) == 1


def test_the_pull_request_template_merges_only_the_commit_that_was_approved(me):
    with github() as pull:
        me.destination_save(name="github", kind="github", url=pull.url, secret=TOKEN)
        flow = me.workflow_create(name="PR", definition={}, template_id="template-github-pr").id

        def run(repo="shop/app"):
            return me.workflow_run(workflow_id=flow, input={"repo": repo, "number": 7})

        assert run("shop/..").result["error"] == "repo must be written as owner/name"
        pull.checks = ["success"] * 100 + [None]
        assert run().result == {
            "decision": "BLOCK",
            "skipped": ["merge_action"],
        }
        pull.checks, pull.diff = ["skipped"], diff_of("auth.py", "DAYS = 7")
        held, pull.sha = run(), "d" * 40
        assert vote(me, "yes", run=held.id).resume_status == "failed"
        assert "409: Head branch was modified" in me.run_get(id=held.id).run["result"]["error"]
        first, second = run(), run()
        assert pull.merges == []
        assert [vote(me, "yes", run=each.id).resume_status for each in (first, second)] == [
            "completed"
        ] * 2
        assert pull.merges == [{"sha": "d" * 40, "merge_method": "merge"}]


def test_the_plan_template_has_a_council_review_it_unless_it_holds_a_secret(me, plan, provider):
    me.create_llm(**provider.connection())
    provider.otherwise = members()
    flow = me.workflow_create(name="Review", definition={}, template_id="plan_review").id
    leaky = me.create_plan(title="Leaky", text=f"Use {KEY}").id
    assert (me.workflow_run(workflow_id=flow, input={"plan": leaky}).status, provider.requests) == (
        "waiting",
        [],
    )
    run = me.workflow_run(workflow_id=flow, input={"plan": plan})
    assert (run.result, bool(run.cursor["council"]["verdict"])) == (ALLOWED, True)
    assert [each.plan.id for each in me.waiting().reviews] == [plan]


def test_cron_takes_ranges_lists_names_and_time_zones(me):
    flow = workflow(me, making())
    schedule = me.cron_register(
        workflow_id=flow, cron_expression="15,45 9-10 * * SAT", timezone="Asia/Kathmandu"
    )
    first = schedule.next_run_at.astimezone(ZoneInfo("Asia/Kathmandu"))
    assert (first.weekday(), first.hour in (9, 10), first.minute in (15, 45)) == (5, True, True)
    yearly = me.cron_register(workflow_id=flow, cron_expression="@yearly")
    for expression, zone in (
        ("61 * * * *", "UTC"),
        ("0 0 30 2 *", "UTC"),
        ("* * *", "UTC"),
        ("@daily", "../x"),
    ):
        with pytest.raises(Invalid):
            me.cron_register(workflow_id=flow, cron_expression=expression, timezone=zone)
    assert me.cron_list().schedules == (yearly,)
    me.cron_remove(workflow_id=flow)
    assert me.cron_list().schedules == ()


def test_each_firing_happens_once_however_many_look_and_none_is_caught_up(database, skip_ahead):
    start = datetime.now(UTC) + timedelta(hours=2)
    with consensus_core.open(database) as me:
        daily = f"{start.minute} {start.hour} * * *"
        due = me.cron_register(
            workflow_id=workflow(me, making()), cron_expression=daily, timezone="UTC"
        ).next_run_at
    skip_ahead(seconds=(due - datetime.now(UTC)).total_seconds() - 0.5)
    with ExitStack() as stack:
        me, *_ = (stack.enter_context(consensus_core.open(database)) for _ in range(4))
        ended(me, until(lambda: me.workflow_runs().runs)[0].id)
    skip_ahead(days=3, hours=1)
    with consensus_core.open(database) as me:
        until(lambda: me.audit_search(query="type:CRON_SKIPPED").count)
        assert (made(me), len(me.workflow_runs().runs)) == (1, 1)
        assert me.cron_list().schedules[0].next_run_at == due + timedelta(days=4)


def test_a_schedule_ends_with_its_setters_role(me, team, skip_ahead):
    team.member.cron_register(workflow_id=workflow(team.lead, making()), cron_expression="@hourly")
    me.set_role(project="Default", id="member", role="Watchers")
    skip_ahead(hours=1)
    with consensus_core.home():
        until(lambda: not me.cron_list().schedules[0].enabled)
    assert me.workflow_runs().runs == ()
