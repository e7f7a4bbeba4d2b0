"""What every screen draws on: who is here, what they may do, what waits on them, and the tree."""

from collections.abc import Iterator, Mapping, Sequence
from functools import cached_property
from typing import Any, NamedTuple, Self

import attrs

from consensus_core import Client, Stamp, answers, registry
from consensus_core.rules import wording
from consensus_core.rules.plans.abilities import Abilities


class Spot(NamedTuple):
    """A place in a project's tree: the nodes that lead to it, which for its root are none."""

    project: answers.ListedProject
    path: tuple[answers.ListedNode, ...] = ()

    @property
    def node(self) -> answers.ListedNode | None:
        """The folder, plan or document that is here."""
        return self.path[-1] if self.path else None

    @property
    def id(self) -> str:
        """The id of the node, or of the project."""
        return (self.node or self.project).id

    @property
    def parent(self) -> str | None:
        """The parent of what is put here: the node's id, or for the root None."""
        return self.node.id if self.node else None

    @property
    def kind(self) -> str:
        """The kind of the node, or "project"."""
        return self.node.kind if self.node else "project"

    @property
    def names(self) -> list[str]:
        """The project's name, and each node's."""
        return [self.project.name, *(node.title or node.name or "" for node in self.path)]

    @property
    def is_archived(self) -> bool:
        """Whether it is in the archive."""
        return bool(self.node and self.node.archived)

    @property
    def in_context(self) -> bool:
        """Whether it is the Context folder, or in it."""
        return bool(self.path) and self.path[0].id == self.project.context_folder

    def below(self, nodes: Sequence[answers.ListedNode] | None = None) -> list["Spot"]:
        """Give the places of its children, or of other nodes as if they were."""
        children = (self.node or self.project).items if nodes is None else nodes
        return [Spot(self.project, (*self.path, child)) for child in children or ()]

    def walk(self) -> Iterator["Spot"]:
        """Give this place and all under it."""
        yield self
        for child in self.below() + self.below(() if self.node else self.project.archive):
            yield from child.walk()


@attrs.frozen
class Overview:
    """One reading of it all."""

    identity: answers.Identity
    inbox: answers.Inbox
    projects: tuple[answers.ListedProject, ...]
    # Display names, by login.
    names: dict[str, str]
    live_runs: tuple[answers.Run, ...]

    @classmethod
    def read(cls, client: Client) -> Self:
        """Ask the server."""
        names = {user.login: user.display for user in client.list_users().users}
        projects, runs = client.list_projects().projects, client.list_runs(live=True).runs
        return cls(client.me(), _reworded(client.waiting(), names), projects, names, runs)

    @cached_property
    def spots(self) -> dict[str, Spot]:
        """Every place in the projects that the caller may read, by id."""
        readable = (Spot(project) for project in self.projects if self.abilities.role(project.id))
        return {spot.id: spot for root in readable for spot in root.walk()}

    @property
    def count(self) -> int:
        """How many things wait on the caller."""
        return self.inbox.count

    @property
    def can_press(self) -> bool:
        """Whether the caller may start any task at all."""
        return self.identity.me.type != "service" and self.can(
            "start_run", next(iter(self.spots), None)
        )

    def who(self, stamp: Stamp) -> str:
        """Give a byline."""
        return wording.speaker_name(stamp.speaker, self.names)

    def can(self, operation: str, project: str | None = None) -> bool:
        """Tell whether an operation should be offered."""
        declared = registry.find(operation)
        is_barred = declared.for_people and self.identity.me.service
        return not is_barred and self.abilities.has(declared.who, project)

    @cached_property
    def abilities(self) -> Abilities:
        """What the caller may do."""
        return Abilities(self.identity.me, self.identity.roles)


def _reworded(inbox: answers.Inbox, names: Mapping[str, str]) -> answers.Inbox:
    """Word each entry's reason as the page does."""
    parts: dict[str, Any] = {
        part: tuple(
            attrs.evolve(e, why=wording.reworded(e.why, names)) for e in getattr(inbox, part)
        )
        for part in ("waiting", "reviews", "sent_back", "approvals")
    }
    return attrs.evolve(inbox, **parts)
