"""Splits a POSIX shell script into its simple commands. It runs nothing and expands nothing.

`shlex` cannot do this job: it loses which marks were quoted, and knows no substitution or here
document. A script that is not valid is read as far as it goes.
"""

import re

import attrs

# Substitutions, and shells inside shells, are followed this deep.
DEPTH = 20

_BLANK = re.compile(r"(?:[ \t\r]|\\\r?\n)+|#[^\n]*")
_REDIRECT = re.compile(r"[0-9]?(?:<<<|<<-?|<>|[<>]&|>>|>\||[<>](?!\())|&>>?")
_OPERATOR = re.compile(r"\|\||&&|\|&?|[;&\n()]")
_BARE = re.compile(r"[^ \t\r\n|&;()<>'\"\\`$]+")
_QUOTED = re.compile(r"[^\"\\`$]+")
_SINGLE = re.compile(r"\$?'([^']*)'?")
_BACKTICKS = re.compile(r"`([^`]*)`?")
_PARAMETER = re.compile(r"\$\{[^{}]*\}|\$")


class TooDeep(ValueError):
    """A script that is nested too deeply, or has too many parts, to be read."""


@attrs.define(eq=False)
class Command:
    """A simple command. A substitution stands in its word as `$(its first words)`."""

    words: list[str] = attrs.Factory(list)
    inputs: list[str] = attrs.Factory(list)
    outputs: list[str] = attrs.Factory(list)
    # A here document or a here string.
    text: str = ""
    substituted: "list[Command]" = attrs.Factory(list)
    piped_from: "Command | None" = None
    is_piped_on: bool = False


def parse(script: str, depth: int = 0) -> list[Command]:
    """List the commands in order. A subshell is between the commands `(` and `)`."""
    return _Parser(script).commands(depth, nested=False)


class _Parser:
    def __init__(self, script: str) -> None:
        self._script, self._at = script, 0
        self._awaited: list[tuple[Command, str, bool]] = []

    def commands(self, depth: int, *, nested: bool) -> list[Command]:
        if depth > DEPTH:
            raise TooDeep
        found, opened = [command := Command()], 0
        while self._at < len(self._script):
            if self._take(_BLANK):
                continue
            if mark := self._take(_REDIRECT):
                self._redirect(command, mark[0].lstrip("0123456789"), depth)
            elif mark := self._take(_OPERATOR):
                opened += (mark[0] == "(") - (mark[0] == ")")
                if nested and opened < 0:
                    break
                if mark[0] == "\n":
                    self._here_documents(depth)
                command.is_piped_on = mark[0] in ("|", "|&")
                # A pipe goes on over a line break, and into a subshell.
                source = command if command.is_piped_on else None
                source = source if command.words else command.piped_from
                found += [Command([mark[0]])] if mark[0] in "()" else []
                found.append(command := Command(piped_from=source))
            else:
                command.words.append(self._word(command, depth))
        return [each for each in found if each.words or each.outputs or each.substituted]

    def _take(self, pattern: re.Pattern[str]) -> re.Match[str] | None:
        if found := pattern.match(self._script, self._at):
            self._at = found.end()
        return found

    def _redirect(self, command: Command, mark: str, depth: int) -> None:
        self._take(_BLANK)
        start, word = self._at, self._word(command, depth)
        if mark == "<<<":
            command.text += word
        elif mark.startswith("<<"):
            self._awaited.append((command, word, self._script[start : self._at] == word))
        elif not (mark.endswith("&") and (word.isdigit() or word == "-")):
            (command.outputs if ">" in mark else command.inputs).append(word)

    def _here_documents(self, depth: int) -> None:
        awaited, self._awaited = self._awaited, []
        for command, last_line, is_expanded in awaited:
            ending = re.compile(rf"^\t*{re.escape(last_line)}\r?$|\Z", re.MULTILINE)
            end = ending.search(self._script, self._at)
            start, stop = end.span() if end else (self._at, self._at)
            command.text, self._at = self._script[self._at : start], stop
            if is_expanded:
                body = _Parser(command.text.replace('"', ""))
                body.quoted(command, depth)

    def _word(self, command: Command, depth: int) -> str:
        parts = []
        while self._at < len(self._script):
            if found := self._take(_BARE):
                parts.append(found[0])
            elif found := self._take(_SINGLE):
                parts.append(found[1])
            elif self._script[self._at] == '"':
                self._at += 1
                parts.append(self.quoted(command, depth))
            elif self._script.startswith(("\\", "`", "$", "<(", ">("), self._at):
                parts.append(self._expansion(command, depth))
            else:
                break
        return "".join(parts)

    def quoted(self, command: Command, depth: int) -> str:
        parts = []
        while self._at < len(self._script) and self._script[self._at] != '"':
            found = self._take(_QUOTED)
            parts.append(found[0] if found else self._expansion(command, depth))
        self._at += 1
        return "".join(parts)

    def _expansion(self, command: Command, depth: int) -> str:
        two = self._script[self._at : self._at + 2]
        if two[0] == "\\":
            self._at += 2
            return two[1:].strip("\n")
        if two in ("$(", "<(", ">("):
            self._at += 2
            inner = self.commands(depth + 1, nested=True)
        elif found := self._take(_BACKTICKS):
            inner = parse(found[1], depth + 1)
        else:
            found = self._take(_PARAMETER)
            return found[0] if found else ""
        command.substituted += inner
        return f"$({' '.join(inner[0].words[:3]) if inner else ''})"
