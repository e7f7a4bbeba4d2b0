"""Keeping the accounts in step with Clerk."""

from typing import Annotated

import attrs

from consensus_core.kernel.call import Call
from consensus_core.kernel.operation import About
from consensus_core.kernel.registry import operation
from consensus_core.operations.accounts import users
from consensus_core.rules import limits
from consensus_core.rules.access import clerk
from consensus_core.rules.access.clerk import Notice
from consensus_core.rules.access.roles import Right
from consensus_core.rules.wire import Json
from consensus_core.services.accounts.clerk_sessions import (
    account_of,
)


@attrs.frozen(kw_only=True)
class Handled:
    """The type of an event, and what came of it."""

    handled: str
    line: str


@operation("POST /api/clerk/events", who=Right.OWN_SERVER, for_people=True)
def follow_clerk(
    call: Call,
    *,
    event: Annotated[Json, About("the body of one of Clerk's webhook events")],
    message: Annotated[str, About("its svix-id")],
) -> Handled:
    """Apply one of Clerk's events, as the webhook does after it checks the signature."""
    notice = Notice.of(event, call.now)
    line = _follow(call, notice, limits.label(message, "Message")) if notice else "not followed"
    return Handled(handled=str(event.get("type")), line=line)


def _follow(call: Call, notice: Notice, message: str) -> str:
    person = notice.person
    before = call.db.accounts.heard(person.id)
    if (heard := before.after(notice, message)) is None:
        return "a repeat, or overtaken by a later event"
    call.db.accounts.save_heard(person.id, heard)
    if notice.kind in ("left", "deleted"):
        if gone := clerk.linked(call.accounts, person):
            users.remove(call, gone)
        return f"deleted {gone.login}" if gone else "no account to delete"
    if (account := account_of(call, person)) is None:
        return "no verified email, so no account"
    if notice.at >= before.changed:
        display, email = person.display or account.display, person.email or account.email
        account = attrs.evolve(account, display=display, email=email)
    call.db.accounts.save(account)
    call.announce_users()
    return f"saved {account.login}"
