"""The fingerprints by which a commit or a line finds the builds that may have written it."""

import re
from collections.abc import Iterable
from hashlib import blake2b

from consensus_core.rules.builds.diffs import FileDiff
from consensus_core.rules.builds.rounds import BuildRound
from consensus_core.rules.builds.snapshots import BuildCommit

COMMIT = "c"

_CHANGED = re.compile(rb"^[+-].*|^(?:rename|Binary|new mode) .*", re.MULTILINE)
_WORD = re.compile(r"\w+")
_DISTINCTIVE_LENGTH = 8
_LONGEST_ID = 64
# Words that say nothing of who wrote a line.
_COMMON = frozenset(
    "and as async await break case catch const continue def default defer do elif else end err "  # noqa: SIM905
    "error except exception false finally fn for from func function if import in is let new nil "
    "none not notimplementederror null ok or override pass private public raise result return "
    "self static this throw true try undefined value var void while yield".split()
)


def is_distinctive(text: str) -> bool:
    """Tell a line that says something of its own from one like `}` or `return None`."""
    return sum(map(len, own_words(text))) >= _DISTINCTIVE_LENGTH


def own_words(text: str) -> list[str]:
    """List the words of a line, but for those that any program is full of."""
    return [word for word in _WORD.findall(text.lower()) if word not in _COMMON]


def of_subject(subject: str) -> str:
    """Fingerprint the first line of a commit's message."""
    return _digest(subject.encode())


def of_patch(patch: bytes) -> str:
    """Fingerprint what a patch changes, whatever its context and its line numbers."""
    return _digest(b"\n".join(line.rstrip() for line in _CHANGED.findall(patch)))


def of_commit(commit_id: str) -> str:
    """Fingerprint a hash, or the start of one."""
    return COMMIT + commit_id[:_LONGEST_ID].lower()


def of_authored(commit: BuildCommit) -> str:
    """Fingerprint a commit so that its rebased copy has the same, and another's same patch not."""
    parts = (commit.author, str(commit.at.timestamp()), commit.patch)
    return "p" + _digest(" ".join(parts).encode())


def of_line(path: str, line: str) -> str:
    """Fingerprint a line of a diff, with its "+" or "-", by its path from the repository's top."""
    return "l" + _digest(f"{path}\0{line[:1]}{line[1:].strip()}".encode())


def of_lines(files: Iterable[FileDiff], prefix: str = "") -> dict[str, str]:
    """Give the text of each added or removed line that is not blank, by its fingerprint."""
    return {
        of_line(prefix + file.path, line): line[1:]
        for file in files
        for hunk in file.hunks
        for line in hunk.lines
        if line[:1] != " " and line[1:].strip()
    }


def of_round(built: BuildRound) -> set[str]:
    """List all that should lead to a round."""
    diff = built.diff
    if built.copied:
        return set()
    commits = {mark for c in diff.commits for mark in (of_commit(c.id), of_authored(c))}
    return commits | (of_lines(diff.files, diff.prefix).keys() - {*diff.others_lines})


def _digest(data: bytes) -> str:
    return blake2b(data, digest_size=10).hexdigest()
