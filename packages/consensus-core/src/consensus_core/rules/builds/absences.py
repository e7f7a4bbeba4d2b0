"""Tells when a name that the repository lacks is no file for the build to make.

"Modify `a.py`" is not such a case: builders often answer it by making the file.
"""

import re

from consensus_core.rules.builds.cues import PATH, any_verb, cues
from consensus_core.rules.builds.languages import DELETING, DESCRIBING, SAVING
from consensus_core.rules.builds.mentions import Sentence
from consensus_core.rules.builds.repository import PathIndex, PathName

_DELETES, _DESCRIBES, _SAVES = map(any_verb, (DELETING, DESCRIBING, SAVING))
_DATA = re.compile(r"\.(?:csv|json|log|toml|txt|xml|ya?ml)$")


def needs_no_work(name: PathName, sentence: Sentence, index: PathIndex) -> bool:
    """Tell a file that is deleted already, one that the program writes, or a topic of the docs."""
    if name.paths or name.is_glob or not index.known:
        return False
    words = sentence.masked
    if _only_deletes(sentence):
        # A namesake elsewhere may be the file that was meant.
        return not index.find(name.written[name.written.rfind("/", 0, -1) + 1 :])
    if words.count(PATH) != 1:
        return False
    before = words.partition(PATH)[0]
    if name.is_folder:
        return bool(_DESCRIBES.match(before)) and " " not in before.strip()
    return bool(_SAVES.match(before) and cues(before).endswith("A") and _DATA.search(name.written))


def _only_deletes(sentence: Sentence) -> bool:
    """Read the verb of a sentence, or else that of its row or its label."""
    parent = sentence.block.parent
    words = sentence.masked
    if parent and not cues(words).strip("P,&"):
        words = re.sub(r"`[^`]*`", PATH, parent.text)
    letters = cues(words).rstrip(":")
    # In "remove the loop and put it in `a.py`" the file has yet to be made.
    is_plain = re.findall("[VTDvA]", letters) == ["D"] or letters == "FAD"
    return is_plain and bool(_DELETES.search(words))
