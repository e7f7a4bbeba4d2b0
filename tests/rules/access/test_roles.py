from contextlib import suppress

import pytest

from consensus_core import Forbidden, Invalid, Unauthorized
from consensus_core.rules.access import roles
from consensus_core.rules.access.callers import Caller
from consensus_core.rules.access.roles import Right
from support.values import ROLES, account, as_run, caller

EVERYONE = "root owner member service watcher outsider admin"


def passing(check, *arguments):
    """Name those whom a check lets through."""
    names = []
    for name in EVERYONE.split():
        with suppress(Forbidden):
            check(caller(name), *arguments)
            names.append(name)
    return " ".join(names)


@pytest.mark.parametrize(
    ("right", "holders"),
    [
        (Right.ACCOUNT, EVERYONE),
        (Right.READ, "root owner member service watcher"),
        (Right.WRITE, "root owner member service"),
        (Right.RESOLVE, "root owner member"),
        (Right.REVIEW, "root owner member"),
        (Right.APPROVE, "root owner member"),
        (Right.MANAGE, "root owner"),
        (Right.APPOINT, "root owner admin"),
        (Right.CONVENE, "root admin"),
        (Right.ADMINISTER, "root admin"),
        (Right.OWN_SERVER, "root"),
    ],
)
def test_each_right_belongs_to_its_roles(right, holders):
    assert passing(roles.check_project_right, right, ROLES) == holders


@pytest.mark.parametrize(
    ("name", "cause"),
    [
        ("outsider", "no role in this project"),
        ("watcher", "a Watcher reads only"),
        ("member", "for Owners"),
    ],
)
def test_a_refusal_says_what_is_lacking(name, cause):
    with pytest.raises(Forbidden, match=cause):
        roles.check_project_right(caller(name), Right.MANAGE, ROLES)


def test_councils_are_granted_to_an_account_apart_from_its_roles():
    assert roles.allows(Right.CONVENE, None, administrator=False, owner=False, councils=True)


def test_a_run_is_never_the_administrator():
    assert not as_run("root").is_administrator


@pytest.mark.parametrize(
    ("check", "subject", "allowed"),
    [
        (roles.check_own_account, account("member"), "root member admin"),
        (roles.check_maker, "member", "root member admin"),
        (roles.check_minter, account("member"), "member"),
        (roles.check_minter, account("service"), "root admin"),
        (roles.check_inviter, account("root"), "root"),
    ],
)
def test_what_is_an_accounts_is_kept_from_others(check, subject, allowed):
    assert passing(check, subject) == allowed


def test_a_service_account_gets_no_sign_in_link():
    with pytest.raises(Invalid, match="mint it a token"):
        roles.check_inviter(caller("root"), account("service"))


def test_a_project_is_listed_for_its_roles_and_the_administrator():
    assert [name for name in EVERYONE.split() if not roles.sees(caller(name), ROLES)] == [
        "outsider"
    ]


def test_a_removed_account_leaves_the_other_roles_as_they_were():
    assert ROLES.without("member").held == {
        "owner": "Owners", "other": "Members", "service": "Service", "watcher": "Watchers",
    }  # fmt: skip


@pytest.mark.parametrize(
    ("name", "held", "wanted"),
    [("member", None, "User"), ("owner", None, "User"), ("root", "User", "Host")],
)
def test_a_role_asks_for_its_licence(name, held, wanted):
    roles.check_licence(caller("watcher"), [ROLES])
    roles.check_licence(Caller(account(name, plan=wanted)), [ROLES])
    with pytest.raises(Unauthorized) as refusal:
        roles.check_licence(Caller(account(name, plan=held)), [ROLES])
    assert refusal.value.to_wire() == {"Error": "license", "Plan": wanted, "Has": held}


@pytest.mark.parametrize(
    ("holder", "role", "cause"),
    [
        (account("root"), "Owners", "owns the server"),
        (account("service"), "Members", "Service accounts, and no others"),
        (account("ada"), "Service", "Service accounts, and no others"),
        (account("ada", plan_is_known=True), "Members", "needs the User licence"),
    ],
)
def test_a_role_must_fit_its_account(holder, role, cause):
    roles.check_fits(account("ada"), "Members", licensed=True)
    roles.check_fits(account("ada", plan_is_known=True), "Members", licensed=False)
    with pytest.raises(Invalid, match=cause):
        roles.check_fits(holder, role, licensed=True)
