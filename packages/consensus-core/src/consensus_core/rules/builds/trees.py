"""Reads the files that a code block lists, as a tree or one to a line."""

import re
from collections.abc import Iterator

_ENTRY = re.compile(r"(?P<indent>(?:[\s│├└─┃┣┗━]|[|`+]--?|\|)*)(?P<name>[^\s#]+)(?P<note>.*)")
_NAME = re.compile(r"[\w.@*{<\[/][^\s=;\"'`:]*")
_NOTE = re.compile(r"$|\s+(?:#|//|\(|\[|<-|←|—|--?\s)|\s{2}")
_FILE_COMMENT = re.compile(r"\s*(?://|#|--|/\*|<!--)\s*(?:[Ff]ile:\s*)?(\S+)\s*(?:\*/|-->)?\s*")
_STATUS = re.compile(r"\s*[AMD]\s+(\S+)(?:\s+[#(].*)?\s*")
_PATCHED = re.compile(r"\+\+\+ b/(\S+)\s*")


def marked_files(code: str) -> list[tuple[int, str]]:
    """Give the offset in lines and the path of each file of a patch, or of git's short status."""
    lines = [(offset, line) for offset, line in enumerate(code.splitlines()) if line.strip()]
    form = _STATUS if all(_STATUS.fullmatch(line) for _, line in lines) else _PATCHED
    return [(offset, found[1]) for offset, line in lines if (found := form.fullmatch(line))]


def listed_files(code: str) -> Iterator[tuple[int, str, str]]:
    """Give the offset in lines, whole path and note of each entry that holds no others.

    A block that is not a list of files gives nothing.
    """
    entries = []
    for offset, line in enumerate(code.splitlines()):
        entry = _ENTRY.match(line)
        if not entry or not re.search(r"\w", entry["name"]):
            continue
        if not _NAME.fullmatch(entry["name"]) or not _NOTE.match(entry["note"]):
            return
        entries.append((offset, len(entry["indent"]), entry["name"], entry["note"].strip()))
    folders: list[tuple[int, str]] = []
    for at, (offset, depth, name, note) in enumerate(entries):
        while folders and folders[-1][0] >= depth:
            folders.pop()
        path = (folders[-1][1] if folders else "") + name
        if at + 1 < len(entries) and entries[at + 1][1] > depth:
            folders.append((depth, f"{path.rstrip('/')}/"))
        else:
            yield offset, path, note


def file_comment(code: str) -> str:
    """Give the word of a first line such as `// src/a.ts`, which says where the code goes."""
    comment = _FILE_COMMENT.fullmatch(code.partition("\n")[0])
    return comment[1] if comment else ""
