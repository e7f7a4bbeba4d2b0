"""Keeping the lease of an agent that waits, and finding who listens for a plan."""

from contextlib import suppress
from datetime import timedelta

import attrs

from consensus_core.kernel.call import CHECK_SECONDS, Call, attempt
from consensus_core.rules.errors import Unavailable
from consensus_core.rules.events import Event
from consensus_core.rules.plans import listening, rounds
from consensus_core.rules.plans.listening import Lease, Listening
from consensus_core.rules.plans.plans import Plan
from consensus_core.rules.stamps import Stamp


class Listener:
    """One call of `wait`. A person's call holds no lease."""

    def __init__(
        self,
        call: Call,
        timeout: float,
        *,
        plan: str | None,
        project: str | None,
        worktree: str | None,
    ) -> None:
        self._call, self._is_agent = call, not call.caller.is_person
        self._asked = Lease(
            agent=call.caller.speaker,
            plan=plan,
            project=None if plan else project,
            worktree=None if plan else worktree,
            since=call.started,
            until=call.started + timedelta(seconds=timeout),
        )

    def pause(self, position: int) -> bool:
        """Listen until there is an event past a position. Give False if time runs out first."""
        call = self._call
        while (left := (self._asked.until - call.world.clock()).total_seconds()) > 0:
            if call.has_hung_up():
                self.leave()
            self._keep(ending=False)
            if call.pause(position, min(left, CHECK_SECONDS) if self._is_agent else left):
                return True
        return False

    def leave(self) -> None:
        """End the lease now, because the agent has hung up or has its verdict."""
        self._keep(ending=True)
        self._is_agent = False

    def _keep(self, *, ending: bool) -> None:
        if not (self._is_agent and self._change(self._call, ending=ending)[1]):
            return
        self._call.release()
        # The agent must get its verdict even while the database takes no writes.
        with suppress(Unavailable), attempt(self._call.world, writes=True) as call:
            held, lease = self._change(call, ending=ending)
            if lease:
                call.db.leases.save(lease, call.now)
            if lease and (ending or not held):
                self._announce(call)

    def _change(self, call: Call, *, ending: bool) -> tuple[Lease | None, Lease | None]:
        """Give the stored lease, and the one to store in its place if that is due."""
        now = call.world.clock()
        held = call.db.leases.get(self._asked.key, now)
        if ending:
            return held, held and attrs.evolve(held, until=held.since)
        return held, listening.renewal(held, self._asked, now)

    def _announce(self, call: Call) -> None:
        """Tell only the screens that show one of the agent's plans. Others ignore `progress`."""
        if self._asked.plan:
            plans = list(filter(None, [call.db.plans.get(self._asked.plan)]))
        else:
            homes = [each.id for each in call.db.projects.all()]
            plans = [*call.db.plans.in_review(homes), *call.db.plans.unsettled(homes)]
        for plan in plans:
            if self._asked.covers(plan, _authors(call, plan)):
                call.log(
                    Event(kind=listening.EVENT, plan=plan.id, progress=True, audience=plan.project)
                )


def status(call: Call, plan: Plan) -> Listening | None:
    """Say who listens for a plan; or, while its review is open, which agent does not."""
    leases = call.db.leases.live(call.now)
    if leases and (found := listening.of(plan, _authors(call, plan), leases)):
        return found
    agent = agent_of(call, plan) if plan.review else None
    return Listening(agent=agent, active=False) if agent else None


def agent_of(call: Call, plan: Plan) -> str | None:
    """Give the byline of the agent that a plan's verdict is for, unless it is for a person."""
    programs = {each.id for each in call.accounts if each.type == "service"}
    agents = (each for each in _authors(call, plan) if each.service or each.account in programs)
    return next((each.speaker for each in agents if each.service != listening.SAMPLE_AGENT), None)


def _authors(call: Call, plan: Plan) -> list[Stamp]:
    creator = plan.submitted or plan.requested or call.db.plans.revisions(plan.id)[0]
    return rounds.authors(plan, creator)
