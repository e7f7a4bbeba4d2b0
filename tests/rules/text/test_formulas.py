from consensus_core.rules.text.formulas import drawn


def test_a_formula_that_would_show_nothing_is_not_drawn():
    assert drawn(r"\phantom{x}", display=False) is None


def test_a_formula_with_a_phantom_is_not_whole():
    formula = drawn(r"a\phantom{x}", display=False)
    assert (formula.plain, formula.is_whole) == ("a", False)


def test_an_accent_combines_with_its_letter_in_plain_text():
    assert drawn(r"\hat{x}", display=False).plain == "x\u0302"
