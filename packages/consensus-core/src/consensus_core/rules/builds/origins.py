"""Decides whether a build wrote a commit or a line. In doubt, it did not.

Git's blame says which commit wrote a line. That commit is the build's if it was reported, or is a
rebased copy of one that was. Otherwise it may be a squash, or a later commit of uncommitted work.
It must then carry the build's changes, and the line must stand where the build put it.
"""

import re
from collections import Counter
from collections.abc import Iterator, Sequence
from datetime import datetime
from typing import Literal, NamedTuple, TypeAlias

import attrs

from consensus_core.rules.builds import fingerprints
from consensus_core.rules.builds.diffs import FileDiff
from consensus_core.rules.builds.fingerprints import is_distinctive, own_words
from consensus_core.rules.builds.snapshots import BuildCommit, Snapshot
from consensus_core.rules.errors import Invalid

MatchKind: TypeAlias = Literal["commit", "patch", "content"]

HASH = re.compile(r"[0-9a-fA-F]{4,64}")
_PLACE = re.compile(r"(.+):([0-9]{1,9})", re.DOTALL)
_ASKED = 40
# How many lines, and letters in their own words, are too many for two people to write by chance:
# as most of a build, and as most of its change to one file.
_ENOUGH_OF_ALL, _ENOUGH_OF_FILE = (2, 16), (3, 40)
# All the context that a hunk has.
_CONTEXT = 3


@attrs.frozen(kw_only=True)
class CodeOrigin:
    """A commit and what it changed; with no `id`, the uncommitted changes of `author`.

    For a line, `path` and `line` are where its `code` stood in that commit. `before` has the ids
    of the file's earlier versions, and of the commits that made them.
    """

    id: str | None = None
    commit: BuildCommit | None = None
    author: str = ""
    files: tuple[FileDiff, ...] = ()
    path: str | None = None
    line: int | None = None
    code: str = ""
    before: tuple[str, ...] = ()

    @property
    def file(self) -> FileDiff | None:
        """The change to the line's file."""
        return next((file for file in self.files if file.path == self.path), None)


class _Line(NamedTuple):
    number: int
    text: str
    is_added: bool


def read_place(target: str) -> tuple[str, int] | None:
    """Take FILE:LINE apart. Anything else names a commit."""
    if not (found := _PLACE.fullmatch(target)):
        return None
    if int(found[2]) < 1:
        raise Invalid("lines are counted from 1")
    return found[1], int(found[2])


def commit_marks(origin: CodeOrigin) -> list[str]:
    """List the fingerprints of the builds that reported this commit, or a copy of it."""
    rebased = [fingerprints.of_authored(origin.commit)] if origin.commit else []
    return [fingerprints.of_commit(origin.id), *rebased] if origin.id else []


