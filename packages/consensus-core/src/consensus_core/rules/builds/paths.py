"""Finds the names of files and folders in a plan's text."""

import re
from collections.abc import Iterator
from itertools import islice, product
from urllib.parse import unquote

import attrs

from consensus_core.rules.builds.cues import JOINED
from consensus_core.rules.builds.repository import PathIndex, PathName, composed, folders_of

_PART = rf"[-./*@~$\\A-Za-z0-9_\u0300-\u036f]++|[^\W{JOINED}]"
# A name may hold {a,b}, <placeholder>, and a whole folder in brackets, as in app/(shop)/[id].
_WORD = re.compile(
    rf"(?:{_PART}|\{{[^{{}}\n]{{1,200}}\}}|<[\w-]{{1,40}}>(?=[/._-])"
    r"|(?<=/)[\[(][\w.\[\]-]{1,40}[\])])+"
)
# Plain words are passed over at once, and so is any character that starts nothing.
_PIECE = re.compile(
    r"(?:[A-Z]?[a-z]++(?<!file)[ ,:\n]++| )*+(?:(?P<piece>"
    rf"\[(?P<text>[^\[\]]{{0,300}})\]\(<?(?![a-z]+:|#)(?P<link>[^()\s>]{{1,300}})>?\)"
    r"|(?<!`)(?P<ticks>`{1,3})(?P<code>[^`]+)(?P=ticks)"
    rf"|(?P<url>https?://[!-'*-~]+)|{_WORD.pattern}(?::\d+(?:[-\u2013,:]\d+)*)?"
    r")|(?s:.)|$)"
)
_MAY_NAME = re.compile(r"[/\\]|\.[^\W\d]|[A-Z]{6}|[a-z]file\b")
_LOCATION = re.compile(r"(?<=\w)(?:::?[\w~].*|#.*)")
_BRACES = re.compile(r"\{([^{}]*,[^{}]*)\}")
_PLACEHOLDER = re.compile(r"<[^<>]*>|\{[^{}]*\}|(?<![^/])(?:\.\.\.|…)(?=/)|YYYY[-MD]*|N{3,}|X{3,}")
_NOT_A_NAME = re.compile(r"""[=|;"`]|://|^[-~$]|\((?![\w.-]+\)/)|^[\w-]+\.(?:com|org|net|io|in)/""")
_FILE = re.compile(r"[^/.]\.([A-Za-z][A-Za-z0-9]{0,9})$")
_BARE_FILE = re.compile(r"[A-Z]{6,}|[A-Z][a-z]+file(?:[-.]\w+)?")
_DOT_FILE = re.compile(r"\.(?:\w+ignore|\w{3,}rc|env\.example|editorconfig|gitattributes)")
_PRODUCT = re.compile(r"(?i:node|next|nuxt|vue|react|express|three|chart|d3|nest|ember)\.js")
_EXTENSIONS = """c cc cfg conf cpp cs css csv dart erb ex exs go gradle graphql h hpp hs html ini
    java js json jsx kt lock lua md mdx mjs php proto ps1 py pyi rb rs rst scala scss sh sql svelte
    swift tf toml ts tsx txt vue xml yaml yml zig"""
_COMMON_EXTENSIONS = frozenset(_EXTENSIONS.split())
_LONGEST_NAME, _MOST_EXPANSIONS = 300, 64


@attrs.frozen
class NameSpan:
    """Where a text names files. With no names, it is other code or an address."""

    start: int
    end: int
    names: tuple[PathName, ...]
    # The names stand inside a command or a piece of code.
    embedded: bool = False


