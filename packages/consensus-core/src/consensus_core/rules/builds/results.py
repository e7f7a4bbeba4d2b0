"""What the check of a build finds. Evidence from the diff is kept apart from the agent's claims."""

from typing import Literal, TypeAlias

import attrs

from consensus_core.rules.builds.diffs import FileStatus
from consensus_core.rules.plans.builds import Step
from consensus_core.rules.wire import SPARSE

FlagKind: TypeAlias = Literal["forbidden", "missing", "unseen", "unplanned"]
Evidence: TypeAlias = Literal["all", "some", "none", "no evidence"]
IncidentalReason: TypeAlias = Literal[
    "plan",
    "optional",
    "mentioned",
    "moved",
    "new folder",
    "test",
    "lock file",
    "generated",
    "release note",
]


@attrs.frozen(kw_only=True)
class BuildFlag:
    """One way in which a build departs from its plan.

    An "unseen" flag has a `value` and a `thread`, and any other has a `path`. The `key` depends
    only on the kind and the path or value, so it is the same in every round. The `quote` is the
    plan's markdown, from `line`. In a set, `file` is the path of the file that it quotes.
    A "missing" flag has a `status` if the build did change the file, but in the opposite way: it
    deleted a file that was to be changed, or kept one that was to be deleted.
    """

    kind: FlagKind
    key: str
    path: str | None = attrs.field(default=None, metadata=SPARSE)
    status: FileStatus | None = attrs.field(default=None, metadata=SPARSE)
    value: str | None = attrs.field(default=None, metadata=SPARSE)
    thread: str | None = attrs.field(default=None, metadata=SPARSE)
    quote: str = ""
    file: str | None = attrs.field(default=None, metadata=SPARSE)
    line: int | None = None
    step: int | None = None


@attrs.frozen
class StepFile:
    """A file that a step asks to change. It has no `status` if the build did not change it."""

    path: str
    status: FileStatus | None = None
    added: int = 0
    removed: int = 0


@attrs.frozen(kw_only=True)
class CheckedStep:
    """A step of the plan, with what the diff shows and what the agent claimed.

    `evidence` says how many of the step's files changed, not whether they changed rightly.
    `number` is the plan's own if its steps have distinct whole numbers, and else counts from 1.
    `label` is the number as written, such as "2.1". In a set, `file` is where it is written.
    """

    number: int
    label: str = attrs.field(default="", metadata=SPARSE)
    title: str
    file: str | None = attrs.field(default=None, metadata=SPARSE)
    line: int
    files: tuple[StepFile, ...] = ()
    evidence: Evidence
    claim: Step | None = None


@attrs.frozen
class IncidentalFile:
    """A changed file that no step asks for, and the reason why it is not flagged."""

    path: str
    reason: IncidentalReason
    quote: str = attrs.field(default="", metadata=SPARSE)


@attrs.frozen(kw_only=True)
class BuildCheck:
    """A build compared with its plan."""

    steps: tuple[CheckedStep, ...] = ()
    missing: tuple[BuildFlag, ...] = ()
    unplanned: tuple[BuildFlag, ...] = ()
    forbidden: tuple[BuildFlag, ...] = ()
    unseen: tuple[BuildFlag, ...] = ()
    incidental: tuple[IncidentalFile, ...] = ()
    unmatched_claims: tuple[Step, ...] = ()

    @property
    def flags(self) -> tuple[BuildFlag, ...]:
        """Every flag, gravest first."""
        return self.forbidden + self.missing + self.unseen + self.unplanned
