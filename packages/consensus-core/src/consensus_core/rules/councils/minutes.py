"""A council's speeches, arranged for a person to read."""

from collections.abc import Mapping, Sequence
from typing import NamedTuple

import attrs

from consensus_core.rules.councils import citations, concerns, stances, verdicts
from consensus_core.rules.councils.councils import (
    PHASE_TITLES,
    REPEATS,
    Council,
    Seat,
    Speech,
    Tone,
)
from consensus_core.rules.councils.stances import ABSTAIN, Stance
from consensus_core.rules.text.visible import visible

_GIST = 200
_TAGS = {
    stances.tag(keyword): title
    for keyword, title in {
        "objection": "Objection",
        "new": "New point",
        "my error": "My error",
        "search": "Searches for",
    }.items()
}


class Remark(NamedTuple):
    """A speech with its author's seat, and its words apart from the stance that ends them."""

    seat: Seat
    speech: Speech
    words: str
    stance: Stance | None

    @property
    def gist(self) -> str:
        """The start of its words, on one line and with no markup."""
        return " ".join(visible(self.words[:_GIST]).text.split()) + "…" * (len(self.words) > _GIST)

    @property
    def position(self) -> str:
        """Where it leaves its author, in a few words; or nothing, if it does not say."""
        if self.speech.error:
            return "failed"
        if self.speech.phase == "sources":
            return f"found {len(self.speech.sources)}"
        if not (held := self.stance):
            return "could not be read" if self.speech.phase == "repeat" else ""
        vote = "abstains" if held.label == ABSTAIN else f"{held.label} ({held.confidence})"
        return vote + ", a dealbreaker" * held.dealbreaker

    @property
    def tone(self) -> Tone:
        """How its position looks."""
        if self.speech.error or (self.speech.phase == "repeat" and not self.stance):
            return "bad"
        return "warning" if self.stance and self.stance.dealbreaker else "accent"


def remark(council: Council, speech: Speech) -> Remark:
    """Read one speech."""
    stance = stances.read(speech.text, council.options)
    words = stances.without_stance(speech.text) if stance else speech.text
    return Remark(council.seat(speech.member), speech, speech.error or _laid_out(words), stance)


def title(speech: Speech) -> str:
    """Name the round that a speech belongs to."""
    if speech.phase == "repeat" and speech.loop == REPEATS["blind"]:
        return "Asked again for a first position"
    return PHASE_TITLES[speech.phase] + f", loop {speech.loop + 1}" * (speech.loop > 0)


def rounds(council: Council, speeches: Sequence[Speech]) -> dict[str, list[Remark]]:
    """Give the members' remarks by the title of their round, each round in the order of seating."""
    found: dict[str, list[Remark]] = {}
    numbers = citations.numbers(speeches)
    for speech in (each for each in speeches if each.phase != "verdict"):
        found.setdefault(title(speech), []).append(remark(council, _numbered(speech, numbers)))
    for remarks in found.values():
        remarks.sort(key=lambda each: council.members.index(each.seat))
    return found


def _numbered(speech: Speech, numbers: Mapping[str, str]) -> Speech:
    sources = tuple(attrs.evolve(each, id=numbers[each.id]) for each in speech.sources)
    return attrs.evolve(speech, text=citations.numbered(speech.text, numbers), sources=sources)


def _laid_out(text: str) -> str:
    """Turn the lines that a member writes for code to read into paragraphs and a list."""
    listed, words = (
        "\n".join(map(verdicts.concern_line, concerns.read(text))),
        concerns.without(text),
    )
    for tag, heading in _TAGS.items():
        words = tag.sub(rf"\n**{heading}:** \1\n", words)
    return "\n\n".join(filter(None, (words.strip(), listed and f"Concerns:\n\n{listed}")))
