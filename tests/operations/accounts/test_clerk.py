import json
import time
from itertools import permutations

import pytest

import consensus_core
from consensus_core import Invalid
from support.clerk import new_key, signed
from support.commands import until


@pytest.fixture
def server(serve, clerk):
    return serve(Clerk=clerk.settings)


def me_by(server, token):
    return server.http.get("/api/me", headers={"Authorization": f"Bearer {token}"})


def logins(me):
    return [user.login for user in me.list_users().users][1:]


def event(kind, at, name="dev", **fields):
    address = {
        "id": "e1",
        "email_address": f"{name}@example.com",
        "verification": {"status": "verified"},
    }
    user = {
        "id": f"user_{name}",
        "email_addresses": [address],
        "primary_email_address_id": "e1",
        **fields,
    }
    membership = {
        "public_user_data": {
            "user_id": f"user_{name}",
            "identifier": f"{name}@example.com",
            **fields,
        }
    }
    return {
        "type": kind,
        "timestamp": at * 1000,
        "data": user if kind.startswith("user") else membership,
    }


def deliver(server, sent, message="m", **signing):
    body = sent if isinstance(sent, str) else json.dumps(sent)
    return server.http.post(
        "/api/clerk/webhook", content=body, headers=signed(body, message, **signing)
    )


def test_anyone_learns_how_to_sign_in_but_not_the_secret(server, clerk):
    assert server.http.get("/api/clerk").json() == {
        "On": True,
        "Required": True,
        "PublishableKey": clerk.settings["PublishableKey"],
        "FrontendApi": clerk.issuer,
        "Pricing": None,
    }


def test_first_sight_links_by_email_or_makes_an_account(server, clerk):
    invited = server.me.create_user(type="user", login="dev", email="Known@example.com").id
    assert me_by(server, clerk.token("known")).json()["Account"]["Id"] == invited
    for _ in range(2):
        account = me_by(server, clerk.token(first="Dee", last="Vee", azp=server.url)).json()[
            "Account"
        ]
        assert (account["Login"], account["Display"], account["Clerk"]) == (
            "dev-2",
            "Dee Vee",
            True,
        )
    assert me_by(server, clerk.token("a+b")).json()["Me"]["Name"] == "a-b"
    assert me_by(server, clerk.token("nameless", email=None)).status_code == 401
    assert (logins(server.me), clerk.fetches) == (["dev", "dev-2", "a-b"], 1)


def test_a_token_that_is_wrong_in_any_way_gets_401(server, clerk):
    wrong = {
        "expired": clerk.token(exp=time.time() - 70),
        "with no end": clerk.token(exp=None),
        "early": clerk.token(nbf=time.time() + 300),
        "unsigned": clerk.token(algorithm="none"),
        "with a shared secret": clerk.token(algorithm="HS256", key="k" * 32),
        "by another key": clerk.token(key=new_key()),
        "by an unknown key": clerk.token(kid="other", key=new_key()),
        "by another issuer": clerk.token(iss="https://other.example"),
        "for another site": clerk.token(azp="https://other.example"),
        "pending": clerk.token(sts="pending"),
        "of nobody": clerk.token(sub=None),
        "garbled": "a.b.c",
    }
    assert {how: me_by(server, token).json() for how, token in wrong.items()} == {
        how: {"Error": "sign in"} for how in wrong
    }
    assert logins(server.me) == []
    assert me_by(server, clerk.token(exp=time.time() - 30)).status_code == 200


def test_a_rotated_key_is_fetched_and_the_old_one_dropped(server, clerk):
    old = clerk.token()
    assert me_by(server, old).status_code == 200
    clerk.keys = {"second": new_key()}
    until(lambda: me_by(server, clerk.token(kid="second")).is_success)
    assert (me_by(server, old).status_code, clerk.fetches) == (401, 2)


@pytest.mark.parametrize("failure", [(500, ""), (200, "<html>"), (200, '{"keys": []}'), "down"])
def test_keys_that_cannot_be_fetched_give_503(server, clerk, failure):
    clerk.failure = failure
    if failure == "down":
        clerk.shutdown()
        clerk.socket.close()
    assert (me_by(server, clerk.token()).status_code, logins(server.me)) == (503, [])


def test_keys_are_not_asked_for_again_before_clerk_allows(server, clerk):
    clerk.failure = (429, "")
    assert [me_by(server, clerk.token()).status_code for _ in range(3)] == [503] * 3
    assert clerk.fetches == 1


