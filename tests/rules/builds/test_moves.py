"""A planned file that the build has in another place."""

from consensus_core.rules.builds.diffs import FileDiff
from consensus_core.rules.builds.moves import find_moved


def test_a_deleted_file_is_not_where_a_planned_one_went():
    assert find_moved(["src/a.py"], [FileDiff("lib/a.py", "added")]) == {"src/a.py": "lib/a.py"}
    assert find_moved(["src/a.py"], [FileDiff("lib/a.py", "deleted")]) == {}
