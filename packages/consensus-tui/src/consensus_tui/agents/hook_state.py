"""What a hook or a review remembers between runs, in the home."""

import json
from contextlib import suppress
from datetime import datetime
from pathlib import Path

import attrs

from consensus_core import from_wire, to_wire, write_file
from consensus_core.rules.plans.pictures import Picture
from consensus_tui.agents import note_files
from consensus_tui.shared.session import Session

_LONGEST_KEY = 400


@attrs.frozen(kw_only=True)
class Place:
    """A working copy of a file, or of some `names` in a folder. No names stand for all of it."""

    top: str
    path: str
    branch: str | None
    names: tuple[str, ...] | None


@attrs.frozen
class FileNote:
    """A file of a set, its plan, and the text and pictures that both last had."""

    path: str
    id: str
    text: str
    pictures: tuple[Picture, ...] = ()


@attrs.frozen(kw_only=True)
class Note:
    """A key's plan, the text that both sides last had, and whether a verdict is still owed."""

    plan: str
    text: str
    owed: bool
    # The time of the last verdict that the agent was given.
    told: datetime | None = None
    # The revision that came with it.
    seen: int | None = None
    pictures: tuple[Picture, ...] = ()
    files: tuple[FileNote, ...] = ()
    key: str | None = None
    place: Place | None = None
    # Whether the file has been renamed, so that a new file in its place is not taken for it.
    left: bool = False
    # For a conversation's latest proposal: the plan's file, and the process that waits on it.
    file: str | None = None
    waiter: int | None = None


class HookState:
    """One key's note, for one server. In a repository, a note is known by its place instead."""

    def __init__(
        self, session: Session, key: str, repository: Path | None = None, place: Place | None = None
    ) -> None:
        digest = note_files.digest(session.server, key)
        self.key = key if len(key) <= _LONGEST_KEY and key.isprintable() else digest
        self._place = place
        self._file = (
            note_files.of_place(session, repository, *attrs.astuple(place))
            if place
            else note_files.of_key(session, key)
        )

    def read(self) -> Note | None:
        """Give the note. Without one the server still merges, so a damaged one is passed over."""
        return _read(self._file)

    def neighbours(self) -> list[Note]:
        """List all of the notes of this repository, the latest first."""
        files = sorted(self._file.parent.glob("*.json"), key=lambda file: -file.stat().st_mtime)
        return [*filter(None, map(_read, files))]

    def write(self, note: Note) -> None:
        """Replace the note."""
        note = attrs.evolve(note, key=self.key, place=self._place)
        write_file(self._file, json.dumps(to_wire(note)).encode(), private=True)


def _read(file: Path) -> Note | None:
    with suppress(OSError, ValueError):
        return from_wire(json.loads(file.read_bytes()), Note)
    return None
