import pytest

from consensus_core.rules.councils.record import masked
from support.values.councils import ADA, record, said, seat, stance


@pytest.mark.parametrize(
    ("author", "text", "expected"),
    [
        (
            seat("Sun Tzu"),
            "As sun tzu, or TZU, I watch the sun.",
            "As [name], or [name], I watch the sun.",
        ),
        (ADA, "I am Qwen, org/qwen3 on local. Adapt!", "I am [name], [name] on [name]. Adapt!"),
        (seat("Al", model="o3", provider="x"), "Al is o3.", "Al is o3."),
    ],
)
def test_an_authors_names_are_masked_and_ordinary_words_are_not(author, text, expected):
    assert masked(text, author) == expected


def test_a_long_speech_is_quoted_without_its_middle_so_that_its_stance_stays():
    quoted = record(
        said("final", ADA, f"Start. {'word ' * 999}{stance('Redis')}"), share=100
    ).quoted("final", ADA)
    assert quoted.startswith("Start.")
    assert quoted.endswith(stance("Redis"))
    assert len(quoted) == 400 + len(" […] ")
