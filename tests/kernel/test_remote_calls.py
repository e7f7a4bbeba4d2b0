"""A client that has loaded no operation, and the two transports that carry its calls."""

import inspect
import json
import subprocess
import sys
import threading
from http.server import BaseHTTPRequestHandler, HTTPServer
from types import SimpleNamespace

import pytest

import consensus_core
from consensus_core import Home, Invalid, Unauthorized, Unavailable
from support.commands import run

AT_ONCE = """
import threading
from concurrent.futures import ThreadPoolExecutor
from consensus_core import answers
names = ["CouncilList", "PlanAnswer", "UserList", "BuildDiff", "News", "Identity"]
start = threading.Barrier(len(names))
def load(name):
    start.wait()
    return getattr(answers, name).__name__
assert list(ThreadPoolExecutor(len(names)).map(load, names)) == names
"""


@pytest.fixture
def stand_in(home):
    """The home's server. It gives its `answer` to every call, and reads no body."""
    state = SimpleNamespace(answer=(200, "{}"), targets=[])

    class Handler(BaseHTTPRequestHandler):
        def answer(self):
            state.targets.append(self.path)
            status, body = (
                (200, '{"Instance": "i"}') if self.path == "/api/health" else state.answer
            )
            self.send_response(status)
            self.send_header("Content-Type", "application/json")
            self.send_header("Content-Length", str(len(body)))
            self.end_headers()
            self.wfile.write(body.encode())

        do_GET = do_POST = answer  # noqa: N815

    with HTTPServer(("127.0.0.1", 0), Handler) as state.server:
        threading.Thread(target=state.server.serve_forever, args=[0.01], daemon=True).start()
        with Home().serving(state.server.server_port, "i"):
            yield state
        state.server.shutdown()


@pytest.fixture(params=["own", "named"])
def client(request, stand_in):
    with Home().reach(Home().server() if request.param == "named" else None) as reached:
        yield reached


def test_arguments_are_escaped_in_the_path_and_the_query(client, stand_in):
    client.call("read_plan", {"Id": "../é"})
    client.call("waiting", {"Project": "a&b c", "Own": True, "Plan": None, "Unknown": 1})
    assert stand_in.targets[-2:] == [
        "/api/plans/%2E%2E%2F%C3%A9",
        "/api/waiting?Project=a%26b+c&Own=true",
    ]


@pytest.mark.parametrize(
    ("name", "arguments", "why"),
    [
        ("read_plan", {}, "Id is required"),
        ("read_plan", {"Id": ""}, "Id is required"),
        ("read_plan", {"Id": 5}, "Id must be a string"),
        ("read_plan", {"Id": "x" * 70_000}, "does not fit in a URL"),
        ("waiting", {"Own": "true"}, "Own must be true or false"),
        ("create_plan", {"Title": "\ud800"}, "lone surrogate"),
        ("create_plan", [], "must be a JSON object"),
    ],
)
def test_what_a_request_would_distort_is_refused_unsent(client, stand_in, name, arguments, why):
    with pytest.raises(Invalid, match=why):
        client.call(name, arguments)
    assert set(stand_in.targets) == {"/api/health"}


def test_a_refusal_is_heard_though_the_body_was_not_read(client, stand_in):
    stand_in.answer = (401, '{"Error": "sign in"}')
    with pytest.raises(Unauthorized, match="sign in"):
        client.create_plan(title="Long", text="x" * 7_000_000)


@pytest.mark.parametrize("answer", [(200, "<html>"), (502, "<html>"), (302, "{}")])
def test_an_answer_that_is_not_ours_is_named(client, stand_in, answer):
    stand_in.answer = answer
    with pytest.raises(Unavailable, match=r"answered.*, but not"):
        client.waiting()


def test_a_server_that_has_gone_is_named(client, stand_in):
    stand_in.server.shutdown()
    stand_in.server.server_close()
    with pytest.raises(Unavailable, match=r"cannot reach the server at http://127\.0\.0\.1"):
        client.waiting()


@pytest.mark.parametrize(
    "answer",
    [
        (200, "{}"),
        (200, "null"),
        (200, '"ALLOW"'),
        (200, '{"decision": "allow", "audit_id": "a"}'),
        (200, '{"decision": "ALLOW"}'),
        (200, '{"decision": "ALLOW"'),
        (500, '{"decision": "ALLOW", "audit_id": "a"}'),
    ],
)
def test_the_guard_takes_no_doubtful_answer_for_a_yes(stand_in, answer):
    stand_in.answer = answer
    event = {"session_id": "s", "tool_name": "bash", "tool_input": {"command": "ls"}}
    printed = run("guard-hook", "pi", "--project", "p", input=json.dumps(event)).stdout
    assert stand_in.targets[-1] == "/api/governance/guards/evaluate"
    assert "could not allow this call" in json.loads(printed)["reason"]


def test_a_method_describes_itself_and_refuses_wrong_arguments():
    with consensus_core.connect("http://127.0.0.1:1") as unused:
        assert [*inspect.signature(unused.waiting).parameters] == ["project", "plan", "own"]
        assert inspect.getdoc(unused.waiting).startswith("List the threads")
        with pytest.raises(TypeError, match=r"waiting\(\) takes only keyword"):
            unused.waiting("p")


def test_every_public_name_is_listed_and_loads_and_no_other_does():
    for module in (consensus_core, consensus_core.answers, consensus_core.registry):
        assert {*module.__all__} <= {name for name, _ in inspect.getmembers(module)}
        assert not hasattr(module, "Missing")


def test_threads_may_be_the_first_to_use_different_names_at_once():
    subprocess.run([sys.executable, "-c", AT_ONCE], check=True)
