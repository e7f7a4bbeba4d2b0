"""Cuts markdown into the units that a change is judged by: sentences, cells and lines of code.

Where it is unsure, it cuts. A sentence cut in two can only raise a flag, while two sentences
taken for one would let a change in the second pass as asked for.
"""

import re
from collections.abc import Iterator
from itertools import pairwise

from consensus_core.rules.text.visible import Span

CODE_SPAN = re.compile(r"(?<![`\\])(`+)(?!`)(.+?)(?<!`)\1(?!`)", re.DOTALL)

_CLOSERS = "[\"'\u2019\u201d\u00bb)\\]*_~]*(?:\\[\\^[^\\]\\s]+\\])?"
_BREAK = re.compile(
    rf"(?P<code>`[^`\n]+`)"
    rf"|(?P<stop>[.!?\u2026\u061f\u0964]){_CLOSERS}(?=\s)"
    rf"|[\u3002\uff01\uff1f]+[\u300d\u300f\uff09]*{_CLOSERS}"
    # A hidden comment is no part of the sentence that it stands in.
    r"|<br ?/?>|(?=<!--)|-->"
    r"|(?P<colon>:)(?=\s)"
    r"|(?P<newline>\n)"
)
_ABBREVIATION = re.compile(
    r"(?<![\w.])(?:e\.g|i\.e|vs|cf|approx|incl|mrs?|dr|z\.b|d\.h)$", re.IGNORECASE
)
# These can also end a sentence, so they do unless a small letter follows.
_OPEN_ENDED = re.compile(r"(?:\betc|\.\.)$")
_ITEM_NUMBER = re.compile(r"[ \t>#*_-]*(?:\[.\] )?[0-9.]{1,12}")
_LABEL = re.compile(r"[ \t>]*(?:\*\*[^*\n]+(?::\*\*|\*\*:)|[A-Z][\w ]{0,24}:\s)")
# No editor wraps this early, so a shorter line was ended on purpose.
_SHORT_LINE = 50
# In a script without spaces, an unbounded word would run to the end of the paragraph.
_NEXT_WORD = re.compile(rf"[\s>]*(\S{{0,{_SHORT_LINE}}})")
# A colon this early in its line ends a label, which belongs with what follows it.
_LONGEST_LABEL = 30
_CELL_EDGE = re.compile(r"(?<!\\)\|")


def sentences(text: str) -> list[Span]:
    """Cut a paragraph, heading or list item. Its marker belongs to its first sentence."""
    ends = (found.end() for found in _BREAK.finditer(text) if _ends_sentence(text, found))
    return list(_trimmed(text, pairwise([0, *ends, len(text)]), keep_indent=True))


def cells(row: str) -> list[Span]:
    """Cut a table's row. An empty cell is no unit."""
    return list(_trimmed(row, cell_bounds(row)))


def cell_bounds(row: str) -> Iterator[tuple[int, int]]:
    """Find all that stands before, between and after a row's pipes."""
    pipes = [-1, *(pipe.start() for pipe in _CELL_EDGE.finditer(row)), len(row)]
    return ((left + 1, right) for left, right in pairwise(pipes))


def _ends_sentence(text: str, found: re.Match[str]) -> bool:
    if found["code"]:
        return False
    start = found.start()
    following = _NEXT_WORD.match(text, found.end())
    word = following[1] if following else ""
    if found["newline"]:
        line = text[text.rfind("\n", 0, start) + 1 : start]
        is_short = len(line) + len(word) < _SHORT_LINE and word[:1].isupper()
        return is_short or line.endswith(("  ", "\\")) or bool(_LABEL.match(text, found.end()))
    if found["colon"]:
        label = start - _LONGEST_LABEL
        return word[:1].isupper() and label >= 0 and "\n" not in text[label:start]
    if found["stop"] != ".":
        return True
    before = text[max(start - 8, 0) : start]
    if _ABBREVIATION.search(before) or _ITEM_NUMBER.fullmatch(text, 0, start):
        return False
    return not (_OPEN_ENDED.search(before) and word[:1].islower())


def _trimmed(
    text: str, stretches: Iterator[tuple[int, int]], *, keep_indent: bool = False
) -> Iterator[Span]:
    for start, end in stretches:
        part = text[start:end]
        # A list item's indent says where it is nested, and a quote's mark repeats on each line.
        body = part if keep_indent and not start else part.lstrip().lstrip("> ")
        if body.strip():
            yield Span(end - len(body), start + len(part.rstrip()))
