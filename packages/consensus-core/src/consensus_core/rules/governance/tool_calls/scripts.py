"""Follows a shell script through its folders and variables, and names what is risky in it."""

import re
from collections.abc import Iterator, Sequence
from itertools import count, pairwise

from consensus_core.rules.governance.tool_calls import arguments, programs, shell
from consensus_core.rules.governance.tool_calls.places import Use, Workspace, absolute, is_absolute
from consensus_core.rules.governance.tool_calls.programs import DOWNLOADERS, INTERPRETERS, SHELLS
from consensus_core.rules.governance.tool_calls.shell import Command

# A longer script is held unread, which bounds the work.
LONGEST = 200_000

_VARIABLE = re.compile(r"\$\{(\w+)(?::\?[^}]*|:-([^}]*))?\}|\$(\w+)|\$\(([^()]*)\)")
_LONGEST_PATH = 1000
_MOST_VALUES = 20
_FORK_BOMB = re.compile(r"\(\)\s*\{\s*(\S{1,20})\s*\|\s*\1\s*&")
# A call in Python, JavaScript or Ruby whose first argument is a literal string.
_CALL = re.compile(
    r"\b(?:(?P<delete>rmtree|rmSync|rmdirSync|unlinkSync|rm_rf|os\.remove|os\.unlink)"
    r"|(?P<read>open|readFileSync)|(?P<shell>system|execSync)|(?P<sql>execute))"
    r"\(\s{0,9}(?P<mark>['\"])(?P<given>.{1,1000}?)(?P=mark)"
)
_BRACES = re.compile(r"(?<!\$)\{([^{},]*,[^{}]*)\}")
_MOST_COMMANDS = 5000
_RUNS_A_DOWNLOAD = "a download that is run as a program"
_DESTROYS_DATA = "SQL that destroys data"
_SCRATCH = "/tmp"  # noqa: S108
# Where a command on another machine is taken to run.
_ELSEWHERE = Workspace(root="/", home="/remote-home")


def risks(script: str, folder: str, workspace: Workspace) -> list[str]:
    """Name each risky thing that a script would do, if it started in `folder`."""
    if len(script) > LONGEST:
        return [f"a command of over {LONGEST:,} characters, which is too long to judge"]
    try:
        found = [*_Shell(folder, workspace).run(script, 0)]
    except shell.TooDeep:
        return ["a script that is too complex to judge"]
    return found + ["a fork bomb"] * bool(_FORK_BOMB.search(script))


