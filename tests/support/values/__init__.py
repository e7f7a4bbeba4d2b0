"""Frozen values for the tests of the rules: times, accounts and callers."""

from datetime import UTC, datetime, timedelta
from itertools import count

from consensus_core.rules.access.accounts import Account
from consensus_core.rules.access.callers import Caller
from consensus_core.rules.access.roles import Roles
from consensus_core.rules.access.tokens import Grant, Token

NOW = datetime(2026, 1, 1, tzinfo=UTC)


def later(seconds):
    return NOW + timedelta(seconds=seconds)


def account(name, **fields):
    """An account whose id is its login. `root` owns the server, and `service` is a Service account."""
    kind = {"root": "owner", "service": "service"}.get(name, "user")
    email = f"{name}@example.com" if kind == "user" else None
    usual = {"id": name, "type": kind, "login": name, "display": name.title(), "email": email}
    return Account(**usual | fields, created=NOW)


ACCOUNTS = [
    account(name) for name in ("root", "owner", "member", "other", "service", "watcher", "outsider")
]
NAMES = {each.login: each.display for each in ACCOUNTS}
ROLES = Roles(
    owners=("owner",), members=("member", "other"), service=("service",), watchers=("watcher",)
)


def token(holder, **fields):
    return Token(**{"kind": "token"} | fields, digest="digest", account=holder, created=NOW)


def caller(name, service=None):
    """A caller with no token. `admin` is the Administrator, and has no role."""
    return Caller(account(name), service, appointed=name == "admin")


def signed_in(name, service=None):
    return Caller(account(name), service, token(name, name="laptop"))


def as_run(name, *, only_comments=False):
    """The caller of a run that an account pressed in the project `prj`."""
    grant = Grant(
        run="run", project="prj", service="Model", writes="consensus", only_comments=only_comments
    )
    return Caller(account(name), "Model", token(name, kind="run", name="Answer run", grant=grant))


def new_ids():
    """Give a maker of the ids `pln-new1`, `thr-new2` and so on."""
    numbers = count(1)
    return lambda kind: f"{kind}-new{next(numbers)}"
