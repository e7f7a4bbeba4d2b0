"""A project's `.consensus/`, which a save changes whole or not at all.

A save first writes every new file under `.saving/`, and then a journal that lists them. Until the
journal is there, nothing has changed. Once it is, the save counts as done: a read sees the new
files wherever they are, and the next save finishes moving them.
"""

import json
import os
import shutil
from contextlib import suppress
from pathlib import Path

from consensus_core.adapters.files import writing
from consensus_core.rules import limits
from consensus_core.rules.errors import Invalid
from consensus_core.rules.exchange.folder import FOLDER, OWN_FILE, Files, digest

_STAGE = ".saving"
_JOURNAL = "journal.json"


def read(root: Path) -> Files:
    """Read our files."""
    places = {name: root / name for name in _own_files(root)} | _unfinished(root)
    files = {name: place for name, place in places.items() if place}
    size = sum(place.stat().st_size for place in files.values())
    limits.check_length(size, limits.IMPORT_BYTES, str(root))
    return {name: place.read_bytes() for name, place in files.items()}


def write(root: Path, wanted: Files) -> None:
    """Write the files that differ, and remove those of ours that are no longer wanted."""
    _own_files(root)  # which refuses links, before anything is moved
    _finish(root)
    present = {name: (root / name).read_bytes() for name in _own_files(root)}
    names = [*wanted, *(present.keys() - wanted.keys())]
    journal = {
        name: [_digest(present.get(name)), _digest(wanted.get(name))]
        for name in names
        if present.get(name) != wanted.get(name)
    }
    try:
        for name in filter(wanted.__contains__, journal):
            writing.replace(root / _STAGE / name, wanted[name])
        writing.replace(root / _STAGE / _JOURNAL, json.dumps(journal).encode())
    except OSError:
        shutil.rmtree(root / _STAGE, ignore_errors=True)
        raise
    _finish(root)


def _finish(root: Path) -> None:
    for name, staged in _unfinished(root).items():
        if staged:
            (root / name).parent.mkdir(parents=True, exist_ok=True)
            writing.move(staged, root / name)
        else:
            (root / name).unlink()
            with suppress(OSError):  # it is not empty yet
                os.removedirs((root / name).parent)
    with suppress(FileNotFoundError):
        shutil.rmtree(root / _STAGE)


def _unfinished(root: Path) -> dict[str, Path | None]:
    """List the files that a save has yet to move in, and with None, those it has yet to remove.

    If anyone has changed one of its files since, as with a pull, the rest of that save is void.
    """
    try:
        journal = json.loads((root / _STAGE / _JOURNAL).read_bytes())
        steps = [(name, old, new) for name, (old, new) in journal.items()]
    except (FileNotFoundError, ValueError, TypeError, AttributeError, RecursionError):
        return {}
    left: dict[str, Path | None] = {}
    for name, old, new in steps:
        if not OWN_FILE.fullmatch(name):
            return {}
        staged, now = root / _STAGE / name, _digest_of(root / name)
        if now == old and _digest_of(staged) == new:
            left[name] = staged if new else None
        elif now != new:
            return {}
    return left


def _digest(data: bytes | None) -> str | None:
    return None if data is None else digest({"": data})


def _digest_of(file: Path) -> str | None:
    return _digest(file.read_bytes() if file.is_file() else None)


def _own_files(root: Path) -> list[str]:
    """List our files. A checkout can hold links that lead anywhere, so none is allowed."""
    names = []
    for entry in (root, *root.rglob("*")):
        if entry.is_symlink():
            raise Invalid(f"{entry} is a symbolic link, and {FOLDER}/ may hold none")
        if OWN_FILE.fullmatch(name := entry.relative_to(root).as_posix()) and entry.is_file():
            names.append(name)
    return names
