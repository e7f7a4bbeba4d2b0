"""Moves anchors that 0.1.0 wrote onto the same words, as the same markdown reads today."""

import re
from bisect import bisect_left
from collections.abc import Iterator, Sequence
from functools import cached_property
from string import punctuation

from consensus_core.rules.plans.anchors import Anchor, matches
from consensus_core.rules.text.sequences import common_runs, gaps
from consensus_core.rules.text.visible import Span, Visible, visible
from consensus_core.rules.text.words import WORD, splits_word

_PIECE = re.compile(rf"{WORD.pattern}|\S")
_TAG = re.compile(r"(</?[A-Za-z][A-Za-z0-9]*)[^<>]*>")


class Rereading:
    """One text, as it read then and as it reads now. A reading that is not given is made on use."""

    def __init__(
        self, markdown: str, then: Visible | None = None, now: Visible | None = None
    ) -> None:
        self.markdown, self._then, self._now = markdown, then, now
        self._kept: dict[tuple[Span, Span], list[tuple[int, int]]] = {}

    @cached_property
    def then(self) -> Visible:
        """The visible text of 0.1.0."""
        # The parser is slow to import, and most calls parse nothing.
        from consensus_core.rules.text.first_dialect import first_visible  # noqa: PLC0415

        return self._then or first_visible(self.markdown)

    @cached_property
    def now(self) -> Visible:
        """Today's visible text."""
        return self._now or visible(self.markdown)

    def moved(self, span: Span) -> Span | None:
        """Find a passage of the old reading in the new one; or None if it was all markup."""
        if self.then.text == self.now.text:
            return span
        old, new = self._same_lines(self.then.source_lines(span))
        if (old, new) not in self._kept:
            texts = self.then.text[slice(*old)], self.now.text[slice(*new)]
            self._kept[old, new] = sorted(_kept(*texts))
        inside = Span(span.start - old.start, span.end - old.start)
        found = _followed(inside, self._kept[old, new], self.now.text[slice(*new)])
        return found and Span(new.start + found.start, new.start + found.end)

    def old_place(self, anchor: Anchor) -> Span | None:
        """Find an anchor in the old reading, unless today's has just one place for it as it is."""
        if len(_exact(self.now, anchor)) == 1 or self.then.text == self.now.text:
            return None
        return next(iter(_exact(self.then, anchor)), None)

    def _same_lines(self, lines: Span) -> tuple[Span, Span]:
        """Widen some lines to whole blocks of both readings, so that no lookalike is compared."""
        while True:
            old, new = self.then.on_lines(lines), self.now.on_lines(lines)
            sides = ((self.then, old), (self.now, new))
            held = [lines, *(text.source_lines(at) for text, at in sides if at.start < at.end)]
            wider = Span(min(each.start for each in held), max(each.end for each in held))
            if wider == lines:
                return old, new
            lines = wider


def respelled(anchor: Anchor, history: Sequence[Rereading]) -> Anchor:
    """Rewrite an anchor whose passage is gone, so that it knows the passage if that comes back.

    `history` is the plan's revisions, the latest first.
    """
    # Markup may split any one word, but seldom all, and this spares parsing most revisions.
    words = WORD.findall(anchor.text)
    for text in history:
        if words and not any(word in text.markdown for word in words):
            continue
        if _exact(text.now, anchor):
            break
        if span := text.old_place(anchor):
            moved = text.moved(span)
            return Anchor.at(text.now, moved) if moved else anchor
    return anchor


def _exact(document: Visible, anchor: Anchor) -> list[Span]:
    if anchor.prefix + anchor.text + anchor.suffix not in document.text:
        return []
    return matches(document, anchor)


def _kept(old: str, new: str) -> Iterator[tuple[int, int]]:
    """Pair the offsets of the characters that both readings have, apart from spacing."""
    # The name of a tag that is now drawn must not be taken for the same word in the text.
    old = _TAG.sub(lambda tag: tag[0] if tag[1] in new else " " * len(tag[0]), old)
    was, now = (list(_PIECE.finditer(text)) for text in (old, new))
    runs = common_runs([piece[0] for piece in was], [piece[0] for piece in now])
    for i, j, size in runs:
        yield from zip(_offsets(was[i : i + size]), _offsets(now[j : j + size]), strict=True)
    # Markup may have stood inside a word, or may stand there now.
    for a, b, c, d in gaps(runs, len(was), len(now)):
        gone, come = _offsets(was[a:b]), _offsets(now[c:d])
        pairs: dict[int, int] = {}
        for i, j, size in common_runs([old[at] for at in gone], [new[at] for at in come]):
            if _is_whole(old, gone[i : i + size]) or _is_whole(new, come[j : j + size]):
                pairs |= zip(gone[i : i + size], come[j : j + size], strict=True)
        # A few shared letters are a coincidence, so a word is kept whole or not at all.
        for word in (range(*piece.span()) for piece in was[a:b]):
            if all(at in pairs for at in word):
                yield from ((at, pairs[at]) for at in word)


def _offsets(pieces: Sequence[re.Match[str]]) -> list[int]:
    return [at for piece in pieces for at in range(*piece.span())]


def _is_whole(text: str, offsets: Sequence[int]) -> bool:
    return not (splits_word(text, offsets[0]) or splits_word(text, offsets[-1] + 1))


def _followed(span: Span, kept: Sequence[tuple[int, int]], new: str) -> Span | None:
    """Find what is kept of a span. An end that is lost takes the marks that stand there now."""
    first, stop = bisect_left(kept, (span.start,)), bisect_left(kept, (span.end,))
    if first == stop:
        return None
    start, end = kept[first][1], kept[stop - 1][1] + 1
    before = new[kept[first - 1][1] + 1 if first else 0 : start]
    after = new[end : kept[stop][1] if stop < len(kept) else None]
    if kept[first][0] > span.start:
        start -= len(before) - len(before.rstrip(punctuation))
    if kept[stop - 1][0] + 1 < span.end:
        end += len(after) - len(after.lstrip(punctuation))
    return Span(start, end)
