"""What a plan wants done with each file, from a sentence's words and from where it stands.

The words come first. Where they leave doubt, a path is asked for in a step or under "Files", only
mentioned under "Background", and banned under "Out of scope".
"""

import re
from collections import defaultdict
from collections.abc import Iterator, Mapping, Sequence
from enum import IntEnum
from typing import Literal, TypeAlias

import attrs

from consensus_core.rules.builds.absences import needs_no_work
from consensus_core.rules.builds.blocks import PlanBlock
from consensus_core.rules.builds.cues import PATH, cues
from consensus_core.rules.builds.intents import Intent
from consensus_core.rules.builds.labels import Topic, topic_of
from consensus_core.rules.builds.mentions import Sentence
from consensus_core.rules.builds.repository import PathIndex, PathName

Wish: TypeAlias = Literal["change", "optional", "mention", "example", "leave"]

_ASKING = (Intent.OBJECT, Intent.PLACE, Intent.SUBJECT, Intent.LOCATION, Intent.UNCLEAR)
_MOST_NAMESAKES = 3
_LEAD_IN = re.compile(r"([^:\uff1a\n]{1,60})[:\uff1a]")


class Certainty(IntEnum):
    """How plainly a plan states a wish."""

    IMPLIED = 0
    STATED = 1
    LISTED = 2  # In a list of files to change.


@attrs.frozen
class FileWish:
    """What one sentence wants for one name."""

    name: PathName
    sentence: Sentence
    intent: Intent
    wish: Wish
    certainty: Certainty = Certainty.IMPLIED
    step: int | None = None

    @property
    def firm(self) -> bool:
        """Whether the plan says it in so many words."""
        return self.certainty > Certainty.IMPLIED


def read_wishes(sentence: Sentence, topic: Topic | None, index: PathIndex) -> Iterator[FileWish]:
    """Give a sentence's wishes, as if it were part of a step."""
    lead_in = _LEAD_IN.match(sentence.masked) if sentence.names else None
    own = topic_of(lead_in[1]) if lead_in and PATH not in lead_in[1] else None
    if own is Topic.STEPS or topic in (Topic.BANS, Topic.NOT_PLANNED):
        own = None
    # In "Label: `a.py`, `b.py`" the label is all that is said.
    bare = bool(lead_in) and (own or topic) in (Topic.FILES, Topic.BANS)
    bare = bare and bool(lead_in and cues(sentence.masked[lead_in.end() :]).startswith("P"))
    for name, said in sentence.names:
        intent = Intent.SUBJECT if bare and said is Intent.UNCLEAR else said
        yield FileWish(name, sentence, intent, *_wish(sentence, name, intent, own or topic, index))


def settle(
    wishes: Sequence[FileWish], owners: Mapping[PlanBlock, PlanBlock], index: PathIndex
) -> list[FileWish]:
    """Withdraw the requests that are doubtful beside the others of their step, or outside any."""
    requests = [wish for wish in wishes if wish.wish == "change"]
    plainest: defaultdict[PlanBlock | None, Certainty] = defaultdict(lambda: Certainty.IMPLIED)
    for wish in requests:
        step = owners.get(wish.sentence.block)
        plainest[step] = max(plainest[step], wish.certainty)
    # The items under "Write tests in `a_test.py`:" say what goes into that file.
    about_a_file = {
        wish.sentence.block
        for wish in requests
        if wish.firm and wish.sentence.block.kind == "item" and not wish.name.is_folder
    }
    # In a language with no table nothing is stated, and a path's place is all there is to go by.
    understood = any(wish.certainty is Certainty.STATED for wish in requests)

    def stands(wish: FileWish) -> bool:
        block, name = wish.sentence.block, wish.name
        step, exists = owners.get(block), bool(name.paths)
        if not step and not understood and not owners:
            return True
        if not step:
            return wish.firm and (exists or not (name.is_glob or name.is_folder))
        if wish.firm:
            # A step that lists its files has listed the new ones.
            detail = block.parent in about_a_file and wish.intent is not Intent.OBJECT
            unlisted = plainest[step] is Certainty.LISTED and _is_loose(wish)
            return not unlisted and (exists or (wish.certainty is plainest[step] and not detail))
        if plainest[step] is not Certainty.IMPLIED:
            return False
        if not understood:
            return True
        is_title = block is step or block.kind == "cell"
        is_placed = wish.intent is not Intent.UNCLEAR
        at_home = exists or index.has_folder_for(name.written)
        return wish.sentence.first and (is_placed or (is_title and at_home))

    def withdrawn(wish: FileWish) -> FileWish:
        # Outside the steps, words that we cannot read may be a ban, so they excuse nothing.
        unread = wish.intent is Intent.UNCLEAR and wish.sentence.block not in owners
        return attrs.evolve(wish, wish="example" if unread else "mention")

    return [wish if wish.wish != "change" or stands(wish) else withdrawn(wish) for wish in wishes]


def _is_loose(wish: FileWish) -> bool:
    """Tell "remove `notes.txt`" in a title, which may mean that the program stops writing it."""
    is_bare = wish.sentence.block.kind == "heading" and "/" not in wish.name.written
    return is_bare and wish.intent is Intent.OBJECT and "DP" in cues(wish.sentence.masked)


def _wish(
    sentence: Sentence, name: PathName, intent: Intent, topic: Topic | None, index: PathIndex
) -> tuple[Wish, Certainty]:
    said = intent in (Intent.BAN, Intent.PARTIAL_BAN) and topic is not Topic.NOT_PLANNED
    if said or (topic is Topic.BANS and intent in _ASKING):
        return "leave", Certainty(intent in (Intent.BAN, Intent.SUBJECT, Intent.OBJECT))
    if intent is Intent.EXAMPLE or topic in (Topic.EXAMPLES, Topic.BANS, Topic.NOT_PLANNED):
        return "example", Certainty.IMPLIED
    if intent is Intent.OPTIONAL or topic is Topic.OPTIONS:
        return "optional", Certainty.IMPLIED
    if intent is Intent.MENTION or topic in (Topic.CHECKS, Topic.BACKGROUND):
        return "mention", Certainty.IMPLIED
    certainty = Certainty(intent in (Intent.OBJECT, Intent.PLACE))
    if topic is Topic.FILES and intent in (Intent.SUBJECT, Intent.OBJECT):
        certainty = Certainty.LISTED
    if _is_doubtful(sentence, name, intent, certainty, index):
        return "optional" if certainty else "mention", certainty
    return "change", certainty


def _is_doubtful(
    sentence: Sentence, name: PathName, intent: Intent, certainty: Certainty, index: PathIndex
) -> bool:
    """Tell a name that may be no file to change, such as one that the product writes."""
    if needs_no_work(name, sentence, index):
        return True
    wide = name.is_folder or name.is_glob
    at_home = bool(name.paths) or not index.known or index.has_folder_for(name.written)
    if wide:
        letters = cues(sentence.masked)
        moved_there = intent is Intent.PLACE and letters.count("P") == 1 and "D" in letters
        # "Update `fixtures/` (those with the old key, if any)" may come to no file at all.
        hedged = bool(re.search(r"P\([^)]*O", letters))
        return not certainty or not at_home or moved_there or hedged
    if len(name.paths) > _MOST_NAMESAKES:
        return intent is not Intent.OBJECT and certainty is not Certainty.LISTED
    if at_home or "/" not in name.written:
        return False
    return intent is not Intent.OBJECT and (name.written[0] == "." or sentence.block.kind == "code")
