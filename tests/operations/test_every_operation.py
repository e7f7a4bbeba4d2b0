"""What holds for the whole registry."""

import inspect
import json
from contextlib import suppress
from itertools import product

import pytest

import consensus_core
from consensus_core import (
    Conflict,
    ConsensusError,
    Credentials,
    Invalid,
    TooLarge,
    Unauthorized,
    registry,
)
from consensus_core.rules.governance.domains import DOMAINS
from support import everything
from support.governance import hold, node, workflow

OPERATIONS = registry.operations().values()
ODD_VALUES = [
    None,
    True,
    -1,
    2**70,
    1.5,
    "",
    " ",
    "x" * 600,
    "\0",
    "\ud800",
    [],
    [None],
    [[]],
    {},
    {"Text": 5},
    [{}],
]


def plausible(plan, thread):
    return {
        "Address": "192.0.2.7", "Llm": None,
        "Id": plan, "Thread": thread, "Project": "Default", "Folder": "fld-none", "Revision": 1,
        "Title": "A", "Name": "A", "Text": "A", "Key": "k", "Outcome": "A", "State": "Draft",
        "Verdict": "revise", "Anchor": "Friday", "Export": {}, "Timeout": 0,
        "Files": [{"Path": "a.md", "Text": "A", "Id": plan, "Revision": 1}], "Digest": "none",
        "Path": "shop", "Type": "service", "Login": "a", "Role": "Watchers", "Event": {}, "Message": "m",
        "Destination": None, "Task": "answer", "Command": "true", "id": "none", "name": "A", "system": "A",
        "members": ["ada", "rams"], "question": "A", "wait": 30,
        "boardId": "b", "action": {"type": "publish", "payload": {}}, "policyId": "p", "quorum": 1,
        "participants": [], "title": "A", "kind": "internal", "scopes": [], "definition": {},
        "templateId": "plan_review", "cronExpression": "@yearly", "replyText": "no", "idempotencyKey": "k",
        "Line": 1, "Flag": "a", "Reason": "A", "Target": "1a2b3c4", "Quote": "Friday",
        "Change": "1-2-0-1-0-1",
    }  # fmt: skip


def cursor_of(me):
    with me.events() as stream:
        return stream.cursor


# A client over HTTP checks values itself, in the same way, before it sends them.
@pytest.mark.parametrize("me", ["sqlite", "postgresql"], indirect=True)
def test_odd_values_are_taken_or_refused_with_a_4xx_that_changes_nothing(
    me, plan, thread, tmp_path, monkeypatch
):
    monkeypatch.chdir(tmp_path)
    hold(me)
    job = me.consensus_post_job(title="A", mode="VOTING", max_participants=200).id
    ids = {"runId": "r1", "jobId": job, "workflowId": workflow(me, node("a", "trigger"))}
    monkeypatch.setenv("PATH", str(tmp_path))  # so that no check of a connection finds an agent
    # Those that remove things go last, so that the others have something to work on.
    for operation in sorted(
        OPERATIONS, key=lambda each: each.destructive or "archive" in each.name
    ):
        keys = [parameter.key for parameter in operation.parameters]
        usual = {
            key: value for key, value in (plausible(plan, thread) | ids).items() if key in keys
        }
        if operation.name.removeprefix("guard_") in DOMAINS:
            continue  # each is guard_evaluate
        cursor = cursor_of(me)
        for key, value in product(keys, ODD_VALUES):
            try:
                me.call(operation.name, {**usual, key: value})
            except ConsensusError as refusal:
                now = cursor_of(me) if operation.writes else cursor
                assert (refusal.status // 100, now) == (4, cursor), refusal.message  # noqa: PT017
            else:
                assert value not in ("\0", "\ud800"), (operation.name, key)
                cursor = cursor_of(me)
        with suppress(ConsensusError):
            me.call(
                "update_project", {"Project": me.list_projects().projects[0].id, "Name": "Default"}
            )


@pytest.mark.parametrize(
    ("name", "given", "kind", "cause"),
    [
        ("create_plan", {"Title": 5}, Invalid, "Title must be a string, not an integer"),
        ("create_plan", {"Title": "  "}, Invalid, "Title is required"),
        ("create_plan", {"Title": "x" * 501}, Invalid, "limit is 500 characters"),
        ("create_plan", {"Text": "é" * (1024 * 1024 + 1)}, TooLarge, "limit is 2 MB"),
        ("create_plan", {"Text": "a\0b"}, Invalid, r"Text holds a NUL character \(U\+0000\) at 1"),
        ("create_plan", {"Text": "\udc00"}, Invalid, "lone surrogate"),
        ("create_plan", {"Kind": "cache"}, Invalid, "Kind must be one of plan, document"),
        ("create_plan", {"Text": json.loads("[" * 101 + "]" * 101)}, Invalid, "100 levels"),
        ("reply", {"Text": "x" * (256 * 1024 + 1)}, TooLarge, "limit is 256 KB"),
        ("reply", {"Edits": [{"Old": "five"}]}, Invalid, r"Edits\[0\].New is required"),
        ("list_threads", {"Status": "open"}, Invalid, "Status must be one of all, contested"),
    ],
)
def test_bad_input_is_refused_by_its_cause(me, plan, thread, name, given, kind, cause):
    before = everything(me)
    with pytest.raises(kind, match=cause):
        me.call(name, {**plausible(plan, thread), "State": None, "Anchor": None, **given})
    assert everything(me) == before


@pytest.mark.parametrize("thread_id", ["..", ".", "../..", "x/../.."])
def test_an_id_cannot_lead_to_another_operation(me, plan, thread_id):
    with pytest.raises(consensus_core.NotFound, match="no such thread"):
        me.delete_thread(id=plan, thread=thread_id)


def test_an_unknown_token_is_refused_everywhere(me, plan, thread):
    stranger = me.acting_as(Credentials(token="guess"))
    ids = dict.fromkeys(("runId", "jobId", "workflowId", "auditId"), "none")
    for operation in OPERATIONS:
        own = {"kind": "webhook"} if operation.name == "destination_save" else {}
        with pytest.raises(Unauthorized, match="unknown token"):
            stranger.call(operation.name, plausible(plan, thread) | ids | own)
    with pytest.raises(Unauthorized):
        stranger.events()


def test_a_repeated_write_gives_its_first_answer_and_changes_nothing(me, agent):
    first = me.perform("create_plan", {"Title": "Once"}, idempotency_key="k1")
    before = everything(me)
    assert me.perform("create_plan", {"Title": "Once"}, idempotency_key="k1") == first
    with pytest.raises(Conflict, match="another request"):
        me.call("create_plan", {"Title": "Twice"}, idempotency_key="k1")
    assert everything(me) == before
    assert agent.call("create_plan", {"Title": "Once"}, idempotency_key="k1") != first.body


def test_a_refused_write_does_not_use_up_its_key(me):
    with pytest.raises(Invalid):
        me.call("create_plan", {"Title": " "}, idempotency_key="k1")
    assert me.call("create_plan", {"Title": "A"}, idempotency_key="k1")["Plan"]["Title"] == "A"


def test_each_operation_is_a_documented_method_with_its_arguments():
    for operation in OPERATIONS:
        method = getattr(consensus_core.Client, operation.name)
        assert method.__doc__
        assert [*inspect.signature(method).parameters][1:] == [p.name for p in operation.parameters]
    with consensus_core.open() as me, pytest.raises(TypeError, match="titel"):
        me.create_plan(titel="A")
