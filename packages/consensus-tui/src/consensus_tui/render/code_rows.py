"""A diff as rows that a cursor can stop on. A row is laid out only when it is needed."""

from collections.abc import Callable, Iterable, Iterator
from functools import partial
from typing import Literal, NamedTuple, TypeAlias

from consensus_core import ThreadView, answers
from consensus_tui.render.styled_text import Line, StyledText, joined, label, safe, wrap

_LOOKS = {"+": "good", "-": "deleted"}


class CodeLine(NamedTuple):
    """A line that a diff shows. One that was removed has its number in the old file."""

    path: str
    side: Literal["old", "new"]
    number: int
    code: str


RowSubject: TypeAlias = (
    CodeLine
    | answers.FileDiff
    | answers.BuildFlag
    | answers.DismissedFlag
    | answers.LineAnchor
    | ThreadView
    | None
)


class BuildRow(NamedTuple):
    """Some lines, known by a `key` from one reading to the next. A blank row has none.

    A row that is known to be one line of so many `cells` need not be laid out to be measured.
    """

    key: object
    typeset: Callable[[int], Iterable[Line]]
    subject: RowSubject = None
    cells: int | None = None


BLANK = BuildRow(None, lambda _: [[]], cells=0)


def words(key: object, *styled: StyledText, subject: RowSubject = None) -> BuildRow:
    """Make a row of some words, wrapped."""
    return BuildRow(key, partial(wrap, styled), subject)


def indented(lines: Iterable[Line], lead: StyledText) -> Iterator[Line]:
    """Put something before each line."""
    return ([lead, *line] for line in lines)


def code(gutter: StyledText, text: str, width: int) -> Iterator[Line]:
    """Lay out a line of a diff after its gutter. A long one is folded, so that none is hidden."""
    look, room = _LOOKS.get(text[:1], ""), width - len(gutter.text) - 1
    folded = wrap([StyledText(safe(text[1:].expandtabs(4)), look)], room, anywhere=True)
    yield [gutter, StyledText(text[:1], look), *next(folded)]
    yield from indented(folded, StyledText(" " * len(gutter.text) + "↪", "muted"))


def file_heading(file: answers.FileDiff, *remarks: StyledText) -> BuildRow:
    """Name a file, and say what was done to it."""
    status = f"renamed from {file.old_path}" if file.old_path else file.status
    counts = "binary" if file.binary else f"+{file.added} -{file.removed}"
    mode = f"mode {file.old_mode} to {file.mode}" if file.old_mode else ""
    facts = (label(each, "muted") for each in (status, counts, mode))
    styled = joined([label(file.path, "strong accent"), *facts, *remarks])
    return words(("file", file.path), StyledText("── ", "rule"), *styled, subject=file)


def file_lines(file: answers.FileDiff, new: Iterable[int] = ()) -> Iterator[BuildRow]:
    """Give a row for each line of a file's diff, with a dot beside those that are `new`."""
    numbered, dotted = list(file.numbered()), set(new)
    digits = len(str(max((max(old, now) for old, now, _ in numbered), default=0)))
    expected = None
    for old, now, text in numbered:
        if expected not in (None, (old, now)):
            yield words(None, StyledText(f" {'⋮':>{digits}}", "muted"))
        is_removed = text[:1] == "-"
        expected = old + (text[:1] != "+"), now + (not is_removed)
        number = old if is_removed else now
        line = CodeLine(file.path, "old" if is_removed else "new", number, text[1:])
        dot = "•" if text[:1] == "+" and number in dotted else " "
        gutter = StyledText(f"{dot}{number:>{digits}} ", "muted" if dot == " " else "accent")
        is_plain = text.isascii() and "\t" not in text
        cells = len(gutter.text) + len(text) if is_plain else None
        yield BuildRow(line[:3], partial(code, gutter, text), line, cells)
    if not numbered and (file.added or file.removed):
        yield words(None, StyledText("Its lines are not stored, or are kept from view.", "warning"))


def whole_diff(files: Iterable[answers.FileDiff], width: int) -> Iterator[Line]:
    """Lay out some files' diffs, to be read and not commented on."""
    for file in files:
        for row in (file_heading(file), *file_lines(file)):
            yield from row.typeset(width)
