from hypothesis import given

from consensus_core.rules.text.word_diff import word_diff
from support.values.texts import texts


@given(texts, texts)
def test_a_word_diff_holds_both_texts(old, new):
    words = word_diff(old, new)
    assert "".join(each.text for each in words if each.op != "added") == old
    assert "".join(each.text for each in words if each.op != "removed") == new
