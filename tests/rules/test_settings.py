import pytest

from consensus_core import Forbidden, Invalid
from consensus_core.rules import settings
from consensus_core.rules.access.clerk import ClerkSession, Person
from consensus_core.rules.settings import ClerkSettings, OwnerSettings, Settings
from consensus_core.rules.wire import to_wire

WITH_SECRET = Settings(clerk=ClerkSettings(webhook_secret="whsec_abcd"))


@pytest.mark.parametrize(
    ("given", "expected"),
    [
        ({"Port": 0, "Name": None}, Settings(port=0)),
        ({"Owner": {"Display": "Ada"}}, Settings(owner=OwnerSettings(name="user", display="Ada"))),
        ({"Clerk": {"WebhookSecret": "whsec_abcd"}}, WITH_SECRET),
        ({"TrustedProxies": ["10.0.0.0/8"]}, Settings(trusted_proxies=("10.0.0.0/8",))),
        ({"Llms": [{"Name": "x"}]}, Settings()),
    ],
)
def test_the_given_fields_replace_and_the_others_stay(given, expected):
    assert settings.changed(Settings(), given) == expected


def test_a_secret_is_masked_when_read_and_kept_when_the_mask_is_written_back():
    shown = to_wire(settings.masked(WITH_SECRET))
    assert "whsec_" not in str(shown)
    assert settings.changed(WITH_SECRET, shown) == WITH_SECRET


def test_null_switches_clerk_off():
    assert settings.masked(settings.changed(WITH_SECRET, {"Clerk": None})) == Settings()


@pytest.mark.parametrize(
    ("given", "cause"),
    [
        ({}, "no setting was given"),
        ({"Prot": 1}, "Prot is not one of"),
        ({"Port": "80"}, "Port must be an integer"),
        ({"Port": 65536}, "Port must be from 0 to 65535"),
        ({"Name": " "}, "Name is required"),
        ({"Url": "https://a.test/plans"}, "Url must be an address with no path"),
        ({"Searxng": "a.test"}, "Searxng must be"),
        ({"AllowedHosts": ["a.test:80"]}, "no scheme or port"),
        ({"TrustedProxies": ["proxy"]}, "not proxy"),
        ({"States": []}, "at least one state"),
        ({"Owner": {"Name": "a b"}}, "Owner.Name must be"),
        ({"Owner": {"Display": ""}}, "Owner.Display is required"),
        *(
            ({"Clerk": {key: "x"}}, f"Clerk.{key} must be")
            for key in ("PublishableKey", "WebhookSecret", "AdminEmail", "Pricing")
        ),
    ],
)
def test_a_bad_setting_is_refused_by_name(given, cause):
    with pytest.raises(Invalid, match=cause):
        settings.changed(Settings(), given)


@pytest.mark.parametrize(
    "fields",
    [
        {"scope": "Public"},
        {"require_token": True},
        {"url": "https://a.test"},
        {"allowed_hosts": ("a.test",)},
        {"trusted_proxies": ("10.0.0.1",)},
    ],
)
def test_any_sign_of_other_callers_ends_the_trust_in_bare_requests_from_the_next_start(fields):
    assert Settings().trusts_requests
    assert not Settings(**fields).trusts_requests
    assert settings.needs_restart(Settings(), Settings(**fields))


def test_naming_the_administrator_needs_no_restart_and_no_clerk():
    named = settings.with_administrator(Settings(), "ada@a.test")
    assert (named.admin_email, named.clerk_api) == ("ada@a.test", None)
    assert not settings.needs_restart(Settings(), named)


def test_the_host_of_the_url_is_allowed():
    assert Settings(url="https://Plans.test:8443/", allowed_hosts=("B.test",)).hosts == (
        "b.test",
        "plans.test",
    )


def test_going_public_through_clerk_needs_the_host_licence():
    user, host = (ClerkSession(Person("user_1", None, None), plan, 0) for plan in ("User", "Host"))
    local, public = Settings(), Settings(scope="Public")
    for old, session in ((local, host), (local, None), (public, user)):
        settings.check_scope(old, public, session)
    with pytest.raises(Forbidden, match="Host licence"):
        settings.check_scope(local, public, user)
