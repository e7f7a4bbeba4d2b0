"""Lines of markdown source, counted as the parser counts them."""

import re
from collections.abc import Sequence
from functools import lru_cache
from itertools import accumulate

BOM = "\ufeff"

_LINE = re.compile(r"[^\r\n]*(?:\r\n|\r|\n)|[^\r\n]+")
_ENDING = re.compile(r"\r\n|\r|\n")


def split_lines(text: str) -> list[str]:
    """Split into lines that keep their endings."""
    return _LINE.findall(text)


@lru_cache(maxsize=1)  # each conflict of a merge asks about the same text
def line_starts(text: str) -> Sequence[int]:
    """Give the offset at which each line starts, and then the text's length."""
    return (0, *accumulate(map(len, split_lines(text))))


def line_ending(text: str) -> str:
    """Tell how `text` ends its lines, going by the first."""
    first = _ENDING.search(text)
    return first[0] if first else "\n"


def with_endings(text: str, ending: str) -> str:
    """End every line of `text` with `ending`."""
    return text.replace("\r\n", "\n").replace("\r", "\n").replace("\n", ending)


def any_ending(text: str) -> str:
    """Make a pattern that matches `text` however its lines end."""
    return r"(?:\r\n|\r(?!\n)|(?<!\r)\n)".join(map(re.escape, _ENDING.split(text)))
