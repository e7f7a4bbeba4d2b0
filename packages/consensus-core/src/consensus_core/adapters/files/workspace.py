"""Projects' folders on disk."""

import os
import re
import sys
from collections.abc import Collection, Sequence
from contextlib import suppress
from itertools import count
from pathlib import Path

from consensus_core.adapters.files import saved_folder, writing
from consensus_core.kernel.extras import needing
from consensus_core.ports import Folder, Stop
from consensus_core.rules import limits, platforms
from consensus_core.rules.errors import Invalid, Unavailable
from consensus_core.rules.exchange.folder import FOLDER, Files
from consensus_core.rules.runs.scope import Scope

_LONGEST_NAME = 100


class Folders:
    """The `Workspace` port. Projects that name no folder get one under `default_root`."""

    def __init__(self, default_root: Path | None) -> None:
        self._default_root = default_root

    def resolve(self, path: str) -> str:
        """Give the absolute form of a folder's path. The folder need not exist yet."""
        folder = Path(os.path.realpath(os.path.expanduser(limits.required(path, "Path"))))  # noqa: PTH111
        try:
            if any(part.is_file() for part in (folder, *folder.parents)):
                raise Invalid(f"Path must be a folder, and a file is in the way: {folder}")
            with suppress(FileNotFoundError):
                folder.stat()  # since Python 3.14, `is_file` hides such faults as a long name
        except OSError as error:
            raise Invalid(f"Path cannot be used: {error.strerror}") from None
        # On Windows, `realpath` has done this.
        return str(_as_listed(folder) if sys.platform == platforms.MACOS else folder)

    def default_path(self, name: str, taken: Collection[str | None]) -> str | None:
        """Name a folder after a project, with a number if that name is in use.

        The name suits every system, since a home may move to another.
        """
        if self._default_root is None:
            return None
        stem = re.sub(r"[^A-Za-z0-9._ -]", "-", name)[:_LONGEST_NAME].strip(". ") or "project"
        stem = f"project-{stem}" if platforms.is_reserved(stem, platforms.WINDOWS) else stem
        root, used = self._default_root.resolve(), {each.casefold() for each in taken if each}
        choices = (root / (stem if n == 1 else f"{stem}-{n}") for n in count(1))
        return next(str(p) for p in choices if str(p).casefold() not in used and not p.exists())

    def read(self, path: str) -> Files:
        """Read our files in a folder's `.consensus/`."""
        with writing.trying_to(f"read {Path(path, FOLDER)}"):
            return saved_folder.read(Path(path, FOLDER))

    def write(self, path: str, wanted: Files) -> None:
        """Make those files the wanted ones, all or none."""
        with writing.trying_to(f"write {Path(path, FOLDER)}"):
            saved_folder.write(Path(path, FOLDER), wanted)

    def prepare(self, path: str) -> None:
        """See that a folder is there. One that we chose ourselves is made."""
        with writing.trying_to(f"use {path}"):
            if self._default_root and Path(path).parent == self._default_root.resolve():
                Path(path).mkdir(parents=True, exist_ok=True)
            if not Path(path).is_dir():
                raise Unavailable(f"the project's folder is not there: {path}")

    def files(self, scope: Scope, stop: Stop, run_id: str, withheld: Sequence[str]) -> Folder:
        """Open a folder for a run."""
        with needing("a run", "runs"):
            from consensus_core.adapters.files.project_files import ProjectFiles

        return ProjectFiles(scope, stop, run_id, withheld)

    def end_leftovers(self, run_id: str) -> None:
        """End any process that a run started. Without the extra, no run was started here."""
        with suppress(ModuleNotFoundError):
            from consensus_core.adapters.processes import ending

            ending.end_orphans(run_id)


def _as_listed(path: Path) -> Path:
    """Spell a path as the disk does, and so as git does. macOS opens `shop` as `Shop`."""
    if path == path.parent:
        return path
    folder = _as_listed(path.parent)
    with suppress(OSError):
        if path.exists():
            return folder / platforms.listed_as(path.name, [each.name for each in folder.iterdir()])
    return folder / path.name
