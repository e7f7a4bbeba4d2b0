"""Where a path leads, from the point of view of one project."""

import posixpath
import re
from collections.abc import Iterable
from typing import Literal, TypeAlias

import attrs

from consensus_core.rules.governance.tool_calls.credential_files import holds_credentials

Use: TypeAlias = Literal["read", "write", "delete"]

_TEMPORARY = ("/tmp", "/var/tmp", "/private/tmp", "/var/folders", "/private/var/folders")  # noqa: S108
_DRIVE = re.compile(r"[A-Za-z]:[/\\]")
_STREAM = re.compile(r"/dev/(?:null|zero|tty|std(?:in|out|err)|fd/\d+|shm/.+)")
# These run programs, or hold the hooks that call the guard.
_SETTINGS = re.compile(
    r"/\.(?:git/(?:hooks/|config$)|github/hooks/|(?:opencode/plugins|pi/extensions)/"
    r"|(?:claude|codex|gemini|cursor|factory)/(?:settings[^/]*|hooks|config)\.(?:json|toml)$)",
    re.IGNORECASE,
)


def is_absolute(path: str) -> bool:
    """Tell whether a path starts from the root, or from a drive of Windows."""
    return path.startswith("/") or bool(_DRIVE.match(path))


def absolute(path: str, folder: str = "/") -> str:
    """Give a path from the root, with no dots in it. `C:` becomes `/c`, as in Git Bash."""
    if _DRIVE.match(path):
        path = f"/{path[0].lower()}{path[2:]}".replace("\\", "/")
    return "/" + posixpath.normpath(posixpath.join(folder, path)).lstrip("/")


def is_within(path: str, folders: Iterable[str]) -> bool:
    """Tell whether a path is one of some folders, or inside one."""
    return any(f"{path}/".startswith(f"{each.rstrip('/')}/") for each in folders)


@attrs.frozen(kw_only=True)
class Workspace:
    """A project's folder, its user's home, and the agent's own files, such as its plan."""

    root: str
    home: str
    own: tuple[str, ...] = ()
    # Whether the agent's plan is sent back, so that it should not be building.
    sent_back: bool = False

    def objection(self, use: Use, path: str) -> str | None:
        """Say why a person should see a use of an absolute path, if they should."""
        if holds_credentials(path, self.home):
            return f"a {'read' if use == 'read' else 'change'} of the credentials in {path}"
        if use == "read" or _STREAM.fullmatch(path) or is_within(path, self.own):
            return None
        return self._objection_to_change(use, path)

    def _objection_to_change(self, use: Use, path: str) -> str | None:
        if _SETTINGS.search(path):
            return f"a change to the hooks or settings in {path}"
        whole = re.sub(r"(?:/(?:\.|\.\[[^/]{1,5}\])?\*+)+$", "", path) or "/"
        history = [f"{self.root}/.git/{each}" for each in ("objects", "refs")]
        if use == "delete" and any(is_within(each, [whole]) for each in history):
            return f"a deletion of {path}, which holds the project or its history"
        if self._is_in_project(path):
            return f"a change to {path} while the plan is sent back" if self.sent_back else None
        is_scratch = is_within(path, _TEMPORARY) and not is_within(path, [self.home])
        is_scratch |= path.startswith((f"{self.home}/.cache/", f"{self.home}/AppData/Local/Temp/"))
        if is_scratch and not (use == "delete" and whole in _TEMPORARY):
            return None
        return f"a {'deletion of' if use == 'delete' else 'write to'} {path}, outside the project"

    def _is_in_project(self, path: str) -> bool:
        # An agent that was started in the home folder does not thereby own the dotfiles there.
        is_dotfile = is_within(self.home, [self.root]) and path.startswith(f"{self.home}/.")
        return self.root != "/" and is_within(path, [self.root]) and not is_dotfile
