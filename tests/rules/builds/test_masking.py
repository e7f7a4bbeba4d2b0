"""Secrets and excluded files stay out of a stored diff."""

from types import SimpleNamespace

from consensus_core.rules.builds.diffs import FileDiff, Hunk
from consensus_core.rules.builds.masking import in_view, masked
from consensus_core.rules.builds.snapshots import Snapshot
from consensus_core.rules.runs.scope import Scope

HUNKS = (Hunk(1, 1, lines=("+a BEGIN", " END b")),)
DIFF = Snapshot(files=tuple(FileDiff(path, "modified", hunks=HUNKS) for path in ("a.py", "b.py")))


def test_only_an_excluded_file_loses_its_lines():
    assert in_view(DIFF, Scope(folder="/shop")) == DIFF
    seen = in_view(DIFF, Scope(folder="/shop", exclude=("b.py",)))
    assert [file.hunks for file in seen.files] == [HUNKS, ()]
    assert seen.left_out == ("b.py",)


def test_a_key_that_spans_lines_is_masked_on_each():
    def sensitive(text):
        return [SimpleNamespace(start=text.index("BEGIN"), end=text.index("END") + 3, what="key")]

    file = masked(DIFF, SimpleNamespace(sensitive=sensitive), []).files[0]
    assert file.hunks[0].lines == ("+a [masked: key]", " [masked: key] b")
