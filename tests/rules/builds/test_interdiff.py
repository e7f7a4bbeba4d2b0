"""What changed between two rounds."""

import attrs

from consensus_core.rules.builds.diffs import FileDiff, Hunk
from consensus_core.rules.builds.interdiff import between
from consensus_core.rules.builds.snapshots import Snapshot


def diff(*lines, path="a.py", start=1):
    return Snapshot(files=(FileDiff(path, "modified", hunks=(Hunk(start, start, lines=lines),)),))


def changes(earlier, later):
    return [
        (each.path, each.status, [(x.op, x.text, x.line) for x in each.lines])
        for each in between(earlier, later)
    ]


def test_a_rebase_alone_shows_nothing():
    assert changes(diff(" a", "+b"), diff(" z", "+b", start=40)) == []


def test_a_round_without_a_diff_is_not_compared():
    assert changes(diff("+a"), Snapshot(trouble="no git")) == []


def test_a_changed_file_shows_only_the_lines_that_differ():
    assert changes(diff("+a", "+b"), diff("+a", "-x", "+c")) == [
        ("a.py", "changed", [("removed", "b", None), ("removed", "x", None), ("added", "c", 2)])
    ]


def test_a_dropped_file_is_undone_and_a_new_one_is_shown_whole():
    assert changes(diff("-x", "+a"), diff("+b", path="b.py")) == [
        ("a.py", "dropped", [("added", "x", None), ("removed", "a", None)]),
        ("b.py", "new", [("added", "b", 1)]),
    ]


def test_a_file_without_lines_is_compared_by_its_blob():
    old, new = (Snapshot(files=(FileDiff("a.png", "added", blob=blob),)) for blob in "12")
    assert changes(old, new) == [("a.png", "changed", [])]


def test_a_file_that_only_became_executable_has_changed():
    (file,) = diff("+a").files
    later = Snapshot(files=(attrs.evolve(file, mode="100755"),))
    assert changes(diff("+a"), later) == [("a.py", "changed", [])]
