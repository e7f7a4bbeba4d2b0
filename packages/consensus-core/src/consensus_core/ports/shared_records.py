"""What the processes on one database keep in order to act as one."""

from datetime import datetime
from typing import Protocol

from consensus_core.rules.supervision import Assignment


class AssignmentRecords(Protocol):
    """Which process has which work."""

    def get(self, work: str) -> Assignment | None:
        """Find an assignment by its work's id."""

    def all(self) -> list[Assignment]:
        """List the assignments."""

    def save(self, assignment: Assignment) -> None:
        """Save an assignment."""

    def delete(self, work: str) -> None:
        """Remove an assignment."""


class SignInFailures(Protocol):
    """Recent sign-ins that failed."""

    def count(self, address: str, since: datetime) -> int:
        """Count an address's failures after a time."""

    def add(self, address: str, now: datetime, since: datetime) -> None:
        """Keep a failure, and forget all up to `since`."""
