"""Lets a server keep long computations out of its own process.

While heavy work is `shunned`, a call that comes to some raises `Heavy`, having changed nothing. The
server then makes the same call in a helper process.
"""

from collections.abc import Iterator
from contextlib import contextmanager
from contextvars import ContextVar

from consensus_core.rules import limits

# Parsing this much markdown takes some tens of milliseconds.
HEAVY_BYTES = 64 * limits.KB

shunned = ContextVar("shunned", default=False)


class Heavy(Exception):
    """This work belongs in another process."""


def check(*material: object) -> None:
    """Raise if heavy work is shunned, and there is much text in what is to be worked on."""
    if shunned.get() and _characters(material) > HEAVY_BYTES:
        raise Heavy


@contextmanager
def borne() -> Iterator[None]:
    """Do heavy work here after all, because something was done that must not be repeated."""
    before = shunned.set(False)
    try:
        yield
    finally:
        shunned.reset(before)


def _characters(thing: object) -> int:
    text = getattr(thing, "text", thing)
    if isinstance(text, str):
        return len(text)
    return sum(map(_characters, thing)) if isinstance(thing, tuple | list) else 0
