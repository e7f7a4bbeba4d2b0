"""The label of a stance: which spellings are one answer, and which option a label names.

An option may hold the very marks that a model puts around it, as `SELECT *` and `__init__` do. So a
label is matched as it was written first, and loses its marks only while it matches nothing.
"""

import re
from collections.abc import Iterator, Sequence

_PAIRS = {"**", "__", "``", '""', "''", "\u201c\u201d", "\u2018\u2019", "<>", "[]", "()"}
# The sign or the point before a number is part of it.
_LEADING = re.compile(r"^(?:[\s,;:!\u2013\u2014\"'\u201c\u201d]|[-.](?!\.?\d))+")
_TRAILING = " \t\r\n.,;:!-\u2013\u2014\"'\u201c\u201d\u3002"
_GAP = re.compile(r"(?!^-)[\s_\u2010-\u2015-]+")
_FILLER = re.compile(r"^(?:(?:the|use|option|choose) )+")
# A star between spaces is a word, and no emphasis.
_MARKS = re.compile(r"`|(?<=[^\s`(])\*+|\*+(?=[^\s`)])|(?<!\w)_+|_+(?!\w)")
_ESCAPE = re.compile(r"\\(?=[*_`<>\[\]#])")
_SYNONYMS = {"approve": "yes", "agree": "yes", "reject": "no", "disagree": "no"}


def key(label: str) -> str:
    """Write a label as labels are compared."""
    trimmed = _trimmed(label)
    inner = trimmed[1:-1] if trimmed[:1] + trimmed[-1:] in ("<>", "[]") else trimmed
    words = _FILLER.sub("", " ".join(_GAP.split(inner.casefold().replace("\u2019", "'"))))
    return _SYNONYMS.get(words, words)


def bare(written: str) -> str:
    """Take the markdown and the quotes off a label."""
    *_, innermost = _layers(written)
    return _trimmed(_MARKS.sub("", innermost))


def match(written: str, options: Sequence[str]) -> str | None:
    """Find the one option that a label names."""
    by_key = {key(each): each for each in options}
    for layer in _layers(written):
        if key(layer) in by_key:
            return by_key[key(layer)]
    alike = [each for each in options if _words(each) == _words(written) != ""]
    return alike[0] if len(alike) == 1 else None


def _layers(written: str) -> Iterator[str]:
    """Give a label, and then what is inside each pair of marks around it."""
    yield written
    text = _trimmed(_ESCAPE.sub("", written))
    yield text
    while text[1:] and text[0] + text[-1] in _PAIRS:
        yield (text := _trimmed(text[1:-1]))


def _words(label: str) -> str:
    return key(" ".join(re.sub(r"[*\"\u201c\u201d]", "", bare(label)).split()))


def _trimmed(label: str) -> str:
    return _LEADING.sub("", label).rstrip(_TRAILING)
