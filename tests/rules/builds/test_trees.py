"""The files that a code block lists."""

from consensus_core.rules.builds.trees import listed_files


def test_a_folder_ends_where_the_indent_does():
    assert list(listed_files("src/\n  a.py\nb.py")) == [(1, "src/a.py", ""), (2, "b.py", "")]
