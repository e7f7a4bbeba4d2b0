"""Anchors: placing one from a quote, and keeping it on its words as the text changes."""

import re
import unicodedata
from array import array
from collections.abc import Iterable, Sequence
from functools import cache, lru_cache
from itertools import islice
from typing import Literal, Self

import attrs

from consensus_core.rules import limits
from consensus_core.rules.errors import Invalid
from consensus_core.rules.text.alignment import Alignment
from consensus_core.rules.text.nearest import nearest, occurrences
from consensus_core.rules.text.passages import follow
from consensus_core.rules.text.sequences import shared_length
from consensus_core.rules.text.visible import Span, Visible, visible
from consensus_core.rules.text.words import splits_word
from consensus_core.rules.wire import SPARSE

CONTEXT = 32

_CANDIDATES_SHOWN = 10
_NEAREST_SHOWN = 3
# Past this many repeats, only the whole context or a position can tell them apart.
_REPEATS_WEIGHED = 200
# When no repeat has all of the given context, the best must lead by this many characters.
_CLEAR_LEAD = 8
# How much of a passage and its context must reappear for it to have come back.
_COMEBACK = 24
_MARKS = frozenset("*_`~\\")
# A footnote's number, or a link whose definition is elsewhere.
_REFERENCE = re.compile(r"(?<![\w`])\[([^\[\]]+)\]\[[^\[\]]*\]|\[\^\w+\]")
_PLAIN = str.maketrans("\u2018\u2019\u201c\u201d\u2013\u2014", "''\"\"--")


@attrs.frozen
class Anchor:
    """A passage of the visible text, with the characters on each side of it."""

    text: str
    prefix: str = ""
    suffix: str = ""
    # Picks one of several repeats when placing an anchor. A thread's own place is its `found`.
    start_char: int | None = attrs.field(default=None, kw_only=True, metadata=SPARSE)

    @classmethod
    def at(cls, document: Visible, span: Span) -> Self:
        """Describe a passage of a document."""
        text, (start, end) = document.text, span
        return cls(
            text[start:end], text[max(start - CONTEXT, 0) : start], text[end : end + CONTEXT]
        )


@attrs.frozen(kw_only=True)
class Found:
    """Where an anchor stands in the visible text: in UTF-16 units, and in code points."""

    start: int
    end: int
    start_char: int
    end_char: int
    # An anchor is rewritten whenever its passage is, so its words always stand exactly.
    method: Literal["exact"] = "exact"

    @classmethod
    def at(cls, document: Visible, span: Span) -> Self:
        """Count a passage's offsets both ways."""
        start, end = span
        return cls(
            start=document.utf16(start), end=document.utf16(end), start_char=start, end_char=end
        )

    @property
    def span(self) -> Span:
        """The passage, in code points."""
        return Span(self.start_char, self.end_char)


def place(document: Visible, quote: Anchor | str) -> Span:
    """Find the one passage that a quote means, or refuse and show what it might have meant."""
    quote = Anchor(quote) if isinstance(quote, str) else quote
    for part in (limits.required(quote.text, "Anchor.Text"), quote.prefix, quote.suffix):
        limits.check_size(part, limits.REPLY_BYTES, "Anchor")
    spans = matches(document, quote)
    if len(spans) == 1:
        return spans[0]
    if spans:
        raise Invalid(
            "the anchor text occurs in more than one place; quote more of it, "
            "or send one of Candidates as the Anchor",
            plain="those words occur in more than one place; select a longer passage",
            candidates=_choices(document, spans[:_CANDIDATES_SHOWN]),
        )
    raise Invalid(
        "the anchor text was not found in the plan",
        plain="those words are no longer in the plan; select them again in the new text",
        nearest=_choices(document, nearest(document.text, quote.text, _NEAREST_SHOWN)),
    )


def matches(document: Visible, quote: Anchor) -> list[Span]:
    """Find the passages that a quote could equally mean."""
    if not quote.text.strip():
        return []
    spans = _exact(document.text, quote) or _forgiving(document.text, quote)
    if "|" not in quote.text or len(spans) <= 1:
        return spans
    # A quoted row means a whole row, and not the same words inside a longer one.
    starts, ends = ({block[side] for block in document.blocks} for side in (0, 1))
    return [span for span in spans if span.start in starts and span.end in ends] or spans


def carry(alignment: Alignment, anchor: Anchor, span: Span | None) -> Span | None:
    """Find an anchor's place after a change. `span` is its place before, or None if detached."""
    if span:
        return follow(alignment, span)
    # A twin that was there all along is no comeback.
    twins = {follow(alignment, twin) for twin in _comebacks(alignment.old.visible, anchor)}
    arrivals = [s for s in _comebacks(alignment.new.visible, anchor) if s not in twins]
    return arrivals[0] if len(arrivals) == 1 else None


def _choices(document: Visible, spans: Iterable[Span]) -> list[Anchor]:
    return [attrs.evolve(Anchor.at(document, span), start_char=span.start) for span in spans]


