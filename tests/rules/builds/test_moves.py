"""A planned file that the build has in another place."""

import pytest

from consensus_core.rules.builds.diffs import FileDiff
from consensus_core.rules.builds.moves import find_moved


def test_a_deleted_file_is_not_where_a_planned_one_went():
    assert find_moved(["src/a.py"], [FileDiff("lib/a.py", "added")]) == {"src/a.py": "lib/a.py"}
    assert find_moved(["src/a.py"], [FileDiff("lib/a.py", "deleted")]) == {}


@pytest.mark.parametrize(
    ("planned", "built", "is_moved"),
    [
        ("db/0005_limits.sql", "db/0006_limits.sql", True),
        ("notes/limits.md", "notes/limits-2026-01-31.md", True),
        ("api/limits.py", "api/api_limits.py", True),
        ("db/0005_limits.sql", "db/0005_users.sql", False),
        ("db/0005.sql", "db/0006.sql", False),
        ("docs/part_2.md", "docs/part_3.md", False),
        ("api/limits.py", "api/user_limits.py", False),
        ("test/limits.py", "test/test_limits.py", False),
    ],
)
def test_a_new_file_may_differ_by_its_serial_number_its_date_or_its_folders_name(
    planned, built, is_moved
):
    assert bool(find_moved([planned], [FileDiff(built, "added")])) == is_moved
