"""Cuts a long text at places that its own words decide, so that an edit changes one chunk or two.

Cuts at fixed distances would all move when a word is added. No cut falls inside a search term.
"""

import re
from collections.abc import Iterator
from itertools import pairwise
from zlib import crc32

from consensus_core.rules.text.words import UNSPACED

# In characters. A chunk has the least size, and then on average the usual excess.
_LEAST = 4000
_USUAL_EXCESS = 12_000
# A space ends a clause only in a script that puts none between its words.
_CLAUSE_END = re.compile(f"[.,\u0964\u3001\u3002\uff0c ](?<![^{UNSPACED}] )")


def chunks(text: str) -> Iterator[str]:
    """Cut a text into chunks that join back into it."""
    start = 0
    while start < len(text):
        end = _next_cut(text, start + _LEAST)
        yield text[start:end]
        start = end


def _next_cut(text: str, earliest: int) -> int:
    """Find the end of the first clause whose hash picks it. A longer one is picked more often."""
    for before, after in pairwise(_CLAUSE_END.finditer(text, earliest)):
        clause = text[before.end() : after.end()]
        if crc32(clause.encode()) % _USUAL_EXCESS < len(clause):
            return after.end()
    return len(text)
