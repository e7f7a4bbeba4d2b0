import pytest

from consensus_core.rules.exchange import fields
from consensus_core.rules.exchange.fields import Clash, Side
from consensus_core.rules.plans.field_changes import FieldChange
from support.values import later


def renamed(new, at):
    return Side(new, (FieldChange(at=later(at), old="Old", new=new),), later(at))


@pytest.mark.parametrize(
    ("other", "value", "dropped"),
    [
        (Side("Old", (), later(9)), "Ours", []),
        (renamed("Theirs", 1), "Ours", ["Theirs"]),
        (Side("Edited", (), later(9)), "Edited", ["Ours"]),
    ],
)
def test_the_latest_change_stays_whichever_side_made_it(other, value, dropped):
    clashes = tuple(Clash(field="title", kept=value, dropped=each) for each in dropped)
    for sides in ((renamed("Ours", 5), other), (other, renamed("Ours", 5))):
        merge = fields.merged("title", *sides)
        assert (merge.value, merge.clashes) == (value, clashes)
