import attrs
import pytest

from consensus_core import Conflict, Forbidden, Invalid
from consensus_core.rules.governance.workflows.destinations import (
    Destination,
    checked,
    find,
    kept_secret,
)
from consensus_core.rules.secrets import UNREADABLE

HOOK = Destination(
    name="chat", kind="webhook", url="https://chat.test/in", secret="whsec_abcd", projects=("prj",)
)


@pytest.mark.parametrize(
    ("fields", "cause"),
    [
        ({"name": "a b"}, "name must be"),
        ({"url": "ftp://chat.test"}, "url must be an http"),
        ({"secret": "plain"}, "must be whsec_"),
        ({"kind": "github", "secret": ""}, "secret must be a token"),
    ],
)
def test_a_destination_needs_a_plain_name_an_address_and_a_secret(fields, cause):
    with pytest.raises(Invalid, match=cause):
        checked(attrs.evolve(HOOK, **fields))


def test_a_workflow_reaches_only_a_destination_of_that_kind_that_is_open_to_its_project():
    assert find([checked(HOOK)], "chat", "webhook", "prj") == HOOK
    with pytest.raises(Invalid, match="no github destination is named chat"):
        find([HOOK], "chat", "github", "prj")
    with pytest.raises(Forbidden, match="limited to other projects"):
        find([HOOK], "chat", "webhook", "another")


def test_a_stored_secret_is_kept_only_for_the_address_that_it_was_given_for():
    moved = attrs.evolve(HOOK, url="https://elsewhere.test/in")
    assert kept_secret(HOOK, attrs.evolve(HOOK, secret="")) == HOOK.secret
    assert kept_secret(None, HOOK) == ""
    assert kept_secret(HOOK, moved) == ""
    with pytest.raises(Invalid, match="the stored token is only for the old address"):
        kept_secret(attrs.evolve(HOOK, kind="github"), attrs.evolve(moved, kind="github"))


def test_a_destination_whose_secret_cannot_be_decrypted_is_not_used():
    with pytest.raises(Conflict, match="no key to decrypt"):
        find([attrs.evolve(HOOK, secret=UNREADABLE)], "chat", "webhook", "prj")
