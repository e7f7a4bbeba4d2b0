import random

import pytest

from consensus_core import to_wire
from consensus_core.rules import paging
from consensus_core.rules.errors import Conflict, Invalid

LIMIT = 6000


def anything(rng, depth=0):
    kind = rng.randrange(5 if depth < 3 else 3)
    if kind < 2:
        return "".join(rng.choices('ab \n"\\\x01é設😀', k=rng.choice([0, 5, 300, 4000])))
    if kind == 2:
        return rng.choice([1, None, True])
    values = [
        anything(rng, depth + 1)
        for _ in range(rng.choice([1, 3, 40 if depth else 6]) >> depth or 1)
    ]
    return (
        values
        if kind == 3
        else {rng.choice(["K" * (n + 1), f"a.b@{n}"]): v for n, v in enumerate(values)}
    )


def characters(data):
    if isinstance(data, dict | list):
        return sum(map(characters, data.values() if isinstance(data, dict) else data))
    return len(data) if isinstance(data, str) else 1


def nested(depth):
    return [nested(depth - 1), "x" * 300] if depth else "y" * 9000


@pytest.mark.parametrize(
    "data",
    [
        *({"Top": anything(random.Random(seed))} for seed in range(40)),
        {"Deep": nested(90)},
        {f"key {n}": "v" * 500 for n in range(200)},
        {"k" * 9000: "v" * 9000, "Next": 1},
    ],
    ids=lambda _: "",
)
def test_every_page_fits_and_together_they_hold_each_value_once(data):
    pages = [paging.first(data, LIMIT)]
    for page in pages:
        assert paging.size([page.data, to_wire(page.cuts)]) <= LIMIT
        pages.extend(paging.following(data, cut.more, LIMIT) for cut in page.cuts)
    assert sum(characters(page.data) for page in pages) == characters(data)


def test_a_token_that_was_made_up_is_refused():
    with pytest.raises(Invalid, match="must be copied from Left"):
        paging.following({}, "next page", LIMIT)


@pytest.mark.parametrize("now", [{"Plan": {"Text": "b" * 20_000}}, {"Plan": None}])
def test_a_value_that_has_changed_cannot_be_read_on(now):
    (cut,) = paging.first({"Plan": {"Text": "a" * 20_000}}, LIMIT).cuts
    with pytest.raises(Conflict, match=r"Plan\.Text has changed"):
        paging.following(now, cut.more, LIMIT)
