from consensus_core.rules.plans.browsing import shown_ranges


def test_a_long_list_shows_its_ends_and_what_is_revealed():
    assert shown_ranges(100, 9, [50]) == [range(3), range(50, 51), range(94, 100)]


def test_a_gap_of_one_item_is_filled():
    assert shown_ranges(10, 9, []) == [range(10)]
