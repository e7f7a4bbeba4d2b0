"""Governance through MCP, REST and the commands."""

import json
import os
import random
import subprocess

import anyio
import httpx
import pytest
from mcp import Client, StdioServerParameters

import consensus_core
from consensus_mcp import create_server
from consensus_web import create_app
from support import CONSENSUS, commands, keys, servers
from support.governance import AUTH_CHANGE, diff_of, hold, node, vote

KEY = keys.generate(random.Random(3))["npm"]
DOMAINS = (
    "send_email code_merge publish support_reply agent_action deployment permission_escalation"
)
CONTRACT = {
    *(f"guard.{name}" for name in f"evaluate {DOMAINS}".split()),
    *(f"agent.{name}" for name in ("register", "list", "suspend", "activate")),
    *(f"consensus_{name}" for name in ("post_job", "list_jobs", "submit", "vote", "status")),
    "policy.assign", "policy.list", "human.approve", "board.list", "board.get", "run.get",
    "audit.search", "audit.explain", "audit.summary", "workflow.create", "workflow.run",
    "workflow.list", "cron.register", "cron.list",
}  # fmt: skip


async def use_every_tool(target):
    called = set()
    async with Client(target, mode="legacy") as client:

        async def call(tool, *, fails=False, **arguments):
            result = await client.call_tool(tool, arguments)
            assert result.is_error == fails, result.content[0].text
            called.add(tool)
            return json.loads(result.content[0].text)

        assert client.server_info.name == "consensus-tools"
        await call("agent.register", id="my_agent", name="Mine", kind="internal", scopes=[])
        await call("agent.suspend", id="my_agent")
        benign = {"boardId": "a/b", "action": {"type": "publish", "payload": {}}}
        assert (await call("guard.evaluate", **benign))["decision"] == "BLOCK"
        await call("agent.activate", id="my_agent")
        assert (await call("agent.list"))["agents"][0]["status"] == "active"
        policy = await call(
            "policy.assign", boardId="a/b", policyId="p", participants=["x"], quorum=0.5
        )
        assert await call("policy.list") == [policy]
        for domain in DOMAINS.split():
            assert (await call(f"guard.{domain}", **benign))["decision"] == "ALLOW"
        held = await call(
            "guard.code_merge", boardId="a/b", action={"type": "x", "payload": AUTH_CHANGE}
        )
        assert (
            await call("human.approve", runId=held["runId"], replyText="ack", idempotencyKey="k")
        )["complete"]
        assert (await call("run.get", id=held["audit_id"]))["run"]["decision"] == "REQUIRE_HUMAN"
        assert (
            "human said YES" in (await call("audit.explain", auditId=held["audit_id"]))["narrative"]
        )
        assert (await call("audit.summary"))["stats"]["total"] == 9
        assert (await call("audit.search", query="type:HITL_APPROVAL_REPLY"))["events"][0][
            "details"
        ]["asserted"]

        job = await call(
            "consensus_post_job", title="T", description="D", mode="VOTING", boardId="a/b"
        )
        await call("consensus_claim", jobId=job["id"])
        work = await call("consensus_submit", jobId=job["id"], summary="S")
        await call("consensus_vote", jobId=job["id"], submissionId=work["id"], score=1)
        await call("consensus_resolve", jobId=job["id"])
        assert (await call("consensus_status", jobId=job["id"]))["resolution"]["winners"] == [
            "my_agent"
        ]
        jobs = (await call("consensus_list_jobs", status="RESOLVED"))["jobs"]
        assert (await call("board.get", id="a/b"))["board"]["jobs"] == jobs
        assert [board["id"] for board in (await call("board.list"))["boards"]] == ["a/b"]
        listed = (await client.list_resources()).resources
        read = [
            json.loads((await client.read_resource(each.uri)).contents[0].text) for each in listed
        ]
        assert (read[0], sum(entry["amount"] for entry in read[1]), read[2][0]["id"]) == (
            jobs,
            1100,
            "my_agent",
        )

        flow = await call("workflow.create", name="W", definition={"nodes": [node("a", "action")]})
        assert (await call("workflow.run", workflowId=flow["id"]))["status"] == "completed"
        assert (await call("workflow.list"))["workflows"] == [flow]
        schedule = await call("cron.register", workflowId=flow["id"], cronExpression="0 9 1 1 *")
        assert (await call("cron.list"))["schedules"] == [schedule]

        prompts = {
            each.name: each.arguments[0].name for each in (await client.list_prompts()).prompts
        }
        assert prompts == {
            "post-job": "title",
            "review-submission": "jobId",
            "guard-evaluate": "actionType",
        }
        for name, argument in prompts.items():
            assert (
                "xyz" in (await client.get_prompt(name, {argument: "xyz"})).messages[0].content.text
            )
        refused = await call("guard.publish", fails=True, action={"payload": {}})
        assert refused == {"error": "Validation failed", "details": ["boardId is required"]}
    return called


