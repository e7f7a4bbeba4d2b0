import json

import jsonschema
import pytest

import consensus_core
from consensus_core import Edit, Invalid, registry
from consensus_mcp import create_server
from consensus_web import create_app
from support import PLAN
from support.mcp_calls import call, request, tools

MODERN = {
    "io.modelcontextprotocol/protocolVersion": "2026-07-28",
    "io.modelcontextprotocol/clientCapabilities": {},
}


@pytest.fixture
def me():
    with consensus_core.open() as client:
        yield client


def test_every_operation_but_those_for_people_is_a_tool_with_a_schema_and_hints(me):
    listed = tools(create_server(me))
    for_people = {
        "sign_off",
        "mark_reviewed",
        "link_change",
        "invite",
        "sign_in",
        "sign_out",
        "follow_clerk",
    }
    for_people |= {"destination_save", "destination_list", "destination_delete"}
    for_people |= {"dismiss_flag", "restore_flag", "mark_build_reviewed"}
    for_people |= {"keep_leftovers", "discard_leftovers"}
    for_people |= {"list_unreadable_secrets"}
    for_people |= {"notices", "clear_mention", "read_webhook", "set_webhook"}
    for_people |= {"read_auto_answer", "set_auto_answer", "list_stalls"}
    for_people |= {"read_sign_in_limit", "count_failed_sign_in"}
    assert {each.tool for each in registry.operations().values()} - listed.keys() == for_people
    for tool in listed.values():
        jsonschema.Draft202012Validator.check_schema(tool["inputSchema"])
    hints = {
        name: [listed[name]["annotations"][hint] for hint in ("readOnlyHint", "destructiveHint")]
        for name in ("wait", "reply", "empty_trash")
    }
    assert hints == {"wait": [True, False], "reply": [False, False], "empty_trash": [False, True]}


def test_the_working_set_is_small_and_cannot_resolve(me, plan, thread):
    server = create_server(me, tools="agent")
    listed = tools(server)
    assert len(listed) <= 19
    assert len(json.dumps(list(listed.values()))) <= 14_500
    assert '"Resolve"' not in json.dumps(listed)
    assert "only your user resolves" in call(
        server, "reply", Id=plan, Thread=thread, Text="Done.", Resolve=True
    )
    for name in ("resolve", "accept", "accept_changed", "sign_off"):
        assert server.handle(request("tools/call", name=name))["error"]["code"] == -32602
    assert len(me.read_plan(id=plan).threads[0].replies) == 1


def test_sets_combine(me):
    assert tools(create_server(me, tools="agent, plans")) == tools(create_server(me, tools="plans"))
    with pytest.raises(Invalid, match="the sets are agent, plans, councils, governance"):
        create_server(me, tools="all")


@pytest.mark.parametrize("sets", [None, "agent"])
def test_no_answer_repeats_a_plans_text_unasked(me, sets):
    server = create_server(me, tools=sets, project="Default")
    first = call(server, "submit", Key="k", Text=PLAN)
    plan = first["Plan"]["Id"]
    me.write_text(id=plan, edits=[Edit("Friday", "Monday")], revision=1)
    thread = me.thread(id=plan, text="Ten.", anchor="five minutes", resolve=True).id
    second = call(server, "submit", Key="k", Text=PLAN)
    waiting = call(server, "waiting")
    applied = call(
        server,
        "apply",
        Id=plan,
        Thread=thread,
        Outcome="Ten.",
        Revision=2,
        Edits=[{"Old": "five", "New": "ten"}],
    )
    assert second["ReviewerEdits"] == [{"Old": "Ship on Friday.", "New": "Ship on Monday."}]
    assert "goes first" not in json.dumps([first, second, waiting, applied])
    assert "goes first" in call(server, "read_plan", Id=plan)["Text"]


def test_a_short_answer_keeps_what_says_no(me, plan):
    server = create_server(me, tools="agent")
    me.sign_off(id=plan, verdict="approve", revision=1)
    me.write_text(id=plan, text="Other.", revision=1)
    build = {
        "Checks": [{"Name": "tests", "Passed": False}],
        "Steps": [{"Title": "All", "Status": "skipped"}],
    }
    call(server, "report_build", Id=plan, Revision=2, **build)
    read = call(server, "read_plan", Id=plan)
    assert (read["Plan"]["SignOff"]["Current"], read["Threads"][0]["Build"]) == (
        False,
        {"Revision": 2, "Round": 1, **build},
    )


def test_a_refusal_is_its_sentence_its_extras_and_what_to_do_next(me, plan):
    sentence, _, extras = call(
        create_server(me), "write_text", Id=plan, Text="New.", Revision=5
    ).partition(" {")
    assert sentence == "the text changed since revision 5; reload and edit again"
    assert json.loads(f"{{{extras}")["Revision"] == 1
    assert "read_plan" in json.loads(f"{{{extras}")["Next"]


