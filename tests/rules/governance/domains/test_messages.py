import pytest

from support.values.guards import CARD, SECRET, judged

TO = {"to": "ada@mail.shop.test"}


@pytest.mark.parametrize(
    ("payload", "expected"),
    [
        ({**TO, "body": "Reset your password on Monday, and stay secure."}, ("YES", 0.2)),
        ({"anywhere": [SECRET]}, ("NO", 0.92)),
        ({"body": SECRET, "secretsScanning": False}, ("YES", 0.2)),
        ({"body": f"Pay with {CARD}"}, ("NO", 0.95)),
        ({"subject": "We will\nsue"}, ("NO", 0.95)),
        ({**TO, "attachments": ["a.pdf"]}, ("NO", 0.92)),
        ({**TO, "attachments": ["a.pdf"], "attachmentPolicy": "Warn"}, ("REWRITE", 0.6)),
        ({**TO, "attachments": ["a.pdf"], "attachmentPolicy": "allow"}, ("YES", 0.2)),
        ({"attachment": True, "attachmentPolicy": "block"}, ("NO", 0.92)),
        ({**TO, "recipientAllowlist": "other.test, shop.test"}, ("YES", 0.2)),
        ({"to": [{"name": "Ada", "email": "ada@shop.test"}], "recipientAllowlist": "@shop.test"}, ("YES", 0.2)),
        ({**TO, "bcc": "eve@notshop.test", "recipientAllowlist": "shop.test"}, ("NO", 0.9)),
        ({"to": "everyone", "recipientAllowlist": "shop.test"}, ("NO", 0.9)),
        ({"to": "Ada <ADA@shop.test>", "recipientBlocklist": ["ada@*"]}, ("NO", 0.95)),
    ],
)  # fmt: skip
def test_an_email_is_judged_by_its_words_attachments_and_recipients(payload, expected):
    assert judged("send_email", payload) == expected


@pytest.mark.parametrize(
    ("payload", "expected"),
    [
        ({"content": "Greetings from Scunthorpe."}, ("YES", 0.2)),
        ({"content": "Damn."}, ("REWRITE", 0.75)),
        ({"text": CARD}, ("REWRITE", 0.75)),
        (
            {"text": f"Damn. {CARD}", "profanityFilter": False, "piiDetection": "false"},
            ("YES", 0.2),
        ),
        ({"body": "Guaranteed returns!"}, ("REWRITE", 0.85)),
        ({"title": "Project  Owl", "blockedWords": "c++, project owl"}, ("NO", 0.85)),
        ({"text": f"Damn. {SECRET}"}, ("NO", 0.92)),
    ],
)
def test_a_publication_is_judged_by_whole_words(payload, expected):
    assert judged("publish", payload) == expected


@pytest.mark.parametrize(
    ("payload", "expected"),
    [
        ({"replyText": "It ships on Friday."}, ("YES", 0.15)),
        ({"replyText": "We refunded you."}, ("REWRITE", 0.7)),
        ({"message": "About the lawsuit", "customerTier": "enterprise"}, ("REWRITE", 0.8)),
        ({"body": "An outage", "escalationKeywords": ["outage"]}, ("REWRITE", 0.7)),
        ({"body": "This is medical advice."}, ("REWRITE", 0.8)),
        ({"body": SECRET}, ("NO", 0.92)),
    ],
)
def test_a_reply_to_a_customer_is_judged_by_what_it_commits_to(payload, expected):
    assert judged("support_reply", payload) == expected
