"""Finds the numbers, names and code spans in a plan's prose that a build should have too."""

import re
from collections.abc import Iterator

from consensus_core.rules.builds.cues import cues

# How far around a value its words are read, and the longest value that is looked for.
NEAR, LONGEST_VALUE = 40, 100
NUMBER = r"\d{1,3}(?:[,\u00a0\u202f]\d{3})+(?!\d)|\d+(?:_\d+)*(?:[.,]\d{1,2}(?![\d,])|(?:\.\d+)*)"
_MONTH = (
    r"\b(?:Jan(?:uary)?|Feb(?:ruary)?|Mar(?:ch)?|Apr(?:il)?|May|June?|July?|Aug(?:ust)?"
    r"|Sep(?:t|tember)?|Oct(?:ober)?|Nov(?:ember)?|Dec(?:ember)?)\b\.?"
)
_DAY = r"\d\d?(?:st|nd|rd|th)?\b"
# Dates, times of day and series of versions. Code seldom has them as prose does.
_OCCASION = (
    r"\d{4}-\d\d(?:-\d\d(?:T[\d:.+-]+)?)?\b|\d\d?[.-]\d\d?[.-]\d{4}\b"
    rf"|(?:{_DAY} (?:of )?{_MONTH}|{_MONTH} {_DAY})(?:,? \d{{4}})?|(?:{_MONTH}|Q[1-4]) \d{{4}}"
    r"|(?:\d{4}[年년] ?)?\d\d?[月월] ?\d\d?[日일]"
    r"|\d\d?(?::\d\d)+\b|\d\d? ?[ap]\.?m\b|\d+(?:\.\d+)*\.x\b"
)
_VALUE = re.compile(
    r"`(?P<code>[^`\n]+)`|https?://\S+|\]\([^()]*\)|[\w.-]{1,80}/[\w-]+[./][\w./-]+"
    r"|(?<![\w-])(?P<name>[A-Z][A-Za-z0-9]*(?:-[A-Z][A-Za-z0-9]*)+|[A-Za-z][A-Za-z0-9]*(?:_[A-Za-z0-9]+)+"
    r"|[a-z]{2,}(?:[A-Z][a-z0-9]+)+|--[a-z][a-z-]+)"
    rf"|(?<![\w.#])(?<![A-Za-z]-)(?:{_OCCASION}|(?P<number>{NUMBER}))",
    re.ASCII,
)
_COUNTED = re.compile(
    r"(?:\b(?:lines?|sections?|issues?|release|figure)|§|第|\.[a-z]{1,4}:)\s*$", re.IGNORECASE
)
# What joins the numbers in "steps 2, 3 and 4" or "lines 10-20".
_JOIN = r"(?:, |,? (?:and|or|to) |[-\u2013])"
_EARLIER, _LATER = re.compile(rf"(?:\d[\d.]*{_JOIN})+$"), re.compile(rf"{_JOIN}\d")
_LAST_WORD = re.compile(r"[^\W\d]+\s?$")


def find_values(text: str) -> Iterator[tuple[str, re.Match[str]]]:
    """Give each value in some markdown, with its match."""
    for found in _VALUE.finditer(text):
        if found["number"] and _is_a_count_of_the_plan(found):
            continue
        value = found[found.lastgroup].strip() if found.lastgroup else ""
        if 0 < len(value) <= LONGEST_VALUE:
            yield value, found


def _is_a_count_of_the_plan(found: re.Match[str]) -> bool:
    """Tell "step 3", "line 40" and a title's own number, none of which belongs in the code."""
    before = found.string[max(0, found.start() - NEAR) : found.start()]
    after = found.string[found.end() : found.end() + 2]
    if not before.strip("* ") and (
        after in (". ", ") ") or (found[0].count(".") == 1 and after[1:].isupper())
    ):
        return True
    lead = _EARLIER.sub("", before)
    word = last[0].strip() if (last := _LAST_WORD.search(lead)) else ""
    # A list follows a plural. In "step 2, 60 calls" and "give tasks 60 seconds", 60 is a value.
    if word.endswith("s") and cues(word[:-1]) in ("s", "p"):
        return lead != before or bool(_LATER.match(found.string, found.end()))
    if lead != before and not (word.endswith("s") or before.endswith(("-", "\u2013"))):
        return False
    return bool(_COUNTED.search(lead)) or cues(word) in ("s", "p") or after == "단계"
