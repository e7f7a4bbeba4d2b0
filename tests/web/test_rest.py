import io

import jsonschema
import pytest
from openapi_spec_validator import validate

import consensus_core
from consensus_core import registry
from consensus_core.rules import limits
from consensus_core.rules.settings import ServerSettings
from consensus_web import create_app
from support.councils import members
from support.governance import hold
from support.providers import calls
from support.runs import pressed


@pytest.fixture
def me():
    with consensus_core.open() as client:
        yield client


@pytest.fixture
def web(me):
    return create_app(me).test_client()


def test_the_path_beats_the_body_and_the_body_beats_the_query(web, plan):
    answer = web.put(f"/api/plans/{plan}?title=Query", json={"Id": "pln-other", "Title": "Body"})
    assert (answer.json["Plan"]["Id"], answer.json["Plan"]["Title"]) == (plan, "Body")
    assert web.put(f"/api/plans/{plan}?title=Query").json["Plan"]["Title"] == "Query"


@pytest.mark.parametrize(
    ("body", "status", "cause"),
    [
        (b'{"Title": ', 400, "not valid JSON"),
        (b"\xff\xfe\xfd", 400, "not valid JSON"),
        (b"[]", 400, "must be a JSON object"),
        (b'{"Title": "\\ud800"}', 400, "lone surrogate"),
        (b'{"\\ud800": 1}', 400, "lone surrogate"),
        (b'{"Title": NaN}', 400, "finite"),
        (b'{"Title": ' + b"9" * 5000 + b"}", 400, "not valid JSON"),
        (b"[" * 100_000, 400, "100 levels"),
        (b" " * (8 * 1024 * 1024 + 1), 413, "the limit is 8 MB"),
    ],
    ids=lambda value: value if isinstance(value, str) else "",
)
def test_a_bad_body_is_refused_by_its_cause(web, body, status, cause):
    answer = web.post("/api/plans", data=body)
    assert answer.status_code == status
    assert cause in answer.json["Error"]


@pytest.mark.parametrize("path", ["/api/plans", "/api/mcp"])
@pytest.mark.parametrize("excess", [0, 1, 100_000])
def test_a_chunked_body_is_read_only_as_far_as_the_limit(web, path, excess):
    body = io.BytesIO(b" " * (limits.BODY_BYTES + excess))
    chunked = {"wsgi.input_terminated": True, "HTTP_TRANSFER_ENCODING": "chunked"}
    answer = web.post(path, input_stream=body, environ_overrides=chunked)
    assert (answer.status_code == 413) == (excess > 0)
    assert body.tell() == limits.BODY_BYTES + min(excess, 1)


@pytest.mark.parametrize("encoding", ["utf-8-sig", "utf-16"])
def test_a_body_saved_by_another_tool_is_read(web, encoding):
    assert (
        web.post("/api/plans", data='{"Title": "Büro"}'.encode(encoding)).json["Plan"]["Title"]
        == "Büro"
    )


@pytest.mark.parametrize(
    ("method", "path", "status", "error"),
    [
        ("GET", "/api/nothing", 404, "no such route"),
        ("GET", "/api/plans/pln-none", 404, "no such plan"),
        ("GET", "/api/plans/%00", 400, "Id holds a NUL character (U+0000) at 0"),
        ("GET", "/api/plans/x/revisions/one", 400, "Revision must be an integer, not a string"),
        ("PATCH", "/api/me", 405, "this route takes GET, HEAD, not PATCH"),
    ],
)
def test_a_bad_address_is_refused_as_json(web, method, path, status, error):
    answer = web.open(path, method=method)
    assert (answer.status_code, answer.json["Error"]) == (status, error)


@pytest.mark.parametrize(
    "path", ["/", "/api/me", "/api/events", "/api/health", "/api/socket", "/nothing"]
)
@pytest.mark.parametrize(
    "headers",
    [
        {"Host": "rebound.test:3500"},
        {"Host": "localhost.rebound.test"},
        {"Origin": "http://other.test"},
        {"Origin": "http://localhost:8000"},
        {"Origin": "null"},
        {"Sec-Fetch-Site": "cross-site"},
        {"Sec-Fetch-Site": "same-site"},
    ],
    ids=str,
)
def test_another_site_gets_nothing(web, path, headers):
    answer = web.get(path, headers=headers)
    assert answer.status_code == 403
    assert "Access-Control-Allow-Origin" not in answer.headers