def test_the_sdk_calls_all_31_tools_over_stdio_with_no_server(home, tmp_path):
    own = {"CONSENSUS_AGENT_ID": "my_agent", "CONSENSUS_STORAGE_PATH": str(tmp_path / "own.db")}
    target = StdioServerParameters(
        command=CONSENSUS, args=["mcp", "--tools", "governance"], env=os.environ | own, cwd=tmp_path
    )
    assert len(CONTRACT) == 31
    assert anyio.run(use_every_tool, target) >= CONTRACT
    assert ((tmp_path / "own.db").exists(), (home / "consensus.db").exists()) == (True, False)


def test_with_underscores_no_tool_has_a_dot_and_the_agent_has_its_usual_id(tmp_path):
    requests = [
        ("tools/list", {}),
        ("tools/call", {"name": "consensus_post_job", "arguments": {"title": "T"}}),
        ("tools/call", {"name": "board_list"}),
    ]
    lines = "".join(
        json.dumps({"jsonrpc": "2.0", "id": n, "method": m, "params": p}) + "\n"
        for n, (m, p) in enumerate(requests)
    )
    output = commands.run(
        "mcp", "--tools", "governance", "--tool-names", "underscore", input=lines, cwd=tmp_path
    ).stdout
    listed, posted, boards = (json.loads(line)["result"] for line in output.splitlines())
    names = {tool["name"] for tool in listed["tools"]}
    assert names >= {name.replace(".", "_") for name in CONTRACT}
    assert not any("." in name or "destination" in name for name in names)
    assert json.loads(posted["content"][0]["text"])["createdByAgentId"] == "mcp-agent"
    assert not boards["isError"]


def test_a_json_state_file_is_refused_and_left_untouched(tmp_path):
    state = tmp_path / "state"
    state.write_bytes(saved := '\ufeff\r\n{"jobs": []}'.encode("utf-16"))
    refused = commands.run(
        "mcp",
        "--tools",
        "governance",
        status=1,
        env=os.environ | {"CONSENSUS_STORAGE_PATH": str(state)},
    )
    assert "names a JSON state file" in refused.stderr
    with pytest.raises(consensus_core.Invalid, match=r"such as .*new\.db"):
        consensus_core.Home().reach(database=str(tmp_path / "new.json"))
    assert ([*tmp_path.iterdir()], state.read_bytes()) == ([state], saved)


def test_a_prompt_needs_its_argument(me):
    reply = create_server(me).handle(
        {"jsonrpc": "2.0", "id": 1, "method": "prompts/get", "params": {"name": "post-job"}}
    )
    assert reply["error"]["message"] == "title is required"


def test_over_rest_ids_and_agents_keep_their_odd_characters(me):
    with servers.in_thread(create_app(me)) as url, consensus_core.connect(url) as remote:
        hold(remote.as_agent("bøt 1"), "a/b?", board="verify/..")
        assert vote(remote, "no", run="a/b?").effective_decision == "NO"
        assert remote.board_get(id="verify/..").board.approvals[0].decision == "BLOCK"
        rows = httpx.get(
            f"{url}/api/governance/audit/summary?since=2020-01-01T00:00:00Z", trust_env=False
        ).json()["rows"]
        assert rows[0]["by"] == "bøt 1"


def test_the_guard_command_exits_by_the_decision(me, tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    (patch := tmp_path / "change.patch").write_text(
        diff_of("é.py", f"key = '{KEY}'"), encoding="utf-16", newline="\r\n"
    )
    assert (
        commands.run("guard", "code_merge", patch, status=1).stdout
        == "BLOCK: Found a secret (npm Token), in é.py:7\n"
    )
    assert (
        "REWRITE"
        in commands.run(
            "guard",
            "deployment",
            "-",
            "--set",
            "service=\x1b[2J",
            input='{"env": "prod"}',
            status=3,
        ).stdout
    )
    assert (
        "not valid JSON" in commands.run("guard", "deployment", input="env: prod", status=2).stderr
    )


def test_a_git_hook_waits_for_a_person_and_then_passes(me, repo):
    (repo / "auth.py").write_text("DAYS = 7\n")
    subprocess.run(["git", "add", "."], check=True)
    with commands.running("guard", "code_merge", "--staged", "--wait") as hook:
        run = commands.until(lambda: me.waiting().approvals)[0].approval.run_id
        by_agent = commands.run(
            "approve", run, "yes", status=2, env=os.environ | {"CLAUDECODE": "1"}
        )
        assert "only a person can give" in by_agent.stderr
        shown = commands.run("approve", run, input="yes\n").stdout
        assert ("  +DAYS = 7" in shown, "Decided: YES." in shown) == (True, True)
        assert (hook.stdout.read()[:21], hook.wait()) == ("ALLOW: user said YES.", 0)
