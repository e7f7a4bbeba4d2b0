"""Whose stance a written one is, and of when, as far as the words right before it tell."""

import re

from consensus_core.rules.councils.stance_formats import Written

_LOOK_BACK = 200
_NOUN = r"(?:stance|position|vote|answer)"
_BLOCK_QUOTE = re.compile(r"[ \t*+-]{0,12}>")
_EARLIER = re.compile(
    r"(?:my |the )?(?:previous(?:ly)?|original(?:ly)?|earlier|initial|first|prior|former|old)"
    rf"(?: {_NOUN})?(?: was)?"
)
_REVISED = re.compile(
    r"on reflection|on second thoughts?|correction"
    rf"|(?:my )?(?:final|revised|updated)(?: {_NOUN})?"
)
_FINAL = re.compile(r"[*_`]{0,3}(?:my )?final ", re.IGNORECASE)
_REPORTED = re.compile(
    r"(?:(?<!\bi )\b(?:wrote|writes|said|says|voted)|^member \w+"
    rf"|(?:\w['\u2019]s|\b(?:his|her|their|your))(?: {_NOUN})?(?: was| is)?"
    r"|\w:? [\"\u201c])$"
)


def is_aside(text: str, written: Written) -> bool:
    """Tell whether a stance is plainly no vote: it is in a block quote, or marked as earlier."""
    line = text.rfind("\n", 0, written.start) + 1
    return bool(_BLOCK_QUOTE.match(text, line) or _EARLIER.fullmatch(_lead_in(text, written)))


def is_reported(text: str, written: Written) -> bool:
    """Tell whether a stance seems to be someone else's."""
    return bool(_REPORTED.search(_lead_in(text, written)))


def is_cited(text: str, written: Written) -> bool:
    """Tell whether a stance is someone else's, and only a part of a sentence."""
    return not written.stands_apart and is_reported(text, written)


def is_final(text: str, written: Written) -> bool:
    """Tell whether a stance is marked as replacing those before it."""
    is_named_so = written.stands_apart and _FINAL.match(text, written.start)
    return bool(is_named_so or _REVISED.fullmatch(_lead_in(text, written)))


def _lead_in(text: str, written: Written) -> str:
    """Give the words before a stance on its line, or else the line before, with no markup."""
    before = text[max(written.start - _LOOK_BACK, 0) : written.start].lower()
    plain = re.sub(r"```\w*|[*_`#()\[\]]", "", before).rstrip(" \t\r\n:,-")
    return plain.rpartition("\n")[2].lstrip(" \t+-")
