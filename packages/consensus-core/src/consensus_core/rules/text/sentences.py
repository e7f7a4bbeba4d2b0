"""Cuts markdown into the units that a change is judged by: sentences, cells and lines of code.

Where it is unsure, it cuts. A sentence cut in two can only raise a flag, while two sentences
taken for one would let a change in the second pass as asked for.
"""

import re
from collections.abc import Iterable, Iterator
from itertools import pairwise

from consensus_core.rules.text.visible import Span

CODE_SPAN = re.compile(r"(?<![`\\])(`+)(?!`)(.+?)(?<!`)\1(?!`)", re.DOTALL)

# Languages differ on which quotation marks close, so any of them does.
_QUOTES = "\"'\u2018\u2019\u201c\u201d\u00ab\u00bb\u2039\u203a"
_CLOSER = rf"\]\([^\s()]*\)|\]\[[^\[\]\n]*\]|</[a-z]+>|[{_QUOTES})\]*_~]"
_CLOSERS = rf"(?:{_CLOSER})*+(?:\[\^[^\]\s]+\])?"
# After the Latin ones: Greek, Armenian, Arabic, Urdu, Devanagari, Ethiopic and Mongolian.
_STOPS = ".!?\u2026\u203c\u2047-\u2049\u037e\u0589\u061f\u06d4\u0964\u0965\u1362\u1367\u1803"
# No space need follow these: Chinese and Japanese, then Tibetan, Burmese and Khmer.
_WIDE_STOPS = "\u3002\uff01\uff1f\uff61\u0f0d\u104b\u17d4"
_THAI_OR_LAO = "[\u0e01-\u0eff]"
_BLOCK_TAG = r"(?i:p|div|li|d[dt]|t[dhr]|h[1-6]|summary|(?:fig)?caption|blockquote|pre)"
_BREAK = re.compile(
    rf"(?P<code>`[^`\n]+`)"
    rf"|(?P<stop>[{_STOPS}]){_CLOSERS}(?=\s)"
    rf"|(?:[{_WIDE_STOPS}]+|\uff0e(?!\d))[\u300d\u300f\uff09]*{_CLOSERS}"
    # These have no stop, and put a space between sentences.
    rf"|(?<={_THAI_OR_LAO}) (?={_THAI_OR_LAO})"
    rf"|(?=<{_BLOCK_TAG}[\s>])|</{_BLOCK_TAG}>"
    # A hidden comment is no part of the sentence that it stands in.
    r"|<br ?/?>|(?=<!--)|-->"
    r"|(?P<colon>:)(?=\s)"
    r"|(?P<newline>\n)"
)
# In capitals, as in DR or MRs, these are other words.
_ABBREVIATION = re.compile(
    r"(?<![\w.])(?:[Ee]\.g|[Ii]\.e|[Vv]s|[Cc]f|[Aa]pprox|[Ii]ncl|Mrs?|Dr|[Zz]\.B|[Dd]\.h)$"
)
# These can also end a sentence, so they do unless a small letter follows.
_OPEN_ENDED = re.compile(r"(?:\betc|\.\.)$")
_ITEM_NUMBER = re.compile(r"[ \t>#*_-]*(?:\[.\] )?[0-9.]{1,12}")
_LABEL = re.compile(r"[ \t>]*(?:\*\*[^*\n]+(?::\*\*|\*\*:)|[A-Z][\w ]{0,24}:\s)")
# An item that markdown does not take for one: a letter, or a symbol such as a tick.
_OTHER_ITEM = re.compile(
    r"[ \t>]*(?:\(?(?:[A-Za-z]|[ivx]{2,4})[.)]\s|[\u2022\u2190-\u2bff\u30fb\U0001f000-\U0001faff])"
)
# No editor wraps this early, so a shorter line was ended on purpose.
_SHORT_LINE = 50
# In a script without spaces, an unbounded word would run to the end of the paragraph.
_NEXT_WORD = re.compile(rf"[\s>]*(\S{{0,{_SHORT_LINE}}})")
# A colon this early in its line ends a label, which belongs with what follows it.
_LONGEST_LABEL = 30
_LEAD = re.compile(r"(?:(?<![^\n])[ \t>]+|\s)+")
_CELL_EDGE = re.compile(r"(?<!\\)\|")


def sentences(text: str) -> list[Span]:
    """Cut a paragraph, heading or list item. Its marker belongs to its first sentence."""
    ends = (found.end() for found in _BREAK.finditer(text) if _ends_sentence(text, found))
    return list(_trimmed(text, pairwise([0, *ends, len(text)]), keep_indent=True))


def cells(row: str) -> list[Span]:
    """Cut a table's row into a span for each column. An empty cell has an empty one."""
    pipes = [-1, *(pipe.start() for pipe in _CELL_EDGE.finditer(row)), len(row)]
    found = [
        next(_trimmed(row, [(left + 1, right)]), Span(right, right))
        for left, right in pairwise(pipes)
    ]
    # Outer pipes are optional, and the blank outside one is no cell.
    first, last = (found[at].start == found[at].end for at in (0, -1))
    return found[first : len(found) - last]


def _ends_sentence(text: str, found: re.Match[str]) -> bool:
    if found["code"]:
        return False
    start = found.start()
    following = _NEXT_WORD.match(text, found.end())
    word = following[1] if following else ""
    if found["newline"]:
        line = text[text.rfind("\n", 0, start) + 1 : start]
        is_short = len(line) + len(word) < _SHORT_LINE and not word[:1].islower()
        is_item = any(each.match(text, found.end()) for each in (_LABEL, _OTHER_ITEM))
        return is_short or is_item or line.endswith(("  ", "\\"))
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
    text: str, stretches: Iterable[tuple[int, int]], *, keep_indent: bool = False
) -> Iterator[Span]:
    for start, end in stretches:
        # A list item's indent says where it is nested, and a quote's mark repeats on each line.
        lead = None if keep_indent and not start else _LEAD.match(text, start, end)
        first = lead.end() if lead else start
        if body := text[first:end].rstrip():
            yield Span(first, first + len(body))
