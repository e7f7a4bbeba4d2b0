import pytest

from consensus_core.rules.text.merge import Merged, merge

RISKS, COSTS = "\n## Risks\n\nNone known.\n", "\n## Costs\n\nLow.\n"


@pytest.mark.parametrize(
    ("base", "current", "yours", "merged"),
    [
        ("Use MySQL.\n", "Use Oracle.\n", f"Use Redis.\n{RISKS}", f"Use Oracle.\n{RISKS}"),
        ("MySQL\n", "Oracle\n", f"Redis\n{RISKS}", f"Oracle\n{RISKS}"),
        ("MySQL it is.\n", "Oracle it is.\n", "Why?\n\nRedis it is.\n", "Why?\n\nOracle it is.\n"),
        ("- a\n- b two\n", "- a\n- b six\n", "- a\n- b ten\n- c\n", "- a\n- b six\n- c\n"),
        ("Use MySQL.\n", f"Use Oracle.\n{COSTS}", f"Use Redis.\n{RISKS}", f"Use Oracle.\n{COSTS}{RISKS}"),
        ("# T\n\nUse MySQL.\n", "# T\n", f"# T\n\nUse Redis.\n{RISKS}", f"# T\n{RISKS}"),
    ],
)  # fmt: skip
def test_blocks_added_beside_a_clash_are_kept_whichever_words_are_chosen(
    base, current, yours, merged
):
    result = merge(base, current, yours)
    (conflict,) = result.conflicts
    assert result.text == merged
    other_way = merge(base, yours, current)
    assert sorted(conflict.yours.split()) == sorted(other_way.conflicts[0].current.split())


@pytest.mark.parametrize(
    ("base", "current", "yours"),
    [
        ("MySQL\n", "Oracle\n", "```\nRedis\n\nmore\n```\n"),
        ("Use MySQL.\n", "Use Oracle.\n", "Use Redis, which\nwraps onto this line.\n"),
        ("A.\n", f"A.\n{RISKS}", "A.\n\n## Risks\n\nMany.\n"),
        ("A.\n", "A.\n\nShip on Monday.\n", "A.\n\nShip on Friday.\n"),
    ],
)
def test_what_cannot_stand_alone_or_may_contradict_stays_in_the_conflict(base, current, yours):
    result = merge(base, current, yours)
    assert (result.text, len(result.conflicts)) == (current, 1)


def test_two_different_sections_in_one_place_are_both_kept():
    assert merge("A.\n", f"A.\n{COSTS}", f"A.\n{RISKS}") == Merged(f"A.\n{COSTS}{RISKS}")


def test_a_sentence_that_was_split_off_is_not_added_twice():
    base = "Keep it small and use MySQL. Then ship.\n"
    result = merge(base, base.replace("MySQL", "Oracle"), base.replace("MySQL. ", "Redis.\n\n"))
    assert (result.text.count("Then ship."), len(result.conflicts)) == (1, 1)
