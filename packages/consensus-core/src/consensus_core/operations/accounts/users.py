"""Accounts, and what each has done."""

from datetime import datetime
from typing import Annotated, Literal

import attrs

from consensus_core.kernel.call import Call
from consensus_core.kernel.operation import About
from consensus_core.kernel.registry import operation
from consensus_core.operations.common import AccountName, Deleted, Offset
from consensus_core.rules import lists
from consensus_core.rules.access import accounts
from consensus_core.rules.access.accounts import Account
from consensus_core.rules.access.roles import Right, check_server_right
from consensus_core.rules.errors import Conflict
from consensus_core.rules.plans import activity as rules
from consensus_core.rules.plans.activity import Activity
from consensus_core.rules.values import recast
from consensus_core.rules.wire import SPARSE


@attrs.frozen(kw_only=True)
class NamedToken:
    """A token, without its value. `last_used` is good to five minutes."""

    name: str
    created: datetime
    last_used: datetime | None


@attrs.frozen(kw_only=True)
class AccountDetails(Account):
    """An account with its tokens, and the number of browsers that are signed in to it."""

    tokens: tuple[NamedToken, ...]
    sessions: int


@attrs.frozen(kw_only=True)
class UserList:
    """Every account, and whether the caller is the Administrator."""

    users: tuple[Account, ...]
    admin: bool


@attrs.frozen(kw_only=True)
class UserAnswer:
    """An account, and whether it is the Administrator."""

    user: AccountDetails
    admin: bool

    @property
    def id(self) -> str:
        """The account's id."""
        return self.user.id


@attrs.frozen(kw_only=True)
class UserActivity:
    """What an account did, the latest first. If there is more, `next_offset` gives it."""

    user: Account
    activity: tuple[Activity, ...]
    next_offset: int | None = attrs.field(default=None, metadata=SPARSE)


@operation("GET /api/users", who=Right.ACCOUNT)
def list_users(call: Call) -> UserList:
    """List the accounts. Only the Administrator sees the emails and licences of others."""
    caller = call.caller
    return UserList(
        users=tuple(
            account
            if caller.looks_after(account.id)
            else attrs.evolve(account, email=None, plan=None)
            for account in call.accounts
        ),
        admin=caller.is_administrator,
    )


@operation("POST /api/users", who=Right.ADMINISTER, creates=True)
def create_user(
    call: Call,
    *,
    type: Annotated[Literal["user", "service"], About("a person, or a program")],
    login: Annotated[str, About("up to 40 letters, digits, dots, hyphens or underscores")],
    display: Annotated[str, About("the name that is shown; by default the login")] = "",
    email: Annotated[str, About("a user's address, which a sign-in through Clerk matches")] = "",
) -> UserAnswer:
    """Make an account. It can do nothing until it has a role, and a token or a sign-in link."""
    account = Account(
        id=call.new_id("usr"),
        type=type,
        login=login.strip(),
        display=display.strip() or login,
        email=email.strip() or None,
        created=call.now,
    )
    return _saved(call, account)


@operation("GET /api/users/{Id}", who=Right.OWN_ACCOUNT)
def read_user(call: Call, *, id: AccountName) -> UserAnswer:
    """Read an account, with the names of its tokens."""
    return _shown(call, call.account(id))


@operation("PUT /api/users/{Id}", who=Right.OWN_ACCOUNT)
def update_user(
    call: Call,
    *,
    id: AccountName,
    login: Annotated[str | None, About("its login, which only the Administrator sets")] = None,
    display: Annotated[str | None, About("the name that is shown")] = None,
    email: Annotated[str | None, About("its address, which only the Administrator sets")] = None,
    councils: Annotated[bool | None, About("may it ask councils; Administrator only")] = None,
) -> UserAnswer:
    """Change an account. It keeps its history if its Login changes."""
    account = call.account(id)
    if councils not in (None, account.councils):
        check_server_right(call.caller, Right.ADMINISTER)
        account = attrs.evolve(account, councils=bool(councils))
    if display is not None:
        account = attrs.evolve(account, display=display)
    if login is not None and call.caller.is_administrator:
        account = attrs.evolve(account, login=login.strip())
    if email is not None and call.caller.is_administrator:
        account = attrs.evolve(account, email=email.strip() or None)
    return _saved(call, account)


@operation("DELETE /api/users/{Id}", who=Right.ADMINISTER, destructive=True)
def delete_user(call: Call, *, id: AccountName) -> Deleted:
    """Delete an account with its roles and tokens. What it wrote stays. Refused for the owner."""
    account = call.account(id)
    if account.type == "owner":
        raise Conflict("the server's owner cannot be deleted")
    remove(call, account)
    return Deleted(deleted=account.id)


@operation("GET /api/users/{Id}/activity", who=Right.OWN_ACCOUNT)
def activity(call: Call, *, id: AccountName, offset: Offset = 0) -> UserActivity:
    """List an account's threads, replies, resolves, applies and revisions, 200 at a time."""
    window = lists.window(offset, rules.MOST)
    account, homes = call.account(id), {home.id: home for home in call.listed_projects()}
    deeds = rules.deeds(
        account.id, call.db.threads.stamped_by(account.id), call.db.plans.revisions_by(account.id)
    )
    plans = {plan.id: plan for plan in call.db.plans.on(["tree", "archive"], homes)}
    found = rules.latest(deeds, plans, homes, call.caller, window.needed)
    return UserActivity(
        user=account, activity=tuple(window.of(found)), next_offset=window.next_offset(found)
    )


def remove(call: Call, account: Account) -> None:
    """Delete an account, and take it out of every project."""
    for project in call.db.projects.all():
        if account.id in project.roles.held:
            call.reshape(attrs.evolve(project, roles=project.roles.without(account.id)))
    call.db.accounts.delete(account.id)
    call.announce_users()


def _saved(call: Call, account: Account) -> UserAnswer:
    account = accounts.checked(account, call.accounts)
    call.db.accounts.save(account)
    call.announce_users()
    return _shown(call, account)


def _shown(call: Call, account: Account) -> UserAnswer:
    live = [token for token in call.db.accounts.tokens(account.id) if token.is_live(call.now)]
    user = recast(
        account,
        AccountDetails,
        tokens=tuple(recast(token, NamedToken) for token in live if token.kind == "token"),
        sessions=sum(token.kind == "session" for token in live),
    )
    return UserAnswer(user=user, admin=account.type == "owner" or call.is_appointed(account))
