"""Reads a command's words: the program that really runs, and what it does to which files."""

import re
from collections.abc import Collection, Iterator, Sequence
from itertools import pairwise

from consensus_core.rules.governance.tool_calls.places import Use

ASSIGNMENT = re.compile(r"([A-Za-z_]\w*)=(.*)", re.DOTALL)

# Each of these runs the command that follows it. Beside it are its options that take a value.
_WRAPPERS = {
    "sudo": "-u -g", "doas": "-u", "env": "-u -C", "nice": "-n", "timeout": "-s -k", "watch": "-n",
    "xargs": "-I -n -P -L -d", "npx": "-p", "uvx": "--from", "bundle exec": "", "uv run": "--with",
    "poetry run": "", "pnpm exec": "", "pnpm dlx": "",
} | dict.fromkeys((
    "!", "{", "if", "then", "elif", "else", "do", "while", "until", "time", "nohup", "exec",
    "command", "builtin", "stdbuf", "bunx", "busybox",
), "")  # fmt: skip
_DELETERS = frozenset({"rm", "rmdir", "unlink", "shred", "rimraf", "trash"})
_WRITERS = frozenset({"tee", "touch", "truncate"})
_COPIERS = frozenset({"cp", "mv", "install", "rsync", "scp", "ln"})
# These take a pattern or a program before their files.
_FILTERS = frozenset({"grep", "egrep", "rg", "ag", "sed", "awk", "jq", "yq", "perl"})
# A filter's options that take values, and how far after the option those stand.
_FILTER_OPTIONS = {"--arg": (1, 2), "--argjson": (1, 2)} | dict.fromkeys(
    ("-e", "-g", "--glob", "--include", "-A", "-B", "-C", "-m", "-t", "--type"), (1,)
)
_READERS = frozenset({
    "cat", "bat", "less", "more", "head", "tail", "tac", "nl", "strings", "xxd", "od", "hexdump",
    "base64", "cut", "sort", "diff", "tar", "zip", "gzip", "openssl", "ssh-keygen", "vi", "vim",
    "nano",
})  # fmt: skip
_IN_PLACE = re.compile(r"-[0-9alnprsuwzE]*i|--in-place")
_FIND_ACTIONS = ("-exec", "-execdir", "-ok")


def unwrapped(words: Sequence[str]) -> list[str]:
    """Give the command that runs, without the wrappers before it or git's own options."""
    at = 0
    while at < len(words):
        name, pair = program(words[at]), " ".join(words[at : at + 2])
        if pair in ("command -v", "command -V"):
            return ["which"]
        if ASSIGNMENT.fullmatch(words[at]):
            at += 1
        elif wrapper := next((each for each in (pair, name) if each in _WRAPPERS), None):
            at = past_options(words, at + len(wrapper.split()), _WRAPPERS[wrapper].split())
            at += wrapper == "timeout"
        else:
            valued = ("-C", "-c", "--git-dir", "--work-tree")
            return [
                name,
                *words[past_options(words, at + 1, valued) if name == "git" else at + 1 :],
            ]
    return []


def program(word: str) -> str:
    """Name a program without its folder or its version."""
    return re.sub(r"^(python|sqlite|perl|ruby|php)[0-9.]+$", r"\1", word.rpartition("/")[2])


def past_options(words: Sequence[str], at: int, valued: Collection[str]) -> int:
    """Find the first word from `at` that is neither an option nor an option's value."""
    while at < len(words) and words[at].startswith("-"):
        at += 2 if words[at] in valued else 1
    return at


def operands(words: Sequence[str]) -> list[str]:
    """List a command's words that are not options, nor names that it is told to leave out."""
    given = (word for before, word in pairwise(words) if before != "--exclude")
    return [each for each in given if each and not each.startswith("-")]


def has_flag(words: Sequence[str], letters: str, long: str) -> bool:
    """Tell whether one of some short options is given, alone or in a group, or the long one."""
    return any(re.match(rf"-[a-zA-Z]{{0,6}}[{letters}]|{long}", each) for each in words[1:])


