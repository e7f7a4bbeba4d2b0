"""Writing files so that a crash leaves the old or the new, and failing with a sentence."""

import os
import secrets
import time
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from pathlib import Path

from consensus_core.rules.errors import Unavailable

# What Windows says of a file that is open elsewhere: access denied, or a sharing violation.
_IN_USE = (5, 32)
_PAUSES = (0.01, 0.02, 0.05, 0.1, 0.2, 0.5, 1)


def replace(path: Path, data: bytes, mode: int = 0o666) -> None:
    """Write a file whole, by way of a temporary one beside it."""
    path.parent.mkdir(parents=True, exist_ok=True)
    draft = path.with_name(f".{path.name}.{secrets.token_hex(4)}.tmp")
    try:
        with open(draft, "xb", opener=lambda name, flags: os.open(name, flags, mode)) as file:
            file.write(data)
            file.flush()
            os.fsync(file.fileno())
        move(draft, path)
    finally:
        draft.unlink(missing_ok=True)


def move(source: Path, target: Path) -> None:
    """Put one file in another's place. Windows refuses while either is being read, so wait."""
    for pause in _PAUSES:
        try:
            source.replace(target)
        except PermissionError as error:
            if getattr(error, "winerror", None) not in _IN_USE:
                raise
            time.sleep(pause)
        else:
            return
    source.replace(target)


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
