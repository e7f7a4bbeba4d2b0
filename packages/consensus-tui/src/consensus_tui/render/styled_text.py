"""Styled text, and how it is cut and wrapped by the width that it has in a terminal."""

import re
from collections.abc import Iterable, Iterator, Sequence
from itertools import pairwise
from typing import NamedTuple, Self, TypeAlias

from rich.cells import cell_len, chop_cells

from consensus_core.rules.text.visible import Span
from consensus_core.rules.text.words import UNSPACED
from consensus_tui.shared.output import UNSAFE

_CONTROL_PICTURES = 0x2400
# Stops, closing brackets and the long-vowel mark, with which no CJK line may start.
_CLOSERS = "\u3001\u3002\u300d\u300f\u3011\u30fc\uff01\uff09\uff0c\uff1a\uff1b\uff1f"
_LAST_BREAK = re.compile(f".*(?: |[{UNSPACED}{_CLOSERS}](?=[^{_CLOSERS}]))")
# An emoji of a family takes two cells and eleven characters.
_CHARACTERS_PER_CELL = 6


class StyledText(NamedTuple):
    """Text that is safe to draw, and the names of its looks.

    If it is part of a document's visible text, `start` is its offset there. A formula is not drawn
    as it is written, so every part of it `stands_for` its whole passage.
    """

    text: str
    look: str = ""
    start: int | None = None
    link: str | None = None
    stands_for: Span | None = None

    @property
    def span(self) -> Span:
        """Its place in the visible text. One with no place overlaps nothing."""
        if self.stands_for:
            return self.stands_for
        return Span(0, 0) if self.start is None else Span(self.start, self.start + len(self.text))

    def cut(self, left: int, right: int) -> Self:
        """Give some of its characters."""
        if self.stands_for:
            return self._replace(text=self.text[left:right])
        start = None if self.start is None else self.start + left
        return type(self)(self.text[left:right], self.look, start, self.link)


Line: TypeAlias = list[StyledText]
Mark: TypeAlias = tuple[Span, str]


def picture(character: str) -> str:
    """Give a stand-in for a character that a terminal would obey."""
    return chr(_CONTROL_PICTURES + ord(character)) if character < " " else "\ufffd"


def safe(text: str) -> str:
    """Make text safe to draw. Its length stays, and so do the offsets in it."""
    return UNSAFE.sub(lambda found: picture(found[0]), text)


def label(text: str, look: str = "") -> StyledText:
    """Make styled text of anyone's text, with single spaces for all spacing."""
    return StyledText(safe(re.sub(r"\s+", " ", text)), look)


def width_of(styled: Iterable[StyledText]) -> int:
    """Count cells."""
    return sum(cell_len(part.text) for part in styled)


def joined(styled: Iterable[StyledText | None]) -> Line:
    """Put a dot between the parts that say something."""
    said = [part for part in styled if part and part.text]
    return [each for part in said for each in (StyledText(" · ", "muted"), part)][1:]


def wrap(styled: Sequence[StyledText], width: int, *, anywhere: bool = False) -> Iterator[Line]:
    """Break styled text into lines: at newlines, and between words unless it may be `anywhere`."""
    index = position = 0
    for start, end in _breaks(
        "".join(part.text for part in styled), max(width, 2), anywhere=anywhere
    ):
        line = []
        while position < end:
            part = styled[index]
            after = position + len(part.text)
            if after > start:
                line.append(part.cut(max(start - position, 0), end - position))
            if after > end:
                break
            index, position = index + 1, after
        yield line


def clip(styled: Sequence[StyledText], width: int) -> Line:
    """Fit styled text on one line, ending with an ellipsis if some is left out."""
    if width_of(styled) <= width:
        return list(styled)
    return [*next(wrap(styled, width - 1, anywhere=True)), StyledText("…", "muted")]


def spread(left: Sequence[StyledText], right: Sequence[StyledText], width: int) -> Line:
    """Put styled text at both ends of a line. The left one gives way."""
    room = width - width_of(right)
    kept = clip(left, room - bool(right))
    return [*kept, StyledText(" " * (room - width_of(kept))), *right]


def marked(line: Line, marks: Sequence[Mark]) -> Iterator[StyledText]:
    """Add the look of each mark to the characters that it covers."""
    for part in line:
        whole = part.span
        over = [(span, look) for span, look in marks if span.overlaps(whole)]
        if not over:
            yield part
            continue
        if part.stands_for:
            yield part._replace(look=" ".join([part.look, *(look for _, look in over)]))
            continue
        inner = {edge for span, _ in over for edge in span if whole.start < edge < whole.end}
        for left, right in pairwise(sorted({*whole, *inner})):
            looks = [part.look, *(look for span, look in over if span.start <= left < span.end)]
            yield part.cut(left - whole.start, right - whole.start)._replace(look=" ".join(looks))


def _breaks(text: str, width: int, *, anywhere: bool) -> Iterator[Span]:
    start = 0
    for paragraph in text.split("\n"):
        stop = start + len(paragraph)
        while (end := _fitting(text, start, stop, width)) < stop:
            if not anywhere and text[end] != " ":
                found = _LAST_BREAK.match(text, start, end + 1)
                end = found.end() if found else end
            yield Span(start, end - (not anywhere and text[end - 1] == " "))
            start = end + (not anywhere and text[end] == " ")
        if start < stop or not paragraph:
            yield Span(start, stop)
        start = stop + 1


def _fitting(text: str, start: int, stop: int, width: int) -> int:
    """Find where a line from `start` is full."""
    head = text[start : min(start + width + 1, stop)]
    if head.isascii():
        return min(start + width, stop)
    head = text[start : min(start + width * _CHARACTERS_PER_CELL, stop)]
    return start + max(len(chop_cells(head, width)[0]), 1)
