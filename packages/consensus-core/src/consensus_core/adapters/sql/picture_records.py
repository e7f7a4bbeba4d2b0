"""The bytes of plans' pictures."""

from collections.abc import Mapping

from sqlalchemy import bindparam, insert, select

from consensus_core.adapters.sql.records import Records
from consensus_core.adapters.sql.tables import pictures

_OF_PLAN = pictures.c.plan == bindparam("plan")
_DIGESTS = select(pictures.c.digest).where(_OF_PLAN)
_ALL = _DIGESTS.add_columns(pictures.c.content).order_by(pictures.c.digest)
_GET = select(pictures.c.content).where(_OF_PLAN, pictures.c.digest == bindparam("digest"))
_ADD = insert(pictures)


class SqlPictures(Records):
    """The `PictureRecords` port."""

    def get(self, plan_id: str, digest: str) -> bytes | None:
        content: bytes | None = self._run(_GET, plan=plan_id, digest=digest).scalar()
        return content

    def of(self, plan_id: str) -> dict[str, bytes]:
        return {row.digest: row.content for row in self._run(_ALL, plan=plan_id)}

    def add(self, plan_id: str, contents: Mapping[str, bytes]) -> None:
        stored = set(self._run(_DIGESTS, plan=plan_id).scalars()) if contents else set()
        for digest in contents.keys() - stored:
            self._run(_ADD, plan=plan_id, digest=digest, content=contents[digest])
