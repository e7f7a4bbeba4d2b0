import pytest

from consensus_core.rules.text.terms import snippet, terms


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        ("Café, CAFE and café", ["cafe", "and"]),
        ("max_age", ["max", "age"]),
        ("缓存键", ["缓", "存", "键", "缓存", "存键"]),
        ("x" * 50, ["x" * 40]),
    ],
)
def test_terms_ignore_case_and_accents_in_any_script(text, expected):
    assert terms(text) == expected


def test_a_snippet_is_whole_words_around_the_longest_term():
    first, *middle, last = snippet(
        f"a {'before ' * 30}Needle {'afterward ' * 30}", ["a", "needle"]
    ).split()
    assert (first, set(middle), last) == (
        "…before",
        {"before", "Needle", "afterward"},
        "afterward…",
    )


def test_a_short_text_is_its_own_snippet():
    assert snippet("One\n\nline.", ["absent"]) == "One line."
