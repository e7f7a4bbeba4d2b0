import random
from itertools import pairwise

import pytest
from hypothesis import given
from hypothesis import strategies as st

from consensus_core.adapters import scanning
from consensus_core.rules.runs.masking import MaskedStream, Masker
from support import keys

MASK = Masker(
    ["key-of-15-chars", "key-of-15-chars-and-more", "sk-1234", "ollama", "test", ""], scanning
)
PEM = f"-----BEGIN PRIVATE KEY-----\n{'QUJD' * 16}\n{'REVG' * 16}\n-----END PRIVATE KEY-----"
SHAPED = keys.generate(random.Random(2))["GitLab"]


@pytest.mark.parametrize(
    ("text", "masked"),
    [
        ("xkey-of-15-charsx key-of-15-chars-and-more", "x[secret]x [secret]"),
        (r'"a\nsk-1234" Bearer%20sk-1234.', r'"a\n[secret]" Bearer%20[secret].'),
        ("task-1234, sk-12345: test it on ollama", "task-1234, sk-12345: test it on ollama"),
        ("Card 4111 1111 1111 1111\ud800", "Card 4111 1111 1111 1111\ufffd"),
    ],
)
def test_a_short_key_is_masked_as_a_word_and_a_placeholder_is_not(text, masked):
    assert MASK(text) == MASK(masked) == masked


@given(st.lists(st.integers(0, 300), max_size=40))
def test_a_text_is_masked_alike_however_it_is_cut_into_pieces(cuts):
    text = f"键key-of-15-chars键 then {SHAPED}, password: hunter2abc and\n{PEM}\nsk-1234"
    ends = [0, *sorted(cuts), len(text)]
    stream, shown = MaskedStream(MASK), ""
    for start, end in pairwise(ends):
        new, stream = stream.add(text[start:end])
        shown += new
    shown += stream.add("", is_last=True)[0]
    assert shown == "键[secret]键 then [secret], password: [secret] and\n[secret]\n[secret]"
