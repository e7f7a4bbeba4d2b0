"""Finds a file that the plan names in one place and the build has in another."""

import re
from collections import defaultdict
from collections.abc import Iterable

from consensus_core.rules.builds.diffs import FileDiff
from consensus_core.rules.builds.incidental import is_test

_WORD = re.compile(r"[^\W_]+")
# The serial number that starts a name, or the date that ends it.
_STAMP = re.compile(r"^[Vv]?\d[\d_-]*[_-](?=[^\W\d_])|(?<=\w)[_-]\d{4}-?\d\d-?\d\d(?=\.)")


def find_moved(absent: Iterable[str], spare: Iterable[FileDiff]) -> dict[str, str]:
    """Pair paths that never existed with changed files that the plan does not name.

    A pair has the same name, or the new file's name and folder have all the words of the planned
    name, as `phase/task.go` has those of `task_phase.go`. In the planned folder, a new file may
    also differ by a serial number or a date, or add a word of the folder. A tie pairs nothing.
    """
    having: defaultdict[str, set[str]] = defaultdict(set)
    added = set()
    for file in spare:
        if file.status != "deleted":
            for word in _words(file.path, 2):
                having[word].add(file.path)
        if file.status == "added":
            added.add(file.path)
    moved: dict[str, str] = {}
    taken: set[str] = set()
    for path in absent:
        words = _words(path, 1)
        named = [having[word] for word in _unstamped(path)]
        holders = set.intersection(*named) if named else set()
        fitting = [
            other
            for other in holders - taken
            if _words(other, 1) == words
            or (other in added and (_is_variant(path, other) or _is_respelled(path, other)))
        ]
        if len(fitting) == 1:
            moved[path] = fitting[0]
            taken.add(fitting[0])
    return moved


def _is_variant(planned: str, built: str) -> bool:
    """Tell a name of several words that gave some to its folder, and is the same kind of file."""
    words, extension = _words(planned, 1), planned.rpartition(".")[2]
    return (
        len(words - {extension}) > 1
        and _words(built, 1) <= words <= _words(built, 2)
        and built.endswith(f".{extension}")
        and is_test(planned) == is_test(built)
    )


def _is_respelled(planned: str, built: str) -> bool:
    """Tell `0006_limits.sql` for `0005_limits.sql`, or `api/api_limits.py` for `api/limits.py`."""
    folder = planned.rpartition("/")[0]
    return (
        built.rpartition("/")[0] == folder
        and is_test(planned) == is_test(built)
        and _unstamped(built) - _unstamped(planned) <= _words(folder, 1)
    )


def _unstamped(path: str) -> set[str]:
    return _words(_STAMP.sub("", path.rpartition("/")[2]), 1)


def _words(path: str, parts: int) -> set[str]:
    return set(_WORD.findall("/".join(path.lower().split("/")[-parts:])))
