"""A plan or document, its revisions, and the verdicts on them."""

from datetime import datetime
from typing import Literal, Self, TypeAlias

import attrs

from consensus_core.rules.errors import Conflict
from consensus_core.rules.plans import ticks
from consensus_core.rules.plans.addresses import Origin
from consensus_core.rules.plans.field_changes import FieldChanges, recorded
from consensus_core.rules.plans.pictures import Picture
from consensus_core.rules.plans.ticks import Progress
from consensus_core.rules.plans.working_copies import WorkingCopy
from consensus_core.rules.stamps import Stamp
from consensus_core.rules.text.source import Source
from consensus_core.rules.text.visible import Span, Visible
from consensus_core.rules.values import recast
from consensus_core.rules.wire import HIDDEN, SPARSE

PlanKind: TypeAlias = Literal["plan", "document"]
Reason: TypeAlias = Literal["create", "edit", "apply", "merge", "import"]
Verdict: TypeAlias = Literal["approve", "revise"]
# How an agent runs a build: it asks before each edit, or it edits files without asking.
BuildMode: TypeAlias = Literal["ask", "accept-edits"]


@attrs.frozen
class Lines:
    """Lines of markdown, counted from 1, the last included."""

    first: int
    last: int

    @classmethod
    def of(cls, span: Span) -> Self:
        """Count a half-open span of lines as an editor does."""
        return cls(span.start + 1, span.end)

    def overlaps(self, span: Span) -> bool:
        """Tell whether these lines share one with a half-open span."""
        return span.overlaps(Span(self.first - 1, self.last))


@attrs.frozen
class Region:
    """Characters of the markdown before and after a revision, with LF endings and no BOM."""

    old_start: int
    old_end: int
    new_start: int
    new_end: int

    def holds(self, old: Span, new: Span) -> bool:
        """Tell whether a change lies inside. A side that is empty may stand anywhere."""
        sides = ((old, self.old_start, self.old_end), (new, self.new_start, self.new_end))
        return all(
            s.start == s.end or (start <= s.start and s.end <= end) for s, start, end in sides
        )


@attrs.frozen(kw_only=True)
class Credit:
    """What a revision changed for a thread, and what it changed beside the thread's passage."""

    asked: tuple[Region, ...] = attrs.field(default=(), metadata=SPARSE)
    beside: tuple[Region, ...] = attrs.field(default=(), metadata=SPARSE)


@attrs.frozen(kw_only=True)
class Cause:
    """A thread that a revision bears on, and where its passage stood before and after."""

    thread: str
    old_lines: Lines | None = None
    new_lines: Lines | None = None
    # A revision from 0.1.0 has none, and all that changed on the lines counts as asked for.
    credit: Credit | None = attrs.field(default=None, metadata=SPARSE)


@attrs.frozen(kw_only=True)
class SetFile:
    """A file of a set: its plan, its path from the set's folder, and its pinned revision."""

    id: str
    path: str
    revision: int
    progress: Progress | None = attrs.field(default=None, metadata=SPARSE)
    removed: bool = attrs.field(default=False, metadata=SPARSE)


@attrs.frozen(kw_only=True)
class Revision(Stamp):
    """One version of the text. Lists of revisions leave the text out."""

    id: str
    parent: str | None = None
    merged: str | None = attrs.field(default=None, metadata=SPARSE)
    revision: int
    reason: Reason
    thread: str | None = attrs.field(default=None, metadata=SPARSE)
    note: str | None = attrs.field(default=None, metadata=SPARSE)
    causes: tuple[Cause, ...] = attrs.field(default=(), metadata=SPARSE)
    # Whether a person brought back the whole text of an earlier revision.
    restores: bool = attrs.field(default=False, metadata=SPARSE)
    origin: Origin | None = attrs.field(default=None, metadata=SPARSE)
    pictures: tuple[Picture, ...] = attrs.field(default=(), metadata=SPARSE)
    # Only a set's lead has files.
    files: tuple[SetFile, ...] = attrs.field(default=(), metadata=SPARSE)
    # Whether it has boxes and followed an approval, so that ticking them was progress.
    may_tick: bool = attrs.field(default=False, metadata=SPARSE)


