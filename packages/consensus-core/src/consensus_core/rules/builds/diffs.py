"""A build's diff as it is stored: files, their hunks and their lines."""

from collections.abc import Iterator
from typing import Literal, TypeAlias

import attrs

from consensus_core.rules.wire import SPARSE

FileStatus: TypeAlias = Literal["added", "modified", "deleted", "renamed"]


@attrs.frozen
class Hunk:
    """Neighbouring lines of a diff. Each starts with "+", "-" or " ", and has no line ending."""

    old_start: int
    new_start: int
    heading: str = attrs.field(default="", metadata=SPARSE)
    lines: tuple[str, ...] = ()
    # Whether every line ended in CRLF, and the places of those that had no ending.
    crlf: bool = attrs.field(default=False, metadata=SPARSE)
    unended: tuple[int, ...] = attrs.field(default=(), metadata=SPARSE)


@attrs.frozen
class FileDiff:
    """What a build did to one file. Past the size limit it has its counts and no hunks."""

    path: str
    status: FileStatus
    old_path: str | None = attrs.field(default=None, metadata=SPARSE)
    binary: bool = attrs.field(default=False, metadata=SPARSE)
    added: int = 0
    removed: int = 0
    hunks: tuple[Hunk, ...] = ()
    # Git's id for the file's new content, its mode, and its former mode if that changed.
    blob: str = attrs.field(default="", metadata=SPARSE)
    mode: str = attrs.field(default="100644", metadata=SPARSE)
    old_mode: str | None = attrs.field(default=None, metadata=SPARSE)

    @property
    def paths(self) -> tuple[str, ...]:
        """The file's path, and its former one if it was renamed."""
        return (
            (self.path, self.old_path) if self.old_path not in (None, self.path) else (self.path,)
        )

    @property
    def complete(self) -> bool:
        """Whether the hunks hold every line that was added."""
        return sum(line[:1] == "+" for hunk in self.hunks for line in hunk.lines) >= self.added

    def added_lines(self) -> Iterator[tuple[int, str]]:
        """Give each added line, without its "+", and its number in the new file."""
        for hunk in self.hunks:
            number = hunk.new_start
            for line in hunk.lines:
                if line.startswith("+"):
                    yield number, line[1:]
                if not line.startswith("-"):
                    number += 1

    def numbered(self) -> Iterator[tuple[int, int, str]]:
        """Give each line with its numbers in the old file and the new."""
        for hunk in self.hunks:
            old, new = hunk.old_start, hunk.new_start
            for line in hunk.lines:
                yield old, new, line
                old, new = old + (line[:1] != "+"), new + (line[:1] != "-")

    def side(self, side: Literal["old", "new"]) -> Iterator[tuple[int, str]]:
        """Give the lines that the hunks show of the old file or the new, each with its number."""
        for old, new, line in self.numbered():
            if line[:1] != ("+" if side == "old" else "-"):
                yield old if side == "old" else new, line
