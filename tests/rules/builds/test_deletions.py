"""A build that keeps a file that was to go, or deletes one that was to change."""

import pytest

from consensus_core.rules.builds.checking import check
from consensus_core.rules.builds.descriptions import meaning
from consensus_core.rules.builds.diffs import FileDiff

BILLING = "app/billing.py"
KNOWN = [
    BILLING,
    "app/server.py",
    "app/old/a.py",
    "app/old/b.py",
    *(f"lib/{n}.py" for n in range(9)),
]
EDITED, DELETED = FileDiff(BILLING, "modified"), FileDiff(BILLING, "deleted")


def contrary(plan, *files):
    flags = check(plan, files, known=KNOWN).missing
    return [(flag.path, meaning(flag)) for flag in flags if flag.status]


@pytest.mark.parametrize(
    "plan",
    [
        "1. Delete `billing.py`.",
        "1. Remove the unused file `app/billing.py`, since nothing calls it.",
        "1. Delete `billing.py` (no longer used).",
        "1. Delete `app/{server,billing}.py`.",
        "1. Delete `server.py` and `billing.py`.",
        "1. Delete `billing.py` and update `server.py`.",
        "1. Update `server.py`, then delete `billing.py`.",
        "## Files\n- Delete: `billing.py`",
        "1. Clean up\n   - Files to delete:\n     - `billing.py`",
        "| File | Change |\n|-|-|\n| `billing.py` | Delete |",
        "1. `billing.py` löschen",
        "1. 删除 `billing.py` 文件",
        "1. `billing.py` を削除する。",
        "1. Удалить `billing.py`.",
    ],
)
def test_a_file_that_was_to_be_deleted_and_is_only_edited_is_flagged(plan):
    assert contrary(plan, EDITED) == [
        (BILLING, "changed and kept, though a step asks to delete it")
    ]
    assert contrary(plan, DELETED) == []
    assert contrary(plan, FileDiff("lib/pay.py", "renamed", BILLING)) == []


@pytest.mark.parametrize(
    "words",
    [
        "Remove the retry from `billing.py`.",
        "Remove `billing.py` from the list of modules.",
        "Remove `billing.py` imports.",
        "Remove `billing.py`'s retry.",
        "Delete `billing.py:10-20`.",
        "Delete `billing.py::charge`.",
        "Remove `billing.py` (lines 10 to 20).",
        "`billing.py`: remove the retry.",
        "Split `billing.py`, and delete the retry.",
        "Delete `server.py` and update `billing.py`.",
        "Delete `billing.py` if needed.",
        "Delete `billing.py`.\n2. Create `billing.py` afresh.",
        "Remove the retry from:\n   - `billing.py`",
        "删除 `billing.py` 中的重试",
        "`billing.py` から再試行を削除する。",
    ],
)
def test_an_edit_answers_a_step_that_may_mean_a_part_of_the_file(words):
    assert contrary(f"1. {words}", EDITED) == []


@pytest.mark.parametrize(
    "plan",
    [
        "1. Update `billing.py` to add a retry.",
        "1. Add a retry to `billing.py`.",
        "## Files\n- Modify: `billing.py`",
        "1. `billing.py` を修正する。",
    ],
)
def test_a_file_that_was_to_be_changed_and_is_deleted_is_flagged(plan):
    assert contrary(plan, DELETED) == [(BILLING, "deleted, though a step asks to change it")]
    assert contrary(plan, EDITED) == []
    assert contrary(plan, DELETED, FileDiff("lib/billing.py", "added")) == []


@pytest.mark.parametrize(
    "words",
    [
        "Replace `billing.py` with a library.",
        "Move `billing.py` to `lib/pay.py`.",
        "Update `billing.py`.\n2. Delete `billing.py` if nothing calls it.",
        "Retire `billing.py`.",
        "Update `app/*.py`.",
    ],
)
def test_a_deletion_answers_a_plan_that_may_mean_it(words):
    assert contrary(f"1. {words}", DELETED) == []


def test_a_folder_that_was_to_be_deleted_is_flagged_if_nothing_in_it_went():
    plan = "1. Delete `app/old/`."

    assert [path for path, _ in contrary(plan, FileDiff("app/old/a.py", "modified"))] == [
        "app/old/"
    ]
    assert contrary(plan, FileDiff("app/old/a.py", "deleted")) == []