class NameFinder:
    """Reads names against one repository."""

    def __init__(self, index: PathIndex) -> None:
        self.index = index
        self._read: dict[str, tuple[PathName, ...]] = {}

    def spans(self, text: str) -> Iterator[NameSpan]:
        """Find the names, code spans and addresses in some markdown, in order."""
        if not _MAY_NAME.search(text):
            return
        done = 0
        for piece in _PIECE.finditer(text):
            word, (start, end) = piece["piece"], piece.span("piece")
            if not word:
                continue
            if piece["link"]:
                names = self.names(unquote(piece["link"])) or self.names(piece["text"].strip("`"))
                yield NameSpan(start, end, names)
            elif piece["code"]:
                yield self._code(piece["code"].strip(), start, end)
            elif piece["url"]:
                yield NameSpan(start, start + len(word.rstrip(".,;")), ())
            elif span := self._prose(text, start, end, done):
                yield span
            else:
                continue
            done = end

    def existing(self, code: str) -> tuple[PathName, ...]:
        """Find the names in a command or in code that are files of the repository."""
        words = filter(_MAY_NAME.search, code.split()) if _MAY_NAME.search(code) else ()
        names = (n for word in words for part in _WORD.findall(word) for n in self.names(part))
        return tuple(name for name in names if name.paths and not name.is_glob)

    def names(self, word: str) -> tuple[PathName, ...]:
        """Read one word as a name, or as several if it has braces."""
        if word not in self._read:
            may = len(word) <= _LONGEST_NAME and _MAY_NAME.search(word)
            found = map(self._name, _expand(composed(word))) if may else ()
            self._read[word] = tuple(filter(None, found))
        return self._read[word]

    def _code(self, code: str, start: int, end: int) -> NameSpan:
        names = self.names(code)
        if " " not in _BRACES.sub("", code) or any(name.paths for name in names):
            return NameSpan(start, end, names)
        inside = self.existing(code)
        # `docs/User Guide.md` is a name, and `cat docs/guide.md` is a command.
        first, *others = code.split()
        if (
            names
            and not inside
            and "/" in first
            and not _FILE.search(first)
            and others[-1][0] != "-"
        ):
            return NameSpan(start, end, names)
        return NameSpan(start, end, inside, embedded=True)

    def _prose(self, text: str, start: int, end: int, done: int) -> NameSpan | None:
        end = start + len(text[start:end].rstrip(".-"))
        word = text[start:end]
        if word.endswith("/") and text[end : end + 1].isalpha() and self.index.unusual:
            return None  # The name goes on in another script, and is found from its end.
        if not _MAY_NAME.search(word) or text[end : end + 2] == "()":
            return None
        if unusual := self.index.unusual:
            for wider in range(max(done, end - _LONGEST_NAME), start):
                if composed(text[wider:end]) in unusual:
                    return NameSpan(wider, end, self.names(text[wider:end]))
        word = re.sub(r"^\*\*(?!/)|(?<!/)\*+$|^\*(?=\w.*\*$)|^_+(?=.*_$)|_+$", "", word).rstrip(".")
        # Prose has "and/or" and "read/write/", so a name that is not found needs an extension.
        names = tuple(
            name
            for name in self.names(word)
            if name.paths or _FILE.search(name.written) or word.endswith("/") or "/" not in word
        )
        return NameSpan(start, end, names) if names else None

    def _name(self, word: str) -> PathName | None:
        name = _LOCATION.sub("", word.replace("\\_", "_").replace("\\*", "*").replace("\\", "/"))
        if found := self._found(name):
            return found
        name = _PLACEHOLDER.sub("*", re.sub(r"^(?:\.\.?/|@)+", "", name))
        if found := self._found(name):
            return found
        if re.match(r"/|[A-Za-z]:/", name):
            return self._absolute(name)
        if _NOT_A_NAME.search(name) or not self._looks_like_a_path(name):
            return None
        return PathName(name, self.index.match(name) if "*" in name else ())

    def _found(self, name: str) -> PathName | None:
        if paths := self.index.find(name):
            return PathName(name, paths)
        if "/" in name and (paths := self.index.find(f"{name}/")):
            return PathName(f"{name}/", paths)
        if _BARE_FILE.fullmatch(name):
            # README is README.md.
            for extension in ("md", "rst", "txt"):
                if paths := self.index.find(f"{name}.{extension}"):
                    return PathName(f"{name}.{extension}", paths)
        return None

    def _absolute(self, name: str) -> PathName | None:
        """Read a path on the author's machine by its longest end that is in the repository."""
        ends = [name[len(folder) :] for folder in reversed(folders_of(name))]
        for end in [name[1:], *ends] if _FILE.search(name) else ():
            if self.index.find(end) == (end,):
                return PathName(end, (end,))
        inside = (
            end for end in [name[1:], *ends] if f"{end.partition('/')[0]}/" in self.index.sizes
        )
        return next((PathName(end) for end in inside if _FILE.search(end)), None)

    def _looks_like_a_path(self, name: str) -> bool:
        last, file = name.rpartition("/")[2], _FILE.search(name)
        if _DOT_FILE.fullmatch(last) or (last.endswith("file") and _BARE_FILE.fullmatch(last)):
            return True
        if file and (
            file[1] in _COMMON_EXTENSIONS
            or (file[1].islower() and file[1] in self.index.extensions)
        ):
            return not _PRODUCT.fullmatch(name)
        if name.endswith("/"):
            return bool(re.search(r"\w", name))
        return (
            "/" in name and self.index.has_folder_for(name) and not (file and file[1][0].isupper())
        )


def _expand(word: str) -> Iterator[str]:
    """Spell out `a/{b,c}.py`."""
    parts = _BRACES.split(word)
    choices = [
        [choice.strip() for choice in part.split(",")] if at % 2 else [part]
        for at, part in enumerate(parts)
    ]
    return map("".join, islice(product(*choices), _MOST_EXPANSIONS))
