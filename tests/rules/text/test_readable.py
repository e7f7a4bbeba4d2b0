import pytest

from consensus_core.rules.text import readable
from consensus_core.rules.text.edits import Edit
from consensus_core.rules.text.source import Source
from consensus_core.rules.text.visible import Span
from consensus_core.rules.text.word_diff import Words


def marked(words):
    marks = {"same": "{}", "removed": "[-{}]", "added": "[+{}]"}
    return "".join(marks[each.op].format(each.text) for each in words)


@pytest.mark.parametrize(
    ("old", "new", "shown"),
    [
        ("After 1,800 s.", "After 3,600 s.", "After [-1,800][+3,600] s."),
        (
            "At 12:30, -1.5 or 5%",
            "At 12:45, 1.5 or 5",
            "At [-12:30][+12:45], [--1.5][+1.5] or [-5%][+5]",
        ),
        (
            "In src/app.py, don't",
            "In src/web.py, doesn't",
            "In [-src/app.py][+src/web.py], [-don't][+doesn't]",
        ),
        ("Keep **five** entries", "Keep **ten** entries", "Keep [-five][+ten] entries"),
        (
            "Run `make test -j 2` now",
            "Run `make test -j 4` now",
            "Run [-make test -j 2][+make test -j 4] now",
        ),
        ("## Fish &amp; chips", "## Rice &amp; chips", "[-Fish][+Rice] & chips"),
        ("缓存五分钟", "缓存十分钟", "缓存[-五][+十]分钟"),
        ("", "# A\n\n1. b\n2. c", "[+A\nb\nc]"),
        ("```\na\n  b\n```", "```\na\n    b\n```", "```\na\n[-  ][+    ]b\n```"),
    ],
)
def test_a_change_reads_as_rendered_text_with_whole_terms(old, new, shown):
    assert marked(readable.suggested(Edit(old, new))) == shown


@pytest.mark.parametrize(
    ("old", "new"),
    [
        ("See [the docs](a.md).", "See [our docs](b.md)."),
        ("Keep it.", "Keep that. <!-- and drop the table -->"),
        ("Keep it.", "Keep ~~it~~."),
        ("Never keep it.", "~~Never~~ keep that."),
        ("- [ ] Ship it", "- [x] Ship that"),
        ("", "[unused]: http://example.com"),
    ],
)
def test_a_change_that_the_rendering_hides_is_shown_as_written(old, new):
    assert readable.sides(readable.suggested(Edit(old, new))) == Edit(old, new)


def test_a_passage_is_found_on_both_sides():
    source = Source("\ufeff# T\r\n\r\nGo **go** [go](go.md) &amp; stop.\r\n")
    text = source.document.text
    assert source.text[slice(*source.to_source(Span(text.index("stop"), len(text))))] == "stop."
    assert source.text[slice(*source.to_source(Span(0, 4)))] == "T\n\nGo"
    assert source.rendered(Span(source.text.index("**"), source.text.index(" [go"))) == "go"


def test_diffs_are_stacked_on_lines_of_their_own():
    one, other = (Words("added", "a"),), (Words("removed", "b"),)
    assert marked(readable.stacked(one, (), other)) == "[+a]\n[-b]"
