"""A long list is answered a part at a time, and each part says where the next one starts."""

from collections.abc import Sequence, Sized
from typing import NamedTuple, TypeVar

from consensus_core.rules import limits

T = TypeVar("T")


class Window(NamedTuple):
    """The part of a list that was asked for."""

    offset: int
    limit: int

    @property
    def needed(self) -> int:
        """How many entries to load from the start: one past the part, to know if there are more."""
        return self.offset + self.limit + 1

    def of(self, entries: Sequence[T]) -> Sequence[T]:
        """Cut the part out of a list."""
        return entries[self.offset : self.offset + self.limit]

    def next_offset(self, *lists: Sized) -> int | None:
        """Say where the next part starts, if any of some lists goes on."""
        return self.offset + self.limit if any(len(each) >= self.needed for each in lists) else None


def window(offset: int, limit: int) -> Window:
    """Check the Offset and the Limit of a call."""
    limits.check_range(limit, 1, limits.RESULTS, "Limit")
    limits.check_range(offset, 0, limits.OFFSET, "Offset")
    return Window(offset, limit)
