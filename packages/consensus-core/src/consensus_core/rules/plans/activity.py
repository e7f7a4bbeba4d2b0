"""What one account has done."""

from collections.abc import Iterable, Iterator, Mapping
from datetime import datetime
from heapq import nlargest
from typing import Literal

import attrs

from consensus_core.rules.access.callers import Caller
from consensus_core.rules.plans.plans import Plan, Reason, Revision
from consensus_core.rules.plans.projects import Project
from consensus_core.rules.plans.threads import Thread
from consensus_core.rules.plans.views import PlanRef, ProjectRef
from consensus_core.rules.values import recast
from consensus_core.rules.wire import SPARSE

MOST = 200
_EXCERPT = 160


@attrs.frozen(kw_only=True)
class AccountAction:
    """One thing that was done to a plan."""

    kind: Literal["thread", "reply", "resolved", "applied", "revision"]
    at: datetime
    thread: str | None = attrs.field(default=None, metadata=SPARSE)
    text: str | None = attrs.field(default=None, metadata=SPARSE)
    revision: int | None = attrs.field(default=None, metadata=SPARSE)
    reason: Reason | None = attrs.field(default=None, metadata=SPARSE)


@attrs.frozen(kw_only=True)
class Activity(AccountAction):
    """One thing that was done, and where. `text` is only for those who may read the plan."""

    project: ProjectRef
    plan: PlanRef


def deeds(
    account: str, threads: Iterable[tuple[str, Thread]], revisions: Iterable[tuple[str, Revision]]
) -> Iterator[tuple[str, AccountAction]]:
    """Pick out what an account did, by plan id."""
    for plan, made in revisions:
        yield (
            plan,
            AccountAction(kind="revision", at=made.at, revision=made.revision, reason=made.reason),
        )
    for plan, thread in threads:
        yield from ((plan, deed) for deed in _on_thread(account, thread))


def latest(
    done: Iterable[tuple[str, AccountAction]],
    plans: Mapping[str, Plan],
    projects: Mapping[str, Project],
    reader: Caller,
    most: int = MOST,
) -> tuple[Activity, ...]:
    """Show a reader the last deeds on the plans that are listed for them."""

    def shown(plan: Plan, deed: AccountAction) -> Activity:
        home = projects[plan.project]
        text = deed.text[:_EXCERPT] if deed.text is not None and home.roles.of(reader) else None
        return recast(
            deed, Activity, text=text, plan=recast(plan, PlanRef), project=recast(home, ProjectRef)
        )

    last = nlargest(most, (each for each in done if each[0] in plans), key=lambda e: e[1].at)
    return tuple(shown(plans[plan], deed) for plan, deed in last)


def _on_thread(account: str, thread: Thread) -> Iterator[AccountAction]:
    for index, post in enumerate(thread.replies):
        if post.account == account:
            yield AccountAction(
                kind="reply" if index else "thread", at=post.at, thread=thread.id, text=post.text
            )
    if thread.resolved and thread.resolved.account == account:
        yield AccountAction(kind="resolved", at=thread.resolved.at, thread=thread.id)
    for applied in thread.applies:
        if applied.account == account:
            yield AccountAction(
                kind="applied", at=applied.at, thread=thread.id, text=applied.outcome
            )


Deed = AccountAction  # its name in 0.1.0
