"""Several files that are reviewed as one plan.

- The lead plan holds the review and the verdict. Each file is a Subplan with its own threads.
- The lead's text is a list of the files, which only we write.
- Each revision of the lead pins a revision of every file, and any change to a file makes a new
  revision of the lead. So a verdict on one revision of the lead is a verdict on exact texts.
"""

import posixpath
import re
from collections import Counter
from collections.abc import Callable, Iterable, Mapping, Sequence
from typing import TypeAlias
from urllib.parse import quote

import attrs

from consensus_core.rules import limits
from consensus_core.rules.errors import Conflict, Invalid
from consensus_core.rules.plans import addresses, identity, plans
from consensus_core.rules.plans.addresses import Origin
from consensus_core.rules.plans.pictures import PictureFile
from consensus_core.rules.plans.plans import Plan, RevisionText, SetFile

# Finds a revision by its plan's id and its number.
FindRevision: TypeAlias = Callable[[str, int], RevisionText | None]

_MARKUP = re.compile(r"[\\`*_\[\]<>&~$]")


@attrs.frozen(kw_only=True)
class SubmittedFile:
    """One file of a submission. `id` and `revision` say which text it was made from."""

    path: str
    text: str = attrs.field(repr=False)
    id: str | None = None
    revision: int | None = None
    pictures: tuple[PictureFile, ...] | None = None


@attrs.frozen
class FileRevisionSeen:
    """The revision of a file that a reviewer was shown."""

    id: str
    revision: int


@attrs.frozen(kw_only=True)
class SetRef:
    """The set that a file belongs to, and the file's path in it."""

    id: str
    title: str
    revision: int
    path: str
    removed: bool

    @property
    def name(self) -> str:
        """The file's name in a list of plans: its set's title, and its path."""
        return file_name(self.title, self.path)


def file_name(set_title: str, path: str) -> str:
    """Name a file among other plans."""
    return f"{set_title}/{path}"


def present(files: Iterable[SetFile]) -> list[SetFile]:
    """Leave out the files that were removed."""
    return [each for each in files if not each.removed]


def manifest(files: Iterable[SetFile]) -> str:
    """Write the lead's text: a line for each file."""
    paths = [each.path for each in present(files)]
    labels = (_MARKUP.sub(r"\\\g<0>", path) for path in paths)
    return "".join(
        f"- [{label}]({quote(path)})\n" for label, path in zip(labels, paths, strict=True)
    )


def pinned(file: Plan, path: str) -> SetFile:
    """Pin a file as it now stands."""
    return SetFile(id=file.id, path=path, revision=file.revision, progress=file.progress)


def only_progress(judged: Plan, old: RevisionText, new: RevisionText, find: FindRevision) -> bool:
    """Tell whether a verdict holds between two revisions of a plan, or of a set with its files."""
    was, now = ({pin.id: pin for pin in present(each.files)} for each in (old, new))

    def holds(before: SetFile, after: SetFile) -> bool:
        if before.revision == after.revision:
            return True
        one, other = find(before.id, before.revision), find(after.id, after.revision)
        return bool(one and other and plans.only_progress(judged, one, other))

    return (
        {(p.id, p.path) for p in was.values()} == {(p.id, p.path) for p in now.values()}
        and plans.only_progress(judged, old, new)
        and all(holds(pin, now[pin.id]) for pin in was.values())
    )


def checked(files: Sequence[SubmittedFile]) -> list[SubmittedFile]:
    """Pass through a submission's files, in the order of their paths."""
    if not 1 <= len(files) <= limits.SET_FILES:
        raise Invalid(f"Files must have from 1 to {limits.SET_FILES} files")
    found = []
    for each in files:
        path = limits.required(addresses.checked_path(each.path, "a file's Path"), "a file's Path")
        limits.plan_text(each.text, path)
        found.append(attrs.evolve(each, path=path))
    names = Counter([*(each.path for each in found), *(each.id for each in found if each.id)])
    if repeated := [name for name, count in names.items() if count > 1]:
        raise Invalid(f"Files names {repeated[0][:100]} twice")
    limits.check_size(
        limits.required(together(each.text for each in found), "some Text"),
        limits.BODY_BYTES,
        "the sum of the files",
    )
    return sorted(found, key=lambda each: each.path)


def together(texts: Iterable[str]) -> str:
    """Join a set's texts, to compare what two sets are about."""
    return "\n".join(texts)


def matched(
    known: Sequence[SetFile], texts: Mapping[str, str], sent: Sequence[SubmittedFile]
) -> dict[str, str]:
    """Give the plan of each sent path that has one: by its Id, by its path, or as a renamed file.

    `texts` has the known files' texts, by id.
    """
    found = {each.path: each.id for each in sent if each.id}
    if strangers := set(found.values()) - texts.keys():
        raise Invalid(f"{min(strangers)[:100]} is not a file of this set")
    # The list of files would not show it if two files changed places.
    if taken := [each.path for each in present(known) if found.get(each.path, each.id) != each.id]:
        raise Invalid(f"{taken[0]} is another file of this set; send it with its own Id")

    def free(files: Iterable[SetFile]) -> dict[str, str]:
        return {each.path: each.id for each in files if each.id not in found.values()}

    def arrived() -> dict[str, str]:
        return {each.path: each.text for each in sent if each.path not in found}

    here = free(present(known))
    found |= {path: here[path] for path in arrived() if path in here}
    # A rename that arrives in two steps finds its file among those that were removed.
    gone = {each.id: texts[each.id] for each in known if each.id not in found.values()}
    found |= identity.renames(gone, arrived())
    removed = free(known)
    return found | {path: removed[path] for path in arrived() if path in removed}


def origin_of(path: str, folder: Origin | None) -> Origin:
    """Give a file's origin. With no origin, a set is taken to be at the repository's top."""
    folder = folder or Origin(path="")
    return attrs.evolve(folder, path=posixpath.join(folder.path, path))


def check_seen(lead: Plan, seen: Sequence[FileRevisionSeen]) -> None:
    """Refuse a verdict unless its giver was shown every file as it now stands."""
    shown = {each.id: each.revision for each in seen}
    if stale := [each for each in present(lead.files) if shown.get(each.id) != each.revision]:
        raise Conflict(
            f"{stale[0].path} has changed since you saw it; reload and review again",
            revision=lead.revision,
            files=[each.id for each in stale],
        )


def check_not_lead(plan: Plan) -> None:
    """Refuse to edit a set's list of files."""
    if plan.files:
        raise Conflict(
            "a set's text is its list of files; edit a file, or call submit_set",
            plain="this is the list of a set's files; open one of them to edit it",
        )


def only_as_a_whole(lead: Plan, action: str) -> Conflict:
    """Word the refusal to do to one file what can only be done to its set."""
    sentence = f"this is one file of a set; {action} the whole set"
    return Conflict(f"{sentence}, {lead.id}", plain=f"{sentence}, “{lead.title}”", set=lead.id)
