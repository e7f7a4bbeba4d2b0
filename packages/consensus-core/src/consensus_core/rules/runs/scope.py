"""What a run may touch in a project's folder: Include, Exclude and Commands."""

import re
from collections.abc import Sequence
from fnmatch import fnmatchcase

import attrs

from consensus_core.rules.errors import Forbidden, Invalid
from consensus_core.rules.plans.projects import SAVED_FOLDER, Project
from consensus_core.rules.runs.connections import split

# Writing into .git would run code at git's next command.
NEVER_WRITTEN = (".git", SAVED_FOLDER)

_SHELL_SYNTAX = re.compile(r"[|&;]+|[0-9]?[<>].*")


@attrs.frozen(kw_only=True)
class Scope:
    """A folder and its lists. Paths are relative to it, with forward slashes."""

    folder: str
    include: tuple[str, ...] = ()
    exclude: tuple[str, ...] = ()
    commands: tuple[str, ...] = ()

    @classmethod
    def of(cls, project: Project) -> "Scope | None":
        """Give a project's scope, if it has a folder."""
        lists = {name: getattr(project, name) for name in ("include", "exclude", "commands")}
        return cls(folder=project.path, **lists) if project.path else None

    def excludes(self, path: str) -> bool:
        """Tell whether a file or a whole folder is left out.

        Case is ignored here, since on some file systems `.ENV` opens `.env`.
        """
        return any(_covers(each.casefold(), path.casefold()) for each in (".git", *self.exclude))

    def allows(self, path: str) -> bool:
        """Tell whether a file may be read."""
        included = not self.include or any(_covers(each, path) for each in self.include)
        return included and not self.excludes(path)

    def check_file(self, path: str, *, writing: bool) -> None:
        """Refuse a file that may not be read, or written."""
        if writing and any(part in NEVER_WRITTEN for part in path.casefold().split("/")):
            raise Forbidden(f"nothing in {' or '.join(NEVER_WRITTEN)} may be written")
        if not self.allows(path):
            raise Forbidden(f"{path} is left out by the project's Include or Exclude")

    def command(self, line: str) -> list[str]:
        """Split a command that is listed. An entry that ends in `*` takes further arguments."""
        words = split(line, "Command")
        if any(_is_listed(words, split(entry, "Commands")) for entry in self.commands):
            if any(_SHELL_SYNTAX.fullmatch(word) and f" {word} " in f"{line} " for word in words):
                raise Invalid("there is no shell, so a command has no pipes, lists or redirection")
            return words
        raise Forbidden(f"that command is not allowed; these are: {'; '.join(self.commands)}")


def matches(pattern: str, path: str) -> bool:
    """Match a glob: `**` spans folders, and one with no slash matches at any depth."""
    pattern = pattern.rstrip("/")
    wanted = pattern.removeprefix("./").lstrip("/").split("/")
    names = path.split("/")
    reached = {0}
    for part in wanted if "/" in pattern else ["**", *wanted]:
        if part == "**":
            reached = set(range(min(reached, default=len(names) + 1), len(names) + 1))
        else:
            glob = part.replace("[", "[[]")  # a bracket is a letter, as in app/[id]/page.tsx
            reached = {i + 1 for i in reached if i < len(names) and fnmatchcase(names[i], glob)}
    return len(names) in reached


def _covers(pattern: str, path: str) -> bool:
    """Tell whether a glob matches a path, or any folder that it is in."""
    names = path.split("/")
    return any(matches(pattern, "/".join(names[: depth + 1])) for depth in range(len(names)))


def _is_listed(words: Sequence[str], entry: Sequence[str]) -> bool:
    if entry[-1:] == ["*"]:
        return bool(words) and words[: len(entry) - 1] == entry[:-1]
    return words == entry
