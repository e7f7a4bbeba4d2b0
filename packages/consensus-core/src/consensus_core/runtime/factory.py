"""The ways to do the work in this process. Each loads the adapters that it needs, and no others."""

import logging
import os
import secrets
from collections.abc import Callable
from contextlib import suppress
from datetime import UTC, datetime
from pathlib import Path
from typing import TYPE_CHECKING, Any

import consensus_core.operations  # noqa: F401 (they declare themselves as they load)
from consensus_core.client.client import Client
from consensus_core.kernel.call import attempt
from consensus_core.kernel.dispatch import Dispatcher
from consensus_core.kernel.extras import needing
from consensus_core.ports import Stop, World
from consensus_core.rules.access.callers import Credentials
from consensus_core.rules.councils.councils import Source
from consensus_core.rules.errors import Unavailable
from consensus_core.rules.ids import IdKind, format_id
from consensus_core.runtime.locations import Location, command_options, home_database, home_path
from consensus_core.services.accounts import clerk_sessions, first_start, unreadable_secrets
from consensus_core.services.projects import relocation, staging

if TYPE_CHECKING:
    from consensus_core.adapters.sql.store import SqlStore
    from consensus_core.engines.supervisor import Supervisor

_logger = logging.getLogger(__name__)


def open(database: Location | None = None) -> Client:
    """Open or make a SQLite file, or open a `postgresql://` URL; with neither, work in memory."""
    return _local(database, None, resume=True)[0]


def home(
    path: Location | None = None,
    *,
    database: Location | None = None,
    resume: bool = True,
    works: bool = True,
) -> Client:
    """Open what the commands use: a home's settings and, unless another is named, its database.

    Without `resume`, others' queued runs and councils are left for a process that will stay.
    Without `works`, so are this client's own.
    """
    folder = _made(home_path(path))
    return _local(database or home_database(folder), folder, resume=resume, works=works)[0]


def work(
    path: Location | None = None,
    *,
    database: str | None = None,
    concurrency: int = 8,
    ready: Callable[[], None] = lambda: None,
) -> None:
    """Be a worker for a PostgreSQL, until Ctrl-C or SIGTERM. `ready` is called once it is one."""
    import asyncio

    with needing("a worker", "sql,postgresql,worker"):
        from consensus_core.adapters.sql.databases import postgresql_url
        from consensus_core.adapters.task_queue import TaskQueue

    folder = _made(home_path(path))
    url = postgresql_url(location := database or home_database(folder), "a worker")
    client, supervisor = _local(location, folder, resume=False, warns=True)
    # psycopg cannot use the loop that Windows would choose. Elsewhere this is the usual one.
    with client, asyncio.Runner(loop_factory=asyncio.SelectorEventLoop) as runner:
        runner.run(TaskQueue(url, supervisor, concurrency).work(ready))


def fetch_json(name: str, url: str, *, seconds: float) -> Any:
    """Fetch JSON from the outside service `name`, by the policy that all outside calls follow.

    A failure is an `Unavailable`, which has `RetryAfter` if the service asked for a wait.
    """
    with needing("fetch_json()", "runs"):
        from consensus_core.adapters.http import documents

    return documents.fetch(name, url, seconds)


def _made(folder: Path) -> Path:
    from consensus_core.adapters.files.writing import trying_to

    with trying_to(f"use {folder} as the home"):
        folder.mkdir(mode=0o700, parents=True, exist_ok=True)
    return folder


def _local(
    database: Location | None,
    folder: Path | None,
    *,
    resume: bool,
    works: bool = True,
    warns: bool = False,
) -> tuple[Client, "Supervisor"]:
    from consensus_core.adapters.files.settings_file import JsonSettings, MemorySettings
    from consensus_core.adapters.files.workspace import Folders
    from consensus_core.adapters.git import GitProgram
    from consensus_core.adapters.integrations import Integrations
    from consensus_core.adapters.models import Providers
    from consensus_core.engines.gateway import Gateway
    from consensus_core.engines.supervisor import Supervisor

    settings = JsonSettings(folder / "consensus.json") if folder else MemorySettings()
    started_with = settings.read()
    with needing("open()", "sql"):
        from consensus_core.adapters.sql.store import SqlStore

    with needing("a postgresql:// URL", "postgresql"):
        store = SqlStore(None if database is None else os.fspath(database))
    world = World(
        store=store,
        settings=settings,
        started_with=started_with,
        workspace=Folders(folder and folder / "projects"),
        git=GitProgram(folder and folder / "shadows"),
        models=(gateway := Gateway(Providers())),
        search_web=_search_web,
        outside=Integrations(),
        worker=(supervisor := Supervisor(works=works)),
        clock=_now,
        new_id=_new_id,
        new_secret=lambda: secrets.token_hex(24),
        command_options=command_options(folder) if folder else {},
    )
    gateway.begin(world)
    try:
        first_start.initialize(world)
        if folder and database and _is_in(folder, os.fspath(database)):
            relocation.follow_home(world, str((folder / "projects").resolve()))
        if resume:
            with suppress(Unavailable):  # nothing reads it, so it can wait for the next start
                staging.remove_abandoned(world)
        if resume or warns:  # a command that is soon over stays quiet
            _warn_of_secrets(world, store)
        dispatcher = Dispatcher(world, clerk_sessions.register)
        supervisor.begin(world, dispatcher, resume=resume)
    except BaseException:
        store.close()
        raise
    return Client(dispatcher, Credentials()), supervisor


def _is_in(folder: Path, database: str) -> bool:
    file = Path(database)
    return "://" not in database and os.path.isfile(file) and file.parent.samefile(folder)  # noqa: PTH113


def _warn_of_secrets(world: World, store: "SqlStore") -> None:
    if store.secrets.clear:
        store.keyring.warn_of_clear_text()
    if store.secrets.unreadable:
        with attempt(world) as call:
            for secret in unreadable_secrets.find(call):
                _logger.warning("%s", secret.sentence)


def _search_web(server: str, query: str, stop: Stop) -> list[Source]:
    with needing("a search of the web", "runs"):
        from consensus_core.adapters.http import searxng

    return searxng.search(server, query, stop)


def _now() -> datetime:
    """Tell the time to the millisecond, which is all that the wire keeps."""
    now = datetime.now(UTC)
    return now.replace(microsecond=now.microsecond // 1000 * 1000)


def _new_id(kind: IdKind) -> str:
    return format_id(kind, secrets.randbits(64))
