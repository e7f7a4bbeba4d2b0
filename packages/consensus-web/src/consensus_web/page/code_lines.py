"""The lines of a diff as the page shows them: numbered, coloured, and in pieces."""

import re
from collections.abc import Iterable, Iterator, Sequence
from functools import lru_cache
from itertools import groupby, islice
from pathlib import PurePosixPath
from typing import NamedTuple

from markupsafe import Markup, escape
from pygments.lexers import find_lexer_class_for_filename

from consensus_core import answers
from consensus_web.page import markup

# A file is loaded this many rows at a time.
PIECE_ROWS = 250
_KINDS = {"+": "added", "-": "removed"}
# Characters that cannot be seen, or that reorder the code around them.
_INVISIBLE = re.compile("[\0-\x08\x0a-\x1f\x7f\u200b\u2028-\u202e\u2066-\u2069]")


class Row(NamedTuple):
    """A line that is "added", "removed" or the "same"; or the "place" where a hunk starts."""

    kind: str
    text: str
    number: int | None = None

    @property
    def side(self) -> str:
        """Whether its number is in the old file or the new."""
        return "old" if self.kind == "removed" else "new"


def rows(file: answers.FileDiff) -> Iterator[Row]:
    """Give a file's rows."""
    numbered = file.numbered()
    for hunk in file.hunks:
        yield Row("place", hunk.heading)
        for old, new, line in islice(numbered, len(hunk.lines)):
            yield Row(_KINDS.get(line[:1], "same"), line[1:], old if line[:1] == "-" else new)


def pieces(file: answers.FileDiff) -> list[list[Row]]:
    """Cut a file's rows into pieces."""
    found = list(rows(file))
    return [found[at : at + PIECE_ROWS] for at in range(0, len(found), PIECE_ROWS)]


def size(piece: Iterable[Row]) -> int:
    """Estimate the bytes of HTML that some rows make."""
    return sum(200 + 2 * len(row.text) for row in piece)


def coloured(piece: Sequence[Row], path: str) -> Iterator[tuple[Row, Markup]]:
    """Give each row with its HTML. A hunk's old and new lines are lexed apart, as each is code."""
    name = PurePosixPath(path)
    language = _language(f"file{name.suffix}" if name.suffix else name.name)
    for is_place, group in groupby(piece, key=lambda row: row.kind == "place"):
        hunk = list(group)
        old, new = (
            iter(
                _lines("" if is_place else language, tuple(r.text for r in hunk if r.kind != other))
            )
            for other in ("added", "removed")
        )
        for row in hunk:
            before = next(old) if row.kind != "added" else Markup()
            yield row, next(new) if row.kind != "removed" else before


def legible(text: str) -> Markup:
    """Escape some code, and name each character that could hide what it does."""
    named = _INVISIBLE.sub(
        lambda found: f'<span class="invisible">U+{ord(found[0]):04X}</span>', str(escape(text))
    )
    return Markup(named)  # noqa: S704 (escaped above)


# Every change anywhere has each open page rendered again.
@lru_cache(maxsize=512)
def _lines(language: str, texts: tuple[str, ...]) -> tuple[Markup, ...]:
    if any("\n" in text for text in texts):  # only a diff that git did not write has such a line
        return tuple(map(legible, texts))
    lines: list[list[str]] = [[]]
    for colour, run in markup.tokens(language, "\n".join(texts) + "\n"):
        for index, text in enumerate(run.split("\n")):
            lines += [[]] if index else []
            html = legible(text)
            lines[-1].append(f'<span class="code-{colour}">{html}</span>' if colour else html)
    return tuple(Markup("".join(line)) for line in lines)  # noqa: S704 (each part is escaped)


@lru_cache(maxsize=256)
def _language(name: str) -> str:
    lexer = find_lexer_class_for_filename(name)
    return lexer.aliases[0] if lexer and lexer.aliases else ""
