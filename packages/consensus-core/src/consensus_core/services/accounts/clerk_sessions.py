"""Recording what a Clerk session says of its user."""

import attrs

from consensus_core.kernel.call import Call, attempt
from consensus_core.ports import World
from consensus_core.rules import settings
from consensus_core.rules.access import clerk
from consensus_core.rules.access.accounts import Account
from consensus_core.rules.access.callers import Credentials
from consensus_core.rules.access.clerk import ClerkSession, Person
from consensus_core.rules.errors import Unauthorized


def register(world: World, credentials: Credentials) -> None:
    """Keep what a Clerk session tells us. That stands even if the call is then refused."""
    if not (credentials.clerk and credentials.stranger):
        return
    with attempt(world, credentials) as call:
        if _is_recorded(call, credentials.clerk):
            return
    with attempt(world, credentials, writes=True) as call:
        _record(call, credentials.clerk)


def _is_recorded(call: Call, session: ClerkSession) -> bool:
    """Tell whether a session has nothing new to tell."""
    account = clerk.linked(call.accounts, session.person)
    if account is None or (account.plan, account.plan_is_known) != (session.plan, True):
        return False
    return not _is_first_host(call, account)


def _record(call: Call, session: ClerkSession) -> None:
    """Register someone at first sight, and keep their licence."""
    removed_since = session.issued <= call.db.accounts.heard(session.person.id).left
    account = None if removed_since else account_of(call, session.person)
    if account is None:
        lack = [] if removed_since else ["Clerk's session token has no email claim"]
        raise Unauthorized("sign in", problems=lack)
    account = attrs.evolve(account, plan=session.plan, plan_is_known=True)
    call.db.accounts.save(account)
    call.announce_users()
    if account.email and _is_first_host(call, account):
        file = call.world.settings
        file.write(settings.with_administrator(file.read(), account.email))


def _is_first_host(call: Call, account: Account) -> bool:
    return account.plan == "Host" and not call.world.settings.read().admin_email


def account_of(call: Call, person: Person) -> Account | None:
    """Find a person's account, or make one that is not saved yet."""
    return clerk.linked(call.accounts, person) or clerk.first_sight(
        call.accounts, person, call.new_id("usr"), call.now
    )
