"""Names the cells of a table that a change is in, since a row says little without its heading."""

import attrs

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
        if (then.overlaps(was) or cell.overlaps(now)) and _written(old, then) != _written(new, cell)
    )
    columns = tuple(filter(None, names))
    return ChangedCells(row=_name(new, after[0]), columns=columns) if columns else None


def _row(source: Source, span: Span) -> tuple[list[Span], list[Span]]:
    """Give a table's headings, and the cells of the row that holds a span, if they match up."""
    line, end = source.lines(span)
    # The place of a row that was added or removed is at the edge of its neighbour.
    is_within = end == line + 1 and span.overlaps(source.of_lines(Span(line, end)))
    top = source.table_start(line) if is_within else None
    if top is None or line <= top + 1:
        return [], []
    headings, cells = _cells(source, top), _cells(source, line)
    return (headings, cells) if len(headings) == len(cells) else ([], [])


def _cells(source: Source, line: int) -> list[Span]:
    return [unit.span for unit in source.units(Span(line, line + 1))]


def _written(source: Source, *cells: Span) -> list[str]:
    return [source.text[slice(*each)] for each in cells]


def _name(source: Source, cell: Span) -> str:
    return clipped(source.rendered(cell), _NAME_LENGTH)
