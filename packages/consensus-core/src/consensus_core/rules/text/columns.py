"""Names the cells of a table that a change is in, since a row says little without its heading."""

import attrs

from consensus_core.rules.text.sentences import cell_bounds
from consensus_core.rules.text.shortening import clipped
from consensus_core.rules.text.source import Source
from consensus_core.rules.text.visible import Span

_NAME_LENGTH = 40


@attrs.frozen(kw_only=True)
class ChangedCells:
    """The first cell of a table's `row`, and the headings of the `columns` in which it changed."""

    row: str
    columns: tuple[str, ...]

    def describe(self) -> str:
        """Say it in words that can start a line."""
        columns = " and ".join(f"“{each}”" for each in self.columns)
        return f"Under {columns}" + (f", in the row “{self.row}”" if self.row else "")


def changed_cells(old: Source, was: Span, new: Source, now: Span) -> ChangedCells | None:
    """Name the cells that differ within one row. If the table's columns changed too, give None."""
    (old_headings, before), (headings, after) = _row(old, was), _row(new, now)
    if _written(old, *old_headings) != _written(new, *headings):
        return None
    names = (
        _name(new, heading)
        for heading, then, cell in zip(headings, before, after, strict=True)
        if (_overlaps(then, was) or _overlaps(cell, now))
        and _written(old, then) != _written(new, cell)
    )
    columns = tuple(filter(None, names))
    return ChangedCells(row=_name(new, after[0]), columns=columns) if columns else None


def _row(source: Source, span: Span) -> tuple[list[Span], list[Span]]:
    """Give a table's headings, and the cells of the row that holds a span, if they match up."""
    line, end = source.lines(span)
    is_one_line = span.start < span.end and end == line + 1
    top = source.table_start(line) if is_one_line else None
    if top is None or line <= top + 1:
        return [], []
    headings, cells = _cells(source, top), _cells(source, line)
    return (headings, cells) if len(headings) == len(cells) else ([], [])


def _cells(source: Source, line: int) -> list[Span]:
    start, end = source.of_lines(Span(line, line + 1))
    cells = [
        Span(start + left, start + right) for left, right in cell_bounds(source.text[start:end])
    ]
    # Outer pipes are optional, and what stands outside them is no cell.
    first, last = (not source.text[slice(*cells[at])].strip("> \t") for at in (0, -1))
    return cells[first : len(cells) - last]


def _written(source: Source, *cells: Span) -> list[str]:
    return [source.text[slice(*each)].strip() for each in cells]


def _name(source: Source, cell: Span) -> str:
    return clipped(source.rendered(cell), _NAME_LENGTH)


def _overlaps(one: Span, other: Span) -> bool:
    return one.start < other.end and other.start < one.end
