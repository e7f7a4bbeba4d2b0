import pytest

from consensus_core.rules.plans import ticks
from consensus_core.rules.text.source import Source

TASKS = "# Tasks\n\n- [x] Build\n- [~] Test\n- [ ] Ship\n\n```\n- [x] Sample\n```\n"


def test_progress_counts_the_boxes_outside_code():
    assert str(ticks.progress(Source(TASKS))) == "1 of 3"
    assert ticks.progress(Source("No tasks.")) is None


def test_unticking_empties_every_box_outside_code():
    assert ticks.unticked(Source(TASKS)) == TASKS.replace("[x] B", "[ ] B").replace("[~]", "[ ]")


@pytest.mark.parametrize(
    ("old", "new", "same"),
    [
        ("Ship", "Ship", True),
        ("[ ] Ship", "[x] Ship", True),
        ("Ship", "Wait", False),
        ("[x] Sample", "[ ] Sample", False),
    ],
)
def test_only_the_box_of_a_real_task_is_a_tick(old, new, same):
    assert ticks.same_but_for_ticks(Source(TASKS), Source(TASKS.replace(old, new))) is same
