import re

from consensus_core.rules.ids import derived_id, format_id


def test_an_id_is_its_kind_and_nine_digits_of_base_36():
    assert format_id("pln", 36**9 - 1) == "pln-zzz-zzz-zzz"
    assert format_id("pln", 36**9) == "pln-000-000-000"


def test_a_derived_id_depends_on_its_parts_and_where_they_divide():
    assert re.fullmatch(r"rev(-[a-z0-9]{3}){3}", derived_id("rev", "a", "bc"))
    assert derived_id("rev", "a", "bc") != derived_id("rev", "ab", "c")
