"""The limits on a diff that is stored."""

import pytest

from consensus_core.rules.builds.diffs import FileDiff, Hunk
from consensus_core.rules.builds.snapshots import DIFF_BYTES, Snapshot, within_limit
from consensus_core.rules.errors import Invalid


def diff(line):
    return Snapshot(files=(FileDiff("a.py", "added", added=1, hunks=(Hunk(0, 1, lines=(line,)),)),))


@pytest.mark.parametrize("line", ["", "a", "+a\n+b"])
def test_a_line_that_is_no_diffs_is_refused(line):
    with pytest.raises(Invalid, match="must start with"):
        within_limit(diff(line))


def test_only_a_diff_past_the_limit_loses_its_lines():
    assert within_limit(diff("+a")) == diff("+a")
    listed = Snapshot(files=(FileDiff("a.py", "added", added=1),), cut_short=True)
    assert within_limit(diff("+" * (DIFF_BYTES + 1))) == listed
