"""The ids under which an import writes its plans, before anyone can see them."""

from collections.abc import Collection
from typing import Protocol


class StagingRecords(Protocol):
    """Reserved ids. No other port finds such an item, or its plan, until the item is saved."""

    def reserve(self, holder: str, item_ids: Collection[str]) -> None:
        """Reserve ids that are free, so that plans can be saved under them."""

    def holders(self, item_ids: Collection[str]) -> dict[str, str]:
        """Give the holder of each of some ids that is reserved."""

    def all_holders(self) -> list[str]:
        """List those who have any id reserved."""

    def discard(self, holder: str, limit: int) -> int:
        """Remove some of a holder's ids, with their plans. Count them."""
