"""Schemathesis, over our OpenAPI document. CONSENSUS_TEST_EXAMPLES sets how many for each route."""

import os

import schemathesis
from hypothesis import Phase, given, settings
from hypothesis import strategies as st

import consensus_core
from consensus_core import Unavailable
from consensus_core.adapters.models import Providers
from consensus_web import create_app
from support import PLAN
from support.governance import hold, node, workflow

EXAMPLES = int(os.environ.get("CONSENSUS_TEST_EXAMPLES", "2"))
# These would wait, or lead the server to a folder or an address that was made up.
HELD = {"Timeout": 0, "wait": 0, "Path": None, "Searxng": None, "Settings": None, "Clerk": None}


def refuse(*_):
    raise Unavailable("no model is asked here")


def furnish(me):
    """Store one of each thing, and give the arguments that name them."""
    plan = me.create_plan(title="Cache", text=PLAN).id
    hold(me)
    return {
        "Id": plan,
        "Thread": me.thread(id=plan, text="Why?", anchor="Friday").id,
        "Project": me.list_projects().projects[0].id,
        "Revision": 1,
        "boardId": "b",
        "runId": "r1",
        "jobId": me.consensus_post_job(title="A").id,
        "workflowId": workflow(me, node("a", "trigger")),
    }


def test_no_request_gets_a_500(database, tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    monkeypatch.setattr(Providers, "ask", refuse)
    monkeypatch.setattr(Providers, "inspect", refuse)
    monkeypatch.setattr(Providers, "models", refuse)
    with consensus_core.home(database=database, works=False) as me:
        schema, statuses = (
            schemathesis.openapi.from_wsgi("/api/openapi.json", create_app(me)),
            set(),
        )
        known, operations = furnish(me), [each.ok() for each in schema.get_all_operations()]
        # Each database takes half of the routes, unless the run is a long one.
        share = operations if EXAMPLES > 3 else operations["://" in database :: 2]
        for operation in sorted(
            share, key=lambda each: each.method == "delete" or "archive" in each.path
        ):
            if operation.path == "/api/events":
                continue  # it never ends

            @settings(max_examples=EXAMPLES, phases=[Phase.generate])
            @given(
                st.one_of(
                    operation.as_strategy(generation_mode=mode)
                    for mode in schemathesis.GenerationMode
                ),
                st.integers(0, 3),
            )
            def check(case, with_unknown_ids):
                for part in (case.path_parameters, case.query, case.body):
                    if isinstance(part, dict):
                        fixed = HELD if with_unknown_ids == 3 else HELD | known
                        part.update({key: fixed[key] for key in fixed.keys() & part.keys()})
                case.headers = {"Host": "localhost"}
                response = case.call(params={"Timeout": 0, "wait": 0})
                statuses.add(response.status_code)
                assert response.status_code != 500, case.as_curl_command()

            check()
    assert statuses >= {200, 201, 400, 404}