@attrs.frozen(kw_only=True)
class RevisionText(Revision):
    """A revision with its markdown."""

    text: str = attrs.field(repr=False)


@attrs.frozen(kw_only=True)
class SignOff(Stamp):
    """A verdict on one revision. `anyway` lists the unapplied threads that it passed over."""

    verdict: Verdict
    revision: int
    note: str = ""
    current: bool = True
    anyway: tuple[str, ...] = attrs.field(default=(), metadata=SPARSE)
    # An approval that left the plan waiting for someone else's.
    partial: bool = attrs.field(default=False, metadata=SPARSE)
    mode: BuildMode | None = attrs.field(default=None, metadata=SPARSE)


@attrs.frozen(kw_only=True)
class Review(Stamp):
    """A submission that has no verdict yet."""

    revision: int
    # The ways to run the build that the waiting agent lets an approval choose from.
    modes: tuple[BuildMode, ...] = attrs.field(default=(), metadata=SPARSE)


@attrs.frozen(kw_only=True)
class GoAhead(Stamp):
    """An agent started to build a revision that was not approved. This is not a verdict.

    It stops being `current` at the next request for a review, or the next verdict.
    """

    revision: int
    current: bool = True


@attrs.frozen(kw_only=True)
class Plan:
    """A plan, or a document: a text with revisions but no state and no threads."""

    id: str
    title: str
    kind: PlanKind
    state: str | None
    created: datetime
    updated: datetime
    revision: int
    head: str
    project: str
    archived: bool = attrs.field(default=False, metadata=SPARSE)
    trashed: bool = attrs.field(default=False, metadata=HIDDEN, repr=False)
    submitted: Stamp | None = attrs.field(default=None, metadata=HIDDEN, repr=False)
    review: Review | None = None
    # The account ids of those who were asked by name to review.
    asked: tuple[str, ...] = attrs.field(default=(), metadata=HIDDEN, repr=False)
    # Who last asked for a review. A plan that is sent back goes to them, and to its submitter.
    requested: Stamp | None = attrs.field(default=None, metadata=HIDDEN, repr=False)
    # For each account, the revision that it has marked as reviewed since its last verdict.
    reviewed: tuple[Review, ...] = attrs.field(default=(), metadata=HIDDEN, repr=False)
    # The last verdict that settled a round.
    sign_off: SignOff | None = None
    earlier_sign_offs: tuple[SignOff, ...] = attrs.field(default=(), metadata=HIDDEN, repr=False)
    went_ahead: GoAhead | None = attrs.field(default=None, metadata=SPARSE)
    origin: Origin | None = attrs.field(default=None, metadata=SPARSE)
    working_copy: WorkingCopy | None = attrs.field(default=None, metadata=SPARSE)
    title_changes: FieldChanges = attrs.field(default=(), metadata=HIDDEN, repr=False)
    state_changes: FieldChanges = attrs.field(default=(), metadata=HIDDEN, repr=False)
    # These three are those of the current revision.
    pictures: tuple[Picture, ...] = attrs.field(default=(), metadata=SPARSE)
    files: tuple[SetFile, ...] = attrs.field(default=(), metadata=SPARSE)
    progress: Progress | None = attrs.field(default=None, metadata=SPARSE)

    @property
    def was_approved(self) -> bool:
        """Whether its last verdict is an approval, even one that is no longer current."""
        return bool(self.sign_off and self.sign_off.verdict == "approve")

    @property
    def is_built_unapproved(self) -> bool:
        """Whether its latest round ended with the agent going ahead, and not with a verdict."""
        return bool(self.went_ahead and self.went_ahead.current)

    def file(self, plan_id: str) -> SetFile | None:
        """Find one of a set's files."""
        return next((each for each in self.files if each.id == plan_id), None)

    @property
    def sign_offs(self) -> tuple[SignOff, ...]:
        """Every verdict, oldest first."""
        latest = [self.sign_off] if self.sign_off else []
        return tuple(sorted([*self.earlier_sign_offs, *latest], key=lambda verdict: verdict.at))

    @property
    def is_unsettled(self) -> bool:
        """Whether it was sent back or changed after approval, and no review is asked for."""
        verdict = None if self.review or self.is_built_unapproved else self.sign_off
        return bool(verdict and (verdict.verdict == "revise" or not verdict.current))

    @property
    def is_sent_back(self) -> bool:
        """Whether it waits for its authors' next round."""
        return self.is_unsettled and not self.was_approved

    def with_sign_offs(self, *verdicts: SignOff) -> Self:
        """Set every verdict, oldest first. Only the last that is not partial can be current."""
        latest = next((verdict for verdict in reversed(verdicts) if not verdict.partial), None)
        others = tuple(attrs.evolve(v, current=False) for v in verdicts if v is not latest)
        return attrs.evolve(self, sign_off=latest, earlier_sign_offs=others)


