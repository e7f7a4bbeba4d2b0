import pytest

from consensus_core import Invalid
from consensus_core.rules.access import tokens
from support.values import NOW, later, token


def test_a_secret_is_kept_as_its_sha256():
    assert (
        tokens.digest("abc") == "ba7816bf8f01cfea414140de5dae2223b00361a396177a9cb410ff61f20015ad"
    )


@pytest.mark.parametrize(("expires", "live"), [(None, True), (later(1), True), (NOW, False)])
def test_a_token_ends_at_its_time(expires, live):
    assert token("ada", expires=expires).is_live(NOW) is live


@pytest.mark.parametrize(
    ("fields", "noted"),
    [
        ({}, True),
        ({"last_used": later(-301)}, True),
        ({"last_used": later(-10)}, False),
        ({"kind": "session"}, False),
    ],
)
def test_not_every_use_of_a_token_is_written_down(fields, noted):
    assert token("ada", **fields).use_is_news(NOW) is noted


@pytest.mark.parametrize(
    ("name", "cause"),
    [(" ", "Name must be"), ("a/b", "Name must be"), (" ci ", "named ci already")],
)
def test_a_tokens_name_is_plain_and_its_own(name, cause):
    held = [token("ada", name="ci")]
    assert tokens.new_name(" ci: main ", held) == "ci: main"
    with pytest.raises(Invalid, match=cause):
        tokens.new_name(name, held)


@pytest.mark.parametrize("name", [".", ".."])
def test_a_name_that_could_not_stand_in_an_address_is_refused(name):
    with pytest.raises(Invalid, match="more than dots"):
        tokens.new_name(name, [])
