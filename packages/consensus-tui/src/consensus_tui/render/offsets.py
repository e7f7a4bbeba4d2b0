"""Gives each word the offset that it has in the visible text, where all spacing is one space."""

import re
from collections.abc import Iterator

from consensus_tui.render.styled_text import StyledText, safe

_CHUNKS = re.compile(r"\S+(?: \S+)*|\s+")
_TAB = " " * 4


class Counter:
    """Is told a document's text in order, from the offset `end` on."""

    def __init__(self, end: int = 0) -> None:
        self.end = end
        self._chunks: list[str] = []
        self._space_due = False

    @property
    def text(self) -> str:
        """The visible text so far."""
        return "".join(self._chunks)

    @property
    def next(self) -> int:
        """The offset that the next word will have."""
        return self.end + self._space_due

    def space(self) -> None:
        """Note spacing, which counts only between two words."""
        self._space_due = bool(self._chunks)

    def styled(self, text: str, look: str, *, verbatim: bool = False) -> Iterator[StyledText]:
        """Count some text. Its spacing is drawn as one space, unless it is `verbatim`."""
        for chunk in _CHUNKS.findall(text):
            if chunk.isspace():
                drawn = re.sub(r"[^\n]", " ", chunk.replace("\t", _TAB)) if verbatim else " "
                counted = drawn == " " and bool(self._chunks) and not self._space_due
                self.space()
                yield StyledText(drawn, look, self.end if counted else None)
            else:
                start = self.next
                self._chunks.append(" " * self._space_due + chunk)
                self.end, self._space_due = start + len(chunk), False
                yield StyledText(safe(chunk), look, start)
