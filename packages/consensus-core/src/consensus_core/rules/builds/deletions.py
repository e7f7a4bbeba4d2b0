"""Tells when a build keeps a file that is to be deleted, or deletes one that is to be changed.

Only plain wording counts. "Remove `a.py` from the list" and "replace `a.py`" may mean either.
"""

import re
from collections import defaultdict
from collections.abc import Iterator, Mapping

from consensus_core.rules.builds.coverage import Coverage
from consensus_core.rules.builds.cues import any_verb, cues
from consensus_core.rules.builds.diffs import FileDiff
from consensus_core.rules.builds.languages import DELETING, DISUSED, REPLACING
from consensus_core.rules.builds.repository import composed
from consensus_core.rules.builds.wishes import FileWish

_DELETES, _REPLACES = any_verb(DELETING), any_verb(REPLACING)
_DISUSED = re.compile(rf"\b(?:{'|'.join(DISUSED.split())})\b", re.IGNORECASE)
# The letters of cues.py around "@", which stands for the path in question.
_DELETION = re.compile(r"(?:^|[,:&B])D:?(?:P[,&]+)*@(?:[,&]*P)*(?:$|[,&]*[BVTDQ]|\((?:[Na]|B))")
_DELETION_VERB_LAST = re.compile(r"(?:P[,&]+)*@(?:[,&]+P)*:?D")
# Words after a path that narrow it to some lines or a function.
_PART = re.compile(r":[:\w]|#")
# A longer sentence is not plain, and would be read again for each of its paths.
_LONGEST_PLAIN = 2000


def find_contrary(
    coverage: Coverage, by_path: Mapping[str, FileDiff]
) -> Iterator[tuple[FileWish, FileDiff]]:
    """Give each request that the build answered in the opposite way, and the file."""
    added = {_name(file.path) for file in by_path.values() if file.status == "added"}
    asking: defaultdict[tuple[str, ...], list[FileWish]] = defaultdict(list)
    for wish, paths in coverage.requests:
        if paths and not wish.name.is_glob and len(wish.sentence.masked) <= _LONGEST_PLAIN:
            asking[tuple(paths)].append(wish)
    for changed, wishes in asking.items():
        file = by_path[changed[0]]
        if all(_is_there(path, by_path[path]) for path in changed):
            deleting = next(filter(_deletes, wishes), None)
            # A plan may delete a file and then make it afresh.
            if deleting and not any(map(_edits, wishes)):
                yield deleting, file
        # Git shows a file that was moved and much changed as deleted and added.
        elif file.status == "deleted" and len(changed) == 1 and _name(file.path) not in added:
            editing = next(
                (w for w in wishes if w.firm and not w.name.is_folder and _edits(w)), None
            )
            if editing and not any(map(_may_end, coverage.about(file.path))):
                yield editing, file


def _name(path: str) -> str:
    return path.rpartition("/")[2]


def _is_there(path: str, file: FileDiff) -> bool:
    return file.status != "deleted" and composed(file.path) == path


def _edits(wish: FileWish) -> bool:
    return bool(re.search("[VT]", cues(wish.sentence.masked))) and not _may_end(wish)


def _may_end(wish: FileWish) -> bool:
    """Tell any word of removing, moving or replacing, in a sentence or in what it is under."""
    words = f"{wish.sentence.masked or wish.sentence.text} {_label(wish)}"
    return "D" in cues(words) or bool(_REPLACES.search(words))


def _deletes(wish: FileWish) -> bool:
    sentence = wish.sentence
    if any(_PART.match(after) for after in sentence.text.split(wish.name.written)[1:]):
        return False
    if not _DELETES.search(sentence.masked):
        # The verb may be in the label of a list, or in the row of a table.
        label = _label(wish)
        if not _DELETES.search(label) or cues(sentence.masked).strip("P,&"):
            return False
        return _only_deletes(label) and _letters(label).strip(":A") == "D"
    first, *rest = _letters(sentence.masked).split("P")
    # One letter stands for all the names of `{a,b}.py`.
    ours = ["@" if wish.name in names else "P" for names in sentence.paths]
    letters = first + "".join(mark + part for mark, part in zip(ours, rest, strict=True))
    is_plain = _DELETION.search(letters) or _DELETION_VERB_LAST.fullmatch(letters)
    return bool(is_plain) and _only_deletes(sentence.masked)


def _only_deletes(words: str) -> bool:
    """Tell that no verb is one such as "move" or "split", after which a file may stay."""
    return 0 < cues(words).count("D") <= len(_DELETES.findall(words))


def _letters(words: str) -> str:
    return cues(_DISUSED.sub("", words)).replace("F", "")


def _label(wish: FileWish) -> str:
    """Give the words that a wish stands under, without their code spans."""
    parent = wish.sentence.block.parent
    return re.sub(r"`[^`]*`", "", parent.text) if parent else ""
