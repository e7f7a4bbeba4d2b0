from html.parser import HTMLParser

import pytest
from hypothesis import given
from hypothesis import strategies as st

from consensus_core.rules.text.destinations import Destination
from consensus_core.rules.text.html import Mark, to_html, to_html_with
from consensus_core.rules.text.visible import Span, visible


class Page(HTMLParser):
    def __init__(self, html):
        super().__init__()
        self.text, self.marked, self.tags, self.depth = "", "", set(), 0
        self.feed(html)

    def handle_starttag(self, tag, attrs):
        self.tags |= {tag, *(name for name, _ in attrs if name.startswith("on"))}
        self.depth += tag == "mark"

    def handle_endtag(self, tag):
        self.depth -= tag == "mark"

    def handle_data(self, data):
        self.text += data
        self.marked += data if self.depth else ""


PIECES = [
    "a", "b c", " ", "\n", "\n\n", "# ", "- ", "> ", "*", "`", "```\n", "|", "\n|-|\n", "&lt;", "🚀",
    "[x](y)", "![x](y)", "<b onclick=x>", "<script>", "<kbd>", "</kbd>", "<br>", "<!--", "-->",
    "<details>", "[^1]", "\n[^1]: ", "www.a.test",
]  # fmt: skip


@given(st.lists(st.sampled_from(PIECES), max_size=25).map("".join), st.data())
def test_the_html_and_the_visible_text_agree_on_every_offset(markdown, data):
    markdown = f"{markdown}\n\nz"
    text = visible(markdown).text
    edges = [i for i, character in enumerate(text) if character != " "] or [0]
    start, last = sorted(data.draw(st.tuples(*[st.sampled_from(edges)] * 2)))
    page = Page(to_html(markdown, [Mark(Span(start, last + 1), "contested", "1")]))
    assert " ".join(page.text.split()) == text
    assert "".join(page.marked.split()) == "".join(text[start : last + 1].split())
    assert not page.tags & {"script", "b", "img", "onclick"}


@pytest.mark.parametrize(
    ("markdown", "part"),
    [
        ("- [x] a", '<input type="checkbox" disabled checked aria-label="Done">'),
        ("- [ ] a", '<input type="checkbox" disabled aria-label="To do">'),
        ("| a |\n|--:|", '<th class="align-right">'),
        ("a\n\n---\n\nb", "<hr>"),
        ("Fact.[^n]\n\n[^n]: Source.", '<div class="footnote" data-label="n">'),
        ("```py\n<x>\n```", '<pre><code class="language-py">&lt;x&gt;\n</code></pre>'),
        ("[a](https://a.test)", '<a href="https://a.test" rel="noreferrer">a</a>'),
        ("[a](ftp://a.test)", "<a>a</a>"),
        ("![Map](map.png)", '<a class="image" data-label="Map" href="map.png"'),
        ("*a </kbd> b*", "<em>a  b</em>"),
        ("<kbd>K", "<kbd>K</kbd></p>"),
    ],
)
def test_markdown_is_drawn_with_safe_tags_only(markdown, part):
    assert part in to_html(markdown)


def test_a_caller_may_draw_the_code_blocks():
    html = to_html_with("```py extra\nx\n```", lambda language, text: f"[{language}: {text}]")
    assert html.endswith("</label>[py: x\n]\n")


def test_a_diagram_keeps_its_source_whether_or_not_it_is_drawn():
    markdown = "```mermaid\ngraph TD\n```\n"
    drawn, undrawn = (
        to_html(markdown, draw=lambda _: "<svg></svg>"),
        to_html(markdown, draw=lambda _: None),
    )
    assert '<figure class="diagram"><svg></svg><details>' in drawn
    assert '<div class="undrawn"><pre>' in undrawn
    assert Page(drawn).text.strip() == Page(undrawn).text.strip() == "graph TD"


def test_a_picture_with_no_description_gets_no_mark_for_hidden_text():
    html = to_html("![](a.png)", locate=lambda _kind, _address: "/stored")
    assert '<img src="/stored" alt="">' in html
    assert 'data-label="description"' not in html


def test_a_link_shows_its_path_unless_its_words_are_the_path():
    def locate(_kind, address):
        return Destination("", address)

    assert 'data-path="x.py"' in to_html("[the code](x.py)", locate=locate)
    assert "data-path" not in to_html("[x.py](x.py)", locate=locate)
