from consensus_core.rules.values import remembered


def test_a_remembered_property_is_worked_out_once_for_each_object():
    class Basket:
        @remembered
        def items(self):
            """What is in it."""
            return []

    one, other = Basket(), Basket()
    one.items.append("egg")
    assert (one.items, other.items, Basket.items.__doc__) == (["egg"], [], "What is in it.")
