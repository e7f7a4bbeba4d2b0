"""Cuts a block of HTML into table cells, and the text that stands between its tables."""

from collections.abc import Iterator, Sequence
from typing import NamedTuple

from markdown_it.token import Token

from consensus_core.rules.text.markdown import shown

_STRUCTURE = frozenset({"table", "thead", "tbody", "tfoot", "tr", "td", "th"})
# Past this column a cell takes one place, or a few tags could make millions of empty ones.
_WIDEST = 30


class Stretch(NamedTuple):
    """Some children of a block. Those of a cell have its tag, and its row and column."""

    children: Sequence[Token]
    cell: Token | None = None
    row: int = 0
    column: int = 0
    starts_table: bool = False

    @property
    def is_blank(self) -> bool:
        """Whether it holds only spacing and tags."""
        return all(c.type in ("tag", "text") and not shown(c).strip() for c in self.children)


def stretches(children: Sequence[Token]) -> Iterator[Stretch]:
    """Give every child once, in order. A table inside a cell is drawn after the rows before it."""
    cuts = [index for index, child in enumerate(children) if child.tag in _STRUCTURE]
    row, column, is_new = 0, 0, True
    # For each column that a cell above reaches into, the first row in which it is free.
    free_from: dict[int, int] = {}
    for start, end in zip([0, *cuts], [*cuts, len(children)], strict=True):
        stretch = Stretch(children[start:end])
        tag = children[start] if start < end else Token("", "", 0)
        if tag.tag in ("td", "th") and tag.nesting > 0:
            if is_new:
                row, column, free_from = 0, 0, {}
            while free_from.get(column, 0) > row:
                column += 1
            yield Stretch(stretch.children, tag, row, column, is_new)
            wide, high = (int(tag.attrs.get(name, 1)) for name in ("colspan", "rowspan"))
            free_from |= dict.fromkeys(range(column, min(column + wide, _WIDEST)), row + high)
            column += 1
            is_new = False
            continue
        yield stretch
        is_new |= tag.tag == "table" or not stretch.is_blank
        if tag.tag == "tr" and tag.nesting > 0:
            row, column = row + 1, 0
