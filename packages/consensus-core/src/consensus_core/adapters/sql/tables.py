"""The schema as it is now. Every change to it needs a migration.

A value is stored whole, as JSON in `body`. The columns beside it are for finding and ordering.
"""

from sqlalchemy import (
    BigInteger,
    Boolean,
    Column,
    ForeignKey,
    ForeignKeyConstraint,
    Index,
    Integer,
    LargeBinary,
    MetaData,
    Table,
    Text,
    UniqueConstraint,
    false,
    text,
)
from sqlalchemy.types import UserDefinedType

# SQLite numbers rows by itself only for this exact type.
Serial = BigInteger().with_variant(Integer(), "sqlite")

metadata = MetaData()


class TsVector(UserDefinedType[str]):
    """PostgreSQL's type for words to search. Naming it here spares SQLite that dialect's import."""

    cache_ok = True

    def get_col_spec(self, **_: object) -> str:
        """Name the type."""
        return "TSVECTOR"


def _text(name: str) -> Column[str]:
    return Column(name, Text, nullable=False)


def _of_plan(*, primary_key: bool = False) -> Column[str]:
    owner = ForeignKey("plans.id", ondelete="CASCADE")
    return Column("plan", Text, owner, nullable=False, primary_key=primary_key)


accounts = Table(
    "accounts", metadata, Column("id", Text, primary_key=True), _text("created"), _text("body")
)

tokens = Table(
    "tokens",
    metadata,
    Column("digest", Text, primary_key=True),
    Column("account", Text, ForeignKey("accounts.id", ondelete="CASCADE"), nullable=False),
    _text("body"),
    Index("tokens_by_account", "account"),
)

# By Clerk's own id. A row outlives its account, so that a late event cannot bring that back.
clerk_people = Table("clerk_people", metadata, Column("id", Text, primary_key=True), _text("body"))

settings = Table("settings", metadata, Column("name", Text, primary_key=True), _text("body"))

receipts = Table(
    "receipts",
    metadata,
    Column("caller", Text, primary_key=True),
    Column("key", Text, primary_key=True),
    _text("at"),
    _text("body"),
    Index("receipts_by_age", "at"),
)

projects = Table(
    "projects",
    metadata,
    Column("id", Text, primary_key=True),
    Column("position", Integer, nullable=False),
    _text("body"),
)

# The shelf of the ids that an import has reserved. A lookup by id must leave them out.
STAGED = "staged"

# No key ties an item to its project, because the trash outlives a project.
items = Table(
    "items",
    metadata,
    Column("id", Text, primary_key=True),
    _text("kind"),
    _text("project"),
    Column("parent", Text),
    Column("position", Integer, nullable=False),
    Column("name", Text),
    _text("shelf"),
    Column("former_parent", Text),
    Column("name_changes", Text),
    Index("items_by_place", "project", "shelf", "parent", "position"),
)

plans = Table(
    "plans",
    metadata,
    Column("id", Text, ForeignKey("items.id", ondelete="CASCADE"), primary_key=True),
    _text("title"),
    _text("updated"),
    Column("in_review", Boolean, nullable=False),
    _text("body"),
    Column("unsettled", Boolean, nullable=False, server_default=false()),
    # While it stands sent back: the account and the service of each of its authors, as JSON.
    Column("returned_to", Text),
    Index("plans_in_review", "in_review"),
    Index("plans_unsettled", "unsettled", "returned_to", "id"),
)

# A plan's current text as it reads, so that no read has to parse. Both columns are packed whole.
readings = Table(
    "readings",
    metadata,
    _of_plan(primary_key=True),
    Column("blocks", LargeBinary, nullable=False),
    Column("text", LargeBinary, nullable=False),
)

# `packing.py` explains the last three columns.
revisions = Table(
    "revisions",
    metadata,
    _of_plan(primary_key=True),
    Column("number", Integer, primary_key=True),
    _text("body"),
    Column("base", Integer),
    Column("digest", LargeBinary, nullable=False),
    Column("content", LargeBinary, nullable=False),
)

# Each plan has its own copy of a picture, which is under its rights and goes when it does.
pictures = Table(
    "pictures",
    metadata,
    _of_plan(primary_key=True),
    Column("digest", Text, primary_key=True),
    Column("content", LargeBinary, nullable=False),
)

submissions = Table(
    "submissions",
    metadata,
    Column("project", Text, primary_key=True),
    Column("key", Text, primary_key=True),
    _of_plan(),
    _text("title"),
    _text("text"),
    Index("submissions_by_plan", "plan"),
)

threads = Table(
    "threads",
    metadata,
    Column("number", Serial, primary_key=True),
    _of_plan(),
    _text("id"),
    _text("state"),
    _text("last_speaker"),
    # When it was resolved, unless it is a build log.
    Column("decided", Text),
    _text("gist"),
    _text("body"),
    Column("mentions", Boolean, nullable=False, server_default=false()),
    UniqueConstraint("plan", "id", name="threads_by_id"),
    Index("threads_with_mentions", "mentions"),
    Index("threads_by_state", "state", "last_speaker"),
)


def _of_log() -> ForeignKeyConstraint:
    return ForeignKeyConstraint(["plan", "log"], ["threads.plan", "threads.id"], ondelete="CASCADE")


# A round's diff stands apart from its body, so that listing rounds does not read it.
build_rounds = Table(
    "build_rounds",
    metadata,
    Column("plan", Text, primary_key=True),
    Column("log", Text, primary_key=True),
    Column("number", Integer, primary_key=True),
    _text("body"),
    _text("diff"),
    _of_log(),
)

# Of the commits and the lines in any round of a build.
build_fingerprints = Table(
    "build_fingerprints",
    metadata,
    Column("plan", Text, primary_key=True),
    Column("log", Text, primary_key=True),
    Column("fingerprint", Text, primary_key=True),
    _of_log(),
    Index("builds_by_fingerprint", "fingerprint"),
)

