"""The report as one HTML page, made for printing. It has no script and fetches nothing."""

import re
from collections.abc import Callable, Mapping, Sequence
from functools import partial
from html import escape
from typing import TypeAlias

from consensus_core.rules.plans.locating import locate_in_post
from consensus_core.rules.reports import titles
from consensus_core.rules.reports.links import Links
from consensus_core.rules.reports.outline import Discussion, Post, Section
from consensus_core.rules.reports.style import STYLE
from consensus_core.rules.text.html import Mark, to_html
from consensus_core.rules.text.word_diff import Words

_Draw: TypeAlias = Callable[[str], str | None] | None

# Users' text is escaped, so this finds only the renderer's own tags.
_HEADING = re.compile(r"<(h[1-6])\b[^>]*>(.*?)</\1>", re.DOTALL)
_POLICY = "default-src 'none'; style-src 'unsafe-inline'; img-src data:"
_DIFF_TAGS = {"same": "span", "removed": "del", "added": "ins"}


def page(
    sections: Sequence[Section], pictures: Mapping[str, bytes] | None = None, draw: _Draw = None
) -> str:
    """Write a plan and its Subplans, given their pictures' bytes by digest.

    Without `draw`, which is as for `to_html`, a diagram is shown as its source.
    """
    links = Links(sections, pictures or {})
    return f"""<!doctype html>
<html>
<head>
<meta charset="utf-8">
<meta name="viewport" content="width=device-width, initial-scale=1">
<meta http-equiv="Content-Security-Policy" content="{_POLICY}">
<title>{escape(sections[0].title)}</title>
<style>{STYLE}</style>
</head>
<body>
{"".join(_section(each, links, draw) for each in sections)}</body>
</html>
"""


def _section(section: Section, links: Links, draw: _Draw) -> str:
    marks = [
        Mark(each.thread.span, each.thread.state, str(each.number))
        for each in section.discussions
        if each.thread.span
    ]
    plan = section.plan
    locate = partial(links.locate, plan) if plan else None
    title, text = escape(section.title), to_html(section.text, marks, locate=locate, draw=draw)
    # The text's own heading takes the title's place, since a thread may be on it.
    if titles.repeated(section.title, section.text) and (heading := _HEADING.search(text)):
        title, text = heading[2], text[: heading.start()] + text[heading.end() :]
    name = f' id="{escape(plan.id)}"' if plan else ""
    return f"""<article{name}>
<header><h1>{title}</h1><p>{escape(" · ".join(section.facts))}</p></header>
<div class="text">{text}</div>
{_record("Threads", "".join(_discussion(each, draw) for each in section.discussions))}
{_record("Sign-off", "".join(_post(each, draw) for each in section.verdicts))}
</article>
"""


def _record(heading: str, body: str) -> str:
    return f'<section class="record"><h2>{heading}</h2>\n{body}</section>' if body else ""


def _discussion(discussion: Discussion, draw: _Draw) -> str:
    thread = discussion.thread
    quote = f'<p class="quote">{escape(thread.anchor.text)}</p>' if thread.anchor else ""
    if discussion.first_quote:
        quote += f'<p class="first-quote">First on “{escape(discussion.first_quote)}”</p>'
    return f"""<div class="thread {thread.state}">
<h3><span class="number">{discussion.number}</span> {escape(discussion.heading)}</h3>
{quote}{"".join(_post(each, draw) for each in discussion.posts)}</div>
"""


def _post(post: Post, draw: _Draw) -> str:
    byline = f"<b>{escape(post.who)}</b> {escape(post.did)} · {post.when}"
    diffs = "".join(map(_diff, post.diffs))
    text = to_html(post.text, locate=locate_in_post, draw=draw)
    return f'<div class="post"><p class="byline">{byline}</p>{text}{diffs}</div>\n'


def _diff(words: Sequence[Words]) -> str:
    parts = (f"<{_DIFF_TAGS[w.op]}>{escape(w.text)}</{_DIFF_TAGS[w.op]}>" for w in words)
    return f'<p class="diff">{"".join(parts)}</p>'