class _Shell:
    """What can be known of a shell without running it. An unknown value keeps its `$`."""

    def __init__(self, folder: str, workspace: Workspace) -> None:
        self._folder, self._workspace = folder, workspace
        self._seen = count()
        self._outer: list[str] = []
        self._downloads: set[str] = set()
        self._values = {"HOME": [workspace.home], "TMPDIR": [_SCRATCH]}

    def run(self, script: str, depth: int) -> Iterator[str]:
        for command in shell.parse(script, depth):
            yield from self._command(command, depth)

    def _command(self, command: Command, depth: int) -> Iterator[str]:
        folder = self._folder
        for inner in command.substituted:
            yield from self._command(inner, depth + 1)
        self._folder = folder
        for each in command.inputs:
            yield from self._use("read", each)
        for each in command.outputs:
            yield from self._use("write", each)
        words = arguments.unwrapped(command.words)
        self._follow(words or ["export", *command.words])
        if words and words[0] in DOWNLOADERS:
            saved = [path for use, path in arguments.files(words) if use == "write"]
            named = [each.rpartition("/")[2] for each in words if "://" in each]
            self._downloads.update(*map(self._paths, (*saved, *named, *command.outputs)))
        listed = arguments.listed_by(next(_sources(command), []))
        if words[:1] == ["read"] and listed:
            self._values[words[-1]] = [each for word in listed for each in self._expanded(word)]
        elif words and "xargs" in command.words:
            words += listed
        yield from self._program(words, command, depth)

    def _follow(self, words: Sequence[str]) -> None:
        """Keep track of the folder and the variables."""
        if words[0] in ("(", "pushd"):
            self._outer.append(self._folder)
        if words[0] in (")", "popd") and self._outer:
            self._folder = self._outer.pop()
        elif words[0] in ("cd", "pushd"):
            target = "$OLDPWD" if "-" in words else [*arguments.operands(words), "~"][0]
            self._values["OLDPWD"], self._folder = [self._folder], self._paths(target)[0]
        elif words[0] == "for" and words[3:]:
            values = (each for word in words[3:] for each in self._expanded(word))
            self._values[words[1]] = [*values][:_MOST_VALUES]
        elif words[0] in ("export", "local", "readonly"):
            for found in filter(None, map(arguments.ASSIGNMENT.fullmatch, words[1:])):
                self._values[found[1]] = self._expanded(found[2])

    def _program(self, words: list[str], command: Command, depth: int) -> Iterator[str]:
        if not words:
            return
        if depth > shell.DEPTH or next(self._seen) > _MOST_COMMANDS:
            raise shell.TooDeep
        is_for_tests = any(re.fullmatch(r"\w+_ENV=test", each) for each in command.words)
        is_shown = words[0] != "echo" or not (command.outputs or command.is_piped_on)
        yield from programs.risks(words) if is_shown and not is_for_tests else ()
        if self._workspace.sent_back and programs.changes_the_project(words):
            yield f"{' '.join(words[:2])} while the plan is sent back"
        is_recursive = arguments.has_flag(words, "rR", "--recursive")
        for use, word in arguments.files(words):
            yield from self._use(use, word, is_recursive=is_recursive)
        for each in arguments.run_by_find(words) if words[0] == "find" else ():
            yield from self._program(arguments.unwrapped(each), Command(), depth + 1)
        yield from _in_data(words, command)
        yield from self._in_code(words, command, depth)

    def _in_code(self, words: list[str], command: Command, depth: int) -> Iterator[str]:
        """Look into the script that a shell or an interpreter is given."""
        name, named = words[0], arguments.operands(words)
        is_runner = name in {*SHELLS, *INTERPRETERS, "eval", "source", "."}
        is_runner &= not any(each.startswith(("-m", "--check")) for each in words[1:2])
        started = named[:1] if is_runner else [each for each in command.words[:2] if "/" in each]
        is_download = any(self._downloads.intersection(self._paths(each)) for each in started)
        if name not in DOWNLOADERS | {"chmod"} and is_download and not [*arguments.files(words)]:
            yield _RUNS_A_DOWNLOAD
        if is_runner and _is_given_a_download(words, command):
            yield _RUNS_A_DOWNLOAD
        if name in SHELLS or name in ("eval", "trap", "su"):
            given = [word for before, word in pairwise(words) if re.fullmatch(r"-\w*c", before)]
            given = named if name in ("eval", "trap") else given
            script = " ".join(given) if named else _standard_input(command)
            folder = self._folder
            yield from self.run(script, depth + 1)
            self._folder = folder
        elif name in INTERPRETERS:
            yield from self._in_calls(" ".join([*words, command.text]), depth)
        elif name == "ssh":
            host = arguments.past_options(words, 1, ("-i", "-p", "-o", "-l", "-J", "-F", "-L"))
            script = " ".join(words[host + 1 :]) or command.text
            yield from _Shell(_ELSEWHERE.home, _ELSEWHERE).run(script, depth + 1)

    def _in_calls(self, code: str, depth: int) -> Iterator[str]:
        for call in _CALL.finditer(code):
            if call["shell"]:
                yield from self.run(call["given"], depth + 1)
            elif call["sql"]:
                yield from [_DESTROYS_DATA] * programs.destroys_data(call["given"])
            else:
                yield from self._use("read" if call["read"] else "delete", call["given"])

    def _use(self, use: Use, word: str, *, is_recursive: bool = False) -> Iterator[str]:
        for path in self._paths(word):
            if not path.startswith("$"):
                yield from filter(None, [self._workspace.objection(use, path)])
            elif use == "delete" and is_recursive:
                yield f"a recursive deletion of {word}, whose place is not known"
            else:
                yield from filter(None, [self._workspace.objection("read", path)])

    def _paths(self, word: str) -> list[str]:
        paths = (
            each if is_absolute(each) or each.startswith("$") else f"{self._folder}/{each}"
            for each in self._expanded(word)
        )
        return [each if each.startswith("$") else absolute(each)[:_LONGEST_PATH] for each in paths]

    def _expanded(self, word: str) -> list[str]:
        """Give the values of a word: several, if it has braces or a loop's variable."""
        words = [word[:_LONGEST_PATH]]
        if found := _BRACES.search(words[0]):
            words = [words[0].replace(found[0], each, 1) for each in found[1].split(",")]
        words = [re.sub(r"^~(?=\w)", "/home/", re.sub(r"^~(?=/|$)", "$HOME", w)) for w in words]
        for found in _VARIABLE.finditer(" ".join(dict.fromkeys(words))):
            values = self._value(found)
            filled = (
                w.replace(found[0], each, 1)[:_LONGEST_PATH] for w in words for each in values
            )
            words = [*dict.fromkeys(filled)][:_MOST_VALUES]
        return words

    def _value(self, found: re.Match[str]) -> list[str]:
        name, run = found[1] or found[3], (found[4] or "").split()
        if name == "PWD" or run == ["pwd"]:
            return [self._folder]
        if run[:1] == ["mktemp"]:
            return [f"{_SCRATCH}/…"]
        if run[:1] == ["find"]:
            return arguments.found_by(run)
        if run == ["git", "rev-parse", "--show-toplevel"]:
            return [self._workspace.root]
        return self._values.get(name) or [found[2] or found[0]]


def _sources(command: Command) -> Iterator[list[str]]:
    """Give the commands before one in its pipeline, the nearest first."""
    for _ in range(shell.DEPTH):
        if command.piped_from is None:
            return
        command = command.piped_from
        yield arguments.unwrapped(command.words) or [""]


def _standard_input(command: Command) -> str:
    source = command.piped_from or Command()
    is_echo = source.words[:1] in (["echo"], ["printf"])
    return command.text or source.text or " ".join(arguments.operands(source.words)) * is_echo


def _is_given_a_download(words: list[str], command: Command) -> bool:
    named = arguments.operands(words)
    if not named or "-s" in words or words[1] == "-":
        return any(each[0] in DOWNLOADERS | {"base64"} for each in _sources(command))
    inner = (arguments.unwrapped(each.words) or [""] for each in command.substituted)
    return named[0].startswith("$(") and any(each[0] in DOWNLOADERS for each in inner)


def _in_data(words: list[str], command: Command) -> Iterator[str]:
    """Look at what is sent to a database or to the network."""
    # The client may run in a container.
    clients = words if words[0] in ("docker", "podman", "kubectl", "docker-compose") else words[:1]
    if programs.DATABASES.intersection(map(arguments.program, clients)):
        scripts = (*words[1:], _standard_input(command))
        yield from [_DESTROYS_DATA] * any(map(programs.destroys_data, scripts))
    if words[0] in DOWNLOADERS and any(each in (["printenv"], [""]) for each in _sources(command)):
        yield "the environment, sent over the network"
