"""The `Store` port."""

from collections.abc import Callable
from contextlib import AbstractContextManager, ExitStack, closing

from sqlalchemy import Connection

from consensus_core.adapters.sql import databases, encrypting, write_queue
from consensus_core.adapters.sql.account_records import SqlAccounts
from consensus_core.adapters.sql.auto_answer_records import SqlAutoAnswers
from consensus_core.adapters.sql.build_records import SqlBuilds
from consensus_core.adapters.sql.council_records import SqlCouncils
from consensus_core.adapters.sql.event_log import SqlEvents
from consensus_core.adapters.sql.feed import Feed
from consensus_core.adapters.sql.governance_records import SqlGovernance
from consensus_core.adapters.sql.keyring import Keyring
from consensus_core.adapters.sql.notice_records import SqlLeases, SqlWebhooks
from consensus_core.adapters.sql.picture_records import SqlPictures
from consensus_core.adapters.sql.plan_records import SqlPlans
from consensus_core.adapters.sql.project_records import SqlProjects
from consensus_core.adapters.sql.run_records import SqlRuns
from consensus_core.adapters.sql.search import SqlSearch
from consensus_core.adapters.sql.server_records import SqlServer
from consensus_core.adapters.sql.shared_records import SqlAssignments, SqlSignInFailures
from consensus_core.adapters.sql.staging_records import SqlStaging
from consensus_core.adapters.sql.thread_records import SqlThreads
from consensus_core.adapters.sql.upgrading import upgrade
from consensus_core.rules.events import Event
from consensus_core.rules.supervision import StoreUnavailable
from consensus_core.rules.values import remembered

_EVENTS_AT_ONCE = 500


class SqlTransaction:
    """The `Transaction` port."""

    def __init__(
        self,
        connection: Connection,
        scope: ExitStack,
        committed: Callable[[], None],
        keyring: Keyring,
    ) -> None:
        self._connection, self._scope, self._committed = connection, scope, committed
        self._keyring = keyring
        self.server = SqlServer(connection, keyring)
        self.accounts = SqlAccounts(connection)
        self.projects = SqlProjects(connection)
        self.plans = SqlPlans(connection)
        self.pictures = SqlPictures(connection)
        self.threads = SqlThreads(connection)
        self.runs = SqlRuns(connection)
        self.councils = SqlCouncils(connection)
        self.leases = SqlLeases(connection)
        self.webhooks = SqlWebhooks(connection)
        self.search = SqlSearch(connection)
        self.events = SqlEvents(connection)

    @remembered
    def builds(self) -> SqlBuilds:
        return SqlBuilds(self._connection)

    @remembered
    def staging(self) -> SqlStaging:
        return SqlStaging(self._connection)

    @remembered
    def governance(self) -> SqlGovernance:
        return SqlGovernance(self._connection, self._keyring)

    @remembered
    def assignments(self) -> SqlAssignments:
        return SqlAssignments(self._connection)

    @remembered
    def sign_in_failures(self) -> SqlSignInFailures:
        return SqlSignInFailures(self._connection)

    @remembered
    def auto_answers(self) -> SqlAutoAnswers:
        return SqlAutoAnswers(self._connection)

    def commit(self) -> None:
        self._connection.commit()
        self._committed()

    def close(self) -> None:
        self._scope.close()


class SqlStore:
    """A SQLite file, a PostgreSQL URL, or with neither, memory."""

    def __init__(self, location: str | None) -> None:
        self._database = databases.choose(location)
        self.grace_seconds = self._database.grace_seconds
        self._feed = Feed(self._events_after, self._database.listen)
        self._closed = False
        try:
            self.keyring = encrypting.keyring_of(self._database)
            upgrade(self._database)
            self.secrets = encrypting.protect(self._database, self.keyring)
        except BaseException:
            self.close()
            raise

    def begin(self, *, write: bool) -> SqlTransaction:
        if self._closed:
            raise StoreUnavailable("the database was closed")
        scope = ExitStack()
        connection = scope.enter_context(self._database.transaction(write=write))
        return SqlTransaction(connection, scope, self._feed.notice, self.keyring)

    def give_way(self) -> None:
        write_queue.give_way()

    def follow(self, position: int, timeout: float) -> list[Event]:
        return self._feed.after(position, timeout)

    def holding(self, name: str) -> AbstractContextManager[bool]:
        return self._database.holding(name)

    def is_held(self, name: str) -> bool:
        return self._database.is_held(name)

    def shrink(self) -> None:
        self._database.shrink()

    def close(self) -> None:
        self._closed = True
        self._feed.close()
        self._database.close()

    def _events_after(self, position: int) -> list[Event]:
        with closing(self.begin(write=False)) as db:
            return db.events.after(position, _EVENTS_AT_ONCE)
