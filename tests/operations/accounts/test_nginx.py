"""The manual's own nginx configuration, in a real nginx."""

import json
import re
import ssl

import httpx
import pytest
import trustme
from websockets.sync.client import connect as open_socket

import consensus_core
from support import servers, teams
from support.proxies import as_in_the_manual, free_port, nginx


@pytest.fixture
def port():
    return free_port()


def test_sign_in_streams_and_the_socket_work_through_tls(home, tmp_path, port):
    authority, trust, url = trustme.CA(), ssl.create_default_context(), f"https://localhost:{port}"
    authority.configure_trust(trust)
    teams.go_public(home, Scope="Local", Url=url)
    with (
        servers.in_process(home) as server,
        consensus_core.Home().reach() as me,
        as_in_the_manual(tmp_path, port, server.url, authority),
        httpx.Client(base_url=url, verify=trust, trust_env=False, headers={"Origin": url}) as http,
    ):
        assert http.get("/api/me").status_code == 401
        link = me.invite(id="user").link
        assert link.startswith(f"{url}/sign-in#")
        cookie = http.post("/session", json={"Token": teams.secret_of(link)}).headers["Set-Cookie"]
        assert re.match("__Host-.*Secure", cookie)
        http.headers["Cookie"] = cookie.partition(";")[0]
        assert f"API: {url}/api" in http.get("/instructions").text
        shown = {"Cookie": http.headers["Cookie"]}
        with (
            http.stream("GET", "/api/events") as events,
            open_socket(
                f"wss://localhost:{port}/api/socket",
                ssl=trust,
                origin=url,
                additional_headers=shown,
                proxy=None,
            ) as page,
        ):
            assert (
                http.post(
                    "/api/plans", json={"Title": "A", "Text": "word " * 300_000}, timeout=100
                ).status_code
                == 201
            )
            assert any("created" in line for line in events.iter_lines())
            assert [json.loads(page.recv())["Kind"] for _ in range(3)] == [
                "connected",
                "project",
                "created",
            ]


@pytest.mark.parametrize(
    ("directives", "status"),
    [
        ("proxy_http_version 1.0;", 401),
        ("proxy_http_version 1.1; proxy_set_header X-Forwarded-For $remote_addr;", 401),
        ("proxy_http_version 1.1; proxy_set_header Host plans.example;", 403),
    ],
)
def test_a_proxy_that_a_local_server_was_not_told_of_lets_nobody_in(
    home, tmp_path, port, directives, status
):
    with servers.in_process(home) as server:
        site = f"server {{ listen 127.0.0.1:{port}; location / {{ proxy_pass {server.url}; {directives} }} }}"
        with nginx(tmp_path, port, site):
            assert (
                httpx.get(f"http://127.0.0.1:{port}/api/me", trust_env=False).status_code == status
            )
