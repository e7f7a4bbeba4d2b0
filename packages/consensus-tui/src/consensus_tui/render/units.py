"""The blocks, sentences and words of a document, by which a passage is picked."""

import re
from bisect import bisect_right
from collections.abc import Iterator
from typing import Literal, TypeAlias

from consensus_core.rules.text.visible import Span
from consensus_core.rules.text.words import WORD
from consensus_tui.render.document import RenderedDocument

Unit: TypeAlias = Literal["block", "sentence", "word"]

_PATTERNS = {
    # A Latin stop ends a sentence only before a space and no small letter: not in "e.g. this".
    "sentence": re.compile(
        r"\S.*?(?:[.!?][\"'\u2019\u201d)\]]*(?= [^a-z])|[\u3002\uff01\uff1f]+[\u300d\u300f]?|$)"
    ),
    # A flag is one word, and so is an emoji with its tone and all that is joined to it.
    "word": re.compile(
        rf"(?:[\U0001f1e6-\U0001f1ff]{{2}}|{WORD.pattern}|\S)"
        r"(?:[\ufe0f\u20e3\U0001f3fb-\U0001f3ff]|\u200d\S)*"
    ),
}


def after(rendered: RenderedDocument, unit: Unit, offset: int) -> Span | None:
    """Find the unit that holds the character at an offset, or else the next."""
    return next((span for span in _from(rendered, unit, offset, 1) if span.end > offset), None)


def before(rendered: RenderedDocument, unit: Unit, offset: int) -> Span | None:
    """Find the last unit that starts before an offset."""
    return next((span for span in _from(rendered, unit, offset, -1) if span.start < offset), None)


def _from(rendered: RenderedDocument, unit: Unit, offset: int, step: int) -> Iterator[Span]:
    holders = rendered.document.blocks if unit == "block" else rendered.parts
    index = bisect_right(holders, offset, key=lambda holder: holder[0]) - 1
    while 0 <= index < len(holders):
        start, end = holders[index][:2]
        if unit == "block":
            yield Span(start, end)
        else:
            found = list(_PATTERNS[unit].finditer(rendered.document.text, start, end))
            yield from (rendered.with_whole_formulas(Span(*each.span())) for each in found[::step])
        index += step
