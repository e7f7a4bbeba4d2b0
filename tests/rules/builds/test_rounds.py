"""A round's approvals, warnings and open flags."""

from attrs import evolve

from consensus_core.rules.builds import fingerprints, rounds
from consensus_core.rules.builds.diffs import FileDiff
from consensus_core.rules.builds.results import BuildCheck, BuildFlag
from consensus_core.rules.builds.rounds import BuildRound, BuildWarning
from consensus_core.rules.builds.snapshots import BuildCommit, Snapshot
from consensus_core.rules.plans.builds import Build, Dismissal
from support.values import NOW, later
from support.values.plans import plan, sign_off, thread

DIFF = Snapshot(files=(FileDiff("a.py", "added"),))
COMMIT = BuildCommit(id="0123456789", author="dev@example.com", at=NOW, subject="s", patch="p")
FIRST = BuildRound(
    by="owner",
    at=NOW,
    log="log",
    number=1,
    revision=1,
    since=NOW,
    source="run",
    diff=DIFF,
    check=BuildCheck(),
)


def warned(diff):
    return [(each.kind, each.text) for each in rounds.of_diff(diff)]


def test_a_current_approval_covers_the_latest_revision_and_a_lapsed_one_does_not():
    given = sign_off()
    assert rounds.approvals(plan(revision=2, sign_off=given), 2) == (given,)
    assert rounds.approvals(plan(revision=2, sign_off=sign_off(current=False)), 2) == ()


def test_an_approval_does_not_stand_once_its_revision_is_sent_back():
    assert rounds.approvals(plan().with_sign_offs(sign_off(), sign_off("revise", 1)), 1) == ()


def test_a_partial_approval_is_not_enough():
    assert rounds.approvals(plan().with_sign_offs(sign_off(partial=True)), 1) == ()


def test_only_an_unapproved_revision_is_warned_of():
    warning = BuildWarning("unapproved", "The plan was not approved at revision 3.")
    assert list(rounds.of_approval([], 3)) == [warning]
    assert list(rounds.of_approval([sign_off()], 1)) == []


def test_a_missing_empty_or_shortened_diff_is_warned_of():
    assert warned(DIFF) == []
    assert warned(Snapshot(trouble="no git.")) == [("no diff", "Nothing was checked: no git.")]
    assert warned(Snapshot()) == [("empty", "The diff is empty.")]
    assert warned(evolve(DIFF, cut_short=True)) == [
        ("cut short", "The diff is over 5 MB, so only its files are listed.")
    ]


def test_work_that_does_not_count_is_named():
    commits, files = rounds.of_diff(evolve(DIFF, others=(COMMIT,), passed_over=("b.py",)))
    assert commits.kind == files.kind == "others"
    assert "0123456 by dev@example.com." in commits.text
    assert "do not count as the build's: b.py." in files.text


def test_ten_leftovers_are_named_and_the_rest_counted():
    (warning,) = rounds.of_leftovers(list("abcdefghijkl"))
    assert "in a, b, c, d, e, f, g, h, i, j and 2 more." in warning.text
    assert list(rounds.of_leftovers([])) == []


def test_a_log_counts_the_flags_that_are_not_dismissed():
    flags = tuple(BuildFlag(kind="missing", key=key) for key in "abc")
    last = evolve(FIRST, number=4, check=BuildCheck(missing=flags))
    dismissed = (Dismissal(by="owner", at=NOW, key="a", reason="Later."),)
    build = rounds.summed_up(thread(build=Build(revision=1, dismissed=dismissed)), last).build
    assert (build.round, build.flags) == (4, 2)
    assert rounds.summed_up(thread(), last) == thread()


def test_merged_rounds_are_numbered_by_time_within_each_log():
    ours, other = evolve(FIRST, at=later(5)), evolve(FIRST, log="other")
    assert rounds.united([ours], [other, FIRST]) == (FIRST, evolve(ours, number=2), other)


def test_a_commit_leads_to_its_round_but_not_to_a_copy():
    built = evolve(FIRST, diff=Snapshot(commits=(COMMIT,)))
    assert fingerprints.of_round(built) == {"c0123456789", fingerprints.of_authored(COMMIT)}
    assert fingerprints.of_round(evolve(built, copied=True)) == set()
