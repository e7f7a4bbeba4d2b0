"""Concerns about a plan: how they are read, where they stand, and whether they are new."""

import re
from collections.abc import Iterable, Sequence
from typing import NamedTuple

import attrs

from consensus_core.rules.councils import stances
from consensus_core.rules.plans import anchors
from consensus_core.rules.plans.anchors import Anchor
from consensus_core.rules.plans.threads import Thread
from consensus_core.rules.text.visible import Span, Visible, visible
from consensus_core.rules.text.words import WORD, splits_word

_TAG = stances.tag("concern")
_QUOTED = re.compile(
    r"[*_<\[]*+[\"\u201c](.+?)[\"\u201d][*_>\]]*+\s*+(?:[|:\u2013\u2014]|-++\s)\s*(.+)"
)
_FORM = "a few words that stand once in the plan"
# A heading at the end of a text, or right before the next, whose concerns were taken out.
_EMPTY_HEADING = re.compile(
    r"^[#* ]+[\w ]{0,20}concerns[\w :*]{0,30}\n*(?=\Z|^#)", re.IGNORECASE | re.MULTILINE
)
_DASH = r"[\u2010-\u2015\u2212-]"
# Spaces and dashes between words. A minus sign is part of its number.
_GAP = rf"(?:\s|(?<=\S){_DASH}|{_DASH}(?!\d))+"
_ANY_QUOTE = "['\"\u2018\u2019\u201c\u201d]"
# Words that say nothing of what a concern is. "Not", "no" and "too" do.
_FILLER = frozenset(
    {
        "a",
        "an",
        "and",
        "are",
        "be",
        "for",
        "in",
        "is",
        "it",
        "of",
        "on",
        "that",
        "the",
        "this",
        "to",
    }
)
# The share of a concern's words that an earlier one must have. It is high, because a thread too
# many costs less than a concern that is lost.
_REPEATED = 0.85


class Concern(NamedTuple):
    """Something wrong with a plan, and the words that it is about."""

    quote: str | None
    text: str


def read(text: str) -> list[Concern]:
    """Read the lines that start CONCERN."""
    lines = dict.fromkeys(stances.tagged(text, "concern"))
    return [_concern(line) for line in lines if _FORM not in line and not _says_none(line)]


def is_answered(text: str) -> bool:
    """Tell whether a text lists concerns, or says that there are none."""
    return bool(read(text)) or any(map(_says_none, _TAG.findall(text)))


def without(text: str) -> str:
    """Give a text without its concerns."""
    if not is_answered(text):
        return text
    rest = stances.without_empty_fences(_TAG.sub("", text))
    return re.sub(r"\n{3,}", "\n\n", _EMPTY_HEADING.sub("", rest)).strip()


def with_quote(concern: Concern) -> str:
    """Write a concern for a reader who cannot see its passage."""
    return f"On “{concern.quote}”: {concern.text}" if concern.quote else concern.text


def anchor(document: Visible, quote: str) -> Anchor | None:
    """Find the one passage that a quote means, though its case, dashes or last stop may differ."""
    spans = anchors.matches(document, Anchor(quote))
    for written in (quote, visible(quote).text):
        spans = spans or _loosely(document.text, written.strip(" \n.,;:\u2026"))
    if len(spans) != 1:
        return None
    return attrs.evolve(Anchor.at(document, spans[0]), start_char=spans[0].start)


def repeats(text: str, earlier: str, names: Iterable[str] = ()) -> bool:
    """Tell whether a concern adds next to no word to an earlier one, apart from some names."""
    own = _words(text) - _words(" ".join(names))
    return bool(own) and len(own & _words(earlier)) >= _REPEATED * len(own)


def earlier_thread(
    concern: Concern, place: Anchor | None, threads: Sequence[Thread], names: Sequence[str]
) -> Thread | None:
    """Find a thread that raised a concern already. The same words on another passage are new."""
    start = place.start_char if place else None
    span = Span(start, start + len(place.text)) if place and start is not None else None
    for thread in threads:
        said = [each.text for each in thread.replies if each.service == thread.replies[0].service]
        if span and thread.span:
            is_same = span.overlaps(thread.span) and any(
                repeats(concern.text, s, names) for s in said
            )
        else:
            about = (f"{each} {thread.quoted.text if thread.quoted else ''}" for each in said)
            is_same = any(all(repeats(p, each, names) for p in concern if p) for each in about)
        if is_same:
            return thread
    return None


def _concern(line: str) -> Concern:
    if found := _QUOTED.fullmatch(line):
        return Concern(found[1], found[2])
    quote, _, text = line.partition(" | ")
    return Concern(quote.strip("*_<>'\u2018\u2019") or None, text) if text else Concern(None, line)


def _says_none(line: str) -> bool:
    return stances.option(line.strip(" *_`")) in ("none", "n/a", "nothing")


def _loosely(text: str, quote: str) -> list[Span]:
    words = (
        re.sub(_ANY_QUOTE, _ANY_QUOTE, re.escape(each)) for each in re.split(_GAP, quote) if each
    )
    pattern = f"(?>{_GAP})".join(words)
    found = re.finditer(pattern, text, re.IGNORECASE) if pattern else ()
    spans = (Span(*each.span()) for each in found)
    return [span for span in spans if not any(splits_word(text, edge) for edge in span)]


def _words(text: str) -> set[str]:
    return {word.removesuffix("s") for word in WORD.findall(text.casefold()) if word not in _FILLER}