runs = Table(
    "runs",
    metadata,
    Column("number", Serial, primary_key=True),
    _text("id"),
    Column("project", Text, ForeignKey("projects.id", ondelete="CASCADE"), nullable=False),
    Column("plan", Text),
    _text("llm"),
    _text("task"),
    _text("account"),
    Column("live", Boolean, nullable=False),
    _text("body"),
    Column("prompt", Text),
    UniqueConstraint("id", name="runs_by_id"),
    Index("runs_by_project", "project", "number"),
    Index("runs_in_queue", "live", "number"),
)

run_entries = Table(
    "run_entries",
    metadata,
    Column("run", Text, ForeignKey("runs.id", ondelete="CASCADE"), primary_key=True),
    Column("place", Integer, primary_key=True),
    _text("body"),
)

footprints = Table("footprints", metadata, _of_plan(primary_key=True), _text("body"))

councils = Table(
    "councils",
    metadata,
    Column("number", Serial, primary_key=True),
    _text("id"),
    _text("audience"),
    Column("plan", Text),
    Column("running", Boolean, nullable=False),
    _text("body"),
    Column("brief", Text),
    UniqueConstraint("id", name="councils_by_id"),
    Index("councils_by_audience", "audience", "number"),
    Index("councils_running", "running"),
)

speeches = Table(
    "speeches",
    metadata,
    Column("number", Serial, primary_key=True),
    Column("council", Text, ForeignKey("councils.id", ondelete="CASCADE"), nullable=False),
    _text("key"),
    _text("body"),
    UniqueConstraint("council", "key", name="speeches_by_key"),
)

leases = Table(
    "leases", metadata, Column("id", Text, primary_key=True), _text("until"), _text("body")
)

assignments = Table(
    "assignments",
    metadata,
    Column("work", Text, primary_key=True),
    Column("holder", Text),
    Column("crashes", Integer, nullable=False),
)

sign_in_failures = Table(
    "sign_in_failures",
    metadata,
    Column("number", Serial, primary_key=True),
    _text("address"),
    _text("at"),
    Index("sign_in_failures_by_address", "address"),
)

# Apart from the project's own row, so that no export or import can carry it.
auto_answers = Table(
    "auto_answers",
    metadata,
    Column("project", Text, ForeignKey("projects.id", ondelete="CASCADE"), primary_key=True),
    _text("body"),
)

pending_posts = Table(
    "pending_posts",
    metadata,
    Column("number", Serial, primary_key=True),
    Column("project", Text, ForeignKey("auto_answers.project", ondelete="CASCADE"), nullable=False),
    _text("post"),
    _text("body"),
    UniqueConstraint("post", name="pending_posts_by_post"),
)

# Apart from the project's own row, so that no export or import can carry it.
webhooks = Table(
    "webhooks",
    metadata,
    Column("project", Text, ForeignKey("projects.id", ondelete="CASCADE"), primary_key=True),
    _text("body"),
)

deliveries = Table(
    "deliveries",
    metadata,
    Column("number", Serial, primary_key=True),
    _text("id"),
    Column("project", Text, ForeignKey("webhooks.project", ondelete="CASCADE"), nullable=False),
    _text("due"),
    Column("failed", Boolean, nullable=False),
    _text("body"),
    UniqueConstraint("id", name="deliveries_by_id"),
    Index("deliveries_by_project", "project", "due"),
)

_EXPIRING = text("expires IS NOT NULL")
events = Table(
    "events",
    metadata,
    Column("position", BigInteger, primary_key=True, autoincrement=False),
    _text("kind"),
    Column("audience", Text),
    _text("body"),
    Column("expires", Text),
    Index("events_by_kind", "kind", "position"),
    Index("events_by_expiry", "expires", sqlite_where=_EXPIRING, postgresql_where=_EXPIRING),
)

# For a plan's text, `thread` holds the digest of a chunk.
# On SQLite, triggers copy `words` into the FTS5 table `search_words`.
search_entries = Table(
    "search_entries",
    metadata,
    Column("number", Serial, primary_key=True),
    _of_plan(),
    Column("rank", Integer, nullable=False),
    _text("thread"),
    Column("words", Text().with_variant(TsVector(), "postgresql"), nullable=False),
    Index("search_entries_by_source", "plan", "rank", "thread"),
)

# Boards and what is on them, by `kind`. `due` is set while the clock or a worker has work on it.
governed = Table(
    "governed",
    metadata,
    Column("number", Serial, primary_key=True),
    _text("kind"),
    _text("id"),
    Column("board", Text),
    Column("parent", Text),
    Column("due", Text),
    _text("body"),
    UniqueConstraint("kind", "id", name="governed_by_id"),
    Index("governed_by_board", "kind", "board", "number"),
    Index("governed_by_parent", "kind", "parent"),
    Index("governed_by_due", "kind", "due"),
)

ledger = Table(
    "ledger",
    metadata,
    Column("number", Serial, primary_key=True),
    _text("agent"),
    _text("type"),
    _text("board"),
    Column("millionths", BigInteger, nullable=False),
    _text("body"),
    Index("ledger_by_agent", "agent", "type"),
    Index("ledger_by_board", "board"),
)

# Triggers refuse every UPDATE and DELETE.
audit = Table(
    "audit",
    metadata,
    Column("number", BigInteger, primary_key=True, autoincrement=False),
    _text("body"),
    _text("hash"),
    _text("type"),
    *(Column(label, Text) for label in ("board", "run", "decision", "job")),
    *(Index(f"audit_by_{x}", x, "number") for x in ("type", "board", "run", "decision", "job")),
)
