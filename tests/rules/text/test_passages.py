import pytest

from consensus_core.rules.text.passages import follow, grew, replacement
from support.values.texts import aligned, marked


def moved(rule, old, new):
    alignment, span = aligned(old, new)
    return marked(alignment.new.visible.text, rule(alignment, span))


@pytest.mark.parametrize(
    ("old", "expected"),
    [
        ("Map the key «=>» its value.", "Always map the key «=>» its value."),
        ("Map the key «=>» its value.", "Map the name «=>» its value."),
        ("Keep the «(old logs)» here.", "Keep the «(old logs)» there."),
        ("We un«load»ed the cache today.", "We un«load»ed the cache again."),
        ("We «quickly load the rows» at once.", "We «slowly load the rows» at once."),
        ("We use «data base» files here.", "We use «database» files here."),
        ("We un«load the big ca»che today.", "We «reload the big cart» today."),
    ],
)
def test_a_passage_keeps_its_edges_through_a_rewording(old, expected):
    assert moved(follow, old, expected.replace("«", "").replace("»", "")) == expected


@pytest.mark.parametrize(
    ("old", "new"),
    [
        ("Map the key «=>» its value.", "Map the key to its value."),
        ("Wait «five» minutes.", "Wait nine minutes."),
        ("Old words «recieve» gone now.", "Fresh start receive quite other."),
    ],
)
def test_a_passage_that_was_replaced_is_not_followed(old, new):
    assert moved(follow, old, new) is None


def test_a_passage_that_was_split_follows_its_larger_part():
    small, large = "Tell the whole team.", "Copy every row to the new table first."
    found = moved(follow, f"«{small} {large}»", f"{large} {small}")
    assert found == f"«{large}» {small}"


@pytest.mark.parametrize(
    ("old", "new", "expected"),
    [
        ("Live for «five minutes» only.", "Live for one whole hour only.", "Live for «one whole hour» only."),
        ("Red fox.\n\n«Blue jay.»\n\nGrey owl.", "One cat.\n\nTwo dogs.\n\nSix hens.", "One cat. «Two dogs.» Six hens."),
        ("Start.\n\n«Blue jay.»\n\nEnd.", "Start.\n\nTwo dogs.\n\nSix hens.\n\nEnd.", "Start. «Two dogs. Six hens.» End."),
        ("Live for «five» minutes.", "Live for minutes.", None),
        ("Key «=>» value.", "Key to value.", None),
    ],
)  # fmt: skip
def test_a_replacement_is_what_was_written_in_the_passages_place(old, new, expected):
    assert moved(replacement, old, new) == expected


@pytest.mark.parametrize(
    ("old", "new", "expected"),
    [
        ("Add «a queue» here.", "Add a queue with limits here.", True),
        ("Add «the queue» here.", "Add only the queue here.", True),
        ("Now «add a queue».", "Now add a queue with limits.", True),
        ("Now «add a queue».", "Now add a queue. Then test it.", False),
        ("Add «a queue» here.", "Add a queue there.", False),
        ("Key «=>» value.", "Key => new value.", False),
    ],
)
def test_a_passage_grows_only_by_words_put_against_it_in_its_sentence(old, new, expected):
    assert grew(*aligned(old, new)) is expected


def test_a_passage_whose_cuts_would_cross_takes_the_whole_word():
    old, new = "Now we say hel«lo he»llo to them all.", "Now we say hello to them all."
    assert moved(follow, old, new) == "Now we say «hello» to them all."


def test_a_passage_over_two_blocks_takes_in_a_block_put_between_them():
    found = moved(
        follow,
        "«Copy the rows.\n\nDrop the table.»",
        "Copy the rows.\n\nCheck them.\n\nDrop the table.",
    )
    assert found == "«Copy the rows. Check them. Drop the table.»"
