"""Where a renderer is told that a link or an image leads."""

from collections.abc import Callable
from typing import Literal, NamedTuple, TypeAlias


class Destination(NamedTuple):
    """A link's address, which is empty if it leads nowhere, and a path to show beside it."""

    address: str = ""
    path: str = ""


AddressKind: TypeAlias = Literal["link", "image"]
# Says where the address of a link or an image leads, or None to leave it as it is. An image that
# leads somewhere is shown from there. Any other image is a link, and is asked about as one.
Locate: TypeAlias = Callable[[AddressKind, str], Destination | str | None]
