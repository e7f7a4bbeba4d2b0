"""Whoever asks a model gets the same masking, counting, budget and waits."""

import json
import random
from datetime import UTC, datetime, timedelta

import pytest

import consensus_core
from consensus_core.rules.runs.conversation import Request, Said
from support import keys
from support.commands import until
from support.councils import members
from support.governance import hold, node, workflow
from support.providers import KINDS, USAGE, Refusal, Reply, calls, passing_check
from support.runs import ended, pressed, printed, program, results

SHORT, OTHER = "key-of-15-chars", "sk-1234"
SHAPED = keys.generate(random.Random(2))["GitLab"]
GITHUB = "a-token-for-github"
SECRETS = (SHORT, OTHER, SHAPED, GITHUB)
LEAK = f"Use {' or '.join(SECRETS)} here."
SCHEMA = {
    "type": "object",
    "properties": {"stance": {"type": "string"}},
    "required": ["stance"],
    "additionalProperties": False,
}


def through_a_run(me, text):
    return pressed(me, "explain", llm="model", text=text).transcript or me.list_runs().runs[0].error


def through_a_council(me, text):
    return me.run_consensus(question=text, mode="quick").run.speeches


def through_a_workflow(me, text):
    flow = workflow(me, node("a", "agent", agentCount=1, systemPrompt=text, model="model"))
    return me.workflow_run(workflow_id=flow).cursor["a"]


def through_an_explanation(me, text):
    return me.audit_explain(audit_id=hold(me, run=text[:3])["audit_id"])


def through_check(me, _):
    return me.check_saved_llm(id="model")


WAYS = [through_a_run, through_a_council, through_a_workflow, through_an_explanation, through_check]


def shown(value):
    return json.dumps(consensus_core.to_wire(value))


@pytest.mark.parametrize("way", WAYS)
def test_no_secret_goes_to_a_model_or_comes_back(me, provider, way):
    me.create_llm(**provider.connection(key=SHORT))
    me.create_llm(**provider.connection(name="other", key=OTHER))
    me.destination_save(name="github", kind="github", url=provider.url, secret=GITHUB)
    vote = json.dumps({"vote": "YES", "risk": 0, "reason": LEAK})
    for provider.otherwise in (vote, Refusal(401, LEAK)):
        answer = shown(way(me, f"{provider.otherwise == vote} {LEAK}"))
        assert [each for each in SECRETS if each in answer + str(provider.requests)] == []
    assert "Use [secret] or [secret] or [secret] or [secret] here" in answer


def test_half_a_key_is_not_shown_while_the_rest_is_on_its_way(me, provider):
    me.create_llm(**provider.connection(key=SHORT))
    provider.will(Reply(f"It is {SHORT}, so.", trouble="stall", pieces=2))
    run = me.start_run(task="explain", text="Which?").id
    assert printed(me, run) == "It is"
    provider.let_go.set()
    assert [entry.text for entry in ended(me, run).transcript] == ["It is [secret], so."]


def test_a_model_cannot_write_the_mask_over_a_secret_in_a_plan_or_post_a_key(me, provider):
    me.create_llm(**provider.connection(key=SHORT))
    plan = me.create_plan(title="Keys", text=f"# Keys\n\nUse {SHAPED} on Friday.\n").id
    whole = {"Id": plan, "Revision": 1, "Text": "# Keys\n\nUse [secret] on Monday.\n"}
    around = {"Id": plan, "Revision": 1, "Edits": [{"Old": "Friday", "New": "Monday"}]}
    comment = {"Id": plan, "Text": f"Is it {SHORT}?"}
    provider.will(calls(("write_text", whole), ("write_text", around), thread=comment), "Done.")

    assert "edit around it" in results(pressed(me, "enhance", plan=plan))[0]

    read = me.read_plan(id=plan)
    assert read.text == f"# Keys\n\nUse {SHAPED} on Monday.\n"
    assert read.threads[0].replies[0].text == "Is it [secret]?"


@pytest.mark.parametrize("way", WAYS)
def test_each_way_is_counted_and_stops_at_the_daily_budget(me, model, way):
    model.otherwise = members() if way is through_a_council else "Fine."
    way(me, "Why?")
    spent = len(model.requests) * sum(USAGE)
    assert me.list_llms().llms[0].tokens_today == spent > 0

    me.update_llm(id="model", daily_tokens=spent)
    assert f"has used {spent} of its {spent} tokens for today" in shown(way(me, "And now?"))
    assert len(model.requests) * sum(USAGE) == spent


def test_a_program_that_counts_nothing_is_counted_by_a_guess(me):
    me.create_llm(**program("print('x' * 40_000)"))
    assert me.check_saved_llm(id="agent").ok
    assert 10_000 < me.list_llms().llms[0].tokens_today < 10_100


def test_a_waiting_run_says_until_when_and_stops_saying_so(me, model):
    model.will(Refusal(429, retry_after="600"))
    before = datetime.now(UTC)
    run = me.start_run(task="explain", text="Why?").id
    waiting = until(lambda: (now := me.list_runs().runs[0]).waiting_until and now)
    assert (waiting.status, waiting.standing) == ("running", "Waiting")
    assert waiting.waiting_reason == "the provider answered 429: slow down"
    assert before < waiting.waiting_until - timedelta(seconds=600) < datetime.now(UTC)
    me.stop_run(id=run)
    assert ended(me, run).standing == "Stopped"

    model.will(Refusal(429, retry_after="1"), Reply("So far so good", trouble="stall"))
    run = me.start_run(task="explain", text="Why?").id
    until(lambda: "So far" in me.read_run(id=run).run.output)
    assert me.read_run(id=run).run.standing == "Running"


