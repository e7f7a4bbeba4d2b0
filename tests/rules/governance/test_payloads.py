import pytest

from consensus_core import Action, Invalid
from consensus_core.rules.governance import payloads
from support.values.guards import CARD, SCANNER, guard_vote


@pytest.mark.parametrize(
    ("payload", "cause"),
    [
        ({"secretsScanning": "no"}, "secretsScanning must be true or false"),
        ({"attachmentPolicy": False}, "attachmentPolicy must be one of"),
        ({"attachmentPolicy": "deny"}, "attachmentPolicy must be one of allow, warn, block"),
        ({"recipientBlocklist": ["a.test"] * 201}, "the limit is 200 entries"),
    ],
)
def test_a_value_that_cannot_be_read_is_refused(payload, cause):
    with pytest.raises(Invalid, match=cause):
        guard_vote("send_email", payload)


def test_a_finding_has_its_path_and_its_line():
    (finding,) = guard_vote("send_email", {"body": {"parts": [None, f"Hello\n{CARD}"]}}).findings
    assert (finding.what, finding.where) == ("a card number", "body.parts[1], line 2")


def test_what_is_sensitive_is_masked_at_any_depth_and_the_rest_keeps_its_type():
    data = {
        "note": [f"Pay {CARD} now", 7, 0.5, None],
        "db": {"password": "open sesame"},
        "card": int(CARD.replace(" ", "")),
    }
    assert payloads.masked(data, SCANNER) == {
        "note": ["Pay [masked: a card number] now", 7, 0.5, None],
        "db": {"password": "[masked: a password or key]"},
        "card": "[masked: a card number]",
    }


@pytest.mark.parametrize(
    ("label", "value", "secret"),
    [
        ("password", "hunter22", True),
        ("password", "changed", False),
        ("password", "${DB_PASS1}", False),
        ("token", "a1b2c3d4", True),
        ("token", "base64", False),
    ],
)
def test_a_labelled_value_is_no_secret_if_it_is_a_plain_word_or_a_stand_in(label, value, secret):
    assert payloads.is_secret(label, value, is_literal=False) is secret


def test_a_digest_is_of_the_type_and_the_whole_payload_in_any_order():
    def digest(kind, **payload):
        return payloads.digest(Action(type=kind, payload=payload))

    assert digest("a", x=1, y=2) == digest("a", y=2, x=1)
    assert len({digest("a", x=1), digest("a", x=2), digest("b", x=1)}) == 3


def test_an_outline_sets_in_a_text_of_several_lines():
    assert (
        payloads.outline({"env": "prod", "diff": "a\nb\n", "n": [1]})
        == "env: prod\ndiff:\n  a\n  b\nn: [1]"
    )
