"""A project's folder, as a model's tools see it."""

import os
import stat
import sys
import time
from collections import deque
from collections.abc import Iterator, Sequence
from pathlib import Path

import regex

from consensus_core.adapters.files.writing import replace, trying_to
from consensus_core.adapters.processes import running
from consensus_core.adapters.processes.ending import MARK
from consensus_core.ports import Stop
from consensus_core.rules import limits, platforms
from consensus_core.rules.errors import Forbidden, Invalid, NotFound, Unavailable
from consensus_core.rules.runs.scope import Scope, matches

_LARGEST_SEARCHED = limits.MB
_LARGEST_READ = 16 * limits.MB
_MATCH_SECONDS = 1
_COMMAND_SECONDS = 600
_COMMAND_LINES = 2000


class ProjectFiles:
    """The `Folder` port. A command is given none of the `withheld` environment variables."""

    def __init__(self, scope: Scope, stop: Stop, run_id: str, withheld: Sequence[str]) -> None:
        self._scope, self._stop, self._root = scope, stop, Path(scope.folder).resolve()
        self._variables = {**dict.fromkeys(withheld, ""), MARK: run_id}

    def paths(self, pattern: str) -> Iterator[str]:
        """List the files that a glob matches. Links are not followed."""
        for folder, folders, names in os.walk(self._root):
            inside = Path(folder).relative_to(self._root)
            folders[:] = sorted(f for f in folders if not self._scope.excludes(_slashed(inside, f)))
            for name in sorted(names):
                self._stop.check()
                time.sleep(0)  # under gevent, lets others run
                path, file = _slashed(inside, name), Path(folder, name)
                wanted = matches(pattern, path) and self._scope.allows(path)
                if wanted and file.is_file() and not file.is_symlink():
                    yield path

    def search(
        self, pattern: str, glob: str, *, ignore_case: bool
    ) -> Iterator[tuple[str, int, str]]:
        """List the lines that match, by path and number. Binary and large files are passed over."""
        try:
            wanted = regex.compile(pattern, regex.IGNORECASE if ignore_case else 0)
            for path in self.paths(glob):
                for number, line in enumerate(self._searchable(path).split("\n"), 1):
                    if wanted.search(line, timeout=_MATCH_SECONDS):
                        yield path, number, line
        except (regex.error, ValueError, KeyError, RecursionError) as error:
            raise Invalid(f"Pattern is not a regular expression: {error}") from None
        except TimeoutError:
            raise Invalid("Pattern takes too long to match; make it simpler") from None

    def read(self, path: str) -> bytes:
        """Read a file."""
        with trying_to(f"read {path}"):
            file = self._file(path, writing=False)
            if not file.is_file():
                raise NotFound(f"no such file: {path}")
            limits.check_length(file.stat().st_size, _LARGEST_READ, path)
            return file.read_bytes()

    def write(self, path: str, data: bytes) -> None:
        """Make or replace a file. Its permissions are kept."""
        with trying_to(f"write {path}"):
            file = self._file(path, writing=True)
            if file.exists() and not file.is_file():
                raise Invalid(f"{path} is not a file")
            mode = stat.S_IMODE(file.stat().st_mode) if file.exists() else None
            replace(file, data, mode or 0o666)
            if mode:
                file.chmod(mode)

    def run(self, command: str) -> tuple[int, str]:
        """Run a listed command. Give its exit code, and the end of what it printed."""
        lines: deque[str] = deque(maxlen=_COMMAND_LINES)
        ended = running.run(
            self._scope.command(command),
            lambda line: lines.append(line[-20 * limits.KB :]),
            self._stop,
            folder=str(self._root),
            variables=self._variables,
            seconds=_COMMAND_SECONDS,
            one_stream=True,
        )
        return ended.code, "".join(lines)

    def _file(self, path: str, *, writing: bool) -> Path:
        """Find a file that is allowed both as it is named and where its links lead."""
        named = Path(os.path.normpath(self._root / path))
        # The name comes first, because on Windows it could be that of another machine's share.
        self._check(named, path, writing=writing)
        self._check(real := Path(os.path.realpath(named)), path, writing=writing)
        return real

    def _check(self, file: Path, path: str, *, writing: bool) -> None:
        if not file.is_relative_to(self._root):
            raise Forbidden(f"{path} leads out of the project's folder")
        inside = file.relative_to(self._root)
        if any(platforms.is_reserved(name, sys.platform) for name in inside.parts):
            raise Invalid(f"{path} is not a name that a file can have on Windows")
        self._scope.check_file(inside.as_posix(), writing=writing)

    def _searchable(self, path: str) -> str:
        try:
            if (self._root / path).stat().st_size > _LARGEST_SEARCHED:
                return ""
            data = self.read(path)
        except (OSError, NotFound, Unavailable):
            return ""
        return "" if b"\0" in data else data.decode(errors="replace")


def _slashed(folder: Path, name: str) -> str:
    return (folder / name).as_posix()
