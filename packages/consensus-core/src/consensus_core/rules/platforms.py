"""Where Windows and macOS differ from Linux.

Each function takes the platform, as `sys.platform` names it, so it can be tested on any other.
"""

import re
import shlex
import sys
import unicodedata
from collections.abc import Collection, Iterable
from typing import Any

WINDOWS = "win32"
MACOS = "darwin"

# `subprocess` has these names only on Windows.
_CREATE_NEW_PROCESS_GROUP = 0x00000200
_CREATE_NO_WINDOW = 0x08000000

# PowerShell splits a word such as -a.b in two.
_BARE = re.compile(r"\w[\w:/=+.-]*|-[\w-]+", re.ASCII)
# PowerShell takes curly quotes for straight ones.
_SINGLE_QUOTE = re.compile("['\u2018-\u201b]")
_SPECIAL_IN_DOUBLE_QUOTES = re.compile(r'["\u201c-\u201e$`!]|\\\\|\\\Z')
_DEVICE = re.compile(
    r"(?:con|prn|aux|nul|conin\$|conout\$|(?:com|lpt)[0-9¹²³]) *(?:\..*)?", re.IGNORECASE
)
_MISREAD = re.compile(r'[<>:"|?*\0-\x1f]|[. ]\Z')


def split(line: str, platform: str = sys.platform) -> list[str]:
    """Split a command line at spaces outside quotes. On Windows a backslash escapes nothing."""
    words = shlex.shlex(line, posix=True)
    words.whitespace_split, words.commenters = True, ""
    if platform == WINDOWS:
        words.escape = ""
    return list(words)


def quote(word: str, platform: str = sys.platform) -> str:
    """Quote a word of a command that someone will type.

    On Windows, PowerShell, cmd and Git Bash all read double quotes. What they would read in
    different ways is quoted for PowerShell.
    """
    if platform != WINDOWS:
        return shlex.quote(word)
    if _BARE.fullmatch(word):
        return word
    return powershell_string(word) if _SPECIAL_IN_DOUBLE_QUOTES.search(word) else f'"{word}"'


def join(words: Iterable[str], platform: str = sys.platform) -> str:
    """Write a command that someone will type."""
    return " ".join(quote(word, platform) for word in words)


def powershell_string(text: str) -> str:
    """Write a string in which PowerShell expands nothing."""
    return "'" + _SINGLE_QUOTE.sub(r"\g<0>\g<0>", text) + "'"


def detached(platform: str = sys.platform) -> dict[str, Any]:
    """Give the options of `Popen` for a process that has no part in our terminal or its Ctrl-C."""
    if platform == WINDOWS:
        # Its children share its hidden console. With no console, each would open a window.
        return {"creationflags": _CREATE_NEW_PROCESS_GROUP | _CREATE_NO_WINDOW}
    return {"start_new_session": True}


def terminal(platform: str = sys.platform) -> str:
    """Name the file that writes to the terminal, wherever our own output goes."""
    return "CONOUT$" if platform == WINDOWS else "/dev/tty"


def is_reserved(name: str, platform: str = sys.platform) -> bool:
    """Tell whether no file can have a name. Windows opens a device for `nul`, and `a` for `a.`."""
    return platform == WINDOWS and bool(_DEVICE.fullmatch(name) or _MISREAD.search(name))


def listed_as(name: str, listed: Collection[str]) -> str:
    """Spell a name as its folder lists it, on a disk that ignores case and the form of accents."""
    alike = (each for each in listed if _folded(each) == _folded(name))
    return name if name in listed else next(alike, name)


def _folded(name: str) -> str:
    return unicodedata.normalize("NFD", name).casefold()
