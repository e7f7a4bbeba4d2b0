"""What is left for one reviewer to do on a plan."""

from collections.abc import Sequence
from typing import NamedTuple, Self

from consensus_core.rules.plans.changes import Change
from consensus_core.rules.plans.views import ThreadView


class Remaining(NamedTuple):
    """The threads on a reviewer's turn, the changes to read, and the builds to look at."""

    threads: list[ThreadView]
    changes: list[Change]
    logs: list[ThreadView]

    @classmethod
    def of(cls, threads: Sequence[ThreadView], unreviewed: Sequence[Change], me: str) -> Self:
        """Count each thing once: a change that a thread asked for is read with that thread."""
        mine = [each for each in threads if each.waiting_on_me]
        accepted = (each for each in threads if each.applied and each.applied.speaker == me)
        read = {each.id for each in (*mine, *accepted)}
        logs = sorted((each for each in threads if each.build), key=lambda each: each.created)
        flagged = [t for t in logs[-1:] if t.build and t.build.flags and t.may_resolve]
        return cls(
            threads=[each for each in mine if not each.build],
            changes=[
                each
                for each in unreviewed
                if each.unasked or (each.standing == "asked" and read.isdisjoint(each.threads))
            ],
            logs=[each for each in logs if each.waiting_on_me or each in flagged],
        )

    @property
    def total(self) -> int:
        """How many things there are to go to."""
        return len(self.threads) + len(self.changes) + len(self.logs)

    @property
    def flags(self) -> int:
        """How many flags are open in the builds."""
        return sum(each.build.flags for each in self.logs if each.build)

    def has(self, item: ThreadView | Change) -> bool:
        """Tell whether a thread or a change is one of them. Ids repeat across a set's files."""
        return any(each is item for kind in self for each in kind)
