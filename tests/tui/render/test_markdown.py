"""Formulas, HTML and hidden text in the terminal."""

import pytest
from hypothesis import given, settings

from consensus_core.rules.text.visible import Span, visible
from consensus_tui.render.document import read
from consensus_tui.render.styled_text import marked, width_of
from consensus_tui.render.units import after
from support.values.markdown import WORD, sources


def drawn(markdown, width=40, *, opened=False):
    rows = read(markdown, opened=opened).rows(width)
    return ["".join(part.text for part in row.line).rstrip() for row in rows]


@settings(max_examples=300)
@given(sources)
def test_every_word_is_drawn_or_opens_and_offsets_are_the_servers(markdown):
    document = visible(markdown)
    for opened in (False, True):
        rendered, covered = read(markdown, opened=opened), set()
        assert rendered.document == document
        for row in rendered.rows(30):
            assert width_of(row.line) <= 30
            for part in row.line:
                covered.update(range(*part.span))
                if part.start is not None and part.text.strip() and not part.stands_for:
                    assert part.text == document.text[slice(*part.span)]
        assert covered >= {at for at, each in enumerate(document.text) if each != " "}
    # A formula's scripts and operators are spaced and raised.
    letters = "".join("".join(drawn(markdown, 4000, opened=True)).split())
    assert [word for word in WORD.findall(markdown) if word not in letters] == []


@pytest.mark.parametrize(
    ("markdown", "lines"),
    [
        ("Costs $n^2$, or $5.", ["Costs n², or $5."]),
        ("$$\na \\le b \\\\ c\n$$", ["       a ≤ b", "         c"]),
        ("| a |\n|-|\n| b | c |", ["a │", "──┼──", "b │ c"]),
        (
            "<table><tr><td rowspan=2>a<td>b<tr><td><b>c</b></table>after",
            ["a │ b", "  │ c", "", "after"],
        ),
        ("<p>a</p><ol><li>b<li>c</ol><pre>d\n  e</pre>", ["a", "1. b", "2. c", "d", "  e"]),
        ("שלום לך\n\nHello", ["             שלום לך", "", "Hello"]),
        ("```sh\nls\n```", ["sh", " ls"]),
        ("1. a\n7. b", ["1. a", "7. b"]),
    ],
)
def test_markdown_keeps_its_shape(markdown, lines):
    assert drawn(markdown, 20) == lines


def test_a_mark_opens_in_place():
    markdown = "See [it](a.md) <!-- b --> now."
    assert drawn(markdown) == ["See it↗ [comment…] now."]
    assert drawn(markdown, opened=True) == ["See it (a.md) [comment: b] now."]


def test_a_formula_is_picked_and_marked_whole():
    rendered = read(r"So $\alpha + 1$ wins")
    assert after(rendered, "word", 3) == Span(3, 13)
    (row,) = rendered.rows(40)
    parts = marked(row.line, [(Span(12, 13), "picked")])
    assert [part.text for part in parts if "picked" in part.look] == ["\u03b1 + 1"]
