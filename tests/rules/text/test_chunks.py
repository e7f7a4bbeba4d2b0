import random

import pytest

from consensus_core.rules.text.chunks import chunks
from consensus_core.rules.text.terms import terms


def prose(letters, stop):
    chooser = random.Random(0)
    return stop.join("".join(chooser.choices(letters, k=30)) for _ in range(3000))


@pytest.mark.parametrize(
    "text",
    [prose("abcdé  ", ". "), prose("缓存键的有效期", "。"), prose("กขคงจ", " ")],
    ids=["latin", "chinese", "thai"],
)
def test_chunks_keep_every_term_and_outlast_an_edit_elsewhere(text):
    before, after = list(chunks(text)), list(chunks(f"A new start. {text}"))
    assert "".join(before) == text
    assert {term for chunk in before for term in terms(chunk)} == set(terms(text))
    assert before[2:] == after[2:] != []