def _exact(text: str, quote: Anchor) -> list[Span]:
    """Find the repeats of a quote that its position and context cannot tell apart."""
    wanted, hint = quote.text.strip(), quote.start_char
    if hint is not None and hint >= 0 and text.startswith(wanted, hint):
        before = text[max(hint - len(quote.prefix), 0) : hint]
        if before == quote.prefix and text.startswith(quote.suffix, hint + len(wanted)):
            return [Span(hint, hint + len(wanted))]
    lead = len(quote.prefix) + quote.text.index(wanted)
    starts = _first(occurrences(text, quote.prefix + quote.text + quote.suffix))
    return _whole_words_first(text, [Span(at + lead, at + lead + len(wanted)) for at in starts])


def _forgiving(text: str, quote: Anchor) -> list[Span]:
    """Search again without marks, spacing or typography, and weigh what context there is."""
    bare, places = _bare_with_places(text)
    for read in (str, _as_markdown, _as_rows):
        parts = [read(part) for part in (quote.prefix, quote.text, quote.suffix)]
        prefix, wanted, suffix = map(_bare, parts)
        if not wanted:
            continue
        starts = [at + len(prefix) for at in _first(occurrences(bare, prefix + wanted + suffix))]
        if starts := starts or _best_context(bare, prefix, wanted, suffix):
            spans = [Span(places[at], places[at + len(wanted) - 1] + 1) for at in starts]
            return [_with_marks(text, span, parts[1]) for span in _whole_words_first(text, spans)]
    return []


def _with_marks(text: str, span: Span, quote: str) -> Span:
    """Take in the marks at a quote's ends where they are text, as in the formula `x^*`."""
    marks = "".join(_MARKS)
    before, after = quote[: -len(quote.lstrip(marks))], quote[len(quote.rstrip(marks)) :]
    return Span(
        span.start - len(before) * text.endswith(before, 0, span.start),
        span.end + len(after) * text.startswith(after, span.end),
    )


def _as_markdown(markdown: str) -> str:
    return visible(markdown).text


def _as_rows(rows: str) -> str:
    """Read rows of a table that are quoted without the rest of it, or of its document."""
    # The parser is slow to import, and most calls parse nothing.
    from consensus_core.rules.text.tables import as_table  # noqa: PLC0415

    return _as_markdown(as_table(_REFERENCE.sub(lambda found: found[1] or "", rows)))


def _best_context(text: str, prefix: str, wanted: str, suffix: str) -> list[int]:
    starts = _first(occurrences(text, wanted))
    scores = [sum(_agreement(text, Span(at, at + len(wanted)), prefix, suffix)) for at in starts]
    enough = max(scores, default=0) - _CLEAR_LEAD
    return [at for at, score in zip(starts, scores, strict=True) if score > enough]


def _whole_words_first(text: str, spans: list[Span]) -> list[Span]:
    """Take "likely" to mean the word, where it also stands inside "unlikely"."""
    whole = [span for span in spans if not any(splits_word(text, edge) for edge in span)]
    return whole if whole and len(spans) < _REPEATS_WEIGHED else spans


def _comebacks(document: Visible, anchor: Anchor) -> list[Span]:
    """Find the anchor's words wherever they have its context, as far as their block goes."""
    text = document.text
    whole = anchor.prefix + anchor.text + anchor.suffix
    starts = [at + len(anchor.prefix) for at in _first(occurrences(text, whole))]
    spans = []
    for at in starts or _first(occurrences(text, anchor.text)):
        span = Span(at, at + len(anchor.text))
        blocks = document.blocks_of(span)
        room_before = span.start - document.blocks[blocks[0]].start
        room_after = document.blocks[blocks[-1]].end - span.end
        before, after = _agreement(text, span, anchor.prefix, anchor.suffix)
        if (
            before >= min(room_before, len(anchor.prefix) or CONTEXT)
            and after >= min(room_after, len(anchor.suffix) or CONTEXT)
            and before + len(anchor.text) + after >= min(_COMEBACK, len(whole))
        ):
            spans.append(span)
    return spans


def _agreement(text: str, span: Span, prefix: str, suffix: str) -> tuple[int, int]:
    before = text[max(span.start - len(prefix), 0) : span.start]
    return shared_length(before[::-1], prefix[::-1], 0, 0), shared_length(text, suffix, span.end, 0)


def _first(starts: Iterable[int]) -> list[int]:
    return list(islice(starts, _REPEATS_WEIGHED))


@lru_cache(maxsize=1)  # an import places all of a plan's anchors in turn
def _bare_with_places(text: str) -> tuple[str, Sequence[int]]:
    places = (index for index, character in enumerate(text) for _ in _bare_character(character))
    return _bare(text), array("I", places)


def _bare(text: str) -> str:
    return "".join(map(_bare_character, text))


@cache
def _bare_character(character: str) -> str:
    plain = unicodedata.normalize("NFKD", character.translate(_PLAIN))
    return "".join(part for part in plain if not part.isspace() and part not in _MARKS)
