"""Whether a plan waits on the caller, and how many things do."""

from collections.abc import Callable, Sequence
from functools import partial
from typing import TypeVar

import attrs

from consensus_core.kernel.call import Call
from consensus_core.ports.plan_records import ReturnedPlans
from consensus_core.rules.plans import mentioning, rounds, turns
from consensus_core.rules.plans.plans import Plan, Review, SignOff
from consensus_core.rules.plans.projects import Project
from consensus_core.rules.plans.turns import Participant, ThreadSummary
from consensus_core.rules.values import recast

T = TypeVar("T")

_GROWTH = 20


def review_due(call: Call, project: Project, plan: Plan) -> Review | None:
    """Give the request that waits for the caller's verdict. A change after an approval is one."""
    if not call.caller.is_person:
        return None
    review = plan.review
    if plan.is_unsettled and plan.was_approved:
        review = recast(call.db.plans.revisions(plan.id)[-1], Review)
    awaited = call.team(project).awaited(attrs.evolve(plan, review=review)) if review else ()
    return review if call.caller.account.id in awaited else None


def returned(call: Call, project: Project, plan: Plan) -> SignOff | None:
    """Give the verdict that sent a plan back, if the next round is the caller's to write."""
    if not plan.is_sent_back:
        return None
    creator = plan.submitted or plan.requested or call.db.plans.revisions(plan.id)[0]
    is_theirs = call.team(project).returns_to(rounds.authors(plan, creator), call.caller)
    return plan.sign_off if is_theirs else None


def sent_back(call: Call, homes: Sequence[Project]) -> list[ReturnedPlans]:
    """Count the plans whose next round is the caller's to write, without loading any."""
    teams = {home.id: call.team(home) for home in homes}
    found = call.db.plans.returned(teams)
    return [each for each in found if teams[each.project].returns_to(each.authors, call.caller)]


def count_threads(call: Call, homes: Sequence[Project], most: int) -> int:
    """Count the threads that wait on the caller or mention them, as far as `most`."""
    caller, mine = call.caller, {home.id: _participant(call, home) for home in homes}

    def is_my_turn(found: tuple[str, ThreadSummary]) -> bool:
        project, gist = found
        return bool(turns.turn(gist, [mine[project]]))

    every = [project for project, me in mine.items() if me.owner or me.role == "llm"]
    states = turns.states_that_wait_on(caller)
    read = partial(call.db.threads.unanswered_gists, mine, every, states, caller.speaker)
    count = _count(read, is_my_turn, most)
    if caller.is_person and count < most:
        for plan_id, thread in call.db.threads.mentioning(mine, caller.account.id):
            item = call.db.projects.item(plan_id)
            if item and not is_my_turn((item.project, ThreadSummary.of(thread))):
                count += bool(mentioning.why(thread, caller.account.id, call.names))
    return min(count, most)


def count_plans(call: Call, homes: Sequence[Project], most: int) -> int:
    """Count the plans that wait for the caller's verdict or their next round, as far as `most`."""
    by_id = {home.id: home for home in homes}
    count = sum(each.plans for each in sent_back(call, homes))
    if count >= most or not call.caller.is_person:
        return min(count, most)

    def waits(plan: Plan) -> bool:
        return bool(review_due(call, by_id[plan.project], plan))

    account = call.caller.account
    owned = [home.id for home in homes if home.roles.of_account(account) == "Owners"]
    read = partial(call.db.plans.undecided, by_id, owned, account.id)
    return count + _count(read, waits, most - count)


def _participant(call: Call, home: Project) -> Participant:
    speakers = turns.participants(call.accounts, home.roles, (), call.caller)
    return next(each for each in speakers if each.name == call.caller.speaker)


def _count(read: Callable[[int], Sequence[T]], counts: Callable[[T], bool], most: int) -> int:
    """Read more and more candidates, until enough of them count or there are no more."""
    limit = most
    while limit:
        found = read(limit)
        count = sum(map(counts, found))
        if count >= most or len(found) < limit:
            return min(count, most)
        limit *= _GROWTH
    return 0
