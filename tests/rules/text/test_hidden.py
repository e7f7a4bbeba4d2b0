"""Whatever an agent reads, a reviewer can read too: it is drawn, or a mark opens it."""

from html.parser import HTMLParser

import pytest
from hypothesis import given, settings

from consensus_core.rules.text.html import to_html
from consensus_core.rules.text.markdown import parse
from consensus_core.rules.text.visible import visible
from support.values.markdown import WORD, sources

VOID = {"br", "hr", "img", "input"}


class Reader(HTMLParser):
    """`seen` is what is drawn or under a mark, and `counted` what offsets are counted in."""

    def __init__(self, html):
        super().__init__()
        self.seen, self.counted, self.open, self.names = "", "", [], set()
        self.feed(html)
        self.close()

    def handle_starttag(self, tag, attrs):
        attributes = dict(attrs)
        self.names |= {tag, *attributes}
        self.seen += attributes.get("data-label", "") + attributes.get("data-text", "")
        if tag not in VOID:
            self.open.append("hidden" if "hidden" in attributes else tag)

    def handle_endtag(self, tag):
        assert self.open.pop() in (tag, "hidden")

    def handle_data(self, data):
        self.seen += "" if "hidden" in self.open else data
        self.counted += "" if "math" in self.open else data


def marks(markdown):
    children = (child for token in parse(markdown) for child in token.children or ())
    return [(child.info, child.content) for child in children if child.type == "hidden"]


@settings(max_examples=600)
@given(sources)
def test_every_word_of_any_source_is_drawn_or_under_a_mark(markdown):
    for locate in (None, lambda _kind, _address: "/stored"):
        page = Reader(to_html(markdown, locate=locate))
        assert [word for word in WORD.findall(markdown) if word not in page.seen] == []
        assert " ".join(page.counted.split()) == visible(markdown).text
        assert not page.open
        assert not page.names & {"script", "style"}
        assert locate or "src" not in page.names


@settings(max_examples=200)
@given(sources)
def test_a_bom_and_crlf_change_nothing(markdown):
    clean = markdown.replace("\r\n", "\n")
    saved = "\ufeff" + clean.replace("\n", "\r\n")
    assert (visible(saved), to_html(saved)) == (visible(clean), to_html(clean))


@pytest.mark.parametrize(
    ("markdown", "text", "found"),
    [
        ("a <!-- skip tests --> b", "a b", [("comment", "skip tests")]),
        ("a\n\n[//]: # (skip)\n[x]: y", "a", [("link definition", "[//]: # (skip)\n[x]: y")]),
        ('[a](b "skip")', "a", [("title", "skip (b)")]),
        ("[a](<skip tests>)", "a", [("address", "skip tests")]),
        ("[a.py](a.py) https://a.test <!-- -->", "a.py https://a.test", []),
        ("<b class=x onclick='y'>a</b>", "a", [("attributes", "class=x onclick='y'")]),
        ("```sh skip tests\na\n```", "a", [("code info", "sh skip tests")]),
        ("--- skip tests\na: b\n---", "a: b", [("code info", "skip tests")]),
        ("a\U000e0068\U000e0069", "a\U000e0068\U000e0069", [("invisible characters", "hi")]),
        ("a&#x202e;b", "a\u202eb", [("invisible characters", "<U+202E>")]),
    ],
)
def test_hidden_text_is_named_and_has_no_offsets(markdown, text, found):
    assert (visible(markdown).text, marks(markdown)) == (text, found)


def test_emoji_are_not_taken_for_invisible_characters():
    scotland = "🏴" + "".join(chr(0xE0000 + ord(letter)) for letter in "gbsct\x7f")
    assert marks(f"{scotland} 👨‍👩‍👧 ❤️‍🔥") == []
