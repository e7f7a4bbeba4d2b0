"""What is stored of projects, plans and threads."""

from collections.abc import Collection, Iterable, Mapping, Sequence
from typing import NamedTuple, Protocol

from consensus_core.rules.plans.plans import Plan, Revision, RevisionText
from consensus_core.rules.plans.projects import Project
from consensus_core.rules.plans.reviewers import Author
from consensus_core.rules.plans.rounds import Submission
from consensus_core.rules.plans.threads import Thread, ThreadState
from consensus_core.rules.plans.tree import Item, Shelf
from consensus_core.rules.plans.turns import ThreadSummary
from consensus_core.rules.text.visible import Visible


class Match(NamedTuple):
    """A plan, or one of its threads, that a search found."""

    plan: str
    thread: str | None


class ReturnedPlans(NamedTuple):
    """How many of a project's plans were sent back to the same authors."""

    project: str
    authors: tuple[Author, ...]
    plans: int


class ProjectRecords(Protocol):
    """Projects and the items in their trees."""

    def all(self) -> list[Project]:
        """List the projects in display order."""

    def get(self, project_id: str) -> Project | None:
        """Find a project."""

    def save(self, project: Project) -> None:
        """Save a project. A new one goes last."""

    def reorder(self, project_ids: Sequence[str]) -> None:
        """Set the display order."""

    def delete(self, project_id: str) -> None:
        """Remove a project. What it has in the trash stays there."""

    def item(self, item_id: str) -> Item | None:
        """Find an item, on any shelf."""

    def find_items(self, item_ids: Iterable[str]) -> dict[str, Item]:
        """Find many, in any order."""

    def items(self, project_id: str) -> list[Item]:
        """List a project's items, on every shelf."""

    def last_child(self, project_id: str, parent: str | None) -> Item | None:
        """Find the last item that stands in another, or at the root of a tree."""

    def children(
        self, project_id: str, shelf: Shelf, parent: str | None, indexes: range
    ) -> list[tuple[Item, bool]]:
        """List some of what stands in an item or at a root, each with whether it holds any."""

    def count_children(self, project_id: str, shelf: Shelf, parent: str | None) -> int:
        """Count what stands in an item, or at the root of a shelf."""

    def index(self, item: Item) -> int:
        """Count the items that stand before one, in the same place."""

    def save_items(self, changed: Iterable[Item]) -> None:
        """Save items."""

    def delete_items(self, item_ids: Iterable[str]) -> None:
        """Remove items for good, each with its plan, revisions and threads."""


class PlanRecords(Protocol):
    """Plans and documents. A plan's item is saved before it, or its id reserved."""

    def get(self, plan_id: str) -> Plan | None:
        """Find a plan, on any shelf."""

    def on(self, shelves: Collection[Shelf], project_ids: Collection[str]) -> list[Plan]:
        """List the plans on some shelves of some projects, latest change first."""

    def trashed(self) -> list[Plan]:
        """List the trash, that of deleted projects too, latest change first."""

    def in_review(self, project_ids: Collection[str]) -> list[Plan]:
        """List the plans in some trees that wait for a verdict."""

    def parents(self, plan_ids: Collection[str]) -> dict[str, Plan]:
        """Give the plan that each of some plans is a Subplan of, if it is one."""

    def unsettled(self, project_ids: Collection[str]) -> list[Plan]:
        """List the plans in some trees that were sent back, or have changed since an approval."""

    def changed_since_approval(self, project_ids: Collection[str]) -> list[Plan]:
        """List the plans in some trees that have changed since an approval."""

    def returned(self, project_ids: Collection[str]) -> list[ReturnedPlans]:
        """Count the plans in some trees that were sent back, by project and by authors."""

    def returned_to(self, groups: Collection[ReturnedPlans]) -> list[Plan]:
        """List the plans that some of those counts stand for, latest change first."""

    def undecided(
        self, project_ids: Collection[str], owned: Collection[str], account_id: str, limit: int
    ) -> list[Plan]:
        """List some plans that are in review or have changed since an approval, in any order.

        Outside the `owned` projects, it may leave out those that do not name an account.
        """

    def save(self, plan: Plan) -> None:
        """Save a plan's record."""

    def add_revisions(self, plan: Plan, added: Sequence[RevisionText], document: Visible) -> None:
        """Save a plan with more revisions, and how its text now reads."""

    def document(self, plan_id: str) -> Visible:
        """Give a plan's current text as it reads."""

    def revision(self, plan_id: str, number: int) -> RevisionText | None:
        """Find one revision."""

    def revisions(self, plan_id: str) -> list[Revision]:
        """List a plan's revisions without their texts, oldest first."""

    def texts(self, plan_id: str, first: int, last: int) -> list[RevisionText]:
        """List a range of revisions with their texts, oldest first."""

    def revision_with(self, plan_id: str, text: str, after: int) -> int | None:
        """Find the number of the latest revision past `after` that has exactly a text."""

    def revisions_by(self, account_id: str) -> list[tuple[str, Revision]]:
        """List the revisions that an account made, by plan id."""

    def submission(self, project_id: str, key: str) -> Submission | None:
        """Find what a key submitted last."""

    def save_submission(self, submission: Submission) -> None:
        """Save a key's latest submission."""


