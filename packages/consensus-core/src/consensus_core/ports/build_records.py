"""What is stored of builds."""

from collections.abc import Collection, Iterable
from typing import Protocol

from consensus_core.rules.builds.rounds import BuildRound


class BuildRecords(Protocol):
    """The rounds of builds. They go with their log, which is saved before them."""

    def get(self, plan_id: str, log_id: str, number: int) -> BuildRound | None:
        """Find one round, with its diff."""

    def listed(self, plan_id: str, log_id: str) -> list[BuildRound]:
        """List a log's rounds without their diffs, oldest first."""

    def of(self, plan_id: str) -> list[BuildRound]:
        """List all of a plan's rounds with their diffs, by log and number."""

    def save(self, plan_id: str, saved: Iterable[BuildRound]) -> None:
        """Save rounds with their diffs, and index their fingerprints."""

    def having(
        self, fingerprints: Collection[str], project_ids: Collection[str], limit: int
    ) -> list[tuple[str, str]]:
        """List plan and log ids outside the trash, those with most of some fingerprints first."""

    def starting_with(self, start: str, project_ids: Collection[str]) -> list[str]:
        """List the fingerprints that start in some way."""
