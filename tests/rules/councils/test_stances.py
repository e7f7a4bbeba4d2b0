import pytest

from consensus_core.rules.councils import stances
from support.values.councils import stance


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        (stance("Redis"), ("Redis", "high", False)),
        ("**Stance:** `Redis` | **Confidence:** Medium | Deal-breaker: YES. Thanks!", ("Redis", "med", True)),
        ("STANCE: Redis\r\nCONFIDENCE: low\r\nDEALBREAKER: no", ("Redis", "low", False)),
        (f"{stance('Redis')}\nOn reflection:\n{stance('SQL')}", ("SQL", "high", False)),
        (f"{stance('Redis')}\nThat is my stance: take it or leave it.", ("Redis", "high", False)),
        ("STANCE: Abstain", ("abstain", "low", False)),
    ],
)  # fmt: skip
def test_the_last_stance_line_is_read_in_any_dress(text, expected):
    assert stances.read(text) == expected


@pytest.mark.parametrize(
    "text",
    [
        "I firmly back Redis.",
        "STANCE: Redis | CONFIDENCE: high",
        stance("Redis", "total"),
        stance("Redis", "high|med|low", "yes|no"),
        stance("<label>"),
        stance("x" * 121),
    ],
)
def test_nothing_is_guessed_from_prose_or_half_a_line(text):
    assert stances.read(text) is None


def test_with_options_a_stance_must_name_one():
    assert stances.read(stance("use REDIS"), ["Redis", "SQL"]).label == "Redis"
    assert stances.read(stance("Mongo"), ["Redis", "SQL"]) is None


@pytest.mark.parametrize(
    ("one", "other", "same"),
    [
        ("The blue-green", "blue green.", True),
        ("Approve", "yes", True),
        ("Postgres", "PostgreSQL", False),
    ],
)
def test_labels_that_differ_in_more_than_spelling_count_apart(one, other, same):
    assert (stances.option(one) == stances.option(other)) is same


def test_a_models_thinking_is_left_out_even_if_it_is_cut_off():
    assert stances.spoken("<think>a</think> Yes. <thinking>b") == "Yes."


def test_tagged_lines_are_read_in_any_dress_and_none_is_none():
    text = "- **Objection:** Too slow\nOBJECTION: None.\nMy objection: aside\n2. objection: Costly"
    assert stances.tagged(text, "objection") == ["Too slow", "Costly"]


@pytest.mark.parametrize("options", [(), ("Redis", "SQL")])
@pytest.mark.parametrize(
    "label", ["I abstain", "Abstain (not enough information)", "Abstention", "N/A", "Undecided"]
)
def test_an_abstention_in_other_words_is_no_option(label, options):
    assert stances.read(stance(label), options) == ("abstain", "low", False)


def test_an_option_that_was_given_is_never_taken_for_an_abstention():
    options = ["Abstain from caching", "Undecided"]
    assert [stances.read(stance(each), options).label for each in options] == options
