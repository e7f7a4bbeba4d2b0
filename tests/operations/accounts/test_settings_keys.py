"""A key of consensus.json means its setting however it is spelt, and no key is dropped unsaid."""

import json

import httpx
import pytest

import consensus_core
from consensus_core import Unavailable
from support import servers
from support.commands import run


def write(home, text):
    home.mkdir(exist_ok=True)
    (home / "consensus.json").write_text(text)


@pytest.mark.parametrize("key", ["requireToken", "require_token", "REQUIRE_TOKEN", "require-token"])
def test_a_key_is_matched_whatever_its_case_and_is_written_back_once(home, key):
    write(home, json.dumps({key: True, "clerk": {"admin_email": "a@example.com"}, "Theirs": 1}))
    with consensus_core.home() as me:
        read = me.read_settings().settings
        assert (read.require_token, read.admin_email) == (True, "a@example.com")
        assert not me.write_settings(require_token=False).settings.require_token
    written = json.loads((home / "consensus.json").read_text())
    assert sorted(written) == ["Clerk", "Name", "Port", "RequireToken", "Scope", "Theirs"]


@pytest.mark.parametrize(
    ("text", "cause"),
    [
        ('{"RequireToken": false, "requireToken": true}', "RequireToken and requireToken are one"),
        ('{"RequireToken": true, "RequireToken": false}', "RequireToken is there twice"),
        ('{"require_token": "yes"}', "RequireToken must be true or false"),
    ],
)
def test_a_setting_in_doubt_stops_the_start(home, text, cause):
    write(home, text)
    with pytest.raises(Unavailable, match=cause):
        consensus_core.home()


def test_unknown_keys_are_named_with_what_was_perhaps_meant(home):
    write(home, json.dumps({"RequireTokn": True, "states": [], "x": 1, "Clerk": {"AdminMail": ""}}))
    with consensus_core.home() as me:
        assert me.read_settings().warnings == (
            "“RequireTokn” is ignored, since it is not a setting. Did you mean RequireToken?",
            "“states” is ignored, since that setting is kept in the database.",
            "“x” is ignored, since it is not a setting.",
            "“Clerk.AdminMail” is ignored, since it is not a setting. Did you mean Clerk.AdminEmail?",
        )
    assert "problem  In consensus.json, “RequireTokn”" in run("doctor", "claude", status=1).stdout


def test_a_server_obeys_the_key_names_the_unknown_one_and_shows_its_real_port(home):
    write(home, json.dumps({"requireToken": True, "Prot": 1}))
    with servers.in_process(home) as server:
        assert "“Prot” is ignored" in server.stderr.readline()
        assert httpx.get(f"{server.url}/api/plans", trust_env=False).status_code == 401
        token = json.loads((home / "server.json").read_text())["Token"]
        headers = {"Authorization": f"Bearer {token}"}
        screen = httpx.get(f"{server.url}/settings", headers=headers, trust_env=False).text
        assert f"The server is on port {server.url.rpartition(':')[2]} now." in screen
        assert "not in effect yet" not in screen


def test_what_waits_for_a_restart_is_named_until_it_is_put_back(me):
    me.write_settings(require_token=True, port=4000, name="Ours")
    assert me.read_settings().pending == ("Port", "RequireToken")
    me.write_settings(require_token=False, port=3500)
    assert me.read_settings().pending == ()
