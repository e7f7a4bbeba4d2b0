"""Names for things that would otherwise share one."""

from collections.abc import Collection
from itertools import chain, count

from consensus_core.rules import limits


def numbered(name: str, taken: Collection[str | None]) -> str:
    """Give a name if it is free, else the first free one of "Shop (2)", "Shop (3)" and so on."""
    names = chain([name], (_marked(name, str(number)) for number in count(2)))
    return next(each for each in names if each not in taken)


def copied(name: str, taken: Collection[str | None]) -> str:
    """Give a name if it is free, else the first free one of "Q1 (copy)", "Q1 (copy 2)"."""
    marks = chain(["copy"], (f"copy {number}" for number in count(2)))
    names = chain([name], (_marked(name, mark) for mark in marks))
    return next(each for each in names if each not in taken)


def _marked(name: str, mark: str) -> str:
    suffix = f" ({mark})"
    return name[: limits.NAME_CHARACTERS - len(suffix)] + suffix
