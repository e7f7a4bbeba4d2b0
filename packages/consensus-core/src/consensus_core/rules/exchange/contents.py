"""Merging two revisions three-way: their texts, their pictures and a set's files."""

from collections.abc import Mapping
from typing import NamedTuple, TypeVar

import attrs

from consensus_core.rules.exchange.fields import Clash
from consensus_core.rules.plans import sets
from consensus_core.rules.plans.pictures import Picture
from consensus_core.rules.plans.plans import RevisionText, SetFile
from consensus_core.rules.text.merge import MergeConflict, merge

T = TypeVar("T")

# How many rounds of merges that crossed each other are followed back.
_CROSSINGS = 8


class MergedContent(NamedTuple):
    """The later revision with the other's changes in it, and where the two disagreed."""

    revision: RevisionText
    conflicts: tuple[MergeConflict, ...] = ()
    clashes: tuple[Clash, ...] = ()


def ancestry(head: RevisionText, revisions: Mapping[str, RevisionText]) -> set[str]:
    """Give the ids of a revision and of all that it was made from."""
    seen, queue = {head.id}, [head]
    for revision in queue:
        for link in (revision.parent, revision.merged):
            if link and link in revisions and link not in seen:
                seen.add(link)
                queue.append(revisions[link])
    return seen


def base_of(
    one: RevisionText,
    other: RevisionText,
    revisions: Mapping[str, RevisionText],
    crossings: int = _CROSSINGS,
) -> RevisionText | None:
    """Find what two revisions both began from.

    If each side has merged the other's work, two revisions are equally recent, and the base is the
    merge of those. Against either alone, undoing the other's change would look like no change.
    """
    shared = [revisions[each] for each in ancestry(one, revisions) & ancestry(other, revisions)]
    older = {link for each in shared for link in (each.parent, each.merged)}
    latest = sorted((r for r in shared if r.id not in older), key=lambda r: (r.at, r.id))
    if len(latest) > 1 and crossings:
        below = base_of(latest[-1], latest[-2], revisions, crossings - 1)
        return merged(below, latest[-1], latest[-2]).revision
    return latest[-1] if latest else None


def merged(base: RevisionText | None, later: RevisionText, other: RevisionText) -> MergedContent:
    """Combine what two revisions did to their base. Where they disagree, `later` wins."""
    base = base or attrs.evolve(later, text="", pictures=(), files=(), origin=None)
    both = attrs.evolve(later, origin=_changed(base.origin, later.origin, other.origin))
    if later.files or other.files:
        files, clashes = _files(base, later, other)
        return MergedContent(
            attrs.evolve(both, text=sets.manifest(files), files=files), clashes=clashes
        )
    text = merge(base.text, later.text, other.text)
    pictures, clashes = _pictures(base, later, other, text.text)
    return MergedContent(
        attrs.evolve(both, text=text.text, pictures=pictures), text.conflicts, clashes
    )


def _changed(base: T, later: T, other: T) -> T:
    return other if later == base else later


def _pictures(
    base: RevisionText, later: RevisionText, other: RevisionText, text: str
) -> tuple[tuple[Picture, ...], tuple[Clash, ...]]:
    was, first, second = ({p.path: p for p in each.pictures} for each in (base, later, other))
    pictures, clashes = [], []
    for path, either in (second | first).items():
        versions = was.get(path), first.get(path), second.get(path)
        # One side may have dropped a picture that the other side's words still show.
        if kept := _changed(*versions) or (either if path in text else None):
            pictures.append(kept)
        if path in first and path in second and len({*versions}) == len(versions):
            clashes.append(Clash(field="picture", kept=path, dropped=path))
    return tuple(pictures), tuple(clashes)


def _files(
    base: RevisionText, later: RevisionText, other: RevisionText
) -> tuple[tuple[SetFile, ...], tuple[Clash, ...]]:
    was, first, second = ({f.id: f for f in each.files} for each in (base, later, other))
    files, clashes, paths = [], [], set()
    for file_id in first | second:
        file = _file(was.get(file_id), first.get(file_id), second.get(file_id))
        if not file.removed and file.path in paths:  # each side added a file of this name
            clashes.append(Clash(field="file", kept=file.path, dropped=file.path))
            file = attrs.evolve(file, removed=True)
        if not file.removed:
            paths.add(file.path)
        files.append(file)
    return tuple(sorted(files, key=lambda file: (file.removed, file.path))), tuple(clashes)


def _file(base: SetFile | None, *sides: SetFile | None) -> SetFile:
    """Merge one file's entry. If one side removed the file and the other changed it, it stays."""
    known = [each for each in sides if each]
    changed = [each for each in known if each != base] or known
    file = next((each for each in changed if not each.removed), changed[0])
    renamed = (each.path for each in changed if base and each.path != base.path)
    return attrs.evolve(file, path=next(renamed, file.path))
