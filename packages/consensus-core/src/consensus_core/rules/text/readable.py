"""A change as a person reads it: rendered text, and the markdown too if that hides something."""

import re
from typing import NamedTuple

from consensus_core.rules.text.edits import Edit
from consensus_core.rules.text.pairing import unnumbered
from consensus_core.rules.text.sequences import differences
from consensus_core.rules.text.source import Source
from consensus_core.rules.text.visible import Span
from consensus_core.rules.text.word_diff import Words, word_diff
from consensus_core.rules.text.words import WORD

_BREAK = Words("same", "\n")
_PIECE = re.compile(rf"{WORD.pattern}|[^\s*_`~]")


class Readable(NamedTuple):
    """`in_markup` says that `words` miss some of the change, such as a link's new target."""

    words: tuple[Words, ...]
    in_markup: bool


def readable(old: Source, was: Span, new: Source, now: Span) -> Readable:
    """Compare a stretch of one text with a stretch of another. Code keeps its lines."""
    sides = [(source, span) for source, span in ((old, was), (new, now)) if span.start < span.end]
    written = old.text[slice(*was)], new.text[slice(*now)]
    if all(source.is_code(span) for source, span in sides):
        return Readable(word_diff(*written), in_markup=False)
    before, after = old.rendered(was), new.rendered(now)
    words = word_diff(before, after, old_code=old.code_spans(was), new_code=new.code_spans(now))
    hidden = _hidden(written[0], before) != _hidden(written[1], after)
    # An item's indent says what it belongs under.
    is_renested = len({len(text) - len(text.lstrip()) for text in written if text}) > 1
    return Readable(words, hidden or is_renested or (before == after and written[0] != written[1]))


def in_full(old: Source, was: Span, new: Source, now: Span) -> tuple[Words, ...]:
    """Compare two stretches as they read; or if that would hide something, as they are written."""
    words, in_markup = readable(old, was, new, now)
    return word_diff(old.text[slice(*was)], new.text[slice(*now)]) if in_markup else words


def suggested(edit: Edit) -> tuple[Words, ...]:
    """Show what a suggestion would change."""
    old, new = Source(edit.old), Source(edit.new)
    return in_full(old, Span(0, len(old.text)), new, Span(0, len(new.text)))


def stacked(*diffs: tuple[Words, ...]) -> tuple[Words, ...]:
    """Put several diffs in one, each on a line of its own."""
    return tuple(part for diff in diffs if diff for part in (_BREAK, *diff))[1:]


def sides(words: tuple[Words, ...]) -> Edit:
    """Give the text before a change and the text after it."""
    old, new = ("".join(w.text for w in words if w.op != op) for op in ("added", "removed"))
    return Edit(old.strip("\n"), new.strip("\n"))


def _hidden(markdown: str, rendered: str) -> list[str]:
    """List what is written and not shown, in order, apart from formatting and items' numbers.

    A strikethrough counts, since it reverses what the words say.
    """
    written = " ".join(map(unnumbered, markdown.splitlines())).replace("[ ]", "")
    written = written.replace("~~", " strikethrough ")
    source, shown = (_PIECE.findall(text) for text in (written, rendered))
    unshown = (" ".join(source[gap.old_start : gap.old_end]) for gap in differences(source, shown))
    return [text for text in unshown if WORD.search(text) or "< ! - -" in text]