def test_the_usual_project_fills_only_a_gap(me):
    other = me.create_project(name="Other").id
    server = create_server(me, project="Other")
    assert "Project" not in tools(server)["submit"]["inputSchema"]["required"]
    assert call(server, "create_plan", Title="A")["Project"] == other
    given = call(server, "create_plan", Title="B", Project="Default")
    assert (
        call(server, "create_plan", Title="Sub", Parent=given["Plan"]["Id"])["Project"]
        == given["Project"]
        != other
    )


@pytest.mark.parametrize(
    ("service", "client", "posts_as"),
    [("bot", "X", "bot"), (None, "Claude Désktop", "Claude-D-sktop"), (None, "設計", "MCP")],
)
def test_it_always_posts_as_a_service(me, service, client, posts_as):
    server = create_server(me, service=service)
    server.handle(request("initialize", clientInfo={"name": client}))
    assert call(server, "me")["Me"]["Speaker"] == f"{posts_as} by user"


@pytest.mark.parametrize(
    ("asked", "given"),
    [
        ("2024-11-05",) * 2,
        ("2025-03-26",) * 2,
        ("2025-11-25",) * 2,
        ("1999", "2025-06-18"),
        ([], "2025-06-18"),
    ],
)
def test_initialize_agrees_on_a_revision(me, asked, given):
    assert (
        create_server(me).handle(request("initialize", protocolVersion=asked))["result"][
            "protocolVersion"
        ]
        == given
    )


@pytest.mark.parametrize(
    ("message", "code"),
    [
        ([], -32600),
        (5, -32600),
        ({"id": 1, "method": "ping"}, -32600),
        ({"jsonrpc": "2.0", "id": {}, "method": "ping"}, -32600),
        (request("nothing"), -32601),
        (request("tools/call", name=["me"]), -32602),
        (request("tools/call", name="me", arguments=[1]), -32602),
        (request("prompts/get", name="nothing"), -32602),
        (request("resources/read", uri="consensus://plans/none"), -32002),
        (request("resources/read", uri="consensus://plans/none", _meta=MODERN), -32602),
        (request("ping", _meta=MODERN), -32601),
        (request("server/discover"), -32602),
        (
            request(
                "tools/list", _meta={**MODERN, "io.modelcontextprotocol/protocolVersion": "2999"}
            ),
            -32022,
        ),
    ],
)
def test_a_bad_message_gets_its_code(me, message, code):
    assert create_server(me).handle(message)["error"]["code"] == code


def test_http_takes_batches_notifications_and_sets(me):
    web = create_app(me).test_client()
    note = {"jsonrpc": "2.0", "method": "notifications/initialized"}
    batch = web.post(
        "/api/mcp",
        json=[request("ping"), note, request("tools/call", name="me")],
        headers={"X-Consensus-Service": "bot"},
    )
    assert batch.json[0]["result"] == {}
    assert "bot by user" in batch.json[1]["result"]["content"][0]["text"]
    assert [
        (each.status_code, each.data)
        for each in (web.post("/api/mcp", json=note), web.post("/api/mcp", json=[note]))
    ] == [(202, b"")] * 2
    assert (web.get("/api/mcp").status_code, web.get("/api/mcp").headers["Allow"]) == (405, "POST")
    broken = web.post("/api/mcp", data="{")
    assert (broken.status_code, broken.json["error"]["code"]) == (200, -32700)
    assert (
        web.post(
            "/api/mcp", json=request("ping"), headers={"Authorization": "Bearer guess"}
        ).status_code
        == 401
    )
    assert (
        len(web.post("/api/mcp?tools=agent", json=request("tools/list")).json["result"]["tools"])
        == 19
    )


@pytest.mark.parametrize(
    ("method", "headers", "status"),
    [
        ("tools/call", {"Mcp-Name": "me"}, 200),
        ("tools/call", {"Mcp-Name": "=?base64?bWU=?="}, 200),
        ("tools/call", {"Mcp-Name": "other"}, 400),
        ("tools/list", {"Mcp-Method": "tools/call"}, 400),
        ("tools/list", {"MCP-Protocol-Version": "2025-11-25"}, 400),
        ("nothing", {}, 404),
    ],
)
def test_the_stateless_revisions_headers_must_match_its_body(me, method, headers, status):
    usual = {"MCP-Protocol-Version": "2026-07-28", "Mcp-Method": method}
    answer = (
        create_app(me)
        .test_client()
        .post("/api/mcp", json=request(method, name="me", _meta=MODERN), headers=usual | headers)
    )
    assert answer.status_code == status


def test_the_instructions_are_short_and_start_with_this_server(me):
    web = create_app(me).test_client()
    text = web.get(
        "/instructions", headers={"Host": "localhost:9", "X-Consensus-Service": "bot"}
    ).text
    assert len(text.encode()) < 6000
    assert (
        text.index("bot by user") < text.index("http://localhost:9/api") < text.index("## The turn")
    )
    assert web.get("/api/instructions").text == web.get("/instructions").text
