"""What the commands last showed of a plan, so that nobody agrees to words they have not read."""

import json
from collections.abc import Iterable
from contextlib import suppress
from hashlib import sha256

from consensus_core import ConsensusError, Thread, write_file
from consensus_core.rules.wire import Json
from consensus_tui.shared.session import Session


class Seen:
    """One caller's record of one plan. It knows nothing of what was read elsewhere."""

    def __init__(self, session: Session, plan_id: str) -> None:
        key = sha256(repr((session.server, session.service, plan_id)).encode()).hexdigest()
        self._file = session.home.path / "seen" / f"{key[:32]}.json"
        self._record: Json = {}
        with suppress(OSError, ValueError, TypeError):
            self._record.update(json.loads(self._file.read_bytes()))

    @property
    def revision(self) -> int | None:
        """The revision that was shown last."""
        return self._record.get("Revision")

    @property
    def changes(self) -> list[str]:
        """The ids of the changes that were numbered last, in order."""
        return list(self._record.get("Changes", ()))

    def number(self, changes: Iterable[str]) -> None:
        """Record the ids of the changes that are being shown with numbers."""
        self._record["Changes"] = list(changes)
        self.add()

    def last_reply(self, thread: Thread) -> str | None:
        """Give the id of the reply that ended a thread when it was shown last."""
        return self._record.get(thread.id)

    def add(self, threads: Iterable[Thread] = (), revision: int | None = None) -> None:
        """Record what is being shown. Reading must work in a home that cannot be written."""
        self._record |= {thread.id: thread.replies[-1].id for thread in threads}
        self._record["Revision"] = revision or self.revision
        with suppress(ConsensusError):
            write_file(self._file, json.dumps(self._record).encode(), private=True)
