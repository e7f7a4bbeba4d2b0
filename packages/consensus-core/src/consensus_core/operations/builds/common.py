"""The arguments and answers that the operations on builds share."""

from typing import Annotated, TypeAlias

import attrs

from consensus_core.kernel.operation import About
from consensus_core.operations.common import ThreadAnswer
from consensus_core.rules.builds import rounds
from consensus_core.rules.builds.results import BuildFlag, CheckedStep, IncidentalFile
from consensus_core.rules.builds.rounds import BuildRound, BuildWarning, DiffSource, DismissedFlag
from consensus_core.rules.builds.snapshots import Snapshot
from consensus_core.rules.plans.builds import Step
from consensus_core.rules.plans.views import ThreadView
from consensus_core.rules.values import recast

Commits: TypeAlias = Annotated[str | None, About("a commit or a range, such as 1a2b3c4..5d6e7f8")]
LogId: TypeAlias = Annotated[str | None, About("the build log's id; by default the plan's latest")]
SentDiff: TypeAlias = Annotated[
    Snapshot | None, About("the diff from your own worktree, as `Checkout` takes it", offered=False)
]


@attrs.frozen(kw_only=True)
class BuildReported(ThreadAnswer):
    """A build log, and our check of one round of it against the plan.

    `source` says who took the diff. The four lists of flags leave out those in `dismissed`.
    `incidental` lists the changed files that no step asks for and that are not flagged.
    """

    round: int
    source: DiffSource
    warnings: tuple[BuildWarning, ...]
    steps: tuple[CheckedStep, ...]
    missing: tuple[BuildFlag, ...]
    unplanned: tuple[BuildFlag, ...]
    forbidden: tuple[BuildFlag, ...]
    unseen: tuple[BuildFlag, ...]
    incidental: tuple[IncidentalFile, ...]
    unmatched_claims: tuple[Step, ...]
    dismissed: tuple[DismissedFlag, ...]

    @property
    def flags(self) -> tuple[BuildFlag, ...]:
        """Every open flag, gravest first."""
        return self.forbidden + self.missing + self.unseen + self.unplanned


def reported(log: ThreadView, built: BuildRound) -> BuildReported:
    """Show a round's check."""
    dismissed = {each.key: each for each in log.build.dismissed} if log.build else {}
    return recast(
        rounds.still_open(built.check, dismissed.values()),
        BuildReported,
        thread=log,
        round=built.number,
        source=built.source,
        warnings=built.warnings,
        dismissed=tuple(
            recast(dismissed[flag.key], DismissedFlag, flag=flag)
            for flag in built.check.flags
            if flag.key in dismissed
        ),
    )
