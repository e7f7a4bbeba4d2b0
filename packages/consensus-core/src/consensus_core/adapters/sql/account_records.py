"""Accounts and their tokens."""

from collections.abc import Collection
from functools import lru_cache

from sqlalchemy import and_, bindparam, delete, select, update

from consensus_core.adapters.sql import bodies
from consensus_core.adapters.sql.records import Records, batches, each_of
from consensus_core.adapters.sql.tables import (
    accounts,
    clerk_people,
    plans,
    revisions,
    threads,
    tokens,
)
from consensus_core.adapters.sql.thread_records import SqlThreads
from consensus_core.rules.access.accounts import Account
from consensus_core.rules.access.clerk import Heard
from consensus_core.rules.access.tokens import Token
from consensus_core.rules.plans.threads import Thread
from consensus_core.rules.wire import format_time

_ALL = select(accounts.c.body).order_by(accounts.c.created, accounts.c.id)
_DELETE = delete(accounts).where(accounts.c.id == bindparam("id"))
_TOKEN = select(tokens.c.body).where(tokens.c.digest == bindparam("digest"))
_TOKENS = select(tokens.c.body).where(tokens.c.account == bindparam("account"))
_DELETE_TOKENS = delete(tokens).where(tokens.c.digest.in_(each_of("digests")))
_HEARD = select(clerk_people.c.body).where(clerk_people.c.id == bindparam("id"))


class SqlAccounts(Records):
    """The `AccountRecords` port."""

    def all(self) -> list[Account]:
        return [_account(body) for (body,) in self._rows(_ALL)]

    def save(self, account: Account) -> None:
        if any(old.id == account.id and old.login != account.login for old in self.all()):
            self._relabel(account)
        row = {
            "id": account.id,
            "created": format_time(account.created),
            "body": bodies.dump(account),
        }
        self._upsert(accounts, ("id",), [row])

    def delete(self, account_id: str) -> None:
        self._run(_DELETE, id=account_id)

    def token(self, digest: str) -> Token | None:
        body = self._value(_TOKEN, digest=digest)
        return bodies.recall(body, Token) if body else None

    def tokens(self, account_id: str) -> list[Token]:
        found = (bodies.load(body, Token) for (body,) in self._run(_TOKENS, account=account_id))
        return sorted(found, key=lambda token: token.created)

    def save_token(self, token: Token) -> None:
        row = {"digest": token.digest, "account": token.account, "body": bodies.dump(token)}
        self._upsert(tokens, ("digest",), [row])

    def delete_tokens(self, digests: Collection[str]) -> None:
        for batch in batches(digests):
            self._run(_DELETE_TOKENS, digests=batch)

    def heard(self, clerk_id: str) -> Heard:
        return bodies.load(self._run(_HEARD, id=clerk_id).scalar() or "{}", Heard)

    def save_heard(self, clerk_id: str, heard: Heard) -> None:
        self._upsert(clerk_people, ("id",), [{"id": clerk_id, "body": bodies.dump(heard)}])

    def _relabel(self, account: Account) -> None:
        """Rewrite the login once, here, so that no read has to look it up."""
        for table in (plans, revisions):
            stamped = select(table.c.body, *table.primary_key).where(
                table.c.body.contains(account.id)
            )
            for body, *key in self._run(stamped).all():
                row = and_(*(c == value for c, value in zip(table.primary_key, key, strict=True)))
                body_now = bodies.relabelled(body, account.id, account.login)
                self._run(update(table).where(row).values(body=body_now))
        stamped = select(threads.c.body, threads.c.plan).where(threads.c.body.contains(account.id))
        for body, plan_id in self._run(stamped).all():
            thread = bodies.load(bodies.relabelled(body, account.id, account.login), Thread)
            SqlThreads(self._connection).save_places(plan_id, [thread])


@lru_cache(maxsize=4096)  # every call reads every account
def _account(body: str) -> Account:
    return bodies.load(body, Account)