def test_a_role_asks_for_its_licence_of_sessions_but_not_of_tokens(server, clerk):
    me = server.me
    me.create_user(type="user", login="dev", email="dev@example.com")
    me.set_role(project="Default", id="dev", role="Members")
    licensed = clerk.token(
        license={"Plan": "Host", "Until": 1}, org_license={"Plan": "User", "Until": "2999-01-01"}
    )
    assert server.http.post("/session", json={"Token": licensed}).status_code == 200
    with consensus_core.connect(server.url, token=licensed) as dev:
        token = dev.mint_token(id="dev", name="laptop").token

    refused = me_by(server, clerk.token(license={"Plan": "User", "Until": "2001-01-01"}))
    assert (refused.status_code, refused.json()) == (
        401,
        {"Error": "license", "Plan": "User", "Has": None},
    )
    assert server.http.get("/api/me").json()["Error"] == "license"
    assert me_by(server, token).status_code == 200
    with pytest.raises(Invalid) as too_low:
        me.set_role(project="Default", id="dev", role="Owners")
    assert too_low.value.extra == {"Plan": "User"}
    me.set_role(project="Default", id="dev", role="Watchers")
    assert me_by(server, clerk.token()).status_code == 200


def test_the_first_host_becomes_the_administrator(server, clerk):
    hosts = [
        me_by(server, clerk.token(name, license="Host")).json()["Admin"] for name in ("one", "two")
    ]
    assert hosts == [True, False]
    assert me_by(server, clerk.token("one", license="User")).json() == {
        "Error": "license",
        "Plan": "Host",
        "Has": "User",
    }


def test_the_environment_can_name_the_administrator(server, clerk, monkeypatch):
    monkeypatch.setenv("CONSENSUS_ADMIN", "two@example.com")
    assert [
        me_by(server, clerk.token(name, license="Host")).json()["Admin"] for name in ("one", "two")
    ] == [False, True]


def test_on_a_local_server_a_session_is_the_owner_and_needs_host_to_go_public(serve, clerk):
    server = serve(Scope="Local", Clerk=clerk.settings)
    with consensus_core.connect(server.url, token=clerk.token(license="User")) as session:
        assert session.me().me.type == "owner"
        with pytest.raises(consensus_core.Forbidden) as refusal:
            session.write_settings(scope="Public")
    assert refusal.value.extra == {"Plan": "Host"}


def test_the_webhook_takes_only_what_was_just_signed(server):
    created = event("user.created", 1)
    refused = [
        deliver(server, created, secret="whsec_b3RoZXI="),
        deliver(server, created, age=400),
        server.http.post("/api/clerk/webhook", json=created),
        deliver(server, "not JSON"),
    ]
    assert ([each.status_code for each in refused], logins(server.me)) == ([401, 401, 401, 400], [])
    assert deliver(server, {"type": "session.ended"}).json()["Handled"] == "session.ended"
    assert deliver(server, created).json() == {"Handled": "user.created", "Line": "saved dev"}
    server.me.delete_user(id="dev")
    assert (deliver(server, created).status_code, logins(server.me)) == (200, [])


def test_an_unverified_address_takes_over_no_account(server):
    server.me.create_user(type="user", login="dev", email="dev@example.com")
    sent = event("user.created", 1)
    sent["data"]["email_addresses"][0]["verification"]["status"] = "unverified"
    deliver(server, sent)
    assert [user.clerk for user in server.me.list_users().users] == [False, False]


def test_a_removed_person_is_not_brought_back_by_a_token_from_before(server, clerk):
    token = clerk.token()
    assert me_by(server, token).status_code == 200
    deliver(server, event("organizationMembership.deleted", time.time()))
    assert (me_by(server, token).status_code, logins(server.me)) == (401, [])


@pytest.mark.parametrize(
    ("last", "displays"),
    [
        ([], ["New"]),
        (["user.deleted"], []),
        (["organizationMembership.deleted"], []),
        (["organizationMembership.deleted", "organizationMembership.created"], ["New"]),
    ],
)
def test_events_in_any_order_and_repeated_end_the_same(last, displays):
    kinds = [("user.created", "Old"), ("user.updated", "New"), *((kind, "New") for kind in last)]
    with consensus_core.open() as me:
        for number, order in enumerate(permutations(enumerate(kinds, start=1))):
            for at, (kind, first) in order * 2:
                me.follow_clerk(
                    event=event(kind, at, f"p{number}", first_name=first), message=f"m{at}"
                )
            assert [
                user.display for user in me.list_users().users if user.login == f"p{number}"
            ] == displays, order
