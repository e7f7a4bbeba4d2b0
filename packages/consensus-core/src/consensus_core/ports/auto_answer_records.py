"""What is stored of the projects that answer by themselves."""

from collections.abc import Iterable
from typing import Protocol

from consensus_core.rules.runs.auto_answers import AutoAnswerSetting, PendingPost


class AutoAnswerRecords(Protocol):
    """Each project's setting, and the posts that wait for a run."""

    def get(self, project_id: str) -> AutoAnswerSetting | None:
        """Find a project's setting."""

    def all(self) -> list[AutoAnswerSetting]:
        """List the settings."""

    def save(self, setting: AutoAnswerSetting) -> None:
        """Save a project's setting."""

    def projects_with_posts(self) -> list[str]:
        """List the ids of the projects in which a post waits."""

    def posts(self, project_id: str) -> list[PendingPost]:
        """List a project's posts, oldest first."""

    def add_post(self, post: PendingPost) -> None:
        """Save a post."""

    def delete_posts(self, posts: Iterable[PendingPost]) -> None:
        """Remove posts."""
