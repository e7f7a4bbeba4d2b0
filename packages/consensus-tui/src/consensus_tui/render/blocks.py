"""The kinds of block, each of which can lay itself out at any width."""

from collections.abc import Iterator, Sequence
from functools import cached_property
from itertools import zip_longest
from typing import NamedTuple, TypeAlias

import attrs

from consensus_tui.render.offsets import Counter
from consensus_tui.render.styled_text import Line, Mark, StyledText, width_of, wrap

# Colouring is done as a block is first drawn, so it must be quick.
_LONGEST_COLOURED = 20_000
_SYNTAX = ("Comment", "Keyword", "String", "Number", "Function", "Class", "Tag")
_DIVIDER = StyledText(" │ ", "rule")
_NARROWEST_COLUMN = 6


@attrs.frozen
class Prose:
    """A paragraph or a heading. `lean` is the share of spare room that goes on its left."""

    styled: Line
    lean: float = 0

    def lines(self, width: int) -> Iterator[Line]:
        """Wrap it."""
        for line in wrap(self.styled, width):
            left = int((width - width_of(line)) * self.lean) if self.lean else 0
            yield [StyledText(" " * left), *line] if left > 0 else line


@attrs.frozen
class Rule:
    """A horizontal line."""

    def lines(self, width: int) -> Iterator[Line]:
        """Draw it."""
        yield [StyledText("─" * width, "rule")]


@attrs.frozen
class Code:
    """A code block whose words start at the offset `start`."""

    written: list[Line]
    language: str
    source: str
    start: int

    def lines(self, width: int) -> Iterator[Line]:
        """Fold long lines, so that every word can be seen and picked."""
        for styled in self.written:
            for number, line in enumerate(wrap(styled, width - 2)):
                lead = StyledText("↪" if number else " ", "block muted")
                yield [lead, *line, StyledText(" " * (width - 1 - width_of(line)), "block")]

    @cached_property
    def colours(self) -> list[Mark]:
        """Its syntax, as marks on the visible text."""
        # Lexers are slow to load, and many plans have no code.
        from pygments.lexers import find_lexer_class_by_name  # noqa: PLC0415
        from pygments.util import ClassNotFound  # noqa: PLC0415

        try:
            lexer = find_lexer_class_by_name(self.language)()
        except ClassNotFound:
            return []
        counter = Counter(self.start)
        return [
            (part.span, part.look)
            for _, kind, text in lexer.get_tokens_unprocessed(self.source[:_LONGEST_COLOURED])
            for part in counter.styled(
                text, next((k.lower() for k in _SYNTAX if k in tuple(kind)), "")
            )
            if part.look
        ]


class Cell(NamedTuple):
    """A table's cell. `lean` is the share of its spare room that goes on its left."""

    styled: Line
    lean: float


_EMPTY = Cell([], 0)


@attrs.frozen
class Table:
    """Rows of cells, which need not be equally long. If it is `headed`, the first is headings."""

    rows: list[list[Cell]] = attrs.Factory(list)
    headed: bool = True

    def put(self, cell: Cell, row: int, column: int) -> None:
        """Add the next cell, after any places that are left empty."""
        self.rows.extend([] for _ in range(len(self.rows), row + 1))
        self.rows[row] += [*[_EMPTY] * (column - len(self.rows[row])), cell]

    def lines(self, width: int) -> Iterator[Line]:
        """Draw columns; or if they cannot fit, each row as a list."""
        columns = zip_longest(*self.rows, fillvalue=_EMPTY)
        wanted = [max(width_of(cell.styled) for cell in column) for column in columns]
        room = width - len(_DIVIDER.text) * (len(wanted) - 1)
        if room < sum(min(each, _NARROWEST_COLUMN) for each in wanted):
            yield from self._stacked(width)
            return
        widths = _shared_widths(wanted, room)
        for number, cells in enumerate(self.rows):
            row = cells + [_EMPTY] * (len(widths) - len(cells))
            wrapped = (wrap(cell.styled, size) for cell, size in zip(row, widths, strict=True))
            for parts in zip_longest(*wrapped, fillvalue=Line()):
                yield [part for each in map(_padded, parts, row, widths) for part in each][1:]
            if self.headed and not number:
                yield [StyledText("─┼─".join("─" * size for size in widths), "rule")]

    def _stacked(self, width: int) -> Iterator[Line]:
        for row in self.rows:
            for cell in row:
                yield from wrap(cell.styled, width)
            yield from Rule().lines(width)


Body: TypeAlias = Prose | Rule | Code | Table


def _shared_widths(wanted: Sequence[int], room: int) -> list[int]:
    """Give narrow columns all that they want, and the others equal parts of the rest."""
    widths = list(wanted)
    for served, column in enumerate(sorted(range(len(wanted)), key=wanted.__getitem__)):
        widths[column] = min(wanted[column], room // (len(wanted) - served))
        room -= widths[column]
    return widths


def _padded(line: Line, cell: Cell, width: int) -> Line:
    spare = width - width_of(line)
    left = int(spare * cell.lean)
    return [_DIVIDER, StyledText(" " * left), *line, StyledText(" " * (spare - left))]
