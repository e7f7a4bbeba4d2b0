"""Calls git in one repository: no shell, no prompt, and not for long."""

import json
import os
import re
import shutil
import subprocess
from contextlib import suppress
from pathlib import Path
from tempfile import TemporaryFile
from threading import Event, Timer
from typing import Self

import attrs

from consensus_core.adapters.files.writing import trying_to
from consensus_core.adapters.processes.starting import start
from consensus_core.rules.errors import Unavailable

_SECONDS = 60
_COMPLAINT_KEPT = 2000
_PASSWORD = re.compile(r"(?<=://)[^/\s]*@")
# Set while git runs a hook, and so perhaps in a server that a hook started.
_ELSEWHERE = ("GIT_DIR", "GIT_WORK_TREE", "GIT_INDEX_FILE", "GIT_COMMON_DIR", "GIT_DIFF_OPTS")
_NEVER_FOLLOWED = ("node_modules", ".venv", "venv", "__pycache__", ".pytest_cache", ".consensus")


@attrs.frozen
class Repository:
    """A repository's top, and the project's folder in it. `index` stands in for the user's own."""

    top: Path
    git_folder: Path
    folder: str
    index: Path | None = None
    # Where new objects go in place of the repository's own folder, and that folder.
    objects: tuple[Path, Path] | None = None
    # Whether the folder has no git, and `git_folder` is one that we keep for it.
    is_shadow: bool = False

    @classmethod
    def around(cls, folder: str) -> Self:
        """Find the repository that a folder is in."""
        here = cls(Path(folder), Path(), folder)
        found = here.output("rev-parse", "--show-toplevel", "--absolute-git-dir").splitlines()
        top, git_folder = (Path(os.fsdecode(line)) for line in found)
        return cls(top, git_folder, folder)

    @classmethod
    def shadowing(cls, folder: str, git_folder: Path) -> Self:
        """Follow a folder that has no git from a repository outside it, made on first use."""
        shadow = cls(Path(folder).resolve(), git_folder, folder, is_shadow=True)
        if not (excluded := git_folder / "info/exclude").exists():
            with trying_to(f"make {git_folder}"):
                excluded.parent.mkdir(parents=True, exist_ok=True)
                shadow.ask("init", "--quiet", "--template=")
                excluded.write_text("".join(f"{name}/\n" for name in _NEVER_FOLLOWED))
        return shadow

    @property
    def prefix(self) -> str:
        """The folder's path from the top, with a slash at its end unless it is the top."""
        folder = Path(self.folder).resolve()
        inside = folder.relative_to(self.top).parts if folder.is_relative_to(self.top) else ()
        return "".join(f"{part}/" for part in inside)

    def object_folder(self) -> Path:
        """Find the repository's own objects, which all its worktrees share."""
        if self.objects:
            return self.objects[1]
        return self.top / os.fsdecode(self.output("rev-parse", "--git-path", "objects")[:-1])

    def with_objects(self, scratch: Path) -> Self:
        """Write new objects to a new folder, and leave the repository as it is."""
        scratch.mkdir()
        return attrs.evolve(self, objects=(scratch, self.object_folder()))

    def with_index(self, index: Path, *, copied: bool = False) -> Self:
        """Use another index. A copy of the user's spares git from reading every file again."""
        if copied:
            with suppress(FileNotFoundError):
                shutil.copy2(self.git_folder / "index", index)
        return attrs.evolve(self, index=index)

    def empty_tree(self) -> str:
        """Give the id of the tree that comes before a first commit."""
        return self.ask("hash-object", "-t", "tree", "--stdin")

    def head(self) -> str:
        """Give the id of the last commit's tree."""
        try:
            return self.ask("rev-parse", "--verify", "HEAD^{tree}")
        except Unavailable:
            return self.empty_tree()

    def ask(self, *arguments: str, given: bytes = b"") -> str:
        """Give git's answer as text."""
        return _shown(self.output(*arguments, given=given))

    def names(self, *arguments: str) -> list[str]:
        """Give the fields of an answer that was asked for with -z."""
        return [os.fsdecode(field) for field in self.output(*arguments).split(b"\0") if field]

    def output(self, *arguments: str, given: bytes = b"", limit: int = -1) -> bytes:
        """Give git's answer, or raise its complaint."""
        environment = {name: value for name, value in os.environ.items() if name not in _ELSEWHERE}
        environment |= {"GIT_TERMINAL_PROMPT": "0", "GIT_OPTIONAL_LOCKS": "0"}
        environment |= {"GIT_INDEX_FILE": str(self.index)} if self.index else {}
        if self.objects:
            environment["GIT_OBJECT_DIRECTORY"] = str(self.objects[0])
            # In quotes, since a colon would part two folders.
            shared = json.dumps(str(self.objects[1]), ensure_ascii=False)
            environment["GIT_ALTERNATE_OBJECT_DIRECTORIES"] = shared
        if self.is_shadow:
            environment |= {"GIT_DIR": str(self.git_folder), "GIT_WORK_TREE": str(self.top)}
        with TemporaryFile() as out, TemporaryFile() as errors, trying_to(f"run git in {self.top}"):
            # It has no terminal, so ssh cannot ask for a password.
            with start(
                ["git", "-c", "core.quotePath=false", *arguments],
                self.top,
                env=environment,
                stdin=subprocess.PIPE,
                stdout=out,
                stderr=errors,
            ) as ended:
                _finish(ended, given)
            out.seek(0)
            errors.seek(0)
            if ended.returncode:
                complaint = _shown(errors.read() + out.read())[-_COMPLAINT_KEPT:]
                raise Unavailable(f"git failed: {complaint or f'exit code {ended.returncode}'}")
            return out.read(limit)


def _finish(process: subprocess.Popen[bytes], given: bytes) -> None:
    """Wait for git, or end it when its time is up.

    Popen's own timeout polls with ever longer sleeps, which can double the time of a short call.
    """
    is_late = Event()

    def end() -> None:
        from consensus_core.adapters.processes import ending  # noqa: PLC0415 (slow to load)

        is_late.set()
        if process.returncode is None:
            ending.kill(session=process.pid)  # its hooks too

    timer = Timer(_SECONDS, end)
    timer.daemon = True
    timer.start()
    try:
        process.communicate(given)
    finally:
        timer.cancel()
    if is_late.is_set():
        raise Unavailable(f"git took more than {_SECONDS} s")


def _shown(data: bytes) -> str:
    return _PASSWORD.sub("", data.decode(errors="replace").replace("\0", "")).strip()
