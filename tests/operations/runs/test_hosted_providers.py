"""The rules of OpenAI, Anthropic and OpenRouter, which the stand-in keeps by a model's name."""

import re

import pytest

from consensus_core.rules.runs import connections
from support.governance import hold
from support.provider_rules import RETIRED, error
from support.providers import KEY, Refusal, calls
from support.runs import pressed

CHAT, RESPONSES = "/v1/chat/completions", "/v1/responses"


def two_rounds(me, provider):
    look = calls(list_plans={})
    look.text = "Let me look."
    provider.will(look, "Because.")
    run = pressed(me, "explain", text="Why?")
    assert (run.error, run.answer) == (None, "Because.")


@pytest.fixture
def own_host(monkeypatch):
    """Count the stand-in among OpenAI's own hosts."""
    monkeypatch.setattr(connections, "_OPENAI", re.compile(r"http://127\.0\.0\.1:"))


@pytest.mark.parametrize(("name", "replays"), [("gpt-6-sol", True), ("local", False)])
def test_responses_stores_nothing_and_gets_its_reasoning_back(me, provider, name, replays):
    me.create_llm(**provider.connection("openai", model=name, max_tokens=5))
    two_rounds(me, provider)
    second = provider.requests[1]
    assert (second["store"], {tool["strict"] for tool in second["tools"]}) == (False, {False})
    assert any(item.get("type") == "reasoning" for item in second["input"]) == replays


@pytest.mark.usefixtures("own_host")
def test_a_stored_connection_to_openai_uses_responses_unless_its_key_may_not(me, provider):
    me.create_llm(**provider.connection(model="gpt-5.6-terra"))
    two_rounds(me, provider)
    assert (provider.paths, provider.refused) == ([RESPONSES] * 2, [])

    me.update_llm(id="model", model="gpt-5.4", max_tokens=500)
    provider.will(Refusal(401, "Missing scopes: api.responses.write."))
    two_rounds(me, provider)
    assert (provider.paths[2:], provider.refused) == ([RESPONSES, CHAT, CHAT], [])


def test_behind_another_host_the_providers_own_words_are_followed(me, provider):
    me.create_llm(**provider.connection(model="gpt-6-sol"))
    two_rounds(me, provider)
    assert (provider.paths, len(provider.refused)) == ([RESPONSES] * 2, 1)

    me.update_llm(id="model", model="gpt-5.4", max_tokens=500)
    two_rounds(me, provider)
    assert provider.requests[-1]["max_completion_tokens"] == 500
    me.update_llm(id="model", model="m")
    two_rounds(me, provider)
    assert provider.requests[-1]["max_tokens"] == 500


@pytest.mark.parametrize(
    ("kind", "name", "mark"),
    [
        ("anthropic", "claude-fable-5-1", "signature"),
        ("openai-compatible", "anthropic/claude-fable-5.1", "signature"),
        ("openai-compatible", "google/gemini-3-pro", "reasoning.encrypted"),
        ("openai", "gpt-6-sol", "encrypted_content"),
    ],
)
def test_a_thinking_model_goes_on_after_it_outgrows_its_context(
    me, provider, folder, kind, name, mark
):
    me.create_llm(**provider.connection(kind, model=name, context=16_000))
    (folder / "long.txt").write_text(f"{'word ' * 12}\n" * 150)
    provider.will(*[calls(read={"Path": "long.txt"})] * 10, "Read.")

    run = pressed(me, "explain", text="Read it all.")

    assert (run.error, provider.refused) == (None, [])
    sent = list(map(str, provider.requests))
    first_cut = next(place for place, each in enumerate(sent) if "was dropped" in each)
    # Thinking goes back before the cut, and again from the turn after it.
    assert (mark in sent[first_cut - 1], mark in sent[first_cut + 1]) == (True, True)


def test_thinking_is_left_out_if_a_new_secret_changes_what_was_sent(me, provider):
    me.create_llm(**provider.connection("anthropic", model="claude-fable-5-1"))

    def add_key(_):
        me.create_llm(**provider.connection(name="new", key="not-yet-a-key"))
        return calls(list_plans={})

    provider.will(add_key, "Because.")
    run = pressed(me, "explain", text="Why not-yet-a-key?")
    assert (run.answer, len(provider.refused)) == ("Because.", 1)


def test_the_error_behind_openrouters_is_shown(me, model):
    about = {"raw": '{"error": {"message": "Corrupted signature."}}', "provider_name": "Google"}
    model.will(error(400, "Provider returned error", metadata=about))
    said = pressed(me, "explain", text="Why?").error
    assert said == "the provider answered 400: Google said: Corrupted signature."


@pytest.mark.parametrize(
    "answer",
    [
        error(429, "You exceeded your quota.", code="insufficient_quota"),
        (*error(500, "You exceeded it."), {"X-Should-Retry": "false"}),
        b'data: {"error": {"code": 402, "message": "You exceeded your credit."}}\n\n',
        (
            b'data: {"type": "response.failed", "response": {"error": '
            b'{"code": "context_length_exceeded", "message": "You exceeded the context."}}}\n\n'
        ),
    ],
)
def test_what_no_wait_would_mend_is_not_tried_again(me, provider, answer):
    me.create_llm(**provider.connection("openai"))
    provider.will(answer)
    assert "You exceeded" in pressed(me, "explain", text="Why?").error
    assert len(provider.requests) == 1


@pytest.mark.usefixtures("own_host")
def test_the_owner_of_a_retired_model_is_told_what_to_do(me, provider):
    advice = "choose another under Models, or with `consensus models choose model`"
    assert advice in me.create_llm(**provider.connection(model=RETIRED)).llm.warning
    assert pressed(me, "explain", text="Why?").error.endswith(advice)
    checked = me.check_saved_llm(id="model")
    assert (checked.error.endswith(advice), checked.models) == (True, ("m",))
    assert me.update_llm(id="model", model="m").llm.warning is None


def test_a_providers_models_are_listed_before_one_is_chosen(me, provider):
    provider.models = [{"id": "new"}, {"id": "gone", "lifecycle": "retired"}, {"id": "early"}]
    fields = provider.connection("anthropic", model="")
    assert me.list_provider_models(**fields).models == ("new", "early")
    me.create_llm(**provider.connection("ollama"))
    assert me.list_provider_models(id="model").models == ("m:latest",)


def test_a_key_in_the_environment_has_no_default_model_that_can_expire(me, provider, monkeypatch):
    decision = hold(me)["audit_id"]
    provider.models = [
        {"id": each} for each in ("claude-opus-9", "claude-haiku-9", "claude-haiku-8")
    ]
    monkeypatch.setenv("OPENAI_API_KEY", KEY)
    monkeypatch.setenv("OPENAI_BASE_URL", f"{provider.url}/v1")
    note = me.audit_explain(audit_id=decision).note
    assert ("set OPENAI_MODEL" in note, "claude-opus-9" in note, provider.requests) == (
        True,
        True,
        [],
    )
    monkeypatch.setenv("OPENAI_MODEL", RETIRED)
    assert me.audit_explain(audit_id=decision).note.endswith("choose another in OPENAI_MODEL")

    monkeypatch.setenv("ANTHROPIC_API_KEY", KEY)
    monkeypatch.setenv("ANTHROPIC_BASE_URL", provider.url)
    provider.will("It touches sign-in.")
    assert me.audit_explain(audit_id=decision).narrative == "It touches sign-in."
    assert provider.requests[0]["model"] == "claude-haiku-9"
