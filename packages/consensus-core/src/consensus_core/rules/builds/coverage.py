"""Decides which of a plan's wishes apply to each changed file, and which win where they clash."""

from collections import defaultdict
from collections.abc import Iterable, Sequence

import attrs

from consensus_core.rules.builds.diffs import FileDiff
from consensus_core.rules.builds.moves import find_moved
from consensus_core.rules.builds.repository import PathIndex, composed, folders_of
from consensus_core.rules.builds.wishes import FileWish, Wish


class Coverage:
    """The wishes of a plan, by the changed paths that they cover."""

    def __init__(
        self, wishes: Sequence[FileWish], index: PathIndex, files: Sequence[FileDiff]
    ) -> None:
        self._index = index
        self._inside: defaultdict[str, list[str]] = defaultdict(list)
        for path in sorted(index.changed):
            for folder in folders_of(path):
                self._inside[folder].append(path)
        wishes = _narrowed(wishes)
        # A wish for one file, and a wish for a folder or a glob, by each path that it covers.
        self._exact: defaultdict[str, list[FileWish]] = defaultdict(list)
        self._wide: defaultdict[str, list[FileWish]] = defaultdict(list)
        for wish in wishes:
            wide = wish.name.is_folder or wish.name.is_glob
            for path in self._covered(wish) if wide else wish.name.paths or [wish.name.written]:
                (self._wide if wide else self._exact)[path].append(wish)
        self._bans = {
            wish.name.shown: wish for wish in wishes if wish.wish == "leave" and wish.firm
        }
        requests = [
            wish
            for wish in wishes
            if wish.wish == "change" and (wish.firm or wish.name.shown not in self._bans)
        ]
        absent = {w.name.shown: w for w in requests if index.known and index.is_absent(w.name)}
        named = {p for p, own in self._exact.items() if any(w.wish == "change" for w in own)}
        spare = (file for file in files if named.isdisjoint(map(composed, file.paths)))
        moved = find_moved(absent, spare) if absent else {}
        #: The requests that the build answered at another path, by that path.
        self.moved = {path: absent[planned] for planned, path in moved.items()}
        #: Each request for a change, with the changed paths that answer it.
        self.requests = [
            (w, [composed(moved[w.name.shown])] if w.name.shown in moved else self._answers(w))
            for w in requests
        ]
        self._new_folders = {
            folder
            for _, paths in self.requests
            for path in paths
            for folder in folders_of(path)[:1]
            if index.known and not index.sizes[folder]
        }
        #: The files that the plan accounts for, changed or not.
        self.planned = [
            path
            for path in self._exact.keys() | self._wide.keys()
            if self.of([path]).keys() - {"example", "leave"}
        ]

    def of(self, paths: Iterable[str]) -> dict[Wish, FileWish]:
        """Give the first wish of each kind for the paths of a file."""
        found: dict[Wish, FileWish] = {}
        for path in paths:
            for wish in self.about(path):
                found.setdefault(wish.wish, wish)
        return found

    def about(self, path: str) -> list[FileWish]:
        """List every wish that covers a path."""
        path = composed(path)
        return [*self._exact.get(path, ()), *self._wide.get(path, ())]

    def is_in_new_folder(self, path: str) -> bool:
        """Tell whether a file is in a folder that was made for a file that the plan asks for."""
        return not self._new_folders.isdisjoint(folders_of(composed(path)))

    def ban(self, path: str) -> FileWish | None:
        """Find the ban on a path, unless the plan also asks for it or allows it."""
        exact, wide = self._exact.get(composed(path), []), self._wide.get(composed(path), [])
        for ban in (wish for wish in (*exact, *wide) if wish.wish == "leave"):
            if not ban.firm:
                lifted = any(wish.wish in ("change", "optional") for wish in (*exact, *wide))
            elif ban in exact:
                lifted = any(wish.wish == "change" and wish.firm for wish in exact)
            else:
                narrower = (w for w in wide if len(w.name.shown) > len(ban.name.shown))
                lifted = any(wish.wish in ("change", "optional") for wish in (*exact, *narrower))
            if not lifted:
                return ban
        return None

    def _changed(self, wish: FileWish) -> list[str]:
        name = wish.name
        if name.is_folder and not name.is_glob:
            return [path for folder in name.paths for path in self._inside.get(folder, ())]
        return [path for path in name.paths if path in self._index.changed]

    def _answers(self, wish: FileWish) -> list[str]:
        """List the changed paths that answer a request. A broad folder is answered by any."""
        wide = wish.name.is_folder or wish.name.is_glob
        return (wide and self._covered(wish)) or self._changed(wish)

    def _covered(self, wish: FileWish) -> list[str]:
        """List the changed paths for which a wish for a folder or a glob speaks."""
        name, index, paths = wish.name, self._index, self._changed(wish)
        if wish.wish == "leave":
            return (
                paths
                if wish.firm or not (name.is_glob or any(map(index.is_broad, name.paths)))
                else []
            )
        if wish.wish == "example":
            return []
        asked = wish.wish != "mention"
        if name.is_glob:
            root = name.written[: name.written.rfind("/", 0, name.written.index("*")) + 1]
            sweeping = "**" in name.written or name.written.rpartition("/")[2][:1] in ("*", "")
            broad = sweeping and any(map(index.is_broad, index.find(root) or [root]))
            return (
                paths
                if not broad
                or (
                    wish.firm
                    and root
                    and name.written.count("*") == 1
                    and "." in name.written[len(root) :]
                )
                else []
            )
        return [
            path
            for folder in name.paths
            for path in self._inside.get(folder, ())
            if (not index.is_broad(folder) and (asked or not index.sizes[folder]))
            # A new file goes where the plan says, however much else is there.
            or (
                index.known
                and path not in index.known
                and (not index.is_broad(folder) or (asked and "/" not in path[len(folder) :]))
            )
        ]


def _narrowed(wishes: Sequence[FileWish]) -> list[FileWish]:
    """Read a short name as the longer one that its step, or else the plan, gives elsewhere."""
    fuller: defaultdict[tuple[str, int | None], dict[str, FileWish]] = defaultdict(dict)
    for wish in wishes:
        path = wish.name.shown
        if len(wish.name.paths) <= 1 and not wish.name.is_glob and "/" in wish.name.written:
            for folder in folders_of(path):
                for scope in {wish.step, None}:
                    fuller[path[len(folder) :], scope].setdefault(path, wish)
    narrowed = []
    for wish in wishes:
        name, written = wish.name, wish.name.written
        near = fuller.get((written, wish.step)) if wish.step is not None else None
        if others := near or (len(name.paths) != 1 and fuller.get((written, None))):
            name = attrs.evolve(name, paths=tuple(others))
        narrowed.append(wish if name is wish.name else attrs.evolve(wish, name=name))
    return narrowed
