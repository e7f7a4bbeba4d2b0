"""Which files a review of a folder, or of several files, takes."""

import os
from collections.abc import Sequence
from pathlib import Path

import attrs

from consensus_core import Invalid
from consensus_core.rules import limits
from consensus_core.rules.plans.addresses import normalized

_MARKDOWN = (".md", ".markdown")


@attrs.frozen
class Selection:
    """Some resolved paths of files and folders."""

    paths: Sequence[Path]

    @property
    def folder(self) -> Path:
        """The nearest folder that holds them all."""
        return Path(os.path.commonpath([p if p.is_dir() else p.parent for p in self.paths]))

    def files(self, folder: Path) -> dict[str, Path]:
        """Find the files that are there now, by their paths from a folder above them."""
        found = [f for path in self.paths for f in ([path] if path.is_file() else _markdown(path))]
        return dict(sorted((normalized(f.relative_to(folder).as_posix()), f) for f in found))


def _markdown(folder: Path) -> list[Path]:
    """List a folder's markdown files. Links, and what is hidden or installed, are passed over."""
    found = []
    for parent, folders, names in os.walk(folder):
        folders[:] = [name for name in folders if name[0] != "." and name != "node_modules"]
        files = (Path(parent, n) for n in names if n[0] != "." and n.lower().endswith(_MARKDOWN))
        found += [file for file in files if file.is_file() and not file.is_symlink()]
    return found


def check_count(count: int, folder: Path) -> None:
    """Refuse too few files or too many."""
    if not count:
        raise Invalid(f"{folder} has no markdown file with any text")
    if count > limits.SET_FILES:
        raise Invalid(f"{folder} has {count} markdown files; the limit is {limits.SET_FILES}")
