"""The export file: version 2 of Consensus-AI's format, with our additions in keys it ignores.

An addition is written only where it says something, so that a file of theirs comes back out as
it went in. Most fields are optional, because version 1 lacks them.
"""

from datetime import datetime
from typing import Literal

import attrs

from consensus_core.rules.builds.rounds import BuildRound
from consensus_core.rules.plans.addresses import Origin
from consensus_core.rules.plans.anchors import Anchor
from consensus_core.rules.plans.builds import Build, Committed, LineAnchor
from consensus_core.rules.plans.field_changes import FieldChanges
from consensus_core.rules.plans.plans import GoAhead, Review, RevisionText, SignOff
from consensus_core.rules.plans.threads import Applied, ChangeLink, Quoted, Reply
from consensus_core.rules.stamps import SYSTEM, Stamp
from consensus_core.rules.wire import SPARSE

FORMAT = "consensus-project"
VERSION = 2


@attrs.frozen(kw_only=True)
class FileApplied(Applied):
    """An apply."""

    elsewhere: bool = attrs.field(default=False, metadata=SPARSE)


@attrs.frozen(kw_only=True)
class FileThread:
    """A thread. Where its anchor's context repeats, the anchor has its `start_char`."""

    id: str
    anchor: Anchor | None = None
    detached: bool = False
    status: Literal["contested", "resolved"] = "contested"
    reopened: bool = False
    resolved: Stamp | None = None
    applied: FileApplied | None = None
    created: datetime | None = None
    replies: tuple[Reply, ...]
    git: Committed | None = attrs.field(default=None, metadata=SPARSE)
    earlier_applies: tuple[FileApplied, ...] = attrs.field(default=(), metadata=SPARSE)
    # Left out while the anchor's words are all that is known; "" if it began on the whole plan.
    quoted: Quoted | None = attrs.field(default=None, metadata=SPARSE)
    question: bool = attrs.field(default=False, metadata=SPARSE)
    untouched: int | None = attrs.field(default=None, metadata=SPARSE)
    undone: bool = attrs.field(default=False, metadata=SPARSE)
    links: tuple[ChangeLink, ...] = attrs.field(default=(), metadata=SPARSE)
    build: Build | None = attrs.field(default=None, metadata=SPARSE)
    line_anchor: LineAnchor | None = attrs.field(default=None, metadata=SPARSE)


@attrs.frozen(kw_only=True)
class FileRevision(RevisionText):
    """A revision."""

    id: str = ""
    by: str = SYSTEM
    at: datetime | None = None  # type: ignore[assignment]
    reason: Literal["create", "edit", "apply", "merge", "import"] = "import"


@attrs.frozen(kw_only=True)
class FilePlan:
    """A plan's record. Version 1 calls a Readme's kind `context`."""

    id: str
    title: str = ""
    kind: Literal["plan", "document", "context"] = "plan"
    state: str | None = None
    created: datetime | None = None
    updated: datetime | None = None
    revision: int | None = None
    head: str | None = None
    archived: bool = attrs.field(default=False, metadata=SPARSE)
    review: Review | None = attrs.field(default=None, metadata=SPARSE)
    sign_offs: tuple[SignOff, ...] = attrs.field(default=(), metadata=SPARSE)
    went_ahead: GoAhead | None = attrs.field(default=None, metadata=SPARSE)
    origin: Origin | None = attrs.field(default=None, metadata=SPARSE)
    title_changes: FieldChanges = attrs.field(default=(), metadata=SPARSE)
    state_changes: FieldChanges = attrs.field(default=(), metadata=SPARSE)


@attrs.frozen(kw_only=True)
class FileEntry:
    """A plan with its text, its threads and every revision."""

    plan: FilePlan
    text: str
    threads: tuple[FileThread, ...]
    revisions: tuple[FileRevision, ...]
    # The pictures of every revision, in base64, by digest.
    pictures: dict[str, str] = attrs.field(factory=dict, metadata=SPARSE, repr=False)
    builds: tuple[BuildRound, ...] = attrs.field(default=(), metadata=SPARSE)


@attrs.frozen(kw_only=True)
class FileNode:
    """A node of the tree, the archive or the trash."""

    kind: Literal["folder", "plan", "document", "context", "corpus"]
    id: str
    name: str | None = attrs.field(default=None, metadata=SPARSE)
    items: "tuple[FileNode, ...] | None" = attrs.field(default=None, metadata=SPARSE)
    former_parent: str | None = attrs.field(default=None, metadata=SPARSE)
    name_changes: FieldChanges = attrs.field(default=(), metadata=SPARSE)


@attrs.frozen(kw_only=True)
class FileProject:
    """The project. Commands, git options, roles and connections are never read from a file."""

    id: str
    name: str
    created: datetime | None = None
    updated: datetime | None = None
    context: str | None = None
    context_folder: str | None = None
    items: tuple[FileNode, ...]
    archive: tuple[FileNode, ...] = attrs.field(default=(), metadata=SPARSE)
    states: tuple[str, ...] = attrs.field(default=(), metadata=SPARSE)
    # Only a project's own folder has these.
    trash: tuple[FileNode, ...] = attrs.field(default=(), metadata=SPARSE)
    include: tuple[str, ...] | None = attrs.field(default=None, metadata=SPARSE)
    exclude: tuple[str, ...] | None = attrs.field(default=None, metadata=SPARSE)
    tasks: tuple[str, ...] | None = attrs.field(default=None, metadata=SPARSE)


@attrs.frozen(kw_only=True)
class ExportFile:
    """A whole project, or one item as a project with no Readme."""

    format: str = FORMAT
    version: int = VERSION
    exported: datetime | None = None
    project: FileProject
    plans: tuple[FileEntry, ...]
