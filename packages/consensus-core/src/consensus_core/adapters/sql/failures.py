"""Turns a failure of the database into a refusal. A fault of ours stays what it is."""

from collections.abc import Iterator
from contextlib import contextmanager

from sqlalchemy import Engine, event, exc
from sqlalchemy.engine import ExceptionContext

from consensus_core.rules.supervision import StoreUnavailable

# By their names in DB-API, which every driver has.
_OURS = {"IntegrityError", "DataError", "ProgrammingError"}


def explain_on(engine: Engine, name: str) -> None:
    """Explain the failures of an engine, whose database has a name."""
    engine.update_execution_options(database_name=name)

    @event.listens_for(engine, "handle_error")
    def explain(context: ExceptionContext) -> Exception | None:
        is_plain = context.sqlalchemy_exception is not None and not context.is_pre_ping
        return refusal(context.original_exception, engine) if is_plain else None


@contextmanager
def when_pool_is_spent(engine: Engine) -> Iterator[None]:
    """Explain a wait for a connection that came to nothing, which no driver reports."""
    try:
        yield
    except exc.TimeoutError:
        raise _unusable(engine, "all of our connections to it are busy") from None


def refusal(error: BaseException, engine: Engine) -> StoreUnavailable | None:
    """Word a driver's error, unless the fault is ours."""
    by_trigger = getattr(error, "sqlite_errorname", "") == "SQLITE_CONSTRAINT_TRIGGER"
    if _OURS & {kind.__name__ for kind in type(error).__mro__} and not by_trigger:
        return None
    return _unusable(engine, str(error).partition("\n")[0])


def _unusable(engine: Engine, reason: str) -> StoreUnavailable:
    name = engine.get_execution_options().get("database_name", "in memory")
    return StoreUnavailable(f"the database {name} cannot be used: {reason}")
