"""Where a server gets its client, and its usual project."""

import threading
from collections.abc import Collection, Mapping
from pathlib import Path

from consensus_core import (
    Checkout,
    Client,
    ConsensusError,
    Home,
    Unauthorized,
    Unavailable,
    Worktree,
    registry,
)
from consensus_core.rules.plans.working_copies import WorkingCopy
from consensus_core.rules.wire import Json
from consensus_mcp import listings


class Source:
    """A client that was handed over, and perhaps a project."""

    # Whether to post under the client's byline as it is, even if that names no service.
    keeps_byline = False
    # Whether `waiting` and `wait` leave out other agents' plans, unless they are asked for.
    own_plans = False
    # For a run, the operations that its token allows, which are then all the tools.
    only: Collection[str] | None = None

    def __init__(self, client: Client, project: str | None = None) -> None:
        self._client, self._project = client, project

    @property
    def has_project(self) -> bool:
        """Whether there is a project for the tools that are given none."""
        return self._project is not None

    def operations(self) -> Mapping[str, registry.Operation | listings.Listing]:
        """Give what may be offered as tools, with any that this program has declared."""
        return registry.operations()

    def client(self) -> Client:
        """Give the client."""
        return self._client

    def project(self, *, make: bool = True) -> str | None:  # noqa: ARG002
        """Give the usual project, which is made if it is missing and `make` allows."""
        return self._project

    def with_evidence(self, client: Client, operation: str, arguments: Json) -> Json:  # noqa: ARG002
        """Add what the agent's own worktree knows to a call, where that is at hand."""
        return arguments

    def working_copy(self) -> WorkingCopy | None:
        """Say where the agent works, if this process runs beside it."""
        return None

    @property
    def command_options(self) -> dict[str, str]:
        """What the user's commands need, to act on the home that this process uses."""
        return {}

    def notice(self, refusal: ConsensusError) -> None:
        """Hear of a call that failed."""


class CommandSource(Source):
    """What the command uses: found at the first call, and again if its server goes away."""

    own_plans = True
    # A database to open in place of the home's.
    database: str | None = None
    # Whether, with no server, to take up the workflows and schedules that others have left.
    stays = False
    agent: str | None = None

    def __init__(
        self, home: Home, server: str | None, token: str | None, project: str | None, folder: Path
    ) -> None:
        self._home, self._server, self._token, self._project = home, server, token, project
        self._folder, self._checkout = folder, Checkout.around(folder)
        self._found: list[Client] = []
        self._stale = True
        self._finding = threading.Lock()

    @property
    def has_project(self) -> bool:
        """Whether a project was named, or the folder is in a git repository."""
        return self._project is not None or self._checkout.in_git

    def operations(self) -> Mapping[str, listings.Listing]:
        """Give the stored listings, since the command declares no operation of its own."""
        return listings.stored()

    def client(self) -> Client:
        """Give a client of the server, or with none running, of the home's database."""
        with self._finding:
            if self._stale:
                self._found.append(
                    self._home.reach(
                        self._server, self._token, database=self.database, resume=self.stays
                    )
                )
                self._stale = False
            return self._found[-1].as_agent(self.agent) if self.agent else self._found[-1]

    def project(self, *, make: bool = True) -> str | None:
        """Give the project that was named, or the repository's."""
        if self._project or not self._checkout.in_git:
            return self._project
        find = self._checkout.project if make else self._checkout.find_project
        return find(self.client(), remote=self._home.chosen(self._server) is not None)

    def with_evidence(self, client: Client, operation: str, arguments: Json) -> Json:
        """Add the diff of the worktree that the command runs in, or a line's origin there."""
        return self._checkout.with_evidence(client, operation, arguments)

    def working_copy(self) -> WorkingCopy | None:
        """Ask git each time, since the agent may switch branches."""
        return Worktree.around(self._folder).working_copy() if self._checkout.in_git else None

    @property
    def command_options(self) -> dict[str, str]:
        """Those of the home that the command was given."""
        return self._home.command_options

    def notice(self, refusal: ConsensusError) -> None:
        """Look for the server and its token again, if it was not reached or did not know us."""
        self._stale |= isinstance(refusal, Unavailable | Unauthorized)

    def close(self) -> None:
        """Close every client; an earlier one may still have had a call under way."""
        for client in self._found:
            client.close()
