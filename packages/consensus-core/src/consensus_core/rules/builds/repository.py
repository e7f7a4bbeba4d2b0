"""Finds the files that a name in a plan stands for, among those from before and after the build."""

import re
from collections import defaultdict
from collections.abc import Collection, Iterable
from fnmatch import fnmatchcase
from unicodedata import normalize

import attrs

from consensus_core.rules.builds.cues import JOINED
from consensus_core.rules.values import remembered

_UNUSUAL = re.compile(f"[ {JOINED}]")
# A folder with more files than this, or more than this share of them all, says little about any.
_BROAD_FILES, _BROAD_SHARE = 40, 0.25


@attrs.frozen
class PathName:
    """A name in a plan, and the paths that it may stand for. A folder's path ends with "/"."""

    written: str
    paths: tuple[str, ...] = ()

    @property
    def is_folder(self) -> bool:
        """Whether it names a folder."""
        return self.written.endswith("/")

    @property
    def is_glob(self) -> bool:
        """Whether it has a wildcard, and so stands for all its paths and not for one of them."""
        return "*" in self.written

    @property
    def shown(self) -> str:
        """Its whole path, if that is certain, and else the name as written."""
        return self.paths[0] if len(self.paths) == 1 and not self.is_glob else self.written


def composed(text: str) -> str:
    """Spell accents one way, since macOS stores them apart from their letters."""
    return text if text.isascii() else normalize("NFC", text)


def folders_of(path: str) -> list[str]:
    """List the folders that hold a path, nearest first, each ending with "/"."""
    folders, end = [], len(path) - 1
    while (end := path.rfind("/", 0, end)) > 0:
        folders.append(path[: end + 1])
    return folders


class PathIndex:
    """The paths from before the build and those that it changed, by their last part."""

    def __init__(self, known: Collection[str], changed: Iterable[str]) -> None:
        self.changed = set(changed)
        # One string of all paths answers some questions far sooner than a loop.
        self._listing = composed("\0".join([*known, *self.changed, ""]))
        self.known = set(known if self._listing.isascii() else map(composed, known))
        self._files: defaultdict[str, list[str]] = defaultdict(list)
        direct = dict.fromkeys((path.rpartition("/")[0] for path in self.changed), 0)
        for path in self.known:
            folder, _, name = path.rpartition("/")
            self._files[name].append(path)
            direct[folder] = direct.get(folder, 0) + 1
        for path in self.changed - self.known:
            self._files[path.rpartition("/")[2]].append(path)
        #: How many files each folder held before the build, at any depth.
        self.sizes: dict[str, int] = {}
        for folder, count in direct.items():
            holder = folder
            while holder:
                self.sizes[f"{holder}/"] = self.sizes.get(f"{holder}/", 0) + count
                holder = holder.rpartition("/")[0]
        self._folders: defaultdict[str, list[str]] = defaultdict(list)
        for folder in self.sizes:
            self._folders[folder[folder.rfind("/", 0, -1) + 1 :]].append(folder)

    def find(self, name: str) -> tuple[str, ...]:
        """Find a file or a folder by its whole path, or else by the end of its path."""
        if name in self.known or name in self.changed or name in self.sizes:
            return (name,)
        last = name[name.rfind("/", 0, -1) + 1 :]
        alike = (self._folders if name.endswith("/") else self._files).get(last, ())
        return tuple(sorted(path for path in alike if path.endswith(f"/{name}")))

    def match(self, glob: str) -> tuple[str, ...]:
        """Find the changed files that a glob matches. It may leave out their first folders."""
        parts = glob.replace("[", "[[]").replace("**/", "*").removesuffix("/")
        start = glob.partition("/")[0]
        forms = [parts] if f"{start}/" in self.sizes else [parts, f"*/{parts}"]
        if glob.endswith("/"):
            forms = [f"{form}/*" for form in forms]
        found = (path for form in forms for path in self.changed if fnmatchcase(path, form))
        if "**" not in glob and not glob.endswith(("/", "/*")):
            # One star stays within a folder.
            tail = parts.count("/") + 1
            found = (p for p in found if fnmatchcase("/".join(p.split("/")[-tail:]), parts))
        return tuple(sorted(set(found)))

    def is_broad(self, folder: str) -> bool:
        """Tell a folder such as `src/`, which holds too much for its name to account for it."""
        size = self.sizes.get(folder, 0)
        if not folder or not self.known:
            return folder.count("/") <= 1
        return size > min(_BROAD_FILES, _BROAD_SHARE * len(self.known))

    def is_absent(self, name: PathName) -> bool:
        """Tell a file's name that is in the repository neither before nor after the build."""
        there = any(path in self.known or path in self.changed for path in name.paths)
        return not (there or name.is_folder or name.is_glob)

    def has_folder_for(self, name: str) -> bool:
        """Tell whether a new file's name starts with a folder of this repository."""
        return f"{name.partition('/')[0]}/" in self._folders

    @remembered
    def extensions(self) -> frozenset[str]:
        """The extensions in use."""
        return frozenset(re.findall(r"\.(?<![/\0]\.)(\w++)\0", self._listing))

    @remembered
    def unusual(self) -> frozenset[str]:
        """The paths, and ends of paths, that prose does not set apart: with spaces, or in CJK."""
        if self._listing.isascii() and " " not in self._listing:
            return frozenset()
        return frozenset(
            path[len(folder) :]
            for path in filter(_UNUSUAL.search, self.known | self.changed)
            for folder in ("", *folders_of(path))
        )
