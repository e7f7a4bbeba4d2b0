import pytest
from hypothesis import given
from hypothesis import strategies as st

from consensus_core.rules.text.sequences import Gap, Run, differences, heaviest_chain

items = st.lists(st.integers(0, 3), max_size=12)


@given(items, items, st.sampled_from([1, 12]))
def test_the_differences_turn_the_old_sequence_into_the_new(old, new, repeats):
    rebuilt, new = old * repeats, new * repeats
    for gap in reversed(differences(old * repeats, new)):
        rebuilt[gap.old_start : gap.old_end] = new[gap.new_start : gap.new_end]
    assert rebuilt == new


@pytest.mark.parametrize(
    "old", [list(range(900)), [0] * 900, [0, 1] * 450], ids=["unique", "same", "alternating"]
)
@pytest.mark.parametrize("step", [400, 6])
def test_changed_items_in_a_long_sequence_do_not_shift_the_others(old, step):
    changed = range(3, len(old) - 3, step)
    new = [f"new {n}" if n in changed else each for n, each in enumerate(old)]
    assert differences(old, new) == [Gap(n, n + 1, n, n + 1) for n in changed]


@pytest.mark.parametrize("added", [[], ["last"]])
def test_neighbours_that_are_reworded_among_repeats_replace_as_many(added):
    new = ["new" if n % 10 in (3, 4) else "same" for n in range(200)]
    found = differences(["same"] * 200, new + added)
    assert found[:20] == [Gap(n, n + 2, n, n + 2) for n in range(3, 200, 10)]
    assert found[20:] == [Gap(200, 200, 200, 201)] * len(added)


@pytest.mark.parametrize(
    ("old", "new"), [(range(100), range(100, 200)), ([0, 1] * 200, [2, 3] * 200)]
)
def test_long_sequences_with_nothing_in_common_are_one_difference(old, new):
    assert differences(list(old), list(new)) == [Gap(0, len(old), 0, len(new))]


def test_of_runs_that_cross_those_that_cover_most_are_kept():
    short, long = [Run(0, 10, 1), Run(1, 11, 1)], Run(2, 0, 5)
    assert heaviest_chain([*short, long]) == [long]
