import pytest

from consensus_core import Invalid, Unauthorized
from consensus_core.rules.access.callers import Credentials, Delegation, identify, service_name
from consensus_core.rules.access.clerk import ClerkSession, Person
from support.values import ACCOUNTS, account, as_run, caller, token

KNOWN = [*ACCOUNTS, account("ada", clerk_id="user_1")]
MANDATE = Delegation(account="member", project="prj", starter="other")


def session(clerk_id):
    return ClerkSession(Person(clerk_id, None, None), None, 0)


@pytest.mark.parametrize(
    ("credentials", "matched", "speaker", "vouched_for"),
    [
        (Credentials(), None, "root", False),
        (Credentials(service="Claude", session="stale"), None, "Claude by root", False),
        (Credentials(clerk=session("user_1")), None, "root", False),
        (Credentials(token="t", service="Claude"), token("member"), "Claude by member", True),
        (Credentials(token="t", service="Other"), as_run("member").token, "Model by member", True),
        (Credentials(stranger=True, clerk=session("user_1")), None, "ada", True),
        (Credentials(service="Workflow", mandate=MANDATE), None, "Workflow by member", True),
    ],
)
def test_credentials_say_who_calls(credentials, matched, speaker, vouched_for):
    found = identify(credentials, KNOWN, matched)
    assert (found.speaker, found.is_vouched_for) == (speaker, vouched_for)


@pytest.mark.parametrize(
    ("credentials", "cause"),
    [
        (Credentials(token="revoked"), "unknown token"),
        (Credentials(token=""), "unknown token"),
        (Credentials(stranger=True), "sign in"),
        (Credentials(stranger=True, clerk=session("user_2")), "sign in"),
    ],
)
def test_a_bad_token_or_a_stranger_is_never_taken_for_the_owner(credentials, cause):
    with pytest.raises(Unauthorized, match=cause):
        identify(credentials, KNOWN, None)


def test_a_token_comes_before_a_cookie():
    assert Credentials(token="token", session="cookie").secret == "token"
    assert Credentials(session="cookie").secret == "cookie"


@pytest.mark.parametrize(
    "limited", [as_run("root"), identify(Credentials(mandate=MANDATE), KNOWN, None)]
)
def test_a_run_and_a_workflow_stay_in_their_project(limited):
    assert (limited.reaches("prj"), limited.reaches("another")) == (True, False)
    assert caller("member").reaches("another")


def test_a_service_name_is_trimmed():
    assert service_name(" qwen3.5:8b-q ") == "qwen3.5:8b-q"


@pytest.mark.parametrize("name", ["", "my agent", "a_b", "a" * 41])
def test_a_bad_service_name_is_refused_and_not_ignored(name):
    with pytest.raises(Invalid, match="service name is not valid"):
        service_name(name)
