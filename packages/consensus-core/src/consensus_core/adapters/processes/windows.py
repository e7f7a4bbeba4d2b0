"""Turns a command's words into the command line that Windows starts.

Windows looks only for an `.exe`, and looks in the current folder first. It hands a `.cmd` or `.bat`
file to cmd, which takes some characters of an argument for commands of its own. Nothing here opens
a file, so it is tested on every system.
"""

import ntpath
import re
from collections.abc import Callable, Mapping, Sequence
from subprocess import list2cmdline

import attrs

from consensus_core.rules.errors import Invalid

_BATCH = (".bat", ".cmd")
_PROGRAMS = (".com", ".exe", *_BATCH)
# How a shim of npm ends: it passes every argument to a program, or to a script for Node.js.
_SHIM_END = re.compile(
    r'(?:^|(?P<script>"%_prog%" +))"%dp0%\\(?P<target>[^"%]+)" +%\*\s*\Z', re.MULTILINE
)
_SHIM_OF_NODE = 'SET "_prog=node"'
_SPECIAL_TO_CMD = re.compile(r'["%!^&|<>\r\n]')
_BARE = re.compile(r"[\w./:\\@+-]+")


@attrs.frozen
class Programs:
    """The programs of a machine, by its environment and two questions about its files."""

    environment: Mapping[str, str]
    is_file: Callable[[str], bool]
    read: Callable[[str], str]

    def find(self, name: str, folder: str) -> str | None:
        """Find a bare name on the PATH alone, and any other from `folder`."""
        listed = (each.strip('"') for each in self.environment.get("PATH", "").split(";"))
        folders = [folder] if ntpath.dirname(name) else filter(ntpath.isabs, listed)
        endings = [""] if name.lower().endswith(_PROGRAMS) else _PROGRAMS
        files = (ntpath.join(each, name + ending) for each in folders for ending in endings)
        return next(filter(self.is_file, map(ntpath.normpath, files)), None)

    def command_line(self, command: Sequence[str], folder: str) -> str:
        """Write the line that gives a program exactly these arguments, or refuse."""
        name, *arguments = command
        if (program := self.find(name, folder)) is None:
            raise FileNotFoundError("there is no such program")
        if not program.lower().endswith(_BATCH):
            return list2cmdline([program, *arguments])
        if target := self._behind_shim(program):
            return list2cmdline([*target, *arguments])
        return self._through_cmd(program, arguments)

    def _behind_shim(self, shim: str) -> list[str] | None:
        """Find what a shim of npm starts. Agents take JSON as arguments, which cmd would spoil."""
        text, folder = self.read(shim), ntpath.dirname(shim)
        if not (found := _SHIM_END.search(text)):
            return None
        target = ntpath.normpath(ntpath.join(folder, found["target"]))
        if not found["script"]:
            return [target] if target.lower().endswith(".exe") else None
        node = self.find(r".\node.exe", folder) or self.find("node.exe", folder)
        return [node, target] if node and _SHIM_OF_NODE in text else None

    def _through_cmd(self, batch: str, arguments: Sequence[str]) -> str:
        # The file's own path is read only once, and its quotes protect all but a variable.
        if found := re.search("%", batch) or _SPECIAL_TO_CMD.search("".join(arguments)):
            raise Invalid(
                f"{ntpath.basename(batch)} is a batch file, so its command cannot hold {found[0]!r}"
            )
        words = " ".join([f'"{batch}"', *map(_quoted, arguments)])
        cmd = ntpath.join(self.environment.get("SYSTEMROOT", r"C:\Windows"), "System32", "cmd.exe")
        return f'{list2cmdline([cmd])} /d /v:off /s /c "{words}"'


def _quoted(word: str) -> str:
    """Quote for cmd. A backslash before the closing quote is doubled, or it would escape that."""
    return word if _BARE.fullmatch(word) else '"' + re.sub(r"\\+\Z", r"\g<0>\g<0>", word) + '"'
