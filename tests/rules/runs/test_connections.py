import pytest

from consensus_core import Invalid
from consensus_core.rules.errors import Unavailable
from consensus_core.rules.runs import connections
from consensus_core.rules.runs.views import Llm
from consensus_core.rules.wire import to_wire

KEYED = connections.new("llm", {"kind": "anthropic", "name": "Main", "model": "m", "key": "k3y"})


@pytest.mark.parametrize(
    ("given", "name", "context"),
    [
        ({}, "claude-cli", 200_000),
        ({"kind": "ollama", "model": " org/qwen3:8b "}, "ollama-org-qwen3:8b", 32_768),
        (
            {"kind": "openai-compatible", "model": "m", "url": "http://a.test:1/v1"},
            "openai-m",
            32_768,
        ),
    ],
)
def test_a_new_connection_has_the_defaults_of_its_kind(given, name, context):
    made = connections.new("llm", given)
    assert (made.name, made.context, made.timeout, made.rounds) == (name, context, 1800, 30)


@pytest.mark.parametrize(
    ("given", "key"),
    [
        ({"key": " "}, "k3y"),
        ({"key": "new"}, "new"),
        ({"key_set": False}, ""),
        ({"kind": "ollama", "model": "m"}, ""),
    ],
)
def test_a_blank_key_keeps_the_old_one_but_another_provider_never_gets_it(given, key):
    after = connections.changed(KEYED, given)
    assert (after.key, after.name) == (key, "Main")


@pytest.mark.parametrize("arguments", ["-p 'a b'", ["-p", "a b"]])
def test_arguments_are_a_list_or_a_quoted_line(arguments):
    assert connections.new("llm", {"arguments": arguments}).arguments == ("-p", "a b")


@pytest.mark.parametrize(
    ("given", "cause"),
    [
        ({"name": "my model"}, "Name must be"),
        ({"kind": "command"}, "Command is required"),
        ({"model": ""}, "Model is required"),
        ({"model": "--help"}, "Model must be"),
        ({"url": "https://me:pw@a.test"}, "Url must be"),
        ({"url": "https://a.test?key=1"}, "Url must be"),
        ({"url": "https://a.test:65536"}, "Url must be"),
        ({"key": "a b"}, "Key must be"),
        ({"key_env": "sk-abc"}, "not the key itself"),
        ({"retries": 11}, "Retries must be from 0 to 10"),
    ],
)
def test_a_bad_field_is_refused_and_takes_no_default(given, cause):
    with pytest.raises(Invalid, match=cause):
        connections.changed(KEYED, given)


@pytest.mark.parametrize(
    ("other_id", "name", "cause"), [("llm", "B", "same Id"), ("b", "MAIN", "has the Name")]
)
def test_connections_have_distinct_ids_and_names(other_id, name, cause):
    connections.check_distinct([KEYED, connections.new("b", {})])
    with pytest.raises(Invalid, match=cause):
        connections.check_distinct([KEYED, connections.new(other_id, {"name": name})])


def test_the_details_are_for_the_owner_and_the_key_for_nobody():
    public, whole = (
        to_wire(Llm.of(KEYED, "Main by root", None, detailed=each)) for each in (False, True)
    )
    assert public.keys() == {"Id", "Name", "Kind", "Model", "Speaker", "Running"}
    assert whole["KeySet"] is True
    assert "k3y" not in str(whole)


@pytest.mark.parametrize(("name", "found"), [("llm", KEYED), ("MAIN", KEYED), ("other", None)])
def test_a_connection_is_found_by_its_id_or_its_name_in_any_case(name, found):
    assert connections.lookup([KEYED], name) == found


@pytest.mark.parametrize(
    ("url", "protocol", "is_azure"),
    [
        ("https://api.openai.com/v1", "openai", False),
        ("https://EU.api.openai.com/v1/", "openai", False),
        ("https://shop.openai.azure.com/openai/v1", "openai-compatible", True),
        ("https://api.openai.com.example.test/v1", "openai-compatible", False),
        ("https://example.test/api.openai.com/v1", "openai-compatible", False),
    ],
)
def test_openais_and_azures_hosts_are_known_by_their_names(url, protocol, is_azure):
    stored = connections.new("llm", {"kind": "openai-compatible", "model": "m", "url": url})
    assert (connections.protocol(stored), connections.is_azure(url)) == (protocol, is_azure)


def test_a_retired_model_is_warned_of_with_the_place_to_choose_another():
    retired = {
        "id": "openai",
        "name": "Main",
        "kind": "openai",
        "model": "gpt-5-mini",
        "url": "https://api.openai.com/v1",
    }
    assert "`consensus models choose Main`" in connections.warning(
        connections.Connection(**retired)
    )
    assert "in OPENAI_MODEL" in connections.warning(
        connections.Connection(**retired, key_env="OPENAI_API_KEY")
    )
    assert connections.warning(KEYED) is None


def test_the_newest_small_model_is_chosen_or_else_one_is_asked_for():
    assert connections.with_model_from(KEYED, ["big", "haiku-2", "haiku-1"]).model == "haiku-2"
    with pytest.raises(Unavailable, match=r"set LLM_MODEL .* offers big, bigger"):
        connections.with_model_from(KEYED, ["big", "bigger"])


@pytest.mark.parametrize(
    ("held", "wanted"), [({"key": "k3y"}, "Key"), ({"key_env": "MY_KEY"}, "KeyEnv")]
)
def test_a_key_does_not_follow_a_connection_to_a_new_address(held, wanted):
    before = connections.new("llm", {"kind": "anthropic", "model": "m", **held})
    with pytest.raises(Invalid, match=f"{wanted} is required"):
        connections.changed(before, {"url": "https://other.test"})
