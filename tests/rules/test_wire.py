from datetime import datetime
from decimal import Decimal
from typing import Literal

import attrs
import pytest

from consensus_core.rules.wire import HIDDEN, SPARSE, Camel, Json, WireError, from_wire, to_wire
from support.values import NOW


@attrs.frozen(kw_only=True)
class Part(Camel):
    AS_WRITTEN = ("risk_score",)

    part_id: str
    risk_score: float = 0


@attrs.frozen(kw_only=True)
class Order:
    made_at: datetime = NOW
    count: int = 1
    price: Decimal = Decimal(2)
    parts: tuple[Part, ...] = attrs.field(default=(), metadata=SPARSE)
    account: str = attrs.field(default="", metadata=HIDDEN)


def test_a_value_is_written_in_its_contracts_spelling_without_hidden_or_unset_fields():
    plain = {"MadeAt": "2026-01-01T00:00:00.000Z", "Count": 1, "Price": 2}
    assert to_wire(Order(account="secret")) == plain
    full = Order(price=Decimal("0.1"), parts=(Part(part_id="a"),))
    assert to_wire(full) == plain | {"Price": 0.1, "Parts": [{"partId": "a", "risk_score": 0}]}
    assert from_wire(to_wire(full), Order) == full


def test_null_unknown_and_hidden_keys_are_not_given():
    assert from_wire({"Count": None, "Colour": "red", "Account": "root"}, Order) == Order()


@pytest.mark.parametrize(
    ("data", "kind", "value"),
    [
        ("2026-01-01", datetime, NOW),
        ("2026-01-01T02:00:00+02:00", datetime, NOW),
        (1, float | None, 1),
        (None, str | None, None),
        (["a"], tuple[str, ...] | str, ("a",)),
        (0.1, Decimal | None, Decimal("0.1")),
    ],
)
def test_json_is_read_as_its_type(data, kind, value):
    assert from_wire(data, kind) == value


@pytest.mark.parametrize(
    ("data", "kind", "problem"),
    [
        ("1", int, "must be an integer, not a string"),
        (True, int, "must be an integer, not true or false"),
        (1.0, int, "must be an integer, not a number"),
        (2**31, int, "is too large; the limit is 2147483647"),
        ("1", Decimal, "must be a number, not a string"),
        ("ab", tuple[str, ...], "must be a list, not a string"),
        ([], Json, "must be an object, not a list"),
        (1, Part | str | None, "must be an object or a string, not an integer"),
        ("c", Literal["a", "b"], "must be one of a, b"),
        ("soon", datetime, "must be a time such as 2026-01-31T12:00:00.000Z"),
        ("9999-12-31", datetime, "must be a time such as 2026-01-31T12:00:00.000Z"),
    ],
)
def test_nothing_is_coerced(data, kind, problem):
    with pytest.raises(WireError) as refusal:
        from_wire(data, kind, path="X")
    assert refusal.value.problems == [f"X {problem}"]


def test_every_mismatch_is_reported_by_its_path():
    with pytest.raises(WireError) as refusal:
        from_wire({"Count": "1", "Parts": [{"partId": "a"}, {}]}, Order)
    assert set(refusal.value.problems) == {
        "Count must be an integer, not a string",
        "Parts[1].partId is required",
    }
