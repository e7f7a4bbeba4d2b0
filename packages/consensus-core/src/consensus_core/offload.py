"""Lets a server keep long computations out of its own process.

While offloading is `enabled`, a call that comes to heavy work raises `Heavy`, having changed
nothing. The server then makes the same call in a helper process.
"""

import gc
from collections.abc import Iterator
from contextlib import contextmanager
from contextvars import ContextVar

from consensus_core.rules import limits

# Parsing this much markdown takes some tens of milliseconds.
HEAVY_BYTES = 64 * limits.KB
_NEVER = 2**30

enabled = ContextVar("enabled", default=False)


class Heavy(Exception):
    """This work belongs in another process."""


def check(*material: object) -> None:
    """Raise if offloading is enabled, and there is much text in what is to be worked on."""
    if enabled.get() and _size(material) > HEAVY_BYTES:
        raise Heavy


@contextmanager
def disabled() -> Iterator[None]:
    """Do heavy work here after all, because something was done that must not be repeated."""
    before = enabled.set(False)
    try:
        yield
    finally:
        enabled.reset(before)


@contextmanager
def without_full_collections() -> Iterator[None]:
    """Keep the collector from going over a great heap again and again, while it is built."""
    before = gc.get_threshold()
    gc.set_threshold(*before[:2], _NEVER)
    try:
        yield
    finally:
        if before[2] != _NEVER:  # else another thread's work began first, and will put it back
            gc.set_threshold(*before)


def _size(thing: object) -> int:
    """Count bytes and not characters, since a character of Chinese costs as much as a word."""
    text = getattr(thing, "text", thing)
    if isinstance(text, str):
        return len(text) if text.isascii() else len(text.encode(errors="replace"))
    return sum(map(_size, thing)) if isinstance(thing, tuple | list) else 0
