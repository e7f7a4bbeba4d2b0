"""Traces a line, or a commit's name, to the commit and what it changed."""

import codecs
import os
import re
from pathlib import Path
from typing import NamedTuple

import attrs

from consensus_core.adapters.files.writing import trying_to
from consensus_core.adapters.git import diffs, history, snapshots
from consensus_core.adapters.git.repository import Repository
from consensus_core.rules.builds.origins import HASH, CodeOrigin, read_place
from consensus_core.rules.errors import NotFound, Unavailable

# No guess at moved or copied lines, and no ignored commits: each would credit the wrong one.
_BLAME = ("blame", "--porcelain", "-w", "--no-textconv", "--no-ignore-revs-file", "--no-root")
_VERSIONS = 20
_RAW = ("--raw", "--no-abbrev", "--no-renames", "--no-show-signature", "--no-color")
_ID = re.compile(r"\b[0-9a-f]{40,64}\b")


class Blamed(NamedTuple):
    """A line, and the commit that wrote it, with the path and number that it had there."""

    commit: str | None
    path: str
    line: int
    code: str

    @property
    def outline(self) -> CodeOrigin:
        """Its origin without the commit's changes, which is enough to find a reported commit."""
        return CodeOrigin(
            id=self.commit, path=diffs.text_of(self.path), line=self.line, code=self.code
        )


def trace(repository: Repository, target: str) -> CodeOrigin | None:
    """Trace FILE:LINE or a commit. A commit that the repository lacks has no origin here."""
    if place := read_place(target):
        return with_changes(repository, blamed(repository, *place))
    commit = history.resolve(repository, target)
    if commit and commit in history.shallow_ends(repository):
        if HASH.fullmatch(target):
            return None  # it can still be looked up by its hash
        raise history.too_shallow(f"what {target} changed")
    return _of_commit(repository, commit) if commit else None


def blamed(repository: Repository, name: str, line: int) -> Blamed:
    """Ask git who wrote a line of a file, named from the folder or from the top."""
    places = (Path(os.path.realpath(Path(x, name))) for x in (repository.folder, repository.top))
    inside = (each for each in places if each.is_relative_to(repository.top))
    if (file := next(filter(os.path.isfile, inside), None)) is None:
        raise NotFound(f"the repository has no file {name[:200]}")
    path = file.relative_to(repository.top).as_posix()
    try:
        answer = repository.output(*_BLAME, f"-L{line},{line}", "--", path)
    except Unavailable:
        with trying_to(f"read {name}"):
            lines = file.read_bytes().splitlines()
        if line > len(lines):
            raise NotFound(f"{name} has {len(lines)} line{'s' * (len(lines) != 1)}") from None
        return Blamed(None, path, line, diffs.text_of(lines[line - 1]))  # git does not track it
    commit, then, _ = answer.decode(errors="replace").split(" ", 2)
    code = diffs.text_of(answer.partition(b"\n\t")[2].rstrip(b"\r\n"))
    if not commit.strip("0"):
        return Blamed(None, path, line, code)
    if b"\nboundary\n" in answer and commit in history.shallow_ends(repository):
        raise history.too_shallow(f"which commit wrote line {line} of {name}")
    quoted = re.findall(rb"(?m)^filename (.*)", answer)[0]
    if quoted.startswith(b'"'):
        quoted = codecs.decode(quoted[1:-1], "unicode_escape").encode("latin-1")
    return Blamed(commit, os.fsdecode(quoted), int(then), code)


def with_changes(repository: Repository, line: Blamed) -> CodeOrigin:
    """Give a line's origin with all that changed together with it."""
    if line.commit:
        origin = _of_commit(repository, line.commit, line.path)
    else:
        origin = _uncommitted(repository, line.path)
    return attrs.evolve(origin, path=diffs.text_of(line.path), line=line.line, code=line.code)


def _of_commit(repository: Repository, commit: str, path: str | None = None) -> CodeOrigin:
    logged, before = _with_versions(repository, commit, path)
    parent = logged.parents[0] if logged.parents else None
    found = diffs.between(repository, parent or repository.empty_tree(), commit)
    made = logged.with_patch(found.patch)
    if found.cut_short and path:
        found = diffs.between(repository, parent or repository.empty_tree(), commit, paths=[path])
    return CodeOrigin(
        id=commit,
        commit=made,
        author=made.author,
        files=found.files,
        before=before,
    )


def _uncommitted(repository: Repository, path: str) -> CodeOrigin:
    head = history.resolve(repository, "HEAD")
    with snapshots.working_tree(attrs.evolve(repository, folder=str(repository.top))) as (
        apart,
        tree,
    ):
        files = diffs.between(apart, repository.head(), tree).files
    return CodeOrigin(
        author=history.author(repository),
        files=files,
        before=_versions(repository, head, path) if head else (),
    )


def _with_versions(
    repository: Repository, commit: str, path: str | None
) -> tuple[history.Logged, tuple[str, ...]]:
    """Read a commit, and a file's versions before it. Starting git is most of what `why` costs."""
    listed = _file_log(repository, commit, path, _VERSIONS + 1) if path else b""
    first = history.parse(listed.partition(b"\n")[0])
    if first and first[0].id == commit and not first[0].parents[1:]:
        return first[0], _ids(listed, skipped=1)
    # The log of a file follows every parent of a merge, and only the first one counts.
    (logged,) = history.log(repository, "-1", commit)
    return logged, _versions(repository, logged.parents[0], path) if logged.parents and path else ()


def _versions(repository: Repository, commit: str, path: str) -> tuple[str, ...]:
    """List the ids of a file's latest versions up to a commit, and of their commits."""
    return _ids(_file_log(repository, commit, path, _VERSIONS))


def _file_log(repository: Repository, commit: str, path: str, count: int) -> bytes:
    options = (f"--max-count={count}", *_RAW, history.FORMAT)
    return repository.output("log", *options, commit, "--", f":(top,literal){path}")


def _ids(listed: bytes, skipped: int = 0) -> tuple[str, ...]:
    """Pick the ids of the commits and the file's versions out of its log."""
    entries: list[list[str]] = []
    for line in listed.decode(errors="replace").split("\n"):
        if "\0" in line:
            entries.append([line.partition("\0")[0]])
        elif entries:
            entries[-1] += _ID.findall(line)
    return tuple(dict.fromkeys(each for entry in entries[skipped:] for each in entry))
