"""Large requests, through the real server and its helpers."""

import json
import re
import resource
from http.client import HTTPConnection

import httpx
import psutil
import pytest

import consensus_core
from consensus_core import Conflict, Credentials, Edit, Forbidden
from support import commands, servers, teams
from support.commands import until

MB = 2**20
LONG = "".join(f"Point {n} stands.\n\n" for n in range(4000))


def test_a_helper_answers_as_the_server_would_and_its_death_is_survived(home):
    teams.go_public(home)
    with consensus_core.home() as direct, servers.in_process(home) as server:
        tokens = {
            name: client.credentials.token for name, client in vars(teams.gather(direct)).items()
        }
        helpers = psutil.Process(server.pid).children
        with consensus_core.connect(server.url, token=tokens["member"], service="bot") as bot:
            assert (bot.create_plan(title="Small", project="Default").revision, helpers()) == (
                1,
                [],
            )
            sent = {"Title": "Long", "Text": LONG, "Project": "Default"}
            first = bot.perform("create_plan", sent, idempotency_key="k")
            assert (first.status, bot.perform("create_plan", sent, idempotency_key="k")) == (
                201,
                first,
            )
            plan, edits = first.body["Plan"]["Id"], [Edit("Point 7 stands", "Point 7 falls")]
            with pytest.raises(Forbidden, match="Watcher"):
                bot.acting_as(Credentials(token=tokens["watcher"])).write_text(
                    id=plan, text=LONG, revision=1
                )
            (helper,) = helpers()
            helper.kill()
            until(lambda: not helper.is_running() or helper.status() == psutil.STATUS_ZOMBIE)
            assert bot.write_text(id=plan, edits=edits, revision=1).revision == 2
            assert len(helpers()) == 1
            with pytest.raises(Conflict):
                bot.write_text(id=plan, edits=edits, revision=1)
        assert direct.list_revisions(id=plan).revisions[-1].speaker == "bot by member"
        with httpx.Client(
            base_url=server.url,
            headers={"Authorization": f"Bearer {tokens['lead']}"},
            timeout=60,
            trust_env=False,
        ) as http:
            assert "Point 7 falls" in http.get(f"/plans/{plan}").text
            call = {
                "name": "write_text",
                "arguments": {
                    "Id": plan,
                    "Revision": 2,
                    "Edits": [{"Old": "7 falls", "New": "7 goes"}],
                },
            }
            reply = http.post(
                "/api/mcp", json={"jsonrpc": "2.0", "id": 1, "method": "tools/call", "params": call}
            ).json()
            assert (reply["result"]["isError"], direct.read_plan(id=plan).revision) == (False, 3)
        (helper,) = helpers()
    until(lambda: not helper.is_running() or helper.status() == psutil.STATUS_ZOMBIE)


def test_every_limit_is_refused_by_name_under_a_memory_cap(home):
    with (
        servers.in_process(home) as server,
        httpx.Client(base_url=f"{server.url}/api", trust_env=False, timeout=60) as http,
    ):
        plan = http.post("/plans", json={"Title": "A", "Text": "A"}).json()["Plan"]["Id"]
        parent = None
        for _ in range(31):
            parent = http.post(
                "/projects/Default/folders", json={"Name": "A", "Parent": parent}
            ).json()["Folder"]["Id"]
        parent = http.post("/plans", json={"Title": "A", "Parent": parent}).json()["Plan"]["Id"]
        # Room for a helper, which has the same cap, and none for a body of the largest limit.
        cap = psutil.Process(server.pid).memory_info().data + 200 * MB
        resource.prlimit(server.pid, resource.RLIMIT_DATA, (cap, cap))
        write = f"/plans/{plan}/text"
        for method, path, body, cause in [
            ("PUT", write, {"Revision": 1, "Text": "x" * (2 * MB + 1)}, "2 MB"),
            ("PUT", write, {"Revision": 1, "Edits": [{"Old": "A", "New": "B"}] * 1001}, "1,?000"),
            ("POST", f"/plans/{plan}/threads", {"Text": "x" * (MB // 4 + 1)}, "256 KB"),
            ("POST", "/plans", {"Title": "x" * 501}, "500 characters"),
            ("POST", "/plans", {"Title": "A", "Parent": parent}, "32"),
            ("POST", "/plans", b"[" * (7 * MB), "100 levels"),
            ("POST", "/plans", b" " * (8 * MB + 1), "8 MB"),
            ("POST", "/mcp", b" " * (8 * MB + 1), "8 MB"),
            ("GET", "/wait?After=0&Timeout=601", b"", "600"),
        ]:
            answer = http.request(
                method, path, content=body if isinstance(body, bytes) else json.dumps(body)
            )
            assert answer.status_code in (400, 413)
            assert re.search(cause, answer.json()["Error"])
        for path, limit in (("/api/projects/import", 256), ("/api/mcp", 8)):
            asking = HTTPConnection(server.url.removeprefix("http://"), timeout=20)
            asking.request("POST", path, headers={"Content-Length": str(limit * MB + 1)})
            assert f"the limit is {limit} MB" in json.load(asking.getresponse())["Error"]
            asking.close()
        assert http.get("/health").status_code == 200


def test_json_logs_have_a_line_for_each_request_and_no_query(home):
    with commands.running("serve", "--port", "0", "--no-open", "--log-format", "json") as server:
        url = re.search(r"http://\S+", json.loads(server.stderr.readline())["message"])[0]
        httpx.get(f"{url}/api/search?Text=private", trust_env=False)
        line = json.loads(server.stderr.readline())
    assert (line["level"], line["method"], line["path"], line["status"]) == (
        "INFO",
        "GET",
        "/api/search",
        200,
    )


def test_a_database_in_memory_has_no_helpers(home):
    with (
        servers.in_process(home, "--database", "sqlite://") as server,
        consensus_core.connect(server.url) as me,
    ):
        assert me.read_plan(id=me.create_plan(title="Long", text=LONG).id).text == LONG
