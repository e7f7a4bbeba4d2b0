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


def added(limit, *paths):
    lines = (f"+request_limit = {limit}", "+burst_size = 10", "+pause_seconds = 5")
    return Snapshot(files=tuple(FileDiff(p, "added", hunks=(Hunk(0, 1, lines=lines),)) for p in paths))  # fmt: skip


def test_a_new_file_that_was_renamed_shows_only_its_edits_unless_two_could_be_it():
    edits = [("removed", "request_limit = 600", None), ("added", "request_limit = 60", 1)]

    assert changes(added(600, "a.py"), added(60, "b.py")) == [("b.py", "changed", edits)]
    assert changes(added(60, "a.py"), added(60, "b.py")) == [("b.py", "changed", [])]
    assert len(changes(added(60, "a.py"), added(60, "b.py", "c.py"))) == 3