def first_revision(revision_id: str, text: str, stamp: Stamp) -> RevisionText:
    """Make the revision that a plan starts with."""
    return recast(stamp, RevisionText, id=revision_id, revision=1, reason="create", text=text)


def create(plan_id: str, title: str, state: str | None, project: str, first: Revision) -> Plan:
    """Make a plan; or with no state, a document."""
    return Plan(
        id=plan_id,
        title=title,
        kind="document" if state is None else "plan",
        state=state,
        created=first.at,
        updated=first.at,
        revision=first.revision,
        head=first.id,
        project=project,
    )


def at_head(plan: Plan, head: RevisionText, document: Visible) -> Plan:
    """Give a plan the pictures, the files and the progress of its current revision."""
    of_files = ticks.total(each.progress for each in head.files if not each.removed)
    progress = of_files or ticks.progress(Source(head.text, document))
    return attrs.evolve(plan, pictures=head.pictures, files=head.files, progress=progress)


def with_title(plan: Plan, title: str, now: datetime) -> Plan:
    """Retitle a plan, and record that for merges."""
    changes = recorded(plan.title_changes, plan.title, title, now)
    return attrs.evolve(plan, title=title, title_changes=changes, updated=now)


def with_state(plan: Plan, state: str, now: datetime) -> Plan:
    """Put a plan in a state, and record that for merges."""
    changes = recorded(plan.state_changes, plan.state or state, state, now)
    return attrs.evolve(plan, state=state, state_changes=changes, updated=now)


def outdated(plan: Plan) -> Plan:
    """Note that a plan is no longer what its last verdict was given on."""
    verdict = plan.sign_off and attrs.evolve(plan.sign_off, current=False)
    return attrs.evolve(plan, sign_off=verdict)


def with_pictures(plan: Plan, pictures: tuple[Picture, ...]) -> Plan:
    """Set the pictures of a plan's next revision. A verdict on others is no longer current."""
    return plan if pictures == plan.pictures else attrs.evolve(outdated(plan), pictures=pictures)


def only_progress(judged: Plan, old: RevisionText, new: RevisionText) -> bool:
    """Tell whether a plan's verdict holds across a change to it, or to one of its files.

    It holds if nothing differs, and an approval also holds if only ticks differ.
    """
    return old.pictures == new.pictures and (
        old.text == new.text
        or (judged.was_approved and ticks.same_but_for_ticks(Source(old.text), Source(new.text)))
    )


def check_writable(plan: Plan) -> None:
    """Refuse an archived plan."""
    if plan.archived:
        raise Conflict("the plan is archived, and can only be read; restore it to change it")


def check_is_plan(plan: Plan, lacks: str) -> None:
    """Refuse a document, which `lacks` what was asked for."""
    if plan.kind == "document":
        raise Conflict(f"a document has no {lacks}; only a plan does")


def stale(plan: Plan, revision: int | None, again: str, **extra: object) -> Conflict:
    """Word the refusal of something that was not made from the current revision."""
    if revision is None:
        extra["problems"] = ["Revision must be the number of the revision that you read"]
    since = "?" if revision is None else revision
    message = f"the text changed since revision {since}; reload and {again} again"
    return Conflict(message, plain=None, revision=plan.revision, **extra)
