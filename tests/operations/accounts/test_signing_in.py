import json
from concurrent.futures import ThreadPoolExecutor

import pytest
from websockets.exceptions import ConnectionClosed, InvalidStatus
from websockets.sync.client import connect as open_socket

import consensus_core
from consensus_core import Unauthorized, Unavailable
from consensus_web import create_app
from support import servers, teams


def sign_in(server, login="user"):
    return server.http.post(
        "/session", json={"Token": teams.secret_of(server.me.invite(id=login).link)}
    )


@pytest.mark.parametrize(
    "settings",
    [{}, {"Scope": "Local", "RequireToken": True}, {"Scope": "Local", "Url": "https://a.example"}],
)
def test_a_link_becomes_a_guarded_cookie_until_sign_out(serve, settings):
    server = serve(**settings)
    assert server.http.get("/api/me").json() == {"Error": "sign in"}
    cookie = sign_in(server).headers["Set-Cookie"]
    assert ("HttpOnly" in cookie, "SameSite=Lax" in cookie) == (True, True)
    assert server.http.get("/api/me").json()["Me"]["Name"] == "user"

    server.http.delete("/session", headers={"Origin": server.url})
    assert not server.http.cookies
    kept = server.http.get("/api/me", headers={"Cookie": cookie.partition(";")[0]})
    assert (kept.status_code, kept.json()) == (401, {"Error": "sign in"})


@pytest.mark.parametrize(
    ("headers", "status"),
    [
        ({}, 403),
        ({"Origin": "https://other.example"}, 403),
        ({"Origin": "null"}, 403),
        ({"Sec-Fetch-Site": "same-site"}, 403),
        ({"Sec-Fetch-Site": "cross-site", "Sec-Fetch-Dest": "document"}, 403),
        ({"Sec-Fetch-Site": "same-origin"}, 201),
    ],
)
def test_a_cookie_writes_only_from_our_own_page(serve, headers, status):
    server = serve()
    sign_in(server)
    assert (
        server.http.post("/api/plans", json={"Title": "A"}, headers=headers).status_code == status
    )


def test_a_link_from_another_site_opens_a_screen_but_not_the_api(serve):
    server = serve()
    followed = {"Sec-Fetch-Site": "cross-site", "Sec-Fetch-Dest": "document", "Accept": "text/html"}
    assert (
        server.http.get("/trash", headers=followed).headers["Location"] == "/sign-in?next=%2Ftrash"
    )
    sign_in(server)
    assert [
        server.http.get(path, headers=followed).status_code for path in ("/trash", "/api/me")
    ] == [200, 403]


def test_failed_sign_ins_hold_off_their_own_address_only(serve):
    server = serve()
    guesses = [server.http.post("/session", json={"Token": "guess"}).status_code for _ in range(5)]
    guesses += [
        server.http.post("/api/sign-in", headers={"Authorization": "Bearer guess"}).status_code
        for _ in range(6)
    ]
    assert guesses == [401] * 10 + [429]
    assert sign_in(server).headers["Retry-After"] == "60"
    server.http.headers["X-Forwarded-For"] = "192.0.2.7"
    assert sign_in(server).status_code == 200


@pytest.mark.parametrize(
    "header", ["X-Forwarded-For", "X-Real-IP", "Forwarded", "Via", "X-Forwarded-Proto"]
)
def test_a_proxied_request_to_a_local_server_is_a_strangers(serve, header):
    server = serve(Scope="Local")
    assert server.http.get("/api/me").status_code == 200
    assert server.http.get("/api/me", headers={header: "127.0.0.1"}).status_code == 401


def test_forwarded_headers_count_only_from_a_trusted_proxy(home):
    teams.go_public(home, AllowedHosts=["plans.example"], TrustedProxies=["10.0.0.0/8"])
    with consensus_core.home() as me:
        http = create_app(me).test_client()
        headers = {"Host": "inner", "X-Forwarded-Host": "plans.example"}
        statuses = [
            http.get("/api/health", headers=headers, environ_base={"REMOTE_ADDR": peer}).status_code
            for peer in ("10.1.2.3", "192.0.2.7")
        ]
    assert statuses == [200, 403]


def test_a_strangers_large_body_is_refused_unread(serve):
    answer = serve().http.post("/api/projects/import", content=b"[" * 300_000)
    assert answer.json() == {"Error": "sign in"}


@pytest.fixture
def live(home):
    """The real server, with a team."""
    teams.go_public(home, Scope="Local", RequireToken=True)
    with servers.in_process(home) as server, consensus_core.Home().reach() as me:
        server.me, server.team = me, teams.gather(me)
        yield server


def socket_of(server, client, after=""):
    token = client.credentials.token if client else "guess"
    address = f"{server.url.replace('http', 'ws')}/api/socket?After={after}"
    return open_socket(address, additional_headers={"Authorization": f"Bearer {token}"}, proxy=None)


def test_streams_carry_nothing_of_another_project(live):
    me, member = live.me, live.team.member
    start, other = me.waiting().cursor, me.create_project(name="Other").id
    hidden = me.submit(project=other, key="k", text="Hidden.").id
    me.thread(id=hidden, text="Hidden.")
    me.sign_off(id=hidden, verdict="revise", revision=1)
    assert member.wait(after=start, timeout=0).timed_out
    me.create_plan(title="Shown")

    with member.events(start) as events, socket_of(live, member, start) as socket:
        over_socket = [json.loads(socket.recv()) for _ in range(3)][1:]
        stream = iter(events)
        assert [
            consensus_core.to_wire(next(stream)) | {"Cursor": events.cursor} for _ in range(2)
        ] == over_socket
    assert [event["Kind"] for event in over_socket] == ["project", "created"]
    assert not {other, hidden} & {value for event in over_socket for value in event.values()}


def test_an_open_stream_loses_a_project_with_its_role(live):
    me = live.me
    with live.team.member.events() as events:
        me.set_role(project="Default", id="member", role=None)
        me.create_plan(title="Hidden")
        me.write_settings(name="Last")
        stream, plans = iter(events), []
        while (event := next(stream)).kind != "settings":
            plans += [event.plan] if event.plan else []
    assert plans == []


def test_revoking_a_token_ends_its_streams_and_its_wait(live):
    member = live.team.member
    with member.events() as events, socket_of(live, member) as socket, ThreadPoolExecutor() as pool:
        socket.recv()
        waiting = pool.submit(member.wait, after=events.cursor, timeout=200)
        live.me.revoke_token(id="member", name="test")
        with pytest.raises(Unavailable, match="ended the stream"):
            next(iter(events))
        with pytest.raises(ConnectionClosed):
            socket.recv()
        assert isinstance(waiting.exception(), Unauthorized)
    with pytest.raises(InvalidStatus, match="401"):
        socket_of(live, member)
