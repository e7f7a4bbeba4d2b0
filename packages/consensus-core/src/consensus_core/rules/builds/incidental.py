"""Tells the files that change along with planned work, so that they are not flagged."""

import re
from collections.abc import Iterable

from consensus_core.rules.builds.diffs import FileDiff
from consensus_core.rules.builds.results import IncidentalReason

_LOCK = re.compile(
    r"\.lockb?$|[-.]lock\.(?:json|ya?ml|hcl)$|^(?:go(?:\.work)?\.sum|Package\.resolved|npm-shrinkwrap\.json)$"
)
_GENERATED = re.compile(
    r"(?:\.min\.(?:js|css)|\.(?:js|css)\.map|\.pb\.\w+|_pb2(?:_grpc)?\.pyi?|[._]generated\.\w+|[._]gen\.\w+"
    r"|\.g\.dart|\.snap)$|(?:^|/)__generated__/"
)
_GENERATED_HEADER = re.compile(r"@generated|\bgenerated\b.*\bdo not edit", re.IGNORECASE)
_HEADER_LINES = 5
_RELEASE_NOTE = re.compile(
    r"(?:^|/)(?:(?:CHANGELOG|CHANGES|NEWS|HISTORY)(?:\.(?:md|rst|txt))?"
    r"|(?:\.changeset|changelog\.d|newsfragments)/[^/]+\.(?:md|rst|txt))$"
)
_TEST_AFFIX = re.compile(r"^test[_-]|[._-](?:test|spec)s?$|(?<=[a-z0-9])(?:Tests?|Spec)$")
_TEST_FOLDER = re.compile(r"(?:^|/)(?:tests?|__tests__|spec)/")


def stem_of(path: str) -> str:
    """Give a file's name with no extension, case or separators, as an identifier might spell it."""
    return _folded(_without_extension(path))


def is_test(path: str) -> bool:
    """Tell a test by its name."""
    return bool(_TEST_AFFIX.search(_without_extension(path)))


def is_lock_file(path: str) -> bool:
    """Tell a file in which a package manager pins versions."""
    return bool(_LOCK.search(path.rpartition("/")[2]))


def reason_by_kind(file: FileDiff) -> IncidentalReason | None:
    """Tell why a file needs no step of its own in any plan, if it does not."""
    if is_lock_file(file.path):
        return "lock file"
    if _GENERATED.search(file.path) or _says_generated(file):
        return "generated"
    return "release note" if _RELEASE_NOTE.search(file.path) else None


class Subjects:
    """Some files, among which to look for the one that a test is about."""

    def __init__(self, paths: Iterable[str]) -> None:
        self._folders: dict[str, set[str]] = {}
        for path in paths:
            self._folders.setdefault(stem_of(path), set()).add(path.rpartition("/")[0])

    def tested_by(self, path: str) -> bool:
        """Tell whether a file is the test of one of them."""
        name = _without_extension(path)
        subject = _TEST_AFFIX.sub("", name)
        folders = self._folders.get(_folded(subject), set()) if subject != name else set()
        # A test that stands beside the code is about its neighbour, and no namesake elsewhere.
        return path.rpartition("/")[0] in folders or bool(folders and _TEST_FOLDER.search(path))


def _says_generated(file: FileDiff) -> bool:
    top = file.hunks[0] if file.hunks else None
    lines = top.lines[:_HEADER_LINES] if top and top.new_start <= 1 else ()
    # A header that the build adds to an old file does not excuse that file.
    marks = " +" if file.status == "added" else " "
    return any(line[:1] in marks and _GENERATED_HEADER.search(line[:200]) for line in lines)


def _without_extension(path: str) -> str:
    name = path.rpartition("/")[2]
    return name.rpartition(".")[0] or name


def _folded(name: str) -> str:
    return name.replace("_", "").replace("-", "").lower()
