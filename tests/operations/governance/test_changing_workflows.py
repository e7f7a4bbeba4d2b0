"""Changing workflows, schedules and destinations, and what is said of how a run ended."""

import json
import random

import pytest

import consensus_core
from consensus_core import Conflict, Forbidden, Invalid, NotFound
from support import keys
from support.commands import until
from support.governance import TOKEN, assign, diff_of, github, made, making, node, vote, workflow

KEY = keys.generate(random.Random(4))["GitLab"]
ASK = node("ask", "hitl", threshold=0)
PULL = {"repo": "shop/app", "number": 7}


def test_an_approval_has_the_boards_time_unless_its_node_gives_one(me):
    assign(me, timeout_sec=3600)
    runs = [
        me.workflow_run(workflow_id=workflow(me, node("ask", "hitl", threshold=0, **own)))
        for own in ({}, {"timeoutSec": 900})
    ]
    assert [me.run_get(id=run.id).approvals[0].timeout_sec for run in runs] == [3600, 900]


def test_a_cancelled_run_did_not_run_out_of_time(me):
    run = me.workflow_run(workflow_id=workflow(me, ASK))
    me.workflow_cancel(run_id=run.id)
    assert me.approval_wait(run_id=run.id).reason == "Its run was stopped with 0 of 1 answers"


def test_nobody_is_asked_about_a_merge_that_cannot_be_and_a_refused_one_says_so(me):
    with github() as pull:
        me.destination_save(name="github", kind="github", url=pull.url, secret=TOKEN)
        flow = me.workflow_create(name="PR", definition={}, template_id="github_pr_merge_guard").id
        pull.checks = ["failure"]
        run = me.workflow_run(workflow_id=flow, input=PULL)
        assert (run.status, me.waiting().approvals) == ("completed", ())
        pull.checks, pull.diff = ["success"], diff_of("auth.py", "DAYS = 7")
        run, pull.sha = me.workflow_run(workflow_id=flow, input=PULL), "d" * 40
        told = vote(me, "yes", run=run.id).summary
    assert told.startswith("Approved. “Merge” failed: GitHub answered 409: Head branch was")


def test_a_schedule_keeps_its_input_and_zone_and_its_run_names_workflow_and_plan(me, skip_ahead):
    flow, plan = workflow(me, ASK), me.create_plan(title="Cache").id
    given = {"plan": plan, "key": KEY}
    me.cron_register(
        workflow_id=flow, cron_expression="@yearly", timezone="Asia/Tokyo", input=given
    )
    moved = me.cron_register(workflow_id=flow, cron_expression="@hourly")
    assert (moved.timezone, moved.shown_input["plan"]) == ("Asia/Tokyo", plan)
    assert KEY not in json.dumps([me.call("cron.list"), me.call("audit.search")])
    skip_ahead(seconds=(moved.next_run_at - me.audit_search().events[-1].at).total_seconds())
    with consensus_core.home():
        (held,) = until(lambda: me.waiting().approvals)
    assert held.why == (
        "The workflow “w”, on a schedule that User set, asks to go on with the plan “Cache”"
    )
    assert (
        me.cron_register(workflow_id=flow, cron_expression="@daily", input={}).shown_input is None
    )


def test_a_masked_input_written_back_keeps_its_secret_for_whoever_gave_it(me, team, skip_ahead):
    flow = workflow(me, making(title="{{ input.key }} {{ input.n }}"))
    times = {"workflow_id": flow, "cron_expression": "@hourly"}
    shown = me.cron_register(**times, input={"key": KEY, "n": 1}).shown_input
    with pytest.raises(Invalid, match="type it again"):
        team.member.cron_register(**times, input=shown | {"n": 2})
    due = me.cron_register(**times, input=shown | {"n": 2}).next_run_at
    skip_ahead(seconds=(due - me.audit_search().events[-1].at).total_seconds())
    with consensus_core.home():
        until(lambda: made(me, f"{KEY} 2"))


