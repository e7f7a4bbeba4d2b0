"""The keys that encrypt a database's secrets: from the environment, and from a file beside it.

The file is read at each use, since another process may make it, and its owner may put it back.
"""

import logging
import os
import re
import secrets
from base64 import urlsafe_b64encode
from contextlib import suppress
from pathlib import Path
from typing import Self, TypeAlias

from consensus_core.adapters.files import writing
from consensus_core.kernel.extras import needing
from consensus_core.rules.errors import Invalid, Unavailable

Keys: TypeAlias = tuple[str, ...]

VARIABLE = "CONSENSUS_SECRET_KEY"

# 32 bytes in base64, of either alphabet.
_KEY = re.compile(r"[A-Za-z0-9+/_-]{43}=")

_logger = logging.getLogger(__name__)


class Keyring:
    """The first key encrypts, and any decrypts. With no key and no file, nothing is encrypted."""

    def __init__(self, given: Keys = (), file: Path | None = None, *, warns: bool = False) -> None:
        self.given, self._file, self._warns = given, file, warns

    @classmethod
    def of_file(cls, database: Path) -> Self:
        """Give a SQLite file's keys."""
        return cls(_from_environment(), key_file(database.resolve()))

    @classmethod
    def shared(cls) -> Self:
        """Give a PostgreSQL's keys. One that a server made for itself would lock the rest out."""
        return cls(_from_environment(), warns=True)

    @property
    def encrypts(self) -> bool:
        """Whether it has a key, or can make one."""
        return bool(self.given or self._file)

    def keys(self) -> Keys:
        """Give every key. A file that is missing or damaged has none."""
        text = ""
        with suppress(OSError):
            text = self._file.read_text("utf-8-sig", "replace") if self._file else ""
        keys = (*self.given, *filter(_KEY.fullmatch, text.split()))
        return tuple(key.replace("+", "-").replace("/", "_") for key in keys)

    def encrypt(self, text: str) -> str:
        """Encrypt a text. Call it in a write transaction, so that only one process makes a key."""
        with needing("storing a secret", "sql"):
            from cryptography.fernet import Fernet  # noqa: PLC0415 (slow to load)

        return Fernet(next(iter(self.keys()), None) or self._make()).encrypt(text.encode()).decode()

    def warn_of_clear_text(self) -> None:
        """Say, once, that secrets are stored as they were typed."""
        if self._warns:
            self._warns = False
            _logger.warning(
                "Secrets are stored in PostgreSQL unencrypted. To encrypt them, give every server "
                "and worker the same %s; `openssl rand -base64 32` makes one.",
                VARIABLE,
            )

    def _make(self) -> str:
        if self._file is None or os.path.lexists(self._file):  # its owner may yet mend it
            raise Unavailable(
                f"a secret cannot be stored, because no key can be read from {self._file}; "
                "put the right file there, or remove it to have a new key made"
            )
        key = urlsafe_b64encode(secrets.token_bytes(32)).decode()
        write_keys(self._file, (key,))
        return key


def key_file(database: Path) -> Path:
    """Name the file that holds a SQLite file's keys."""
    return database.with_name(f"{database.name}.key")


def write_keys(file: Path, keys: Keys) -> None:
    """Write a key file for its owner alone. It is on disk before anything depends on it."""
    with writing.trying_to(f"write {file}"):
        writing.replace(file, "".join(f"{key}\n" for key in keys).encode(), 0o600)
    writing.sync_folder(file.parent)


def decrypt(token: str, keys: Keys) -> str | None:
    """Decrypt a text, unless none of the keys is its own, or it is damaged."""
    if not keys:
        return None
    with needing("reading a secret", "sql"):
        from cryptography.fernet import Fernet, InvalidToken, MultiFernet  # noqa: PLC0415

    try:
        return MultiFernet(map(Fernet, keys)).decrypt(token.encode()).decode()
    except InvalidToken:
        return None


def _from_environment() -> Keys:
    keys = tuple(os.environ.get(VARIABLE, "").replace(",", " ").split())
    if not all(map(_KEY.fullmatch, keys)):
        raise Invalid(
            f"{VARIABLE} must be 32 random bytes in base64; `openssl rand -base64 32` makes them"
        )
    return keys
