"""Whether an agent is listening for a plan's verdict.

An agent that calls `wait` holds a lease, which the call renews while it lasts. Nobody has to clean
up after a process that was killed, because its lease runs out.
"""

from collections.abc import Iterable, Mapping, Sequence
from datetime import datetime, timedelta

import attrs

from consensus_core.rules import commands
from consensus_core.rules.plans.plans import Plan
from consensus_core.rules.stamps import Stamp, split_byline
from consensus_core.rules.wire import SPARSE

EVENT = "listening"
# The byline of the sample plan. No program is behind it, so nobody is told to hand it a verdict.
SAMPLE_AGENT = "Guide"

_LEASE = timedelta(seconds=30)
# How long an agent has between two calls.
_GRACE = timedelta(seconds=15)
_RENEW_WITHIN = timedelta(seconds=10)


@attrs.frozen(kw_only=True)
class Lease:
    """An agent that waits on one `plan`, or else on its own: in a project, from a worktree."""

    agent: str
    plan: str | None = None
    project: str | None = None
    worktree: str | None = None
    since: datetime
    until: datetime

    @property
    def key(self) -> str:
        """What an agent's successive calls have in common."""
        return "\n".join([self.agent, self.plan or "", self.project or "", self.worktree or ""])

    def covers(self, plan: Plan, authors: Sequence[Stamp]) -> bool:
        """Tell whether the agent is waiting for a plan's verdict."""
        if self.plan:
            return self.plan == plan.id
        worktree = plan.working_copy.worktree if plan.working_copy else None
        return (
            self.project in (None, plan.project)
            and any(each.speaker == self.agent for each in authors)
            and not (self.worktree and worktree and self.worktree != worktree)
        )


@attrs.frozen(kw_only=True)
class Listening:
    """Whether a plan's agent is listening. If so, ask again at `until`, when that may lapse."""

    agent: str
    active: bool
    since: datetime | None = attrs.field(default=None, metadata=SPARSE)
    until: datetime | None = attrs.field(default=None, metadata=SPARSE)

    def describe(self, now: datetime) -> str:
        """Say it in a sentence with no full stop."""
        if self.since is None:
            return f"{_name(self.agent)} is not listening"
        hours, minutes = divmod(max(int((now - self.since).total_seconds()), 0) // 60, 60)
        span = f"{hours} h {minutes} min" if hours else f"{minutes} min" if minutes else None
        return f"{_name(self.agent)} has been listening for {span or 'under a minute'}"


def renewal(held: Lease | None, asked: Lease, now: datetime) -> Lease | None:
    """Give the lease to store for a call that lasts until `asked.until`; or None if none is due."""
    if held and held.until - now > _RENEW_WITHIN:
        return None
    until = min(now + _LEASE, max(asked.until, now) + _GRACE)
    return attrs.evolve(asked, since=held.since if held else now, until=until)


def of(plan: Plan, authors: Sequence[Stamp], leases: Iterable[Lease]) -> Listening | None:
    """Find the agent that has been listening for a plan the longest."""
    covering = [each for each in leases if each.covers(plan, authors)]
    if not covering:
        return None
    first = min(covering, key=lambda each: each.since)
    return Listening(agent=first.agent, active=True, since=first.since, until=first.until)


def hand_over(plan: Plan, agent: str, options: Mapping[str, str]) -> str:
    """Tell a reviewer how to get a verdict to an agent that was not listening for it."""
    place = f" in {copy.worktree}" if (copy := plan.working_copy) and copy.worktree else ""
    show = commands.completed(f"consensus show {plan.id}", options)
    return (
        f"No agent was listening. To hand the verdict over, tell {_name(agent)}{place}: "
        f"“Run {show} and act on the verdict.”"
    )


def _name(speaker: str) -> str:
    login, service = split_byline(speaker)
    return service or login
