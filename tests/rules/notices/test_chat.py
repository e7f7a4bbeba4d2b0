import json

import pytest

from consensus_core.rules.governance.workflows.destinations import Destination
from consensus_core.rules.notices.chat import message

GOOGLE = "https://chat.test/v1/spaces/room/messages"
TEAMS = "https://teams.test/workflows/flow/triggers/manual/paths/invoke"
LINK = "https://consensus.test/plans/pln"
WAITING = {
    "type": "waiting.review",
    "data": {"title": "Launch", "project": "Shop", "waitsOn": ["ada", "bob"], "link": LINK},
}


def hook(url, query="key=1"):
    return Destination(name="chat", kind="webhook", url=url, query=query)


def posted(data):
    return {"type": "workflow.action", "data": data}


@pytest.mark.parametrize("other", [hook("https://chat.test/in"), hook(GOOGLE, ""), hook(TEAMS, "")])
def test_a_message_is_rewritten_only_for_a_chat_services_path_with_a_key(other):
    assert message(other, WAITING) is None


def test_google_chat_is_told_what_waits_on_whom_and_where():
    assert message(hook(GOOGLE), WAITING) == {"text": f"Launch (Shop) waits on ada, bob.\n{LINK}"}


def test_a_text_cannot_mention_everyone_in_google_chat():
    assert message(hook(GOOGLE), posted({"text": "<users/all>"})) == {"text": "<\u200busers/all>"}


def test_data_with_no_text_is_sent_as_json_and_a_long_text_is_cut():
    assert json.loads(message(hook(GOOGLE), posted({"count": 2}))["text"]) == {"count": 2}
    cut = message(hook(GOOGLE), posted("a" * 4005))["text"]
    assert cut == "a" * 4000 + "\n… and 5 more characters"


@pytest.mark.parametrize(
    ("body", "text", "links"),
    [(WAITING, "Launch (Shop) waits on ada, bob.", [LINK]), (posted("*Done*"), "*Done*", [])],
)
def test_teams_gets_a_card_of_plain_text_with_a_button_if_something_waits(body, text, links):
    [attachment] = message(hook(TEAMS), body)["attachments"]
    card = attachment["content"]
    assert card["body"][0]["inlines"] == [{"type": "TextRun", "text": text}]
    assert [each["url"] for each in card.get("actions", ())] == links
