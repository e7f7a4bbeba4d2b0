"""Helpers for values."""

from collections.abc import Callable
from functools import cache
from typing import Any, Generic, TypeVar

import attrs

T = TypeVar("T", bound=attrs.AttrsInstance)
V = TypeVar("V")


def recast(value: attrs.AttrsInstance, cls: type[T], /, **changes: Any) -> T:
    """Make a `cls` from the fields that it shares with `value`, and `changes`."""
    shared = {
        name: getattr(value, name) for name in _shared(type(value), cls) if name not in changes
    }
    return cls(**shared, **changes)


@cache
def _shared(source: type, target: type) -> list[str]:
    return [
        field.name for field in attrs.fields(target) if field.init and hasattr(source, field.name)
    ]


def derived(rule: Any, **options: Any) -> Any:
    """Declare a field that `rule` works out from the fields above it."""
    return attrs.field(init=False, default=attrs.Factory(rule, takes_self=True), **options)


class remembered(Generic[V]):  # noqa: N801 (it is used as a decorator)
    """A property that is worked out once for each object.

    Before Python 3.12, `functools.cached_property` has one lock for all the objects of a class. A
    thread that waited for the database in one call would hold up every other, or deadlock with it.
    """

    def __init__(self, work: Callable[[Any], V]) -> None:
        self._work, self.__doc__ = work, work.__doc__

    def __get__(self, instance: object, _: type | None = None) -> V:
        """Work it out, and keep it where the next look finds it first."""
        if instance is None:
            return self  # type: ignore[return-value]
        value = vars(instance)[self._work.__name__] = self._work(instance)
        return value
