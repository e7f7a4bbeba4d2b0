"""A stored diff, written as git writes one."""

from consensus_core.rules.builds.diffs import FileDiff, Hunk
from consensus_core.rules.builds.patches import as_patch


def test_an_added_file_comes_from_nothing_and_keeps_its_line_endings():
    hunk = Hunk(0, 1, lines=("+a", "+b"), crlf=True, unended=(1,))
    assert as_patch([FileDiff("x", "added", hunks=(hunk,))]) == (
        "diff --git a/x b/x\nnew file mode 100644\n--- /dev/null\n+++ b/x\n"
        "@@ -0,0 +1,2 @@\n+a\r\n+b\n\\ No newline at end of file\n"
    )


def test_a_deleted_binary_file_has_no_hunks():
    assert as_patch([FileDiff("x", "deleted", binary=True)]) == (
        "diff --git a/x b/x\ndeleted file mode 100644\nBinary files a/x and /dev/null differ\n"
    )


def test_a_change_of_mode_gives_both_modes():
    assert as_patch([FileDiff("x", "modified", mode="100755", old_mode="100644")]) == (
        "diff --git a/x b/x\nold mode 100644\nnew mode 100755\n"
    )


def test_a_rename_gives_both_names_and_quotes_an_awkward_one():
    assert as_patch([FileDiff("y\tz", "renamed", old_path="x")]) == (
        'diff --git a/x "b/y\\tz"\nrename from x\nrename to "y\\tz"\n'
    )
