"""Builds across a merge."""

import pytest
from attrs import evolve

from consensus_core.rules.builds.results import BuildCheck
from consensus_core.rules.builds.rounds import BuildRound
from consensus_core.rules.builds.snapshots import Snapshot
from consensus_core.rules.exchange import build_logs
from consensus_core.rules.exchange.merging import unite
from consensus_core.rules.plans import builds
from consensus_core.rules.plans.builds import Build, Dismissal
from support.values import NOW, later
from support.values.exports import history, stamp, thread

ACCEPTED = {"Status": "resolved", "Resolved": stamp(9)}
ON_LINE = {"Log": "log", "Round": 2, "Path": "a.py", "Line": 1, "Code": "x"}


def built(*seconds, others=(), **fields):
    """A plan whose log has a round at each of some times."""
    account = {"Revision": 1, "Round": len(seconds), "Summary": str(seconds[-1])}
    log = thread(Id="log", Anchor=None, Build=account, **fields)
    usual = {"by": "ada", "log": "log", "revision": 1, "since": NOW, "source": "run"}
    rounds = (
        BuildRound(**usual, at=later(at), number=number, diff=Snapshot(), check=BuildCheck())
        for number, at in enumerate(seconds, 1)
    )
    return evolve(history(threads=[log, *others]), builds=tuple(rounds))


def both_ways(one, other):
    return [unite(*sides, later(3600)).after.threads for sides in ((one, other), (other, one))]


@pytest.mark.parametrize(
    ("other", "state"),
    [
        (built(1), "resolved"),
        (built(1, 2), "resolved"),
        (built(1, 4), "reopened"),
        (built(1, 3, others=[thread(LineAnchor=ON_LINE)]), "reopened"),
    ],
)
def test_an_acceptance_holds_only_if_it_saw_the_last_round_and_every_line_thread(other, state):
    assert [log.state for log, *_ in both_ways(built(1, 3, **ACCEPTED), other)] == [state, state]


def test_the_account_and_the_line_threads_follow_their_rounds():
    for log, line in both_ways(built(1, 2), built(1, 3, others=[thread(LineAnchor=ON_LINE)])):
        assert (log.build.round, log.build.summary, line.line_anchor.round) == (3, "3", 3)


def test_the_last_word_on_a_flag_stands_whatever_the_clock_says():
    dismissal = Dismissal(by="ada", at=NOW, key="missing:a.py", reason="Later.")
    dismissed = builds.dismiss(Build(revision=1), dismissal)
    restored = builds.restore(dismissed, dismissal.key)
    again = builds.dismiss(restored, dismissal)
    for old, new in ((dismissed, restored), (restored, again), (dismissed, again)):
        assert build_logs.merged(old, new) == build_logs.merged(new, old) == new


@pytest.mark.parametrize(
    ("commits", "is_fixed"),
    [("1a2b3c4", True), ("1a2b~2..5d6e", True), ("1a2b..HEAD", False), ("main", False), (None, False)],
)  # fmt: skip
def test_only_hashes_still_name_the_same_commits(commits, is_fixed):
    assert builds.fixed_commits(Build(revision=1, commits=commits)) == (
        commits if is_fixed else None
    )
