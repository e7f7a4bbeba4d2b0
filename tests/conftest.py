import gc
import os
import re
import secrets
import shutil
import signal
import subprocess
from contextlib import ExitStack, contextmanager

import coverage
import psycopg
import pytest
from hypothesis import HealthCheck, settings
from sqlalchemy import make_url
from werkzeug.routing import Rule

import consensus_core
from consensus_core.adapters.sql import locks
from consensus_core.adapters.sql.store import SqlStore
from consensus_core.adapters.sql.tables import metadata
from consensus_web import create_app
from support import PLAN, ROOT, lacking, providers, servers, teams

_OUTSIDE = re.compile(
    "CONSENSUS_(?!TEST_)|CLAUDE|ANTHROPIC|OPENAI|CODEX|CURSOR|GEMINI|BROWSER|.*DISPLAY|SSH_"
    "|COPILOT|OPENCODE|PI_|AMP_|XDG_CONFIG_HOME"
)

# A shell ignores Ctrl-C for what it starts in the background, and our commands would inherit that.
signal.signal(signal.SIGINT, signal.default_int_handler)

settings.register_profile(
    "seeded",
    derandomize=True,
    deadline=None,
    database=None,
    suppress_health_check=list(HealthCheck),
)
settings.load_profile("seeded")

# Werkzeug compiles Python for each route of each application, to build URLs that we never ask for.
Rule._compile_builder = lambda *_, **__: lambda *_, **__: None  # noqa: SLF001


def pytest_collection_finish():
    """Spare each full collection a walk through all that has been imported."""
    gc.freeze()
    gc.set_threshold(20_000)


def pytest_sessionfinish():
    """Save what was measured now, since xdist kills a worker that is slow to exit."""
    if measuring := coverage.Coverage.current():
        measuring.save()


@pytest.fixture(autouse=True)
def home(tmp_path, monkeypatch, request, migrated):
    """Keep every test away from the real home, the real agents' settings and the real browser."""
    for name in list(os.environ):
        if _OUTSIDE.match(name):
            monkeypatch.delenv(name)
    monkeypatch.setenv("CONSENSUS_HOME", str(tmp_path / "home"))
    monkeypatch.setenv("GIT_CONFIG_GLOBAL", str(ROOT / "tests/support/gitconfig"))
    if "me" in request.fixturenames:
        (tmp_path / "home").mkdir(mode=0o700)
        shutil.copy(migrated, tmp_path / "home")
    yield tmp_path / "home"
    if process := consensus_core.Home(tmp_path / "home").server_process():
        os.kill(process, signal.SIGTERM)


@pytest.fixture
def repo(tmp_path, home, monkeypatch):
    """An empty git repository as the working folder. A server started for it takes a free port."""
    folder = tmp_path / "shop"
    subprocess.run(["git", "init", "--quiet", folder], check=True)
    monkeypatch.chdir(folder)
    home.mkdir(exist_ok=True)
    (home / "consensus.json").write_text('{"Port": 0}')
    return folder


@contextmanager
def new_schema():
    url = os.environ.get("CONSENSUS_TEST_POSTGRESQL") or lacking("PostgreSQL is not installed")
    schema = f"test_{secrets.token_hex(6)}"
    with psycopg.connect(url, autocommit=True) as connection:
        connection.execute(f"CREATE SCHEMA {schema}")
        scoped = make_url(url).update_query_dict({"options": f"-csearch_path={schema}"})
        yield scoped.render_as_string(hide_password=False)
        connection.execute(f"DROP SCHEMA {schema} CASCADE")


@pytest.fixture
def postgresql():
    """The URL of an empty schema."""
    with new_schema() as url:
        yield url


@pytest.fixture(scope="session")
def reused():
    with new_schema() as url, psycopg.connect(url, autocommit=True) as connection:
        SqlStore(url).close()
        connection.execute("DROP TRIGGER audit_no_change ON audit")
        yield url, connection


@pytest.fixture
def emptied(reused):
    """The URL of a schema with our tables and no rows, which is far quicker than a new one."""
    url, connection = reused
    connection.execute(
        ";".join(f"DELETE FROM {table}" for table in reversed(metadata.sorted_tables))
    )
    return url


@pytest.fixture(params=["sqlite", "postgresql"])
def database(request, tmp_path):
    """An empty database of each kind."""
    is_sqlite = request.param == "sqlite"
    return str(tmp_path / "plans.db") if is_sqlite else request.getfixturevalue("postgresql")


@pytest.fixture(scope="session")
def migrated(tmp_path_factory):
    """An empty SQLite file, since copying one is far quicker than running the migrations."""
    SqlStore(str(file := tmp_path_factory.mktemp("migrated") / "consensus.db")).close()
    return file


@pytest.fixture(params=["sqlite", "postgresql", "http"])
def me(request):
    """The owner: on each database, and through a server."""
    location = request.getfixturevalue("emptied") if request.param == "postgresql" else None
    with ExitStack() as stack:
        client = stack.enter_context(consensus_core.home(database=location))
        if request.param == "http":
            url = stack.enter_context(servers.in_thread(create_app(client)))
            client = stack.enter_context(consensus_core.connect(url))
        yield client


@pytest.fixture
def agent(me):
    return me.as_service("Claude")


@pytest.fixture
def plan(me):
    """The id of a small plan."""
    return me.create_plan(title="Cache", text=PLAN).id


@pytest.fixture
def thread(me, plan):
    """The id of the owner's thread on "five minutes"."""
    return me.thread(id=plan, text="Too short.", anchor="five minutes").id


@pytest.fixture
def team(me):
    """A client for each kind of account, by its login."""
    me.write_settings(clerk={"AdminEmail": "ADMIN@example.com"})
    return teams.gather(me)


@pytest.fixture
def clerk(tmp_path, monkeypatch):
    """A stand-in for a Clerk instance."""
    from support.clerk import instance  # noqa: PLC0415 (slow to load)

    with instance(tmp_path, monkeypatch) as started:
        yield started


@pytest.fixture
def short_grace(monkeypatch):
    """Has what is opened afterwards wait only a moment for a holder that has lost its lock."""
    monkeypatch.setattr(locks, "GRACE_SECONDS", 0.5)


@pytest.fixture
def provider():
    """A stand-in for a model's provider."""
    with providers.serving() as started:
        yield started
