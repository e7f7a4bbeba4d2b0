"""Writing files so that a crash leaves the old or the new, and failing with a sentence."""

import os
import secrets
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from pathlib import Path

from consensus_core.rules.errors import Unavailable


def replace(path: Path, data: bytes, mode: int = 0o666) -> None:
    """Write a file whole, by way of a temporary one beside it."""
    path.parent.mkdir(parents=True, exist_ok=True)
    draft = path.with_name(f".{path.name}.{secrets.token_hex(4)}.tmp")
    try:
        with open(draft, "xb", opener=lambda name, flags: os.open(name, flags, mode)) as file:
            file.write(data)
            file.flush()
            os.fsync(file.fileno())
        draft.replace(path)
    finally:
        draft.unlink(missing_ok=True)


def sync_folder(path: Path) -> None:
    """Put the names of a folder's files on disk, where the system can."""
    with suppress(OSError):
        folder = os.open(path, os.O_RDONLY)
        try:
            os.fsync(folder)
        finally:
            os.close(folder)


@contextmanager
def trying_to(action: str) -> Iterator[None]:
    """Turn a failure of the file system into a refusal."""
    try:
        yield
    except OSError as error:
        raise Unavailable(f"cannot {action}: {error.strerror or error}") from error
