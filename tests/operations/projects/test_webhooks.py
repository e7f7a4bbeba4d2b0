import json
from types import SimpleNamespace

import pytest
from standardwebhooks.webhooks import Webhook
from werkzeug import Request, Response

import consensus_core
from consensus_core import Forbidden, Invalid
from consensus_core.adapters.http import webhooks
from consensus_core.adapters.http.policy import Policy
from support import PLAN, servers, teams
from support.commands import until

SECRET = "whsec_" + "c2VjcmV0" * 4
ADDRESS = "http://127.0.0.1:3500"


@pytest.fixture
def receiver(monkeypatch):
    """Keeps each message whose signature is right, and answers with its `status`."""
    monkeypatch.setattr(webhooks, "POLICY", Policy(retries=0))
    state = SimpleNamespace(status=204, messages=[])

    @Request.application
    def receive(request):
        body, status = Webhook(SECRET).verify(request.data, dict(request.headers)), state.status
        state.messages.append((request.headers["webhook-id"], body))
        return Response(status=status)

    with servers.in_thread(receive) as state.url:
        yield state


def subscribe(me, receiver):
    me.destination_save(name="chat", kind="webhook", url=receiver.url, secret=SECRET)
    me.set_webhook(project="Default", destination="chat")


def submit(me, title):
    text = PLAN.replace("Cache", title)
    return me.as_service("Claude").submit(project="Default", key=title, text=text).id


def test_each_new_thing_is_sent_once_signed_and_with_no_words_but_its_title(database, receiver):
    with consensus_core.open(database) as me, consensus_core.open(database) as second:
        teams.gather(me)
        submit(me, "Already there")
        subscribe(me, receiver)
        for server in (me, second):
            server.serve_at(ADDRESS)
        plan = submit(me, "Cache")
        until(lambda: receiver.messages)
        thread = me.thread(id=plan, text="A private word for @watcher.").id
        until(lambda: receiver.messages[2:] and not me.read_webhook(project="Default").pending)
    told = [(body["type"], body["data"]) for _, body in receiver.messages]
    cache = {"project": "Default", "title": "Cache", "link": f"{ADDRESS}/plans/{plan}"}
    on_thread = cache | {"link": f"{cache['link']}#{thread}"}
    assert told == [
        ("waiting.review", cache | {"waitsOn": ["user", "lead"]}),
        ("waiting.thread", on_thread | {"waitsOn": ["lead"]}),
        ("waiting.mention", on_thread | {"waitsOn": ["watcher"]}),
    ]
    assert "private" not in json.dumps(receiver.messages)


def test_a_failure_shows_to_owners_and_is_sent_again_after_a_restart(database, receiver):
    receiver.status = 500
    with consensus_core.open(database) as me:
        team = teams.gather(me)
        subscribe(me, receiver)
        me.serve_at(ADDRESS)
        submit(me, "Cache")
        (failure,) = until(lambda: team.lead.waiting().webhook_failures)
        assert (failure.reason, failure.messages) == ("chat answered 500", 1)
        assert team.member.waiting().webhook_failures == ()
    receiver.status = 204
    with consensus_core.open(database) as me:
        submit(me, "While no server ran")
        me.set_webhook(project="Default", destination="chat")
        me.serve_at(ADDRESS)
        until(lambda: receiver.messages[2:] and not me.read_webhook(project="Default").pending)
        assert me.waiting().webhook_failures == ()
    assert receiver.messages[0] == receiver.messages[-2]
    assert receiver.messages[-1][1]["data"]["title"] == "While no server ran"


def test_a_project_uses_only_what_the_administrator_allows_it_now(receiver):
    with consensus_core.open() as me:
        me.create_project(name="Other")
        subscribe(me, receiver)
        kept = {"kind": "webhook", "url": receiver.url, "secret": SECRET, "projects": ["Other"]}
        me.destination_save(name="chat", **kept)
        assert me.read_webhook(project="Default").choices == ()
        with pytest.raises(Forbidden, match="limited to other projects"):
            me.set_webhook(project="Default", destination="chat")
        with pytest.raises(Invalid, match="no webhook destination is named none"):
            me.set_webhook(project="Default", destination="none")
        me.serve_at(ADDRESS)
        submit(me, "Cache")
        failure = until(lambda: me.read_webhook(project="Default").failure)
        assert ("limited to other projects" in failure.reason, receiver.messages) == (True, [])
        assert me.set_webhook(project="Default", destination=None).pending == 0


def test_an_export_does_not_name_the_webhook_and_an_import_cannot_set_one(receiver):
    with consensus_core.open() as me:
        subscribe(me, receiver)
        export = me.call("export_project", {"Project": "Default"})
    assert "chat" not in json.dumps(export)
    export["Project"] |= {"Name": "Imported", "Webhook": "chat", "Destination": "chat"}
    with consensus_core.open() as me:
        me.destination_save(name="chat", kind="webhook", url=receiver.url)
        me.call("import_project", {"Export": export})
        assert me.read_webhook(project="Imported").destination is None
