"""Giving a file's revisions the numbers that they have here.

A revision has one id everywhere, but each home numbers revisions in the order that it got them.
"""

from collections.abc import Iterable, Mapping, Sequence
from typing import Any

import attrs

from consensus_core.rules.builds import rounds
from consensus_core.rules.builds.rounds import BuildRound
from consensus_core.rules.exchange.history import History
from consensus_core.rules.plans.plans import SetFile


def numbers(ours: History, theirs: History) -> dict[int, int]:
    """Give our number for each of theirs. The revisions that we lack follow our last."""
    known = {revision.id: revision.revision for revision in ours.revisions}
    arrived = (revision.id for revision in theirs.revisions if revision.id not in known)
    known |= {each: number for number, each in enumerate(arrived, ours.plan.revision + 1)}
    return {revision.revision: known[revision.id] for revision in theirs.revisions}


def across(ours: Iterable[History], theirs: Sequence[History]) -> tuple[History, ...]:
    """Renumber where one plan names another's revision: a set's pins, and its files' builds."""
    here = {history.plan.id: history for history in ours}
    by_plan = {h.plan.id: numbers(here[h.plan.id], h) for h in theirs if h.plan.id in here}
    leads = {pin.id: h.plan.id for h in theirs for each in h.revisions for pin in each.files}

    def repinned(pin: SetFile) -> SetFile:
        return attrs.evolve(pin, revision=by_plan.get(pin.id, {}).get(pin.revision, pin.revision))

    def renumbered(history: History) -> History:
        of_set = by_plan.get(leads.get(history.plan.id, ""), {})
        builds = tuple(_round(each, {}, of_set) for each in history.builds)
        return attrs.evolve(history.repinned(repinned), builds=builds)

    return tuple(map(renumbered, theirs))


def within(history: History, ours: Mapping[int, int]) -> History:
    """Renumber where a plan's threads, verdicts and builds name its own revisions."""

    def number(old: int | None) -> int | None:
        return old and ours.get(old, old)

    def renumber(value: Any) -> Any:
        return value and attrs.evolve(value, revision=number(value.revision))

    threads = (
        attrs.evolve(
            thread,
            quoted=renumber(thread.quoted),
            build=renumber(thread.build),
            untouched=number(thread.untouched),
            applies=tuple(map(renumber, thread.applies)),
            links=tuple(map(renumber, thread.links)),
            replies=tuple(
                attrs.evolve(r, change=renumber(r.change), made_from=number(r.made_from))
                for r in thread.replies
            ),
        )
        for thread in history.threads
    )
    plan = history.plan.with_sign_offs(*map(renumber, history.plan.sign_offs))
    plan = attrs.evolve(plan, review=renumber(plan.review), went_ahead=renumber(plan.went_ahead))
    builds = tuple(_round(each, ours, {}) for each in history.builds)
    return attrs.evolve(history, plan=plan, threads=tuple(threads), builds=builds)


def _round(built: BuildRound, own: Mapping[int, int], of_set: Mapping[int, int]) -> BuildRound:
    revision = own.get(built.revision, built.revision)
    set_revision = built.set_revision and of_set.get(built.set_revision, built.set_revision)
    (unapproved,) = rounds.of_approval((), set_revision or revision)
    warnings = tuple(unapproved if w.kind == unapproved.kind else w for w in built.warnings)
    return attrs.evolve(built, revision=revision, set_revision=set_revision, warnings=warnings)
