"""Assignments of work, and failed sign-ins."""

from datetime import datetime
from hashlib import sha256

from sqlalchemy import bindparam, delete, func, insert, select

from consensus_core.adapters.sql.records import Records
from consensus_core.adapters.sql.tables import assignments, sign_in_failures
from consensus_core.rules.supervision import Assignment
from consensus_core.rules.wire import format_time

_ALL = select(assignments.c.work, assignments.c.holder, assignments.c.crashes)
_GET = _ALL.where(assignments.c.work == bindparam("work"))
_DELETE = delete(assignments).where(assignments.c.work == bindparam("work"))

_COUNT = select(func.count()).where(
    sign_in_failures.c.address == bindparam("address"), sign_in_failures.c.at > bindparam("since")
)
_ADD = insert(sign_in_failures)
_FORGET = delete(sign_in_failures).where(sign_in_failures.c.at <= bindparam("since"))


class SqlAssignments(Records):
    """The `AssignmentRecords` port."""

    def get(self, work: str) -> Assignment | None:
        return next((_assignment(*row) for row in self._rows(_GET, work=work)), None)

    def all(self) -> list[Assignment]:
        return [_assignment(*row) for row in self._rows(_ALL)]

    def save(self, assignment: Assignment) -> None:
        row = {"work": assignment.work, "holder": assignment.holder, "crashes": assignment.crashes}
        self._upsert(assignments, ("work",), [row])

    def delete(self, work: str) -> None:
        self._change(_DELETE, work=work)


class SqlSignInFailures(Records):
    """The `SignInFailures` port."""

    def count(self, address: str, since: datetime) -> int:
        return int(self._value(_COUNT, address=_digest(address), since=format_time(since)))

    def add(self, address: str, now: datetime, since: datetime) -> None:
        self._change(_FORGET, since=format_time(since))
        self._run(_ADD, address=_digest(address), at=format_time(now))


def _assignment(work: str, holder: str | None, crashes: int) -> Assignment:
    return Assignment(work=work, holder=holder, crashes=crashes)


def _digest(address: str) -> str:
    """Shorten an address, which a proxy's header can make any text, to what can be indexed."""
    return sha256(address.encode()).hexdigest()
