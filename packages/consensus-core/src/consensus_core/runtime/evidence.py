"""The evidence that only the caller's own worktree has: a diff, or where a line came from."""

from collections.abc import Mapping, Sequence
from contextlib import suppress
from pathlib import Path
from typing import TYPE_CHECKING

import attrs

from consensus_core.answers import CodeReasons
from consensus_core.client.client import Client
from consensus_core.rules.builds.descriptions import WorkCheck, work_check
from consensus_core.rules.builds.origins import CodeOrigin, read_place
from consensus_core.rules.builds.snapshots import BuildRange, Snapshot
from consensus_core.rules.errors import Forbidden, Invalid, NotFound, Unavailable
from consensus_core.rules.plans.builds import check_commits
from consensus_core.rules.wire import Json, from_wire, to_wire

if TYPE_CHECKING:
    from consensus_core.adapters.git.repository import Repository


@attrs.frozen
class EvidenceSource:
    """A worktree, by its top, its git folder, and the folder that file names start from."""

    top: Path
    git_folder: Path
    folder: Path

    def snapshot(self, wanted: BuildRange, *, listed: bool = True) -> Snapshot:
        """Take a diff of the whole worktree."""
        from consensus_core.adapters.git import mends, snapshots

        check_commits(wanted.commits)
        if wanted.last_round:
            return mends.take(self._repository(self.top), wanted)
        return snapshots.take(self._repository(self.top), wanted, listed=listed)

    def check(
        self, plan: str | Mapping[str, str], commits: str | None, files: Sequence[Path]
    ) -> WorkCheck:
        """Check it against the markdown of a plan that is kept in some files."""
        from consensus_core.rules.builds.checking import check

        diff = self.snapshot(BuildRange(commits=commits), listed=False)
        inside = (each for each in map(Path.resolve, files) if each.is_relative_to(self.top))
        own = [each.relative_to(self.top).as_posix() for each in inside]
        return work_check(check(plan, diff.files, known=diff.known, plan_paths=own), diff)

    def origin(self, target: str) -> CodeOrigin | None:
        """Trace FILE:LINE or a commit."""
        from consensus_core.adapters.git import blame

        return blame.trace(self._repository(self.folder), target)

    def why(self, client: Client, target: str) -> CodeReasons:
        """Ask `why`. A line's commit is read whole only if its hash leads to no build."""
        from consensus_core.adapters.git import blame

        if (place := read_place(target)) is None:
            return client.why(target=target, origin=self.origin(target))
        repository = self._repository(self.folder)
        blamed = blame.blamed(repository, *place)
        found = client.why(target=target, origin=blamed.outline)
        if found.reasons:
            return found
        return client.why(target=target, origin=blame.with_changes(repository, blamed))

    def with_evidence(self, client: Client, operation: str, arguments: Json) -> Json:
        """Add to a call's arguments what the worktree knows. Bad ones are the call's to refuse."""
        commits, target = arguments.get("Commits") or None, arguments.get("Target")
        if operation == "why" and isinstance(target, str) and target.isprintable():
            return {**arguments, "Origin": to_wire(self.origin(target.strip()))}
        if operation == "check_build" and isinstance(commits, str | None):
            return {**arguments, "Snapshot": self._sent(BuildRange(commits=commits), listed=False)}
        if operation == "reply" and arguments.get("Thread"):
            with suppress(Forbidden, Invalid, NotFound):
                asked = {key: arguments.get(key) for key in ("Id", "Thread")}
                wanted = from_wire(client.call("build_range", asked), BuildRange)
                if wanted.last_round:
                    return {**arguments, "Snapshot": self._sent(wanted, listed=True)}
        if operation == "report_build":
            # An older server lacks this operation, and a run may not call it. Neither needs a diff.
            with suppress(Forbidden, Invalid, NotFound):
                asked = {key: arguments.get(key) for key in ("Id", "Revision", "Commits")}
                wanted = from_wire(client.call("build_range", asked), BuildRange)
                return {**arguments, "Snapshot": self._sent(wanted, listed=True)}
        return arguments

    def _sent(self, wanted: BuildRange, *, listed: bool) -> object:
        try:
            return to_wire(self.snapshot(wanted, listed=listed))
        except (NotFound, Unavailable) as failure:
            return to_wire(Snapshot(trouble=failure.message))

    def _repository(self, folder: Path) -> "Repository":
        from consensus_core.adapters.git.repository import Repository

        return Repository(self.top, self.git_folder, str(folder))
