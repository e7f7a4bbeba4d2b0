"""`consensus.json`, and its stand-in for a database that has no home."""

import json
import os
import platform
from functools import lru_cache
from pathlib import Path

from consensus_core.adapters.files import writing
from consensus_core.rules import limits, settings_keys
from consensus_core.rules.errors import Invalid, Unavailable
from consensus_core.rules.settings import ServerSettings, server_problems, with_administrator
from consensus_core.rules.wire import Json, WireError, from_wire, to_wire


class MemorySettings:
    """Settings that last as long as the process."""

    path = None

    def __init__(self) -> None:
        self._settings = _defaults()

    def read(self) -> ServerSettings:
        """Give the settings."""
        return self._settings

    def write(self, settings: ServerSettings) -> None:
        """Keep the settings."""
        self._settings = settings

    def ignored(self) -> list[str]:
        """Give nothing, since nobody can mistype these."""
        return []


class JsonSettings:
    """A settings file, which people may also edit. Keys that we do not know stay in it."""

    def __init__(self, file: Path) -> None:
        self._file = file
        self.path = str(file)
        # Most calls ask, so the same bytes are parsed only once.
        self._settings_in = lru_cache(maxsize=1)(self._check)

    def read(self) -> ServerSettings:
        """Read the file, or give the defaults if there is none."""
        settings, administrator = (
            self._settings_in(self._bytes()),
            os.environ.get("CONSENSUS_ADMIN"),
        )
        if administrator and not settings.admin_email:
            return with_administrator(settings, administrator)
        return settings

    def write(self, settings: ServerSettings) -> None:
        """Replace our keys. Only its owner may read the file, since it can hold a secret."""
        others = self._sorted(self._bytes()).others
        text = json.dumps({**to_wire(settings), **others}, indent="\t", ensure_ascii=False)
        with writing.trying_to(f"write {self.path}"):
            writing.replace(self._file, f"{text}\n".encode(), 0o600)

    def ignored(self) -> list[str]:
        """Say of each key that is no setting that it is ignored."""
        return self._sorted(self._bytes()).remarks

    def _check(self, data: bytes) -> ServerSettings:
        given = self._sorted(data).ours
        try:
            settings = from_wire({**to_wire(_defaults()), **given}, ServerSettings)
            problems = list(server_problems(settings))
        except WireError as error:
            problems = error.problems
        if problems:
            raise Unavailable(f"{self.path} is not valid: {'; '.join(problems)}")
        return settings

    def _bytes(self) -> bytes:
        with writing.trying_to(f"read {self.path}"):
            return self._file.read_bytes() if self._file.exists() else b"{}"

    def _sorted(self, data: bytes) -> settings_keys.Sorted:
        fields = self._parse(data)
        try:
            json.loads(data, object_pairs_hook=settings_keys.without_repeats)
            return settings_keys.sort(fields)
        except WireError as error:
            raise Unavailable(f"{self.path} is not valid: {error}") from None

    def _parse(self, data: bytes) -> Json:
        try:
            fields = limits.parse_json(data, self.path)
            limits.check_json(fields, self.path)
        except Invalid as error:
            raise Unavailable(error.message) from None
        if not isinstance(fields, dict):
            raise Unavailable(f"{self.path} must hold a JSON object")
        return fields


def _defaults() -> ServerSettings:
    return ServerSettings(name=platform.node() or ServerSettings().name)
