"""Where a plan stands, from its first draft to its accepted build. Every front end asks here.

A stage is worked out from the verdicts and the builds, so nobody can set it. A project's own state
is a word that anyone may set, and so it is shown only until there is a stage to show.
"""

from typing import Literal, NamedTuple, Protocol, Self, TypeAlias

from consensus_core.rules.plans.plans import Plan
from consensus_core.rules.plans.threads import Thread

Stage: TypeAlias = Literal[
    "draft",
    "in-review",
    "sent-back",
    "approved",
    "changed",
    "went-ahead",
    "building",
    "flagged",
    "built",
]
# The stages in which there is a build of the text.
WITH_BUILD: tuple[Stage, ...] = ("building", "flagged", "built")
Tone: TypeAlias = Literal["", "accent", "good", "warning"]


class Label(NamedTuple):
    """A stage as people read it."""

    text: str
    tone: Tone = ""


_LABELS: dict[Stage, Label] = {
    "draft": Label("Draft"),
    "in-review": Label("In review", "accent"),
    "sent-back": Label("Sent back"),
    "approved": Label("Approved", "good"),
    "changed": Label("Changed since approval", "warning"),
    "went-ahead": Label("Went ahead without approval", "warning"),
    "building": Label("Building", "accent"),
    "flagged": Label("Build has open flags", "warning"),
    "built": Label("Built", "good"),
}
_RESERVED = {each.text.casefold() for each in _LABELS.values()}


class Staged(Protocol):
    """A plan's summary, or its node in a tree."""

    @property
    def stage(self) -> Stage | None:
        """Where it stands. A document stands nowhere."""

    @property
    def state(self) -> str | None:
        """Its state in its project."""


class LatestBuild(NamedTuple):
    """All that a stage needs of a build. For a set, `revision` is the set's."""

    revision: int
    accepted: bool
    flags: int

    @classmethod
    def of(cls, log: Thread) -> Self | None:
        """Sum up a thread, if it is a build log."""
        return cls(log.build.revision, bool(log.resolved), log.build.flags) if log.build else None


def of(plan: Plan, build: LatestBuild | None = None) -> Stage | None:
    """Say where a plan stands. A build counts only if it is of the text as that is now."""
    if plan.kind == "document":
        return None
    if unsettled := _unsettled(plan):
        return unsettled
    # Ticking boxes makes revisions, and an approval holds across them.
    if build is None or build.revision < (plan.sign_off or plan).revision:
        return "approved" if plan.sign_off else "draft"
    if not build.accepted:
        return "building"
    return "flagged" if build.flags else "built"


def depends_on_build(plan: Plan) -> bool:
    """Tell whether a build could change a plan's stage, and so is worth loading."""
    return plan.kind == "plan" and not _unsettled(plan)


def label(plan: Staged) -> Label | None:
    """Name where a plan stands. A draft goes by its state, unless that would pass for a stage."""
    if plan.stage in ("draft", None) and plan.state and is_own_word(plan.state):
        return Label(plan.state)
    return _LABELS[plan.stage] if plan.stage else None


def is_own_word(state: str | None) -> bool:
    """Tell whether a project's state could not be taken for a stage."""
    return bool(state and state.casefold() not in _RESERVED)


def _unsettled(plan: Plan) -> Stage | None:
    if plan.review:
        return "in-review"
    if plan.is_built_unapproved:
        return "went-ahead"
    if plan.is_unsettled:
        return "changed" if plan.was_approved else "sent-back"
    return None
