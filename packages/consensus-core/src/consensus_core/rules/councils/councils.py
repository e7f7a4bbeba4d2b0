"""A council that was convened, and all that was said in it. The rest is worked out from these."""

import re
from datetime import datetime
from typing import Literal, TypeAlias

import attrs

from consensus_core.rules.councils.groups import Mode, Research
from consensus_core.rules.wire import HIDDEN, SPARSE, Camel

Phase: TypeAlias = Literal[
    "research", "sources", "restate", "blind", "cross", "check", "final", "repeat", "verdict"
]
CouncilStatus: TypeAlias = Literal["running", "done", "failed", "stopped"]
# How a vote ended, or in a mode with no vote, that the chairman answered.
Outcome: TypeAlias = Literal["carried", "unsure", "split", "short", "answered"]
Tone: TypeAlias = Literal["accent", "good", "warning", "bad", "muted"]

CHAIRMAN = "chairman"
# A second asking is a speech of the phase "repeat". Its loop says which round it is about.
REPEATS: dict[Phase, int] = {"final": 0, "blind": 1}
PHASE_TITLES: dict[Phase, str] = {
    "research": "Research",
    "sources": "Sources",
    "restate": "Restating the question",
    "blind": "First round, blind",
    "cross": "Cross-examination",
    "check": "Sent back",
    "final": "Last word",
    "repeat": "Asked again",
    "verdict": "The chairman",
}

_STANDINGS: dict[Outcome | CouncilStatus, tuple[str, Tone]] = {
    "carried": ("Carried", "good"),
    "unsure": ("Agreed, but unsure", "accent"),
    "split": ("Split", "warning"),
    "short": ("Too few votes", "bad"),
    "answered": ("Answered", "good"),
    "done": ("No verdict", "bad"),
    "failed": ("Failed", "bad"),
    "stopped": ("Stopped", "muted"),
}


@attrs.frozen(kw_only=True)
class Seat(Camel):
    """A member, or the chairman. Until names are restored, the others know only its `letter`."""

    id: str
    name: str
    persona: str | None = None
    provider: str
    model: str
    weight: float = 1
    letter: str = ""
    research: Research | None = None
    connection: str = attrs.field(default="", metadata=HIDDEN, repr=False)
    system: str = attrs.field(default="", metadata=HIDDEN, repr=False)


@attrs.frozen(kw_only=True)
class Calls(Camel):
    """How many calls of a model it takes: if no member fails or is asked again, and at worst."""

    least: int
    most: int

    @property
    def said(self) -> str:
        """It, in words."""
        return f"{self.least}{f' to {self.most}' * (self.most > self.least)} calls"


@attrs.frozen(kw_only=True)
class Council(Camel):
    """One sitting. `step` grows at each checkpoint, and `posted` lists the threads it wrote in.

    Once it is done, it has an `outcome`, and `answer` is the option that was carried or agreed on.
    `repeated` lists the threads that had raised some of its concerns already. With an `error`, a
    council that is done lost its chairman, or could not post.
    """

    id: str
    question: str
    options: tuple[str, ...] = ()
    mode: Mode
    group: str | None = None
    members: tuple[Seat, ...]
    chairman: Seat
    project: str | None = None
    plan: str | None = None
    thread: str | None = None
    by: str
    calls: Calls
    token_budget: int
    timeout: int
    status: CouncilStatus = "running"
    phase: Phase | None = None
    step: int = 0
    tokens: int = 0
    # While a member waits to ask its provider again: until when, and why.
    waiting_until: datetime | None = attrs.field(default=None, metadata=SPARSE)
    waiting_reason: str | None = attrs.field(default=None, metadata=SPARSE)
    started: datetime
    ended: datetime | None = None
    error: str | None = None
    posted: tuple[str, ...] = ()
    repeated: tuple[str, ...] = ()
    outcome: Outcome | None = None
    answer: str | None = None
    account: str = attrs.field(default="", metadata=HIDDEN, repr=False)
    # The most tokens that any one text may take when it is quoted to another member.
    share: int = attrs.field(default=0, metadata=HIDDEN, repr=False)

    @property
    def is_over(self) -> bool:
        """Whether it has ended, in any way."""
        return self.status != "running"

    @property
    def audience(self) -> str:
        """Who may see it: its project's readers, or with no project, the account that asked."""
        return self.project or self.account

    @property
    def votes(self) -> bool:
        """Whether its mode ends in a vote."""
        return self.mode in ("council", "quick")

    @property
    def reviews_plan(self) -> bool:
        """Whether it is about a whole plan, and so leaves its concerns there as threads."""
        return self.plan is not None and self.thread is None

    @property
    def standing(self) -> str:
        """The round that it is in, or how it ended."""
        if not self.is_over:
            return "Waiting" if self.waiting_until else PHASE_TITLES[self.phase or "blind"]
        return _STANDINGS[self.outcome or self.status][0]

    @property
    def result(self) -> str:
        """Its standing, with the answer that was carried or agreed on."""
        return f"{self.standing}: {self.answer}" if self.answer else self.standing

    @property
    def tone(self) -> Tone:
        """How its standing looks. A council in which something failed never looks good."""
        tone = _STANDINGS[self.outcome or self.status][1] if self.is_over else "accent"
        return "bad" if self.error and self.status == "done" else tone

    @property
    def posts(self) -> str:
        """What a review left on its plan, in words; or nothing, for any other council."""
        if not (self.reviews_plan and self.status == "done"):
            return ""
        opened = len({*self.posted} - {*self.repeated})
        known = f", {len(self.repeated)} raised before" if self.repeated else ""
        return f"{opened} thread{'s' * (opened != 1)} opened{known}"

    def seat(self, seat_id: str) -> Seat:
        """Find a member, or the chairman."""
        return next(each for each in (*self.members, self.chairman) if each.id == seat_id)


@attrs.frozen(kw_only=True)
class Source(Camel):
    """Something that a search found. A member cites it by its id in square brackets."""

    id: str
    title: str
    url: str
    excerpt: str

    @property
    def is_plan(self) -> bool:
        """Whether it is one of our plans or documents, whose address is not for reading."""
        return bool(re.fullmatch(r"/plans/[\w-]+", self.url))


@attrs.frozen(kw_only=True)
class Speech(Camel):
    """One member's answer in one phase, or what its search found; or why there is none."""

    phase: Phase
    member: str
    # Which loop of research it is, or which second asking.
    loop: int = attrs.field(default=0, metadata=SPARSE)
    text: str = ""
    sources: tuple[Source, ...] = attrs.field(default=(), metadata=SPARSE)
    error: str | None = None
    tokens: int = 0

    @property
    def key(self) -> str:
        """What it is the answer to. A council has at most one for each key."""
        return key_of(self.phase, self.member, self.loop)


def key_of(phase: Phase, member: str, loop: int = 0) -> str:
    """Name a place for a speech."""
    return f"{phase} {member} {loop}"
