"""A copy of a SQLite database as it is at one moment, and the keys of its secrets."""

import logging
import sqlite3
from contextlib import closing
from pathlib import Path

from consensus_core.adapters.files.writing import trying_to
from consensus_core.adapters.sql import encrypting, keyring, secret_fields
from consensus_core.adapters.sql.keyring import Keyring, Keys
from consensus_core.adapters.sql.sqlite import SqliteFile
from consensus_core.rules.errors import Conflict, Invalid, NotFound, Unavailable

_logger = logging.getLogger(__name__)


def back_up(database: str, destination: Path) -> None:
    """Write the copy and its key file, which only their owner may read. Nothing is overwritten."""
    if "://" in database:
        raise Invalid("only a SQLite file is backed up this way; for PostgreSQL use pg_dump")
    if not Path(database).exists():
        raise NotFound(f"there is no database at {database}")
    ring, key_file = Keyring.of_file(Path(database)), keyring.key_file(destination)
    for file in (destination, key_file):
        if file.exists():
            raise Conflict(f"{file} exists; choose a new name")
    with trying_to(f"write {destination}"):
        destination.touch(mode=0o600, exist_ok=False)
    try:
        with closing(sqlite3.connect(database, timeout=30)) as source:
            source.execute("VACUUM INTO ?", [str(destination.absolute())])
        if keys := _keys_in_use(destination, ring.keys()):
            keyring.write_keys(key_file, keys)
    except (sqlite3.Error, Unavailable) as error:
        destination.unlink()
        raise Unavailable(f"cannot back up {database}: {error}") from error


def _keys_in_use(copy: Path, keys: Keys) -> Keys:
    """Choose the keys that open a copy's secrets, and warn of any secret that none protects."""
    with closing(SqliteFile(copy)) as database, database.transaction(write=False) as connection:
        rows = encrypting.stored(connection)
    tokens = [token for row in rows for token in secret_fields.ciphertexts(row.body)]
    if any(keyring.decrypt(token, keys) is None for token in tokens):
        _logger.warning(
            "Some secrets in the backup are encrypted under a key that is not here. If the server "
            "has it in %s, keep that with the backup.",
            keyring.VARIABLE,
        )
    if any(secret_fields.has_clear_text(row.kind, row.body) for row in rows):
        _logger.warning("The backup holds secrets unencrypted, as the database still does.")
    return tuple(key for key in keys if any(keyring.decrypt(token, (key,)) for token in tokens))
