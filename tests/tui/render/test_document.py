"""Markdown, laid out in lines of cells."""

from hypothesis import given, settings
from hypothesis import strategies as st

from consensus_core.rules.text.visible import visible
from consensus_tui.render.document import prose, read
from consensus_tui.render.styled_text import safe, width_of
from consensus_tui.shared.output import UNSAFE

FRAGMENTS = [
    *("word", "two words", " ", "  ", "\t", "\n", "\n\n", "\r\n", "  \n", "\u00a0", "x" * 40),
    *("設計を決める。", "🚀", "👨‍👩‍👧", "e\u0301", "\x1b[31m", "\x0c", "\u202e", "&amp;", "\\*"),
    *("**", "*", "`", "~~", "[a](http://b.c)", "![alt](i.png)", "[^1]", "\n[^1]: ", "<br>"),
    *("\n# ", "\n- ", "\n  - ", "\n1. ", "\n- [x] ", "\n> ", "\n> [!NOTE]\n> ", "\n---\n", "---\n"),
    *("\n```py\n", "\n```\n", "\n    ", "\n| a | b |\n|-|-:|\n", " | ", "<!-- c -->", "<T>"),
    *("\n<details><summary>", "</summary>", "</details>", "<kbd>", "</kbd>"),
]


def drawn(markdown, width):
    return ["".join(each.text for each in line).rstrip() for line in prose(markdown, width)]


@settings(max_examples=400)
@given(st.lists(st.sampled_from(FRAGMENTS), max_size=30).map("".join), st.integers(12, 60))
def test_every_visible_character_is_drawn_once_at_the_servers_offset(markdown, width):
    rendered, document = read(markdown), visible(markdown)
    assert rendered.document == document
    offsets = []
    for row in rendered.rows(width):
        assert width_of(row.line) <= width
        for each in row.coloured:
            assert not UNSAFE.search(each.text)
            if each.start is not None and each.text.strip():
                assert each.text == safe(document.text[slice(*each.span)])
                offsets += [at for at in range(*each.span) if document.text[at] != " "]
    assert sorted(offsets) == [at for at, each in enumerate(document.text) if each != " "]


def test_wide_characters_line_up_in_tables_and_wrap_before_no_stop():
    assert drawn("| 名前 | n |\n|-|-:|\n| abcd | 1 |\n| 🚀 | 22 |", 20) == [
        "名前 │  n",
        "─────┼───",
        "abcd │  1",
        "🚀   │ 22",
    ]
    assert drawn("設計を決める。次へ", 12) == ["設計を決め", "る。次へ"]


def test_lists_quotes_and_code_keep_their_shape():
    markdown = (
        "3. one two threes\n   - [x] in\n4. four\n\n> said\n>\n> ```\n> if a:\n>   b = c + d\n> ```"
    )
    assert drawn(markdown, 14) == [
        *("3. one two", "   threes", "   [x] in", "4. four", ""),
        *("▎ said", "▎", "▎  if a:", "▎    b = c +", "▎ ↪d"),
    ]