class PictureRecords(Protocol):
    """The bytes of each plan's pictures, by digest. A plan is saved before its pictures."""

    def get(self, plan_id: str, digest: str) -> bytes | None:
        """Find a picture."""

    def of(self, plan_id: str) -> dict[str, bytes]:
        """Give the pictures of all of a plan's revisions."""

    def add(self, plan_id: str, contents: Mapping[str, bytes]) -> None:
        """Save the pictures that a plan does not have yet."""


class ThreadRecords(Protocol):
    """Threads. Their ids are unique within a plan."""

    def get(self, plan_id: str, thread_id: str) -> Thread | None:
        """Find a thread."""

    def of(self, plan_id: str) -> list[Thread]:
        """List a plan's threads, oldest first."""

    def gists(self, plan_ids: Collection[str]) -> Mapping[str, list[ThreadSummary]]:
        """Give the gists of each plan's threads, oldest first."""

    def unanswered(
        self, project_ids: Collection[str], states: Collection[ThreadState], speaker: str
    ) -> list[tuple[str, Thread]]:
        """List threads in some trees by plan id, less the contested that `speaker` ended."""

    def latest_logs(self, plan_ids: Collection[str]) -> dict[str, Thread]:
        """Give the latest build log of each plan that has one."""

    def unanswered_gists(
        self,
        project_ids: Collection[str],
        whole: Collection[str],
        states: Collection[ThreadState],
        speaker: str,
        limit: int,
    ) -> list[tuple[str, ThreadSummary]]:
        """List the gists of some unanswered threads by project id, in any order.

        Outside the `whole` projects, it may leave out those in which `speaker` had no part.
        """

    def mentioning(self, project_ids: Collection[str], account_id: str) -> list[tuple[str, Thread]]:
        """List the threads that mention an account, each with its plan's id."""

    def settled(self, project_id: str, limit: int) -> list[tuple[str, Thread]]:
        """List a project's resolved and applied threads but for build logs, the latest first."""

    def stamped_by(self, account_id: str) -> list[tuple[str, Thread]]:
        """List the threads that an account may have had a part in, by plan id."""

    def save(self, plan_id: str, changed: Iterable[Thread]) -> None:
        """Save threads."""

    def save_places(self, plan_id: str, changed: Iterable[Thread]) -> None:
        """Save threads on which nothing new was said, so that the search index can stay."""

    def delete(self, plan_id: str, thread_id: str) -> None:
        """Remove a thread."""


class SearchIndex(Protocol):
    """The full-text index, which saving plans and threads keeps up to date."""

    def find(self, wanted: Sequence[str], project_ids: Collection[str], limit: int) -> list[Match]:
        """Find what has every term, outside the trash: titles, then texts, then threads."""
