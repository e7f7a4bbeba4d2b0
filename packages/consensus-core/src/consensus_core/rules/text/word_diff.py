"""How one piece of text differs from another, word by word."""

import re
from collections.abc import Iterable
from itertools import accumulate
from typing import Literal

import attrs

from consensus_core.rules.text.edits import Splice
from consensus_core.rules.text.sequences import differences
from consensus_core.rules.text.visible import Span
from consensus_core.rules.text.words import JOINED_WORD, pieces

_TERM = rf"(?s)`[^`\n]+`|{JOINED_WORD}|\r\n|[ \t]+|."


@attrs.frozen
class Words:
    """A stretch of text that stayed, went or came."""

    op: Literal["same", "removed", "added"]
    text: str


def word_splices(old: str, new: str) -> list[Splice]:
    """Find the splices that turn `old` into `new`. Changed words side by side make one."""
    return _splices(pieces(old), pieces(new))


def word_diff(
    old: str, new: str, *, old_code: Iterable[Span] = (), new_code: Iterable[Span] = ()
) -> tuple[Words, ...]:
    """Lay both texts out as one run of what stayed, went and came.

    Numbers, names and code spans change whole. In rendered text, a code span is known by its place.
    """
    parts = []
    position = 0
    for start, end, text in _splices(_terms(old, old_code), _terms(new, new_code)):
        parts += [
            Words("same", old[position:start]),
            Words("removed", old[start:end]),
            Words("added", text),
        ]
        position = end
    return tuple(part for part in (*parts, Words("same", old[position:])) if part.text)


def _terms(text: str, code: Iterable[Span]) -> list[str]:
    term, terms, position = re.compile(_TERM), [], 0
    for start, end in code:
        if position <= start < end:
            terms += [*term.findall(text, position, start), text[start:end]]
            position = end
    return terms + term.findall(text, position)


def _splices(before: list[str], after: list[str]) -> list[Splice]:
    old, offsets = "".join(before), [0, *accumulate(map(len, before))]
    splices: list[Splice] = []
    start = new_start = 0
    for gap in differences(before, after):
        if splices and not old[splices[-1].end : offsets[gap.old_start]].strip(" \t"):
            splices.pop()
        else:
            start, new_start = offsets[gap.old_start], gap.new_start
        splices.append(Splice(start, offsets[gap.old_end], "".join(after[new_start : gap.new_end])))
    return splices
