"""What a build is checked against: a plan or a whole set, its threads, and its approval."""

import posixpath
from collections.abc import Iterator, Sequence
from datetime import datetime

import attrs

from consensus_core.kernel.call import Call
from consensus_core.rules.builds import discussion, rounds
from consensus_core.rules.builds.discussion import ThreadBrief
from consensus_core.rules.builds.rounds import BuildRound
from consensus_core.rules.plans import sets, ticks
from consensus_core.rules.plans.plans import Plan, SignOff
from consensus_core.rules.text.edits import Edit
from consensus_core.rules.text.source import Source
from consensus_core.services.plans import set_files
from consensus_core.services.plans.set_files import PlanText


@attrs.frozen
class Agreed:
    """A plan at a revision. For a set, `parts` has its list of files and then each file."""

    plan: Plan
    revision: int
    parts: tuple[PlanText, ...]
    approvals: tuple[SignOff, ...]

    @property
    def texts(self) -> tuple[tuple[str | None, str], ...]:
        """The markdown to follow: one text with no name, or each file's with its path."""
        return tuple((self.name_of(part), part.text) for part in self.parts[1:] or self.parts)

    @property
    def paths(self) -> tuple[str, ...]:
        """Where its own files and their pictures are, from the top of the repository."""
        return tuple(path for part in self.parts for path in _own_paths(part))

    @property
    def wordings(self) -> tuple[tuple[str, Edit], ...]:
        """The wording that threads put into it, each with its thread's id."""
        return tuple(w for x in self.parts for w in discussion.wordings(x.threads, x.revision))

    @property
    def decisions(self) -> list[ThreadBrief]:
        """The threads that had been applied to it."""
        return [
            ThreadBrief.of(thread, self.name_of(part))
            for part in self.parts
            for thread in discussion.settled(part.threads, part.revision)
        ]

    def name_of(self, part: PlanText) -> str | None:
        """Give the path by which a flag or a step names a part. Only a set's files have one."""
        return part.path if self.parts[1:] else None


def load(call: Call, plan: Plan, revision: int, set_revision: int | None = None) -> Agreed:
    """Load what a build of a revision is to follow. For a file of a set, that is the whole set.

    The set is taken at `set_revision`, or else at its latest revision that pins the file's.
    """
    lead = set_files.lead_of(call, plan)
    if lead and (pinning := set_revision or _pinning(call, lead, plan, revision)):
        plan, revision = lead, pinning
    parts = tuple(set_files.texts(call, plan, revision))
    return Agreed(plan, revision, parts, _approvals(call, plan, revision, parts))


def began(call: Call, plan: Plan, revision: int, last: BuildRound | None) -> datetime:
    """Tell when a build's work began: at the approval, or else when its revision was written."""
    if last:
        return last.since
    if approvals := load(call, plan, revision).approvals:
        return next(each.at for each in approvals if not each.partial)
    return set_files.revision(call, plan, revision).at


def _pinning(call: Call, lead: Plan, file: Plan, revision: int) -> int | None:
    for number in range(lead.revision, 0, -1):
        pins = sets.present(set_files.revision(call, lead, number).files)
        if any((pin.id, pin.revision) == (file.id, revision) for pin in pins):
            return number
    return None


def _approvals(
    call: Call, plan: Plan, revision: int, parts: Sequence[PlanText]
) -> tuple[SignOff, ...]:
    """List the approvals of a revision, or of the last one judged if only ticks have changed."""
    judged = max((x.revision for x in plan.sign_offs if x.revision <= revision), default=revision)
    if (own := rounds.approvals(plan, revision)) or not (earlier := rounds.approvals(plan, judged)):
        return own
    then = set_files.texts(call, plan, judged)
    if [(x.plan, x.pictures) for x in then] != [(x.plan, x.pictures) for x in parts]:
        return ()
    pairs = tuple((old.text, new.text) for old, new in zip(then, parts, strict=True))
    return earlier if call.compute(_differ_only_in_ticks, pairs) else ()


def _differ_only_in_ticks(pairs: Sequence[tuple[str, str]]) -> bool:
    return all(ticks.same_but_for_ticks(Source(old), Source(new)) for old, new in pairs)


def _own_paths(part: PlanText) -> Iterator[str]:
    if part.path:
        yield part.path
        for picture in part.pictures:
            yield posixpath.normpath(posixpath.join(posixpath.dirname(part.path), picture.path))
