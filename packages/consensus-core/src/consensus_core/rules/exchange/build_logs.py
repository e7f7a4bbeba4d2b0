"""Merging two copies of a plan's builds: their rounds, acceptances and dismissals."""

from collections.abc import Iterable, Sequence

import attrs

from consensus_core.rules.builds.rounds import BuildRound
from consensus_core.rules.exchange.history import History
from consensus_core.rules.plans.builds import Build, Dismissal
from consensus_core.rules.plans.threads import Thread


def caught_up(side: History, other: History, united: Sequence[BuildRound]) -> History:
    """Make a side's threads name rounds by their numbers among the `united`.

    A build is reopened if it was accepted without its last round, or one of its line threads.
    """
    by_time = {(each.log, each.at): each.number for each in united}
    numbers = {
        (each.log, each.number): by_time.get((each.log, each.at), each.number)
        for each in side.builds
    }
    own_last, last = (
        {each.log: each.at for each in sorted(rounds, key=lambda each: each.number)}
        for rounds in (side.builds, united)
    )
    known = {thread.id for thread in side.threads}
    unseen = {t.line_anchor.log for t in other.threads if t.line_anchor and t.id not in known}
    unseen |= {log for log, at in last.items() if own_last.get(log) != at}

    def updated(thread: Thread) -> Thread:
        if at := thread.line_anchor:
            number = numbers.get((at.log, at.round), at.round)
            return attrs.evolve(thread, line_anchor=attrs.evolve(at, round=number))
        if (build := thread.build) is None:
            return thread
        if thread.resolved and thread.id in unseen:
            thread = attrs.evolve(thread, resolved=None, reopened=True)
        marks = tuple((who, numbers.get((thread.id, n), n)) for who, n in build.reviewed)
        number = numbers.get((thread.id, build.round), build.round)
        return attrs.evolve(thread, build=attrs.evolve(build, round=number, reviewed=marks))

    return attrs.evolve(side, threads=tuple(map(updated, side.threads)))


def merged(ours: Build, theirs: Build) -> Build:
    """Take the account of the later round, and the dismissals that neither side has withdrawn."""
    withdrawn = _latest((*ours.withdrawn, *theirs.withdrawn))
    dismissed = (
        each
        for key, each in _latest((*ours.dismissed, *theirs.dismissed)).items()
        if key not in withdrawn or each.at > withdrawn[key].at
    )
    return attrs.evolve(
        theirs if theirs.round > ours.round else ours,
        dismissed=tuple(dismissed),
        withdrawn=tuple(withdrawn.values()),
        worked=ours.worked,
        reviewed=ours.reviewed,
    )


def _latest(dismissals: Iterable[Dismissal]) -> dict[str, Dismissal]:
    latest: dict[str, Dismissal] = {}
    for each in dismissals:
        if each.key not in latest or each.at > latest[each.key].at:
            latest[each.key] = each
    return latest