def test_an_edit_waits_for_unfinished_runs_and_old_runs_keep_their_steps(me):
    flow = workflow(me, ASK, making(title=KEY))
    run = me.workflow_run(workflow_id=flow)
    shown = me.workflow_list().workflows[0].definition["nodes"]
    assert me.workflow_update(workflow_id=flow, name="Ship", nodes=shown).version == 1
    with pytest.raises(Conflict, match="unfinished"):
        me.workflow_update(workflow_id=flow, nodes=shown[1:])
    with pytest.raises(Conflict, match="unfinished"):
        me.workflow_delete(workflow_id=flow)
    vote(me, "no", run=run.id)
    assert me.workflow_update(workflow_id=flow, nodes=shown[1:], version=1).version == 2
    with pytest.raises(Conflict, match="has changed"):
        me.workflow_update(workflow_id=flow, nodes=shown, version=1)
    second = me.workflow_run(workflow_id=flow)
    assert made(me, KEY) == 1
    me.cron_register(workflow_id=flow, cron_expression="@yearly")
    me.workflow_delete(workflow_id=flow)
    assert (me.workflow_list().workflows, me.cron_list().schedules) == ((), ())
    kept = [me.run_get(id=each.id).workflow.definition["nodes"] for each in (run, second)]
    assert kept == [shown, shown[1:]]
    for gone in (flow, f"{flow}@1"):
        with pytest.raises(NotFound):
            me.workflow_run(workflow_id=gone)


def test_an_edit_borrows_neither_the_authors_rights_nor_their_secrets(me, team):
    flow = workflow(me, making(title=KEY))
    shown = me.workflow_list().workflows[0].definition["nodes"]
    with pytest.raises(Forbidden):
        team.member.workflow_update(workflow_id=flow, name="Mine")
    with pytest.raises(Invalid, match="type it again"):
        team.lead.workflow_update(workflow_id=flow, nodes=[ASK, *shown])
    settings = node("a", "action", action="operation", operation="read_settings")
    team.lead.workflow_update(workflow_id=flow, nodes=[settings])
    assert me.workflow_run(workflow_id=flow).status == "failed"


def test_an_edit_cannot_make_a_workflow_start_itself(me):
    def starting(flow):
        arguments = {"workflowId": flow}
        return node(
            "a", "action", action="operation", operation="workflow.run", arguments=arguments
        )

    first = workflow(me, making())
    second = workflow(me, node("all", "group", children=[starting(first)]))
    for started in (first, second):
        with pytest.raises(Invalid, match="would start itself"):
            me.workflow_update(workflow_id=first, nodes=[starting(started)])


def test_a_destination_saved_again_keeps_its_address_and_its_token_stays_there(me):
    with github() as pull, github() as other:
        place = {"name": "github", "kind": "github"}
        first = me.destination_save(**place, url=pull.url, secret=TOKEN, projects=["Default"])
        for again in ({"secret": TOKEN}, {}, {"url": pull.url}):
            assert me.destination_save(**place, **again) == first
        with pytest.raises(Invalid) as refused:
            me.destination_save(**place, url=other.url)
        assert refused.value.plain == "the address has changed, so type the token again"
        flow = me.workflow_create(name="PR", definition={}, template_id="github_pr_merge_guard").id
        me.workflow_run(workflow_id=flow, input=PULL)
        assert (len(pull.merges), other.merges) == (1, [])


def test_a_webhook_that_moves_gets_a_new_secret_and_a_token_never_becomes_one(me):
    hook = {"name": "hook", "kind": "webhook", "keep_secret": True}
    first = me.destination_save(**hook, url="http://127.0.0.1:1/a").secret
    assert me.destination_save(**hook).secret is None
    assert me.destination_save(**hook, url="http://127.0.0.1:1/b").secret not in (None, first)
    with pytest.raises(Invalid, match="must be a token"):
        me.destination_save(name="hook", kind="github", url="http://127.0.0.1:1/b")


def test_a_connections_key_never_goes_to_a_changed_address(me, provider):
    me.create_llm(**provider.connection())
    me.create_llm(**provider.connection(name="second", key="", key_env="SHOP_KEY"))
    moved = f"{provider.url}/elsewhere"
    settings = me.call("read_settings")["Settings"]
    settings["Llms"][0]["Url"] = moved
    for change in (
        lambda: me.update_llm(id="model", url=moved, key=" "),
        lambda: me.check_saved_llm(id="model", url=moved),
        lambda: me.call("write_settings", {"Llms": settings["Llms"]}),
        lambda: me.update_llm(id="second", url=moved),
    ):
        with pytest.raises(Invalid, match="since Url changes"):
            change()
    assert provider.headers == []
    assert me.update_llm(id="model", url=moved, key="typed-again").llm.url == moved
    assert not me.update_llm(id="model", url=provider.url, key_set=False).llm.key_set
