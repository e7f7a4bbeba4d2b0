"""Where each file, flag and thread of a build stands on its screen, and what is loaded later."""

import re
from collections import defaultdict
from collections.abc import Iterable, Iterator, Sequence
from contextlib import suppress
from hashlib import sha256
from typing import NamedTuple

from consensus_core import Invalid, ThreadView, answers
from consensus_core.rules import limits
from consensus_core.rules.plans import builds
from consensus_core.rules.plans.threads import Reply, Thread
from consensus_web.page import code_lines
from consensus_web.page.code_lines import Row

# The screen is fetched again after every event, so this is all the code that comes with it.
_DIFF_BYTES = 300 * limits.KB
_PREVIEW_BYTES = 100 * limits.KB
_GRAVEST_FIRST = ("forbidden", "missing", "unseen", "unplanned")
_REPORT_TITLE = re.compile(r"\*\*(Build log|Round \d+)\*\* for revision \d+(, in `\S+`)?")


class ShownFile(NamedTuple):
    """A file, and its threads by side and line. A piece that is None is loaded when it is seen."""

    diff: answers.FileDiff
    pieces: list[list[Row] | None]
    threads: dict[tuple[str, int], list[ThreadView]]


class Preview(NamedTuple):
    """The first rows of a file's changes, and how many more there are."""

    path: str
    status: str
    rows: list[Row]
    more: int


class Layout:
    """One round of a build. A file stands under the first step that names it."""

    def __init__(self, review: answers.BuildReview) -> None:
        self.home: dict[str, answers.CheckedStep] = {}
        for step in review.steps:
            for named in step.files:
                self.home.setdefault(named.path, step)
        self.reasons = {each.path: each for each in review.incidental}
        ordered = sorted(
            review.files, key=lambda f: (f.path not in self.home, f.path in self.reasons)
        )
        self.files = {each.diff.path: each for each in _shown(ordered, review)}
        rest = [file for path, file in self.files.items() if path not in self.home]
        self.others = [file for file in rest if file.diff.path not in self.reasons]
        self.incidental = [file for file in rest if file.diff.path in self.reasons]

        placed = {t.id for file in self.files.values() for at in file.threads.values() for t in at}
        self.unplaced = [thread for thread in review.line_threads if thread.id not in placed]

        self.dismissals = {each.key: each for each in review.dismissed}
        self.flagged = {flag.path: flag for flag in reversed(review.flags)}
        # A flag keeps its place when it is dismissed, so that Undo is where Dismiss was.
        flags = (*review.flags, *(each.flag for each in review.dismissed))
        self.flags = sorted(flags, key=lambda flag: (_GRAVEST_FIRST.index(flag.kind), flag.key))

        self.changed = changed_lines(review)
        self.changes = _previews(
            (each.path, each.status, [Row(x.op, x.text, x.line) for x in each.lines])
            for each in review.changes
        )


def changed_lines(review: answers.BuildReview) -> dict[str, set[int]]:
    """Give the files that changed since an earlier round, with the numbers of their new lines."""
    return {each.path: {x.line for x in each.lines if x.line} for each in review.changes}


def previews(files: Iterable[answers.FileDiff]) -> list[Preview]:
    """Shorten some files' diffs to what fits in a dialog."""
    return _previews((file.path, file.status, list(code_lines.rows(file))) for file in files)


def element_id(name: str) -> str:
    """Make a path or a flag's key fit for an id."""
    return sha256(name.encode(errors="replace")).hexdigest()[:12]


def latest_report(log: Thread) -> Reply | None:
    """Find the post that says just what a log's `build` holds, and so can be drawn from that."""
    if log.build is None or not log.build.round:
        return log.replies[0] if log.build else None
    with suppress(Invalid):  # an imported log need not pass today's checks
        account = builds.describe(log.build).partition("\n")[2]
        for reply in reversed(log.replies):
            title, _, rest = reply.text.partition("\n")
            if rest == account and _REPORT_TITLE.fullmatch(title):
                return reply
    return None


def can_verify(threads: Sequence[Thread]) -> bool:
    """Tell whether a plan's latest build has a stored diff for a model to read."""
    logs = [(thread.created, thread.build.round) for thread in threads if thread.build]
    return bool(logs and max(logs)[1])


def _shown(files: Iterable[answers.FileDiff], review: answers.BuildReview) -> Iterator[ShownFile]:
    on_lines: dict[tuple[str, str, int], list[ThreadView]] = defaultdict(list)
    for thread in review.line_threads:
        if (anchor := thread.line_anchor) and anchor.round == review.round:
            on_lines[anchor.path, anchor.side, anchor.line].append(thread)
    discussed, room = {path for path, _, _ in on_lines}, _DIFF_BYTES
    for file in files:
        pieces = code_lines.pieces(file)
        fits = len(pieces) == 1 and (size := code_lines.size(pieces[0])) <= room
        room -= size if fits else 0
        shown = ShownFile(file, [piece if fits else None for piece in pieces], {})
        for index, piece in enumerate(pieces if file.path in discussed else ()):
            for row in piece:
                if row.number and (found := on_lines.get((file.path, row.side, row.number))):
                    shown.threads[row.side, row.number] = found
                    shown.pieces[index] = piece
        yield shown


def _previews(files: Iterable[tuple[str, str, list[Row]]]) -> list[Preview]:
    found, room = [], _PREVIEW_BYTES
    for path, status, rows in files:
        first = rows[: code_lines.PIECE_ROWS]
        first = first if code_lines.size(first) <= room else []
        room -= code_lines.size(first)
        more = sum(row.kind != "place" for row in rows[len(first) :])
        found.append(Preview(path, status, first, more))
    return found
