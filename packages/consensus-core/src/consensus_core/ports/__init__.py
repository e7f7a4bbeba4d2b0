"""What the core asks of the world."""

from collections.abc import Callable, Mapping
from datetime import datetime

import attrs

from consensus_core.ports.build_records import BuildRecords
from consensus_core.ports.folders import Folder, Git, SettingsFile, Workspace
from consensus_core.ports.governance import (
    AuditLog,
    GovernanceRecords,
    Kept,
    Ledger,
    Outside,
    Repository,
)
from consensus_core.ports.plan_records import (
    Match,
    PictureRecords,
    PlanRecords,
    ProjectRecords,
    SearchIndex,
    ThreadRecords,
)
from consensus_core.ports.store import (
    AccountRecords,
    EventLog,
    Receipt,
    ServerRecords,
    Store,
    Transaction,
)
from consensus_core.ports.work import Listener, Models, Stop, Worker
from consensus_core.ports.work_records import CouncilRecords, RunRecords
from consensus_core.rules.councils.councils import Source
from consensus_core.rules.ids import NewId
from consensus_core.rules.settings import ServerSettings

__all__ = [
    "AccountRecords",
    "AuditLog",
    "BuildRecords",
    "CouncilRecords",
    "EventLog",
    "Folder",
    "Git",
    "GovernanceRecords",
    "Kept",
    "Ledger",
    "Listener",
    "Match",
    "Models",
    "Outside",
    "PictureRecords",
    "PlanRecords",
    "ProjectRecords",
    "Receipt",
    "Repository",
    "RunRecords",
    "SearchIndex",
    "ServerRecords",
    "SettingsFile",
    "Stop",
    "Store",
    "ThreadRecords",
    "Transaction",
    "Worker",
    "Workspace",
    "World",
]


@attrs.frozen(kw_only=True)
class World:
    """One of each port."""

    store: Store
    settings: SettingsFile
    # The file's settings at the start, some of which hold until the next.
    started_with: ServerSettings
    workspace: Workspace
    git: Git
    models: Models
    # Given a SearXNG server and a query.
    search_web: Callable[[str, str, Stop], list[Source]]
    outside: Outside
    worker: Worker
    clock: Callable[[], datetime]
    new_id: NewId
    new_secret: Callable[[], str]
    # What a command on this machine needs, to reach this home.
    command_options: Mapping[str, str] = attrs.field(factory=dict)