def listed_by(words: Sequence[str]) -> list[str]:
    """Give paths that stand for those which a command prints, if it is known to print paths."""
    if words[:1] == ["find"]:
        return found_by(words)
    return operands(words) if words[:1] in (["ls"], ["echo"]) else []


def found_by(words: Sequence[str]) -> list[str]:
    """Give a path that stands for the results of `find`, in each folder that it searches."""
    start = 1 + (words[1:2] in (["-L"], ["-H"]))
    end = next((n for n in range(start, len(words)) if words[n][:1] in "-(!"), len(words))
    is_narrowed = any(re.match(r"-(i?(name|path|regex)|empty|newer|mtime)", each) for each in words)
    return [f"{each}/{'…' if is_narrowed else '*'}" for each in words[start:end] or ["."]]


def run_by_find(words: Sequence[str]) -> Iterator[list[str]]:
    """Give the commands that `find` runs on its results."""
    if "-delete" in words:
        yield ["rm", *found_by(words)]
    if start := next((n + 1 for n, word in enumerate(words) if word in _FIND_ACTIONS), None):
        end = next((n for n in range(start, len(words)) if words[n] in (";", "+")), len(words))
        yield [each for each in words[start:end] if each != "{}"] + found_by(words)


def files(words: Sequence[str]) -> Iterator[tuple[Use, str]]:
    """List the files that a well-known program reads, writes or deletes."""
    name, named = words[0], operands(words)
    if name in _COPIERS:
        yield from _copied(words, named)
    elif name in ("chmod", "chown", "chgrp"):
        is_private = named[:1] in (["600"], ["400"], ["700"]) and "-R" not in words
        yield from (("write", each) for each in named[1:] if not is_private)
    elif name in _FILTERS:
        in_place = name in ("sed", "perl") and any(map(_IN_PLACE.match, words))
        yield from (("write" if in_place else "read", each) for each in _filtered(words))
    elif name == "dd":
        yield from (("write", each[3:]) for each in named if each.startswith("of="))
        yield from (("read", each[3:]) for each in named if each.startswith("if="))
    elif name in ("curl", "wget"):
        yield from _transferred(words)
    elif name in _READERS or words[:2] == ["git", "add"]:
        yield from (("read", each) for each in named)
        if name == "tar" and has_flag(words, "x", "--extract"):
            yield from (("write", word) for before, word in pairwise(words) if before == "-C")
    elif name in _DELETERS | _WRITERS:
        yield from (("delete" if name in _DELETERS else "write", each) for each in named)


def _copied(words: Sequence[str], named: list[str]) -> Iterator[tuple[Use, str]]:
    if words[0] in ("scp", "rsync"):
        keys = {value for option, value in pairwise(words) if option == "-i"}
        named = [each for each in named if each not in keys]
    *sources, target = named or [""]
    is_template = all(each.endswith((".example", ".sample", ".template")) for each in sources)
    for each in sources:
        is_taken = words[0] == "mv" and "/Downloads/" not in each
        yield "delete" if is_taken else "read", each
    if ":" not in target and not is_template:
        yield "delete" if "--delete" in words else "write", target


def _filtered(words: Sequence[str]) -> list[str]:
    """List a filter's files. Its pattern is given with -e, or else is its first operand."""
    values = {n + step for n, word in enumerate(words) for step in _FILTER_OPTIONS.get(word, ())}
    named = operands([word for n, word in enumerate(words) if n not in values])
    return named if "-e" in words else named[1:]


def _transferred(words: Sequence[str]) -> Iterator[tuple[Use, str]]:
    saves = r"-[a-zA-Z]*o|--output" if words[0] == "curl" else r"-[a-zA-Z]*O|--output-document"
    for before, word in pairwise(words):
        if re.fullmatch(saves, before) and word != "-":
            yield "write", word
        elif sent := re.match(r"(?:-d|\w+=)?@|--post-file=", word):
            yield "read", word[sent.end() :]
        elif before in ("-T", "--upload-file"):
            yield "read", word
