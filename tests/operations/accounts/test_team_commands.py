import json
import stat
import subprocess

import pytest

import consensus_core
from support import PLAN, servers
from support.commands import run, running, send


def checkout(folder, remote):
    subprocess.run(["git", "init", "--quiet", folder], check=True)
    subprocess.run(["git", "-C", folder, "remote", "add", "origin", remote], check=True)
    return folder


def first_tool_call(*options, **how):
    call = {"jsonrpc": "2.0", "id": 1, "method": "tools/call", "params": {"name": "list_plans"}}
    return json.loads(run("mcp", *options, input=json.dumps(call), **how).stdout)["result"]


def test_a_teammate_goes_from_a_link_to_a_plan_in_the_right_project(home, tmp_path):
    ours = checkout(tmp_path / "shop", "git@example.com:team/shop.git")
    theirs = checkout(tmp_path / "work", "https://me:hunter2@example.com/team/shop")
    laptop = ("--home", tmp_path / "laptop")
    with servers.in_process(home, "--scope", "Public") as server:
        run("call", "create_plan", "Title=First", cwd=ours)
        link = run("invite", "dev", "--email", "dev@example.com").stdout.strip()
        assert "as dev" in run("login", link, *laptop).stdout
        assert stat.S_IMODE((laptop[1] / "servers.json").stat().st_mode) == 0o600
        refused = run("call", "create_plan", "Title=A", *laptop, cwd=theirs, status=2)
        assert "no role in a project for example.com/team/shop" in refused.stderr

        run("roles", "set", "dev", "member", cwd=ours)
        run("call", "submit", "Key=k", f"Text={PLAN}", *laptop, cwd=theirs)
        assert "waits for user" in run("ask", "Cache", "user", *laptop, cwd=theirs).stdout
        assert "Cache" in run("waiting", cwd=ours).stdout
        assert "First" in first_tool_call(*laptop, cwd=theirs)["content"][0]["text"]
        assert "Members" in run("roles", "list", *laptop, cwd=theirs).stdout
        assert "Cache" in run("activity", "dev").stdout
        assert "First" not in run("plans", "--all", "--server", "home", *laptop).stdout

        run("logout", *laptop)
        assert "no tokens" in run("tokens", "list", "--user", "dev").stdout
        assert "consensus login" in run("plans", "--server", server.url, *laptop, status=2).stderr


def test_a_program_gets_an_account_and_a_token_that_login_checks(home, tmp_path):
    laptop = ("--home", tmp_path / "laptop")
    with servers.in_process(home, "--scope", "Public") as server:
        run("users", "add", "ci", "--program")
        run("users", "change", "ci", "--login", "nightly")
        token = run("tokens", "add", "builds", "--user", "nightly").stdout
        run("login", server.url, *laptop, input="guess\n", status=2)
        assert not (laptop[1] / "servers.json").exists()
        run("login", server.url, "--no-default", *laptop, input=token)
        assert "nightly" in run("users", "list", "--server", server.url, *laptop).stdout
        run("tokens", "revoke", "builds", "--user", "nightly")
        run("users", "list", "--server", server.url, *laptop, status=2)
        run("users", "remove", "nightly")
        assert "nightly" not in run("users", "list").stdout


def test_a_running_agent_goes_on_working_when_the_server_turns_public(home):
    def is_answered():
        send(mcp, {"jsonrpc": "2.0", "id": 1, "method": "tools/call", "params": {"name": "me"}})
        return not json.loads(mcp.stdout.readline())["result"]["isError"]

    with running("mcp") as mcp:
        with servers.in_process(home) as server:
            assert is_answered()
        with servers.in_process(home, "--scope", "Public", "--port", server.url.rpartition(":")[2]):
            assert is_answered()
            assert stat.S_IMODE((home / "server.json").stat().st_mode) == 0o600
            with (
                consensus_core.connect(server.url) as bare,
                pytest.raises(consensus_core.Unauthorized),
            ):
                bare.me()
    assert "no tokens" in run("tokens", "list").stdout
