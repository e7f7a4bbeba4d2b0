from consensus_core.rules.text.alignment import GONE, WordIndex, align
from consensus_core.rules.text.visible import visible

LONG = "Every request is written to the journal before anything else happens to it at all."


def places(old, new):
    return align(visible(old), visible(new)).words


def test_unchanged_blocks_are_matched_wherever_they_moved():
    old, new = visible("One.\n\nTwo.\n\nThree."), visible("Three.\n\nOne.\n\nFour.")
    assert align(old, new).blocks == [1, GONE, 0]


def test_words_of_moved_and_new_blocks_are_indexed_where_they_now_stand():
    old, new = (
        visible("One a.\n\n=>\n\nThree 三."),
        visible("Three 三.\n\nNew\n\nOne a.\n\n=>\n\nEnd"),
    )
    alignment = align(old, new)
    assert alignment.new == WordIndex.of(new)
    assert (alignment.words, alignment.origins) == ([3, 4, 0, 1], [2, 3, GONE, 0, 1, GONE])


def test_a_whole_sentence_out_of_order_is_a_move():
    assert places(f"Test the restores. {LONG}", f"{LONG} Test the restores.")[:3] == [15, 16, 17]


def test_a_few_words_out_of_order_are_a_lookalike():
    old, new = f"We back up nightly here. {LONG}", f"{LONG} They back up nightly too."
    assert places(old, new)[:5] == [GONE] * 5


def test_a_moved_sentence_is_followed_although_a_word_in_it_changed():
    moved = "copy all old rows {} into one new table"
    old, new = f"{moved.format('slowly')}. {LONG}", f"{LONG} {moved.format('quickly')}."
    assert places(old, new)[:9] == [15, 16, 17, 18, GONE, 20, 21, 22, 23]


def test_no_new_word_stands_for_two_old_ones():
    assert places("a b c d x c d e", "a b c d e") == [0, 1, 2, 3, GONE, GONE, GONE, 4]