def test_our_own_page_is_let_in(web):
    headers = {
        "Host": "127.0.0.1:9000",
        "Origin": "http://127.0.0.1:9000",
        "Sec-Fetch-Site": "same-origin",
    }
    assert web.get("/api/me", headers=headers).status_code == 200


@pytest.mark.parametrize(
    "settings", [ServerSettings(scope="Public"), ServerSettings(require_token=True)]
)
def test_a_server_that_others_can_reach_refuses_a_bare_request(me, settings):
    web = create_app(me, settings).test_client()
    for answer in (web.get("/api/me"), web.get("/api/events"), web.post("/api/plans", json={})):
        assert (answer.status_code, answer.json) == (401, {"Error": "sign in"})
    assert web.get("/api/health").json["Ok"]


@pytest.mark.parametrize(
    ("headers", "status"),
    [
        ({"X-Consensus-Service": "Claude Code"}, 400),
        ({"X-Consensus-Service": ""}, 400),
        ({"Authorization": "Bearer guess"}, 401),
        ({"Authorization": "Bearer"}, 401),
        ({"Authorization": "Basic eDp5"}, 401),
        ({"Idempotency-Key": "k" * 256}, 400),
    ],
)
def test_a_bad_header_never_falls_back_to_the_owner(web, headers, status):
    assert web.post("/api/plans", json={"Title": "A"}, headers=headers).status_code == status


def test_health_fails_with_the_database(web, me):
    assert web.get("/api/health").status_code == 200
    me.close()
    assert web.get("/api/health").status_code == 503


def test_openapi_is_valid_has_every_route_and_fits_real_answers(
    web, me, plan, thread, provider, repo
):
    document = web.get("/api/openapi.json").json
    validate(document)
    me.accept(id=plan, thread=thread)
    me.as_service("Claude").thread(id=plan, text="Why?")
    me.create_llm(**provider.connection())
    me.update_project(project="Default", path=str(repo))
    provider.will(calls(report_build={"Id": plan, "Revision": 1}), "Done.")
    run, log = pressed(me, "answer", plan=plan).id, me.read_plan(id=plan).threads[-1].id
    known = {"Id": plan, "Thread": log, "Project": "Default", "Revision": 1}
    provider.otherwise = members()
    me.create_group(
        name=(council := me.run_consensus(question="A", mode="quick").id), members=["ada", "rams"]
    )
    job = me.consensus_post_job(title="A", board_id=council).id
    me.consensus_claim(job_id=job)
    hold(me, council, board=council)
    known |= {"id": council, "runId": council, "jobId": job}
    ids = {"users": {"Id": "user"}, "runs": {"Id": run}}
    file = {"Path": "a.md", "Text": "- [ ] A", "Pictures": [{"Path": "a.gif", "Data": "R0lGODlh"}]}
    pictured = me.read_plan(id=me.submit_set(project="Default", key="k", files=[file]).files[0].id)
    of_set = {"Id": pictured.id, "Digest": pictured.plan.pictures[0].digest}
    for operation in registry.operations().values():
        described = document["paths"][operation.path][operation.method.lower()]
        if not operation.has_body:
            own = of_set if operation.subject in ("sets", "links") else {}
            path = operation.path.format_map(known | ids.get(operation.path.split("/")[2], own))
            query = {"Text": "five", "Project": "Default", "wait": 0, "Address": "192.0.2.7"}
            answer = web.get(path, query_string=query)
            assert answer.status_code == 200, answer.text
            schema = described["responses"][str(answer.status_code)]["content"][answer.mimetype][
                "schema"
            ]
            jsonschema.validate(
                answer.json if answer.is_json else answer.text,
                {**schema, "components": document["components"]},
            )
