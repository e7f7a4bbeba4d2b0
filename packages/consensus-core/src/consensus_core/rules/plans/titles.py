"""What a submitted text is called."""

import posixpath
import re

from consensus_core.rules import limits
from consensus_core.rules.text.sentences import sentences
from consensus_core.rules.text.source import Source
from consensus_core.rules.text.visible import Block, Span

UNTITLED = "Untitled plan"

_SENTENCE_CHARACTERS = 80
_FRONT_MATTER = re.compile(r"---[ \t]*\n(.*?\n)(?:---|\.\.\.)[ \t]*(?:\n|\Z)", re.DOTALL)
_TITLE_FIELD = re.compile(r"^title:(.*(?:\n[ \t]+\S.*)*)", re.MULTILINE | re.IGNORECASE)
_QUOTED = re.compile(r""""((?:[^"\\]|\\.)*)"|'((?:[^']|'')*)'""")
_TOP_LEVEL = re.compile(r" {0,3}(?:#[ \t]|<h1\b)|.*\n {0,3}=+[ \t]*\Z", re.DOTALL | re.IGNORECASE)
_NUMBERED = re.compile(r"[0-9]{1,2}(?:[.)]|(?:\.[0-9]+)+\.?)\s")
_STAGE = re.compile(r"(?:step|phase|part|stage) [0-9]+\b", re.IGNORECASE)
_SECTIONS = frozenset({
    "abstract", "added requirements", "approach", "background", "changes", "context", "goal",
    "goals", "impact", "introduction", "modified requirements", "motivation", "objective",
    "overview", "problem", "problem statement", "purpose", "removed requirements", "scope",
    "steps", "summary", "tl;dr", "what", "what changes", "why",
})  # fmt: skip
# These say what kind of file or folder it is, and not what it is about.
_USUAL_FILES = frozenset({
    "design", "index", "plan", "proposal", "readme", "requirements", "spec", "tasks",
})  # fmt: skip
_USUAL_FOLDERS = frozenset({"", "changes", "doc", "docs", "plans", "specs"})


def title(source: Source, path: str | None = None) -> str:
    """Title a text by its front matter, its top-level heading, its path or its first sentence."""
    found = _declared(source) or _heading(source) or _name(path or "") or _first_sentence(source)
    return (found or UNTITLED)[: limits.NAME_CHARACTERS].rstrip()


def _declared(source: Source) -> str:
    matter = _FRONT_MATTER.match(source.text)
    if not (field := matter and _TITLE_FIELD.search(matter[1])):
        return ""
    value = " ".join(field[1].split())
    if quoted := _QUOTED.match(value):
        return (
            re.sub(r"\\(.)", r"\1", quoted[1] or "") or (quoted[2] or "").replace("''", "'")
        ).strip()
    return re.sub(r"^[>|][-+]?(?: |$)|(?:^| )#.*", "", value)


def _heading(source: Source) -> str:
    """Give the first heading, if it is at the top level and names no section."""
    headings = [block for block in source.document.blocks if block.heading]
    if not (headings and _is_top_level(source, headings[0])):
        return ""
    words = _words(source, headings[0])
    is_stage = _STAGE.match(words) and any(_is_top_level(source, each) for each in headings[1:])
    is_section = words.casefold().rstrip(":?") in _SECTIONS or _NUMBERED.match(words) or is_stage
    return "" if is_section else words


def _name(path: str) -> str:
    folder, file = posixpath.split(path)
    stem, parent = posixpath.splitext(file)[0].strip(), posixpath.basename(folder).strip()
    return parent if stem.lower() in _USUAL_FILES and parent.lower() not in _USUAL_FOLDERS else stem


def _first_sentence(source: Source) -> str:
    for block in source.document.blocks:
        is_code = _markdown(source, block).lstrip().startswith(("---", "```", "~~~", "<!--"))
        if not (block.heading or is_code) and (found := sentences(words := _words(source, block))):
            sentence = words[slice(*found[0])].rstrip(".:\u3002")
            if len(sentence) <= _SENTENCE_CHARACTERS:
                return sentence
            return f"{sentence[:_SENTENCE_CHARACTERS].rsplit(' ', 1)[0]}\u2026"
    return ""


def _is_top_level(source: Source, heading: Block) -> bool:
    # An underline is on the line after the heading's words.
    underlined = source.of_lines(Span(heading.first_line, heading.end_line + 1))
    return any(map(_TOP_LEVEL.match, (_markdown(source, heading), source.text[slice(*underlined)])))


def _markdown(source: Source, block: Block) -> str:
    return source.text[slice(*source.of_lines(Span(block.first_line, block.end_line)))]


def _words(source: Source, block: Block) -> str:
    return source.document.text[block.start : block.end]
