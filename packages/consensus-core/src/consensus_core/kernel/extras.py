"""The libraries that the core needs only for some things."""

from collections.abc import Iterator
from contextlib import contextmanager


@contextmanager
def needing(what: str, extra: str) -> Iterator[None]:
    """Say which extra to install, if an import fails."""
    try:
        yield
    except ModuleNotFoundError as missing:
        raise ModuleNotFoundError(
            f"{what} needs consensus-core[{extra}]: {missing.name} is not installed",
            name=missing.name,
        ) from None
