"""Each HTTP kind, against a server that speaks its provider's format."""

import json
import socket
from datetime import UTC, datetime, timedelta
from email.utils import format_datetime

import pytest

import consensus_core
from support import everything
from support.providers import KEY, KINDS, USAGE, Refusal, Reply, calls, passing_check
from support.runs import ended, pressed, printed, results


@pytest.fixture(params=KINDS)
def kind(request, me, provider):
    me.create_llm(**provider.connection(request.param))
    return request.param


def explain(me):
    return pressed(me, "explain", text="Why?")


def sent_results(kind, request):
    """Find the results in a request, checking that each follows its own call."""
    if kind == "openai":
        asked = [each["call_id"] for each in request["input"] if "arguments" in each]
        given = [each for each in request["input"] if "output" in each]
        assert [each["call_id"] for each in given] == asked
        return [each["output"] for each in given]
    *_, turn, last = messages = request["messages"]
    if kind == "anthropic":
        asked = [block["id"] for block in turn["content"] if block["type"] == "tool_use"]
        assert [block["tool_use_id"] for block in last["content"]] == asked
        return [block["content"] for block in last["content"]]
    asked, given = messages[1]["tool_calls"], messages[2:]
    if kind == "ollama":
        assert [m["tool_name"] for m in given] == [each["function"]["name"] for each in asked]
    else:
        assert [m["tool_call_id"] for m in given] == [each["id"] for each in asked]
    return [message["content"] for message in given]


def test_a_model_takes_its_turn_through_tools(me, plan, thread, provider, kind):
    suggestion = {"Id": plan, "Thread": thread, "Edits": [{"Old": "five", "New": "ten\u2028十"}]}
    turn = calls(read_plan={"Id": plan}, reply=suggestion)
    turn.text = "Let me look."
    provider.will(turn, "I suggested\u2028ten 十.")

    run = pressed(me, "answer", plan=plan)

    assert (run.status, run.note, run.rounds, run.answer) == (
        "done",
        None,
        2,
        "I suggested\u2028ten 十.",
    )
    assert [entry.kind for entry in run.transcript] == ["text", "call", "call", "answer"]
    assert (run.usage.prompt, run.usage.answer) == (2 * USAGE[0], 2 * USAGE[1])
    assert run.output_length == len(run.output)
    assert sent_results(kind, provider.requests[1]) == results(run)
    reply = me.read_plan(id=plan).threads[0].replies[-1]
    assert (reply.speaker, reply.token, reply.edits[0].new) == (
        "model by user",
        "Answer run",
        "ten\u2028十",
    )
    header, value = (
        ("X-Api-Key", KEY) if kind == "anthropic" else ("Authorization", f"Bearer {KEY}")
    )
    assert provider.headers[0][header] == value


@pytest.mark.parametrize(
    ("trouble", "note"),
    [
        (Refusal(429), "The provider answered 429: slow down; trying again in 0.0 s."),
        (Refusal(500, "oops", retry_after=None), "The provider answered 500: oops; trying again"),
        (Reply("Half of this is lost", trouble="cut"), "The stream was cut"),
        (Reply("Half of this is lost", trouble="torn", pieces=2), "The stream was cut"),
        (Reply("Half of this is lost", trouble="error"), "in mid-answer: Overloaded"),
        (Reply("Half of this is lost", trouble="stall"), "sent nothing for 1 s"),
    ],
    ids=["429", "500", "cut", "torn", "error", "stall"],
)
def test_a_passing_failure_is_tried_again(me, provider, kind, trouble, note):
    if "sent nothing" in note:
        me.update_llm(id="model", stall=1)
    provider.will(trouble, "Because.")

    run = explain(me)

    assert (run.status, run.transcript[-1].text) == ("done", "Because.")
    assert note in run.transcript[0].text
    assert "Half" not in run.output
    assert provider.requests[0] == provider.requests[1]


def test_a_call_in_a_cut_stream_is_not_made(me, plan, provider, kind):
    me.update_llm(id="model", retries=0)
    comment = calls(thread={"Id": plan, "Text": "Twice?"})
    comment.trouble, comment.pieces = "cut", -3 if kind == "openai-compatible" else -1
    provider.will(calls(read_plan={"Id": plan}), comment)

    run = pressed(me, "answer", plan=plan)

    assert (run.status, run.error) == ("failed", "the stream was cut")
    assert me.read_plan(id=plan).threads == ()
    assert run.usage.prompt >= USAGE[0]


def test_retries_run_out_and_a_refusal_is_not_retried(me, provider, kind):
    me.update_llm(id="model", retries=2)
    provider.will(*[Refusal(503, "busy")] * 3, Refusal(401, f"bad key {KEY}"))
    assert explain(me).error == "the provider answered 503: busy (tried 3 times)"
    assert explain(me).error == "the provider answered 401: bad key [secret]"
    assert len(provider.requests) == 4


def test_retry_after_is_honoured_and_stop_ends_the_wait(me, model):
    in_ten_minutes = format_datetime(datetime.now(UTC) + timedelta(minutes=10), usegmt=True)
    for retry_after, wait in (("120", "in 120.0 s"), (in_ten_minutes, "again in 5")):
        model.will(Refusal(429, retry_after=retry_after))
        run = me.start_run(task="explain", text="Why?").id
        assert wait in printed(me, run)
        me.stop_run(id=run)
        assert ended(me, run).status == "stopped"
    assert len(model.requests) == 2
    model.will(Refusal(429, retry_after="86400"))
    assert explain(me).error.endswith("it asks us to wait 86400 s")


