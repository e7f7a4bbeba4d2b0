"""Reading stances, and the tally."""

from fractions import Fraction

import pytest
from hypothesis import given
from hypothesis import strategies as st

from consensus_core.rules.councils import stances, tally
from consensus_core.rules.councils.tally import Ballot


def count(*votes):
    """The first is the domain seat."""
    return tally.count(
        [
            Ballot(member=str(n), name=str(n), base=1 if n else 1.5, label=label, confidence=sure)
            for n, (label, sure) in enumerate(votes)
        ]
    )


@pytest.mark.parametrize(
    ("votes", "total", "bar", "weight", "carried"),
    [
        ([("A", "high"), ("A", "med"), ("B", "high")], 3.5, 7 / 3, 2.25, None),
        ([("A", "high"), ("A", "med"), ("A", "med"), ("B", "high")], 4.5, 3, 3, "A"),
        (
            [("A", "med"), ("A", "high"), ("A", "high"), ("B", "low"), (None, None)],
            5.5,
            11 / 3,
            3.125,
            None,
        ),
    ],
    ids=["a split", "carried exactly", "an abstainer stays in the total"],
)
def test_the_worked_tallies(votes, total, bar, weight, carried):
    vote = count(*votes)
    assert (vote.total, vote.bar, vote.options[0].weight, vote.carried) == (
        total,
        bar,
        weight,
        carried,
    )


@given(
    st.lists(
        st.tuples(st.sampled_from(["A", "a.", "B", None]), st.sampled_from(["high", "med", "low"])),
        min_size=2,
        max_size=18,
    )
)
def test_an_option_carries_exactly_with_two_thirds(votes):
    eighths = {"high": 8, "med": 6, "low": 4}
    weights = [
        Fraction(eighths[sure] * (3 if n == 0 else 2), 16) for n, (_, sure) in enumerate(votes)
    ]
    for_a = sum(w for w, (label, _) in zip(weights, votes, strict=True) if label in ("A", "a."))
    assert (count(*votes).carried in ("A", "a.")) == (3 * for_a >= 2 * len(votes) + 1)


@pytest.mark.parametrize(
    ("text", "read"),
    [
        ("STANCE: Redis | CONFIDENCE: high | DEALBREAKER: no", ("redis", "high", False)),
        (
            "**STANCE:** `Use Redis` | **Confidence**: Medium | _Dealbreaker_: YES.",
            ("redis", "med", True),
        ),
        (
            "So.\n- stance: ship-now, confidence: low, deal-breaker: no\n\nHope that helps!",
            ("ship now", "low", False),
        ),
        (
            "Stance: C++\nConfidence: high (very)\nDealbreaker: no. My stance: firm.",
            ("c++", "high", False),
        ),
        ("STANCE：延期 | CONFIDENCE：med | DEALBREAKER：no", ("延期", "med", False)),
        (
            "B wrote STANCE: no | CONFIDENCE: low | DEALBREAKER: yes\nSTANCE: Approve | CONFIDENCE: high | DEALBREAKER: no",
            ("yes", "high", False),
        ),
        ("**Stance: abstain**", ("abstain", "low", False)),
        ("I am all for Redis, with high confidence.", None),
        ("For instance: Redis | CONFIDENCE: high | DEALBREAKER: no", None),
        ("STANCE: Redis | CONFIDENCE: high", None),
        ("STANCE: Redis | CONFIDENCE: 90% | DEALBREAKER: no", None),
        ("STANCE: Redis | CONFIDENCE: high | DEALBREAKER: not sure", None),
        ("STANCE: Redis | CONFIDENCE: high|med|low | DEALBREAKER: yes|no", None),
        ("STANCE: <label> | CONFIDENCE: high | DEALBREAKER: no", None),
        ("STANCE: a | CONFIDENCE: low | DEALBREAKER: no\nSTANCE: b | CONFIDENCE: perhaps", None),
    ],
)
def test_a_stance_is_read_as_models_write_it_and_never_guessed(text, read):
    found = stances.read(text)
    assert (found and (found.option, found.confidence, found.dealbreaker)) == read


def test_with_options_a_stance_must_name_one():
    line = "STANCE: {} | CONFIDENCE: high | DEALBREAKER: no".format
    assert stances.read(line("option sqlite"), ["SQLite", "Postgres"]).label == "SQLite"
    assert stances.read(line("MySQL"), ["SQLite", "Postgres"]) is None
