"""Changes that no sentence shows: a changed picture, and a file that is new to a set."""

from collections.abc import Sequence

import attrs

from consensus_core.rules.plans import pictures
from consensus_core.rules.plans.changes import Change
from consensus_core.rules.plans.plans import Lines, RevisionText
from consensus_core.rules.text.lines import split_lines
from consensus_core.rules.text.word_diff import Words

_DIGEST_SHOWN = 8


def of_pictures(revisions: Sequence[RevisionText], start: int, end: int) -> tuple[Change, ...]:
    """Compare the pictures of two revisions, given those two and all between them, in order."""
    first, last = revisions[0], revisions[-1]
    found: list[Change] = []
    for each in pictures.differences(first.pictures, last.pictures, last.text):
        held = [{p.path: p.digest for p in r.pictures}.get(each.path) for r in revisions]
        by = [r.speaker for i, r in enumerate(revisions) if i and held[i] != held[i - 1]]
        picture = each if start <= end else attrs.evolve(each, old=each.new, new=each.old)
        old, new = (
            f"picture {each.path} ({digest[:_DIGEST_SHOWN]})" if digest else ""
            for digest in (picture.old, picture.new)
        )
        change = _flagged(f"{first.revision}-{last.revision}-picture-{len(found)}", old, new, by)
        found.append(attrs.evolve(change, picture=picture))
    return tuple(found)


def of_whole_file(revision: RevisionText, *, added: bool = True) -> tuple[Change, ...]:
    """Show all of a file that came or went as one change, so that none of it goes unread."""
    if not revision.text.strip():
        return ()
    old, new = ("", revision.text) if added else (revision.text, "")
    change = _flagged(f"{revision.revision}-file", old, new, [revision.speaker])
    lines = Lines(1, len(split_lines(revision.text)))
    return (
        attrs.evolve(
            change, old_lines=None if added else lines, new_lines=lines if added else None
        ),
    )


def _flagged(change_id: str, old: str, new: str, by: Sequence[str]) -> Change:
    words = tuple(each for each in (Words("removed", old), Words("added", new)) if each.text)
    return Change(
        id=change_id,
        kind="changed" if old and new else "added" if new else "removed",
        old=old,
        new=new,
        old_lines=None,
        new_lines=None,
        words=words,
        shown=words,
        thread=None,
        threads=(),
        unasked=True,
        elsewhere=False,
        by=tuple(dict.fromkeys(by)),
    )
