import pytest

from consensus_core.rules.errors import Invalid
from consensus_core.rules.governance.masking import restored

MASK = "[masked: a secret]"


def test_what_is_still_as_shown_is_put_back_and_what_was_changed_is_kept():
    source, shown = {"key": "hidden", "to": "ada"}, {"key": MASK, "to": "ada"}
    given = {"key": MASK, "to": "bob", "more": [1]}
    assert restored(given, source, shown) == {"key": "hidden", "to": "bob", "more": [1]}


def test_a_node_that_is_moved_keeps_its_own_secret():
    source = [{"id": "a", "key": "first"}, {"id": "b", "key": "second"}]
    shown = [each | {"key": MASK} for each in source]
    assert restored(shown[::-1], source, shown) == source[::-1]


@pytest.mark.parametrize("given", [{"key": f"Bearer {MASK}"}, {"elsewhere": MASK}])
def test_a_mask_that_was_edited_or_moved_to_another_key_is_refused(given):
    with pytest.raises(Invalid, match="type it again"):
        restored(given, {"key": "hidden"}, {"key": MASK})
