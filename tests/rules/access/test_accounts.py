import pytest

from consensus_core import Invalid, NotFound
from consensus_core.rules.access import accounts
from support.values import ACCOUNTS, account


def test_an_account_is_found_by_id_before_login_in_any_case():
    known = [account("ada", id="usr-1"), account("bob", id="ada")]
    assert accounts.find(known, "ada").login == "bob"
    assert accounts.find(known, "ADA").login == "ada"
    with pytest.raises(NotFound, match="no such user"):
        accounts.find(known, "eve")


@pytest.mark.parametrize(
    ("fields", "cause"),
    [
        ({"login": "a b"}, "Login must be"),
        ({"login": "a" * 41}, "Login must be"),
        ({"login": "MEMBER"}, "is taken"),
        ({"login": "Consensus"}, "is taken"),
        ({"email": None}, "Email is required"),
        ({"email": "nobody"}, "must be an address"),
        ({"email": "Member@Example.com"}, "another account has that Email"),
        ({"display": " "}, "Display is required"),
    ],
)
def test_an_account_must_be_valid_and_clash_with_no_other(fields, cause):
    with pytest.raises(Invalid, match=cause):
        accounts.checked(account("ada", **fields), ACCOUNTS)


@pytest.mark.parametrize("name", ["member", "service"])
def test_an_account_does_not_clash_with_itself(name):
    assert accounts.checked(account(name, display=" New "), ACCOUNTS) == account(
        name, display="New"
    )


@pytest.mark.parametrize(
    ("email", "login"),
    [
        ("Ada+Plans@a.test", "ada-plans"),
        ("member@a.test", "member-2"),
        ("consensus@a.test", "consensus-2"),
    ],
)
def test_a_login_is_made_of_an_address_and_numbered_if_taken(email, login):
    assert accounts.free_login(email, ACCOUNTS) == login
