"""The report as markdown."""

import re
from collections.abc import Iterator, Sequence

from consensus_core.rules.reports import titles
from consensus_core.rules.reports.outline import Discussion, Post, Section
from consensus_core.rules.text.lines import BOM, with_endings
from consensus_core.rules.text.markdown import parse
from consensus_core.rules.text.word_diff import Words

_MARKS = re.compile(r"[\\`*_\[\]<>~&#]")


def document(sections: Sequence[Section]) -> str:
    """Write a plan and its Subplans."""
    return "\n\n---\n\n".join("\n\n".join(filter(None, _section(s))) for s in sections) + "\n"


def _section(section: Section) -> Iterator[str]:
    yield f"# {_literal(section.title)}"
    yield _literal(" · ".join(section.facts))
    yield _embedded(_without_title(section))
    if section.discussions:
        yield "## Threads"
    for discussion in section.discussions:
        yield from _discussion(discussion)
    if section.verdicts:
        yield "## Sign-off"
    for verdict in section.verdicts:
        yield from _post(verdict)


def _discussion(discussion: Discussion) -> Iterator[str]:
    yield f"### {discussion.number}. {discussion.heading}"
    if anchor := discussion.thread.anchor:
        first = discussion.first_quote
        yield f"On “{_literal(anchor.text)}”" + (f", first on “{_literal(first)}”" if first else "")
    for post in discussion.posts:
        yield from _post(post)


def _post(post: Post) -> Iterator[str]:
    yield f"**{_literal(post.who)}** {post.did} · {post.when}"
    # Quoted, so that nothing left open in a reply runs on into the next.
    for text in filter(None, (post.text, *map(_diff, post.diffs))):
        yield "\n".join(f"> {line}".rstrip() for line in with_endings(text, "\n").split("\n"))


def _diff(words: Sequence[Words]) -> str:
    was, now = ("".join(w.text for w in words if w.op != other) for other in ("added", "removed"))
    lines = [
        *(f"- {line}" for line in was.splitlines()),
        *(f"+ {line}" for line in now.splitlines()),
    ]
    return _fenced("\n".join(lines), "diff")


def _without_title(section: Section) -> str:
    text = with_endings(section.text.removeprefix(BOM), "\n")
    if (heading := titles.repeated(section.title, text)) is None:
        return text
    lines = text.split("\n")
    return "\n".join([*lines[: heading.start], *lines[heading.end :]]).lstrip("\n")


def _embedded(markdown: str) -> str:
    """Make a document read the same in the middle of another."""
    text = with_endings(markdown.removeprefix(BOM), "\n").rstrip()
    tokens = parse(f"{text}\n\nend")
    if tokens[-1].type == "fence":
        text += f"\n{tokens[-1].markup}"
    if tokens[0].type == "front_matter" and tokens[0].map:
        rest = text.split("\n")[tokens[0].map[1] :]
        text = "\n".join([_fenced(tokens[0].content, "yaml"), *rest])
    return text


def _fenced(text: str, language: str) -> str:
    fence = "`" * (max(map(len, re.findall("`{2,}", text)), default=2) + 1)
    return f"{fence}{language}\n{text}\n{fence}"


def _literal(text: str) -> str:
    return _MARKS.sub(r"\\\g<0>", " ".join(text.split()))
