from base64 import b64encode

import pytest

from consensus_core import Invalid
from consensus_core.rules.access import clerk
from consensus_core.rules.access.clerk import ClerkSession, Heard, Notice, Person
from support.values import ACCOUNTS, NOW, account

ADA = Person("user_1", "ada@a.test", "Ada Byron")
NAMED = {"first_name": "Ada", "last_name": "Byron"}
MEMBERSHIP = {"public_user_data": {"user_id": "user_1", "identifier": "ada@a.test", **NAMED}}


def user(status="verified"):
    main = {"id": "e2", "email_address": "ada@a.test", "verification": {"status": status}}
    addresses = [{"id": "e1", "email_address": "old@a.test"}, main]
    return {"id": "user_1", "email_addresses": addresses, "primary_email_address_id": "e2", **NAMED}


def test_a_session_is_read_from_its_claims():
    claims = {
        "sub": "user_1",
        "email": "bad",
        "username": "ada",
        "license": "User",
        "org_license": "Host",
        "iat": 5,
    }
    assert ClerkSession.of(claims, NOW) == ClerkSession(Person("user_1", None, "ada"), "Host", 5)
    with pytest.raises(Invalid, match="named no user"):
        ClerkSession.of({"sub": 7}, NOW)


@pytest.mark.parametrize(
    ("event", "notice"),
    [
        ({"type": "user.updated", "data": user(), "timestamp": 7000}, Notice("changed", ADA, 7)),
        ({"type": "user.created", "data": user("unverified"), "timestamp": 7000}, Notice("changed", Person("user_1", None, "Ada Byron"), 7)),
        ({"type": "user.deleted", "data": {"id": "user_1"}}, Notice("deleted", Person("user_1", None, None), NOW.timestamp())),
        ({"type": "organizationMembership.created", "data": MEMBERSHIP, "timestamp": 9000}, Notice("joined", ADA, 9)),
        ({"type": "session.created", "data": user()}, None),
    ],
)  # fmt: skip
def test_a_webhook_event_is_read_with_only_a_proven_main_address(event, notice):
    assert Notice.of(event, NOW) == notice


@pytest.mark.parametrize(
    ("first", "second", "counts"),
    [
        (("changed", 1), ("changed", 2), True),
        (("joined", 1), ("left", 2), True),
        (("left", 1), ("joined", 2), True),
        (("joined", 2), ("left", 1), False),
        (("left", 2), ("joined", 1), False),
        (("changed", 2), ("deleted", 1), True),
        (("deleted", 1), ("changed", 2), False),
    ],
)
def test_an_event_that_a_later_one_overtook_is_dropped(first, second, counts):
    heard = Heard().after(Notice(first[0], ADA, first[1]), "msg_1")
    assert (heard.after(Notice(second[0], ADA, second[1]), "msg_2") is not None) is counts


def test_a_repeated_message_is_dropped():
    notice = Notice("changed", ADA, 1)
    assert Heard().after(notice, "msg_1").after(notice, "msg_1") is None


@pytest.mark.parametrize(
    ("key", "address"),
    [
        ("pk_test_" + b64encode(b"clerk.a.test$").decode(), "https://clerk.a.test"),
        ("pk_live_" + b64encode(b"clerk.a.test/path$").decode(), None),
        ("pk_live_a", None),
        ("not a key", None),
    ],
)
def test_a_publishable_key_names_its_instance(key, address):
    assert clerk.frontend_api(key) == address


def test_at_first_sight_a_person_is_linked_to_the_user_with_their_address():
    linked = clerk.first_sight(ACCOUNTS, Person("user_1", "MEMBER@example.com", None), "new", NOW)
    assert linked == account("member", clerk=True, clerk_id="user_1")


def test_an_account_that_is_linked_already_is_not_taken_over():
    known = [account("ada", email="ada@a.test", clerk=True, clerk_id="user_0")]
    made = clerk.first_sight(known, ADA, "new", NOW)
    assert (made.id, made.login, made.display, made.clerk_id) == (
        "new",
        "ada-2",
        "Ada Byron",
        "user_1",
    )


def test_a_person_with_no_address_gets_no_account():
    assert clerk.first_sight(ACCOUNTS, Person("user_1", None, "Ada"), "new", NOW) is None


def test_a_membership_event_with_no_timestamp_has_the_time_of_its_membership():
    data = {"updated_at": 9000, "public_user_data": {"user_id": "user_1"}}
    assert clerk.Notice.of({"type": "organizationMembership.created", "data": data}, NOW).at == 9
