"""What is stored of runs and councils."""

from collections.abc import Collection, Mapping, Sequence
from typing import Protocol

from consensus_core.rules.councils.councils import Council, Speech
from consensus_core.rules.councils.groups import Group
from consensus_core.rules.councils.personas import Persona
from consensus_core.rules.runs.commits import RunChanges
from consensus_core.rules.runs.runs import Run, RunFilter
from consensus_core.rules.runs.transcripts import Entry


class RunRecords(Protocol):
    """Runs, which go with their project; and what they changed, which goes with its plan."""

    def get(self, run_id: str) -> Run | None:
        """Find a run."""

    def live(self) -> list[Run]:
        """List the runs that have a place in the queue, in press order."""

    def listed(self, wanted: RunFilter, limit: int) -> list[Run]:
        """List runs, the latest press first."""

    def save(self, run: Run) -> None:
        """Save a run."""

    def delete(self, run_id: str) -> None:
        """Remove a run with its transcript."""

    def prompt(self, run_id: str) -> str:
        """Give a run's package."""

    def save_prompt(self, run_id: str, prompt: str) -> None:
        """Set a saved run's package."""

    def entries(self, run_id: str) -> list[Entry]:
        """Give a run's transcript."""

    def save_entries(self, run_id: str, entries: Mapping[int, Entry]) -> None:
        """Save entries of a transcript, by their place."""

    def footprints(self, plan_id: str) -> list[RunChanges]:
        """List what runs on a plan changed that is not committed yet, oldest first."""

    def save_footprints(self, plan_id: str, kept: Sequence[RunChanges]) -> None:
        """Replace that list."""


class CouncilRecords(Protocol):
    """Councils with their speeches, and the groups and personas that they are made from."""

    def get(self, council_id: str) -> Council | None:
        """Find a council."""

    def running(self) -> list[str]:
        """List the ids of the councils that are not over."""

    def listed(self, audiences: Collection[str], plan_id: str | None, limit: int) -> list[Council]:
        """List the councils of some audiences, the latest first."""

    def save(self, council: Council) -> None:
        """Save a council."""

    def delete(self, council_id: str) -> None:
        """Remove a council with its speeches."""

    def brief(self, council_id: str) -> str:
        """Give what a council was told of its plan."""

    def save_brief(self, council_id: str, brief: str) -> None:
        """Set a saved council's brief."""

    def speeches(self, council_id: str) -> list[Speech]:
        """List a council's speeches in the order that they came."""

    def add_speech(self, council_id: str, speech: Speech) -> None:
        """Save a speech."""

    def groups(self) -> list[Group]:
        """List the groups."""

    def save_groups(self, groups: Sequence[Group]) -> None:
        """Replace the groups."""

    def personas(self) -> list[Persona]:
        """List this server's own personas."""

    def save_personas(self, personas: Sequence[Persona]) -> None:
        """Replace them."""
