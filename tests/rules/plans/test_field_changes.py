from consensus_core.rules.plans.field_changes import TICK, FieldChange, recorded
from support.values import NOW, later


def test_a_change_comes_last_even_if_the_clock_went_back():
    first = recorded((), "A", "B", later(5))
    assert recorded(first, "B", "C", NOW) == (
        FieldChange(at=later(5), old="A", new="B"),
        FieldChange(at=later(5) + TICK, old="B", new="C"),
    )


def test_setting_the_same_value_records_nothing():
    assert recorded((), "A", "A", NOW) == ()
