"""Search terms. We cut them ourselves, so that every database finds the same things."""

import re
import unicodedata
from collections.abc import Sequence
from itertools import chain
from operator import add

from consensus_core.rules.text.words import UNSPACED, WORD, splits_word

_LONGEST_TERM = 40
_SNIPPET = 80
_UNSPACED_RUN = re.compile(f"[{UNSPACED}]{{2,}}")
_ACCENTS = re.compile("[\u0300-\u036f]")


def terms(text: str) -> list[str]:
    """List a text's distinct terms: its words, and each pair in a script without spaces."""
    text = _folded(text).replace("_", " ")
    pairs = (map(add, run, run[1:]) for run in _UNSPACED_RUN.findall(text))
    found = chain(WORD.findall(text), *pairs)
    return list(dict.fromkeys(word[:_LONGEST_TERM] for word in dict.fromkeys(found)))


def snippet(text: str, wanted: Sequence[str]) -> str:
    """Cut out the words around the longest term that can be seen in a text."""
    patterns = (re.escape(term) for term in sorted(wanted, key=len, reverse=True))
    hits = (re.search(pattern, text, re.IGNORECASE) for pattern in patterns)
    at = next((hit.start() for hit in hits if hit), 0)
    start, end = max(at - _SNIPPET, 0), min(at + _SNIPPET, len(text))
    while start < at and splits_word(text, start):
        start += 1
    while end > at + _LONGEST_TERM and splits_word(text, end):
        end -= 1
    words = " ".join(text[start:end].split())
    return f"{'…' if start else ''}{words}{'…' if end < len(text) else ''}"


def _folded(text: str) -> str:
    bare = _ACCENTS.sub("", unicodedata.normalize("NFKD", text))
    return unicodedata.normalize("NFC", bare).casefold()