def test_words_show_as_they_come_and_stop_breaks_off_the_request(me, provider, kind):
    provider.will(Reply("So far so good", trouble="stall"))
    run = me.start_run(task="explain", text="Why?").id
    assert printed(me, run).startswith("So far")

    me.stop_run(id=run)

    me.delete_run(id=ended(me, run).id)  # which is refused while its process still holds it
    assert len(provider.requests) == 1


def test_the_timeout_covers_the_whole_run(me, model):
    me.update_llm(id="model", timeout=1)
    model.will(Reply("So far", trouble="stall"))
    run = explain(me)
    assert (run.status, run.error) == ("failed", "timed out after 1 s")


def test_after_its_rounds_a_model_must_answer(me, provider, kind):
    me.update_llm(id="model", rounds=1)
    provider.will(calls(list_plans={}), "That is all.", calls(list_plans={}), "")
    assert explain(me).transcript[-1].nudged
    last = provider.requests[-1]
    assert last.get("tool_choice", last["tools"]) in ("none", {"type": "none"}, [])
    assert explain(me).error == "the model gave no answer"


def test_an_answer_that_hit_its_limit_is_not_done(me, provider, kind):
    provider.will(Reply("It is bec", too_long=True))
    run = explain(me)
    assert (run.status, run.output) == ("failed", "It is bec")
    assert "cut short" in run.error


@pytest.mark.parametrize("kind", KINDS[:3], indirect=True)
def test_malformed_arguments_go_back_as_an_error(me, plan, provider, kind):
    bad = [("thread", '{"Id": "pln'), ("thread", "[1]"), ("read", {"Path": 5}), ("resolve", {})]
    provider.will(calls(*bad), "Sorry.")

    run = pressed(me, "answer", plan=plan)

    errors = ["is not valid JSON", "must be a JSON object", "Path must be a string", "no such tool"]
    assert all(error in result for error, result in zip(errors, results(run), strict=True))
    assert sent_results(kind, provider.requests[1]) == results(run)
    sent = provider.requests[1]
    assert '{\\"Id\\": \\"pln' not in json.dumps(sent.get("input") or sent["messages"][1])


def test_a_missing_revision_is_not_filled_in(me, plan, model):
    model.will(calls(write_text={"Id": plan, "Text": "Gone."}), "Done.")
    assert "Revision" in results(pressed(me, "enhance", plan=plan))[0]
    assert me.read_plan(id=plan).revision == 1


def test_check_names_what_is_wrong(me, provider, kind):
    provider.will(*passing_check())
    checked = me.check_saved_llm(id="model")
    assert (checked.ok, checked.models[0].partition(":")[0]) == (True, "m")
    provider.script.clear()
    provider.will(Refusal(404, "no model other"))
    assert "no model other" in me.check_saved_llm(id="model", model="other").error
    with socket.socket() as unused:
        unused.bind(("127.0.0.1", 0))
        closed = f"http://127.0.0.1:{unused.getsockname()[1]}"
        assert "cannot reach" in me.check_llm(**provider.connection(kind, url=closed)).error
    assert "404" in me.check_saved_llm(id="model", url=f"{provider.url}/wrong", key=KEY).error


def test_check_refuses_an_ollama_model_without_tools(me, provider):
    provider.capabilities = ["completion"]
    assert me.check_llm(**provider.connection("ollama")).error == "m cannot call tools"


def test_a_key_is_used_but_never_shown(me, plan, model, folder, monkeypatch, caplog):
    monkeypatch.setenv("SHOP_KEY", other := "from-the-environment-" + "8" * 12)
    me.create_llm(**model.connection(name="second", key="", key_env="SHOP_KEY"))
    me.update_llm(id="model", key="", context=64_000)
    me.write_settings(settings=me.read_settings().settings)
    (folder / "keys.txt").write_text(f"{KEY} {other}")
    caplog.set_level("DEBUG")
    for name, key in (("model", KEY), ("second", other)):
        model.will(calls(read={"Path": "keys.txt"}), f"It is {key}.")
        run = pressed(me, "explain", llm=name, text="Which keys?")
        assert model.headers[-1]["Authorization"] == f"Bearer {key}"
        shown = [me.list_llms(), me.read_settings(), run, everything(me)[:3], model.requests]
        assert key not in json.dumps(consensus_core.to_wire(shown)) + caplog.text
    assert [each.key_set for each in me.list_llms().llms] == [True, False]
    assert not me.update_llm(id="model", key_set=False).llm.key_set
    monkeypatch.delenv("SHOP_KEY")
    assert "no key in SHOP_KEY" in me.check_saved_llm(id="second").error


@pytest.mark.parametrize(
    ("content", "finish", "after", "outcome"),
    [
        (
            [{"type": "thinking", "thinking": []}, {"type": "text", "text": "Hi."}],
            "stop",
            "",
            "Hi.",
        ),
        ("Half", "error", "", "the provider failed in mid-answer"),
        ("Half", "content_filter", "", "the provider's content filter ended the answer"),
        ("Half", None, 'error: {"message": "full"}\n\n', "in mid-answer"),
    ],
)
def test_other_servers_ways_with_chat_completions(me, model, content, finish, after, outcome):
    me.update_llm(id="model", retries=0)
    chunk = json.dumps({"choices": [{"delta": {"content": content}, "finish_reason": finish}]})
    model.will(f"data: {chunk}\n\n{after}data: [DONE]\n\n".encode())
    run = explain(me)
    assert outcome in (run.error or run.answer)


def test_a_long_complaint_is_not_cut_inside_a_key(me, model):
    model.will(Refusal(401, "x " * 240 + KEY))
    assert KEY[:8] not in explain(me).error
