"""GitHub, chat services and SearXNG as they behave, under the one HTTP policy."""

import json
import time
from datetime import UTC, datetime, timedelta

import pytest
from flask import request

from consensus_core import Invalid, Unavailable
from consensus_core.adapters.http import searxng
from consensus_core.kernel.call import attempt
from consensus_core.kernel.cancellation import StopSignal
from support import chats
from support.commands import until
from support.governance import TOKEN, github, node, workflow

pytestmark = pytest.mark.parametrize("me", ["sqlite"], indirect=True)


@pytest.fixture
def pull(me):
    """A pull request, whose `run` has the template's workflow guard and merge it."""
    with github() as served:
        me.destination_save(name="github", kind="github", url=served.url, secret=TOKEN)
        flow = me.workflow_create(name="PR", definition={}, template_id="template-github-pr").id
        served.run = lambda repo="shop/app": me.workflow_run(
            workflow_id=flow, input={"repo": repo, "number": 7}
        )
        yield served


def payload(run):
    return next(each["payload"] for each in run.cursor.values() if "source" in each)


@pytest.mark.parametrize(
    ("hidden", "unread"), [("check-runs", "check runs"), ("status", "commit statuses")]
)
def test_checks_that_a_token_may_not_read_have_not_passed(me, pull, hidden, unread):
    pull.hidden = hidden
    run = pull.run()
    assert (payload(run)["tests_passed"], payload(run)["checks_unread"]) == (False, [unread])
    assert "DAYS = 7" in payload(run)["diff"]
    said = json.dumps(me.call("run.get", {"id": run.id}))
    assert ("token may not read" in said, "failing tests" in said) == (True, False)
    assert (run.status, me.waiting().approvals, pull.merges) == ("completed", (), [])


def test_a_renamed_repository_is_followed_but_not_to_another_server(pull, provider):
    pull.moved_to = provider.url
    assert "must not get the token" in pull.run("shop/old").result["error"]
    pull.moved_to = ""
    run = pull.run("shop/old")
    assert (run.status, payload(run)["repo"], len(pull.merges)) == ("completed", "shop/app", 1)


def test_githubs_rate_limit_is_waited_out_or_named(pull):
    limited = {"message": "API rate limit exceeded"}
    spent = {"X-RateLimit-Remaining": "0", "X-RateLimit-Reset": str(int(time.time()) + 3000)}
    pull.troubles = [("GET", False, (limited, 403, spent))]
    assert "rate limit exceeded; it asks us to wait " in pull.run().result["error"]
    pull.troubles = [
        (method, False, (limited, 403, {"Retry-After": "0"})) for method in ("GET", "PUT")
    ]
    assert (pull.run().status, pull.puts, len(pull.merges)) == ("completed", 2, 1)


@pytest.mark.parametrize(("acts", "status"), [(True, "completed"), (False, "failed")])
def test_a_merge_whose_answer_is_lost_is_looked_up_and_never_sent_again(
    pull, acts, status, monkeypatch
):
    monkeypatch.setattr("consensus_core.adapters.http.github._MERGE_PAUSES", (0, 0.1))
    pull.troubles = [("PUT", acts, ("", 502))]
    assert (pull.run().status, pull.puts) == (status, 1)


@pytest.fixture
def chat():
    with chats.serving() as served:
        yield served


def telling(me, chat, path):
    saved = me.destination_save(name="chat", kind="webhook", url=chat.url + path)
    action = node("tell", "action", action="webhook", destination="chat", body={"text": "<Hi>"})
    return saved, workflow(me, action)


@pytest.mark.parametrize("path", [chats.GOOGLE_CHAT, chats.TEAMS])
def test_a_chat_gets_its_own_form_and_its_query_is_never_shown(me, chat, path, caplog):
    caplog.set_level("DEBUG")
    saved, flow = telling(me, chat, path)
    assert (saved.destination.url, saved.destination.has_query) == (
        chat.url + path.split("?")[0],
        True,
    )
    run = me.workflow_run(workflow_id=flow)
    assert (run.status, "Hi>" in str(chat.shown), "'<Hi>'" in str(chat.shown)) == (
        "completed",
        True,
        path == chats.TEAMS,
    )
    seen = [me.call(each) for each in ("destination_list", "audit.search")]
    assert chats.SIGNATURE[:12] not in f"{saved} {run} {seen} {caplog.text}"


def test_a_message_that_a_chat_may_have_shown_is_not_sent_again(me, chat):
    _, flow = telling(me, chat, chats.GOOGLE_CHAT)
    chat.answers = [("", 429, {"Retry-After": "0"}), ("", 500)]
    assert me.workflow_run(workflow_id=flow).result["error"] == "chat answered 500 (tried 2 times)"
    assert chat.posts == 2


def test_a_workflow_can_be_stopped_while_it_waits(me, chat):
    _, flow = telling(me, chat, chats.TEAMS)
    chat.answers = [("", 429, {"Retry-After": "55"})]
    me.workflow_run(workflow_id=flow, wait=0)
    until(lambda: chat.posts)
    supervisor = me._backend._world.worker  # noqa: SLF001
    me.close()
    assert (supervisor._under_way, chat.posts) == ({}, 1)  # noqa: SLF001


def test_a_notification_reaches_a_chat_and_a_long_retry_after_puts_the_next_off(me, chat):
    telling(me, chat, chats.GOOGLE_CHAT)
    me.set_webhook(project="Default", destination="chat")
    me.serve_at(chat.url)
    agent = me.as_service("Claude")
    plan = agent.submit(project="Default", key="a", text="# Cache").id
    assert until(lambda: chat.shown) == [f"Cache (Default) waits on user.\n{chat.url}/plans/{plan}"]

    chat.answers = [("", 429, {"Retry-After": "7200"})]
    agent.submit(project="Default", key="b", text="# Queue")
    failure = until(lambda: me.read_webhook(project="Default").failure)
    assert failure.reason == "chat answered 429; it asks us to wait 7200 s"
    with attempt(me._backend._world) as call:  # noqa: SLF001
        due = [
            call.db.webhooks.due(failure.project.id, datetime.now(UTC) + timedelta(hours=hours))
            for hours in (1, 3)
        ]
    assert [bool(each) for each in due] == [False, True]


def test_only_a_webhook_may_have_a_query(me, chat):
    with pytest.raises(Invalid, match="no password or query"):
        me.destination_save(name="a", kind="github", url=f"{chat.url}?a=b", secret=TOKEN)
    with pytest.raises(Invalid, match="url must be"):
        me.destination_save(name="a", kind="webhook", url=f"{chat.url}?a=b c")


@pytest.mark.usefixtures("me")
def test_searxngs_limiter_is_explained_and_not_asked_again(provider):
    asked = []

    @provider.app.get("/search")
    def search():
        asked.append(request.args["q"])
        if len(asked) == 1:
            return "", 503, {"Retry-After": "0"}
        return {"results": []} if len(asked) <= 4 else ("Too Many Requests", 429)

    assert [searxng.search(provider.url, "cache", StopSignal()) for _ in range(3)] == [[]] * 3
    with pytest.raises(Unavailable, match="four JSON requests an hour"):
        searxng.search(provider.url, "cache", StopSignal())
    assert len(asked) == 5
