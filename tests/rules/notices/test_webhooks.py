import attrs
import pytest

from consensus_core.rules.notices.notices import Notice
from consensus_core.rules.notices.webhooks import WebhookFailure, deliveries
from consensus_core.rules.plans.views import ProjectRef
from support.values import NOW

SHOP = ProjectRef(id="prj", name="Shop")
REVIEW = Notice(
    id="one", kind="review", title="Launch", why="Private words", path="/plans/pln", project=SHOP
)


def test_each_thing_makes_one_message_for_all_whom_it_waits_on_without_a_plans_words():
    mention = attrs.evolve(REVIEW, id="two", kind="mention")
    new = {"ada": [REVIEW], "bob": [REVIEW, mention], "cyd": []}
    first, second = deliveries(new, "https://consensus.test/", NOW)
    assert first.body["data"] == {
        "project": "Shop",
        "title": "Launch",
        "link": "https://consensus.test/plans/pln",
        "waitsOn": ["ada", "bob"],
    }
    assert (first.body["type"], first.project, first.due) == ("waiting.review", "prj", NOW)
    assert (second.body["type"], second.body["data"]["waitsOn"]) == ("waiting.mention", ["bob"])
    assert first.id != second.id


@pytest.mark.parametrize(
    ("messages", "given_up", "ending"),
    [
        (1, False, "1 message is kept, to be sent again."),
        (2, True, "2 messages are kept, and no longer tried. Save the webhook to try again."),
    ],
)
def test_owners_are_told_whether_failed_messages_are_still_tried(messages, given_up, ending):
    failure = WebhookFailure(project=SHOP, messages=messages, reason="no route.", given_up=given_up)
    assert failure.sentence == f"The webhook of Shop is failing: no route. {ending}"
