"""What has been said in a council so far, and what of it may be shown to whom."""

import re
from collections.abc import Iterable
from functools import lru_cache

from consensus_core.rules.councils import stances
from consensus_core.rules.councils.councils import (
    REPEATS,
    Council,
    Phase,
    Seat,
    Source,
    Speech,
    key_of,
)
from consensus_core.rules.councils.stances import Stance
from consensus_core.rules.runs.conversation import clipped

_MASK = "[name]"
# A shorter name would be masked inside ordinary text.
_SHORTEST_NAME = 3
# Each stage works out the stages before it again, and so reads the same speeches many times.
_read_stance = lru_cache(maxsize=128)(stances.read)


class Record:
    """A council, the plan or thread that it is about, and its speeches."""

    def __init__(self, council: Council, brief: str, speeches: Iterable[Speech]) -> None:
        self.council, self.brief = council, brief
        self.speeches = {speech.key: speech for speech in speeches}

    def speech(self, phase: Phase, seat: Seat, loop: int = 0) -> Speech | None:
        """Find a speech."""
        return self.speeches.get(key_of(phase, seat.id, loop))

    def text(self, phase: Phase, seat: Seat, loop: int = 0) -> str:
        """Give what was said, if anything was."""
        return found.text if (found := self.speech(phase, seat, loop)) else ""

    def failure(self, seat: Seat) -> str | None:
        """Say why a member has dropped out. It can go on without a search, or a first stance."""
        spared = self.speech("repeat", seat, REPEATS["blind"])
        own = (s for s in self.speeches.values() if s.member == seat.id and s.phase != "sources")
        return next((speech.error for speech in own if speech.error and speech != spared), None)

    @property
    def present(self) -> list[Seat]:
        """The members who have not dropped out."""
        return [seat for seat in self.council.members if not self.failure(seat)]

    def stance(self, phase: Phase, seat: Seat) -> Stance | None:
        """Read a member's stance in a phase: from its second try, if it was asked again."""
        again = self.text("repeat", seat, REPEATS[phase]) if phase in REPEATS else ""
        return _read_stance(again or self.text(phase, seat), self.council.options)

    def vote(self, seat: Seat) -> Stance | None:
        """Read a member's last stance."""
        return self.stance("final", seat)

    def sources(self, seat: Seat) -> list[Source]:
        """List what a member's searches found."""
        own = (speech for speech in self.speeches.values() if speech.member == seat.id)
        return sorted({each for speech in own for each in speech.sources}, key=lambda s: s.id)

    def quoted(self, phase: Phase, seat: Seat) -> str:
        """Give a speech, cut to its share of a prompt. Its end stays, since the stance is there."""
        text, share = self.text(phase, seat), self.council.share
        if (start := clipped(text, share)) == text:
            return text
        return f"{start[: len(start) * 3 // 4]} […] {text[-(len(start) // 4) :]}"

    def unsigned(self, phase: Phase, seat: Seat) -> str:
        """Give a speech with nothing left in it that names its author, or the author's model."""
        return masked(self.quoted(phase, seat), seat)


def masked(text: str, author: Seat) -> str:
    """Take an author's names out of a text. A part of a name counts only with its capital."""
    whole = (author.name, author.persona or "", author.model, author.provider)
    family = re.match(r"[A-Za-z]*", author.model.rpartition("/")[2])
    names = [
        f"(?i:{re.escape(each)})"
        for each in (*whole, family[0] if family else "")
        if _telling(each)
    ]
    parts = [part for part in author.name.split() if _telling(part)]
    names += [re.escape(each) for part in parts for each in (part, part.upper())]
    longest_first = "|".join(sorted(names, key=len, reverse=True))
    return (
        re.sub(rf"(?<![A-Za-z0-9])(?:{longest_first})(?![A-Za-z0-9])", _MASK, text)
        if names
        else text
    )


def _telling(name: str) -> bool:
    return len(name) >= _SHORTEST_NAME or not name.isascii()