def line_marks(origin: CodeOrigin) -> list[str]:
    """List a few fingerprints that a build which wrote this would have."""
    if origin.path is None:
        lines = fingerprints.of_lines(origin.files)
        marks = [mark for mark, text in lines.items() if is_distinctive(text)] or [*lines]
        return marks[:: len(marks) // (10 * _ASKED) + 1]
    added = origin.file.added_lines() if origin.file else ()
    near = sorted(added, key=lambda each: abs(each[0] - (origin.line or 0)))[:_ASKED]
    return [
        fingerprints.of_line(origin.path, f"+{text}")
        for number, text in near
        if number == origin.line or is_distinctive(text)
    ]


def match(origin: CodeOrigin, built: Snapshot, since: datetime) -> MatchKind | None:
    """Say how a build, begun at a time, is known to have written a commit or a line."""
    if any(each.id == origin.id for each in built.commits):
        return "commit"
    if commit := origin.commit:
        authored = fingerprints.of_authored(commit)
        if any(fingerprints.of_authored(each) == authored for each in built.commits):
            return "patch"
        if commit.id == built.base or authored in map(fingerprints.of_authored, built.others):
            return None
        if commit.at < min([since.replace(microsecond=0), *(each.at for each in built.commits)]):
            return None
    return _by_content(origin, built)


def _by_content(origin: CodeOrigin, built: Snapshot) -> MatchKind | None:
    if origin.path is None:
        return "content" if _carries(origin, built, built.files) else None
    ours = next((f for f in built.files if built.prefix + f.path == origin.path), None)
    if not (ours and origin.file) or _had_landed(origin, built, ours):
        return None
    if fingerprints.of_line(origin.path, f"+{origin.code}") in built.others_lines:
        return None
    is_placed = _is_placed(_lines(origin.file), origin.line or 0, _lines(ours))
    return "content" if is_placed and _carries(origin, built, [ours]) else None


def _had_landed(origin: CodeOrigin, built: Snapshot, file: FileDiff) -> bool:
    """Tell whether the build was in the history already, so that this commit repeats it."""
    is_committed = not built.uncommitted and built.head in origin.before
    return is_committed or (bool(file.blob) and file.blob in origin.before)


def _carries(origin: CodeOrigin, built: Snapshot, files: Sequence[FileDiff]) -> bool:
    """Tell whether a commit makes most of a build's changes, or of those to one of some files."""
    made = fingerprints.of_lines(origin.files).keys() - {*built.others_lines}

    def makes_most(some: Sequence[FileDiff], enough: tuple[int, int]) -> bool:
        ours = fingerprints.of_lines(some, built.prefix)
        shared = ["".join(own_words(ours[mark])) for mark in ours.keys() & made]
        lines, letters = sum(map(bool, shared)), sum(map(len, shared))
        return 2 * len(shared) > len(ours) and lines >= enough[0] and letters >= enough[1]

    commit = origin.commit
    if commit and commit.authorship in {each.authorship for each in built.commits}:
        # A rebase that had conflicts, or an amended commit.
        ours = fingerprints.of_lines(built.files, built.prefix)
        if any(is_distinctive(ours[mark]) for mark in ours.keys() & made):
            return True
    authors = {each.author for each in built.commits}
    authors |= {built.author} if built.uncommitted or not built.head else set()
    if makes_most(built.files, (0, 0) if origin.author in authors - {""} else _ENOUGH_OF_ALL):
        return True
    return any(makes_most([file], _ENOUGH_OF_FILE) for file in files)


def _lines(file: FileDiff) -> list[_Line]:
    return [_Line(n, text[1:].strip(), text[:1] == "+") for n, text in file.side("new")]


def _is_placed(theirs: list[_Line], number: int, ours: list[_Line]) -> bool:
    """Tell whether a line that a commit added has the same neighbours as one that a build added."""
    at = next((i for i, each in enumerate(theirs) if each.number == number and each.is_added), None)
    if at is None:
        return False
    text, counts = theirs[at].text, Counter(each.text for each in theirs)
    places = [i for i, each in enumerate(ours) if each.is_added and each.text == text]
    is_only = len(places) == sum(each.is_added and each.text == text for each in theirs) == 1

    def is_anchor(agreed: list[_Line]) -> bool:
        is_context = sum(not each.is_added for each in agreed) >= _CONTEXT
        return is_context or any(is_distinctive(x.text) and counts[x.text] == 1 for x in agreed)

    for place in places:
        above, below = (list(_agreeing(theirs, at, ours, place, step)) for step in (-1, 1))
        # A common line belongs to what stands above it: `}` ends a block that someone began.
        if is_anchor(above) or number == ours[place].number == len(above) + 1:
            return True
        has_neighbour = any(each.text for each in (*above, *below))
        if is_only and (is_anchor(below) or (is_distinctive(text) and has_neighbour)):
            return True
    return False


def _agreeing(a: list[_Line], i: int, b: list[_Line], j: int, step: int) -> Iterator[_Line]:
    """Walk up or down from two lines for as long as the files read the same."""
    while 0 <= i + step < len(a) and 0 <= j + step < len(b):
        is_next = a[i + step].number - a[i].number == b[j + step].number - b[j].number == step
        i, j = i + step, j + step
        if not (is_next and a[i].text == b[j].text):
            return
        yield a[i]