def test_a_waiting_council_says_until_when_and_for_whom(me, model):
    model.otherwise = members()
    model.will(Refusal(429, retry_after="60"))
    council = me.run_consensus(question="Why?", mode="quick", wait=0).run.id
    waiting = until(lambda: (now := me.read_consensus_run(id=council).run).waiting_until and now)
    assert waiting.standing == "Waiting"
    assert waiting.waiting_reason in [
        f"for {seat.name}, the provider answered 429: slow down" for seat in waiting.members
    ]
    me.stop_consensus_run(id=council)
    assert me.read_consensus_run(id=council).run.standing == "Stopped"


def test_a_waiting_workflow_says_until_when_and_stops_saying_so(me, model):
    flow = workflow(me, node("a", "agent", agentCount=1), node("ask", "hitl", threshold=0))
    model.will(Refusal(429, retry_after="300"))
    run = me.workflow_run(workflow_id=flow, wait=0).id
    waiting = until(lambda: (now := me.workflow_runs().runs[0]).waiting_until and now)
    assert waiting.status == "running"
    assert waiting.waiting_reason.endswith(", the provider answered 429: slow down")
    assert me.workflow_cancel(run_id=run).waiting_until is None

    model.will(Refusal(429, retry_after="2"), "No verdict.")
    asking = me.workflow_run(workflow_id=flow)
    assert (asking.status, asking.waiting_until) == ("waiting", None)


def test_a_wait_that_would_outlast_the_time_that_is_left_fails_at_once(me, model):
    model.will(Refusal(429, retry_after="900"))
    assert "it asks us to wait 900 s" in shown(through_a_workflow(me, "Look."))


def ask(me, **fields):
    """Ask as an engine does."""
    world = me._backend._world  # noqa: SLF001
    connection = consensus_core.rules.runs.connections.new("llm", fields.pop("through"))
    return world.models.ask_once(connection, Request(messages=[Said("Well?")], **fields), 60)


@pytest.mark.parametrize("kind", KINDS)
def test_a_schema_is_sent_as_structured_output_and_dropped_once_if_refused(me, provider, kind):
    through = provider.connection(kind)
    provider.will('{"stance": "yes"}')
    assert ask(me, through=through, schema=SCHEMA) == '{"stance": "yes"}'
    sent = provider.requests[0]
    named = {"name": "answer", "schema": SCHEMA, "strict": True}
    field, value = {
        "openai-compatible": ("response_format", {"type": "json_schema", "json_schema": named}),
        "openai": ("text", {"format": {"type": "json_schema", **named}}),
        "anthropic": ("output_config", {"format": {"type": "json_schema", "schema": SCHEMA}}),
        "ollama": ("format", SCHEMA),
    }[kind]
    assert sent[field] == value

    for refusal in (Refusal(400, "not supported"), Refusal(500, "invalid JSON schema in format")):
        provider.will(refusal, "STANCE: yes")
        assert ask(me, through=through, schema=SCHEMA) == "STANCE: yes"
        assert [field in each for each in provider.requests[-2:]] == [True, False]

    for status, tries in ((400, 2), (401, 1)):
        provider.otherwise, provider.requests = Refusal(status, "no"), []
        with pytest.raises(consensus_core.Unavailable, match=f"{status}: no"):
            ask(me, through=through, schema=SCHEMA)
        assert len(provider.requests) == tries


@pytest.mark.parametrize("kind", ["openai", "openai-compatible"])
def test_a_schema_with_optional_keys_is_sent_but_not_as_strict(me, provider, kind):
    provider.will("{}")
    ask(me, through=provider.connection(kind), schema=SCHEMA | {"required": []})
    assert (provider.refused, '"strict": false' in json.dumps(provider.requests)) == ([], True)


def test_check_has_a_model_call_a_tool_and_needs_no_list_of_models(me, model):
    model.models = None
    model.will(*passing_check(), "ready", calls(waiting={}), Refusal(400, "bad second round"))
    assert me.check_saved_llm(id="model").result == "m answers and calls tools"
    assert "did not call the tool" in me.check_saved_llm(id="model").error
    assert "bad second round" in me.check_saved_llm(id="model").error


@pytest.mark.parametrize(
    ("answer", "error"),
    [
        (
            Refusal(401, "no."),
            "the provider answered 401: no. The provider does not accept the key.",
        ),
        (
            ("<!DOCTYPE html><html><title>Bad &amp; gone</title><p>x</html>", 502),
            "the provider answered 502: a web page titled “Bad & gone”",
        ),
        (
            ("<html>Sign in</html>", 200),
            "the address leads to a web page, and not to a model's API",
        ),
        (("", 308, {"Location": "/"}), "the provider answered 308: it sends us to another address"),
        (([{"error": {"message": "Bad key."}}], 400), "the provider answered 400: Bad key."),
    ],
)
def test_check_explains_a_failure(me, model, answer, error):
    model.will(answer)
    assert me.check_saved_llm(id="model").error == error


def test_check_starts_a_program(me):
    assert me.check_llm(**program("print('ready')")).ok
    failed = me.check_llm(**program("sys.exit(3)"))
    assert (failed.ok, failed.error.partition(".")[0]) == (False, "the program ended with code 3")
