import pytest

from consensus_core.rules.text.markdown import parse, shown
from consensus_core.rules.text.visible import Span, of_blocks, visible


@pytest.mark.parametrize(
    ("markdown", "text"),
    [
        ("# Title\n\nSome *words* and `code`.", "Title Some words and code."),
        ("| ttl | 60 |\n|-|-|\n| a | b |", "ttl 60 a b"),
        ("---\n# note\nby: me\n---\nText", "# note by: me Text"),
        ("````\n```\ninner\n```\n````", "``` inner ```"),
        ("A `Vec<T>`, a Vec<T> &amp; <kbd>K</kbd><!-- hidden -->", "A Vec<T>, a Vec<T> & K"),
        ("> [!NOTE]\n> Mind this.", "Mind this."),
        ("Fact.[^1]\n\n[^1]: Source.", "Fact. Source."),
        ("- [x] ~~done~~\n- [ ] open", "done open"),
        ("<details><summary>More</summary>\n\nInside\n\n</details>", "More Inside"),
        ("<style>\n\n# Still here", "<style> Still here"),
    ],
)
def test_visible_text_is_what_a_reader_sees(markdown, text):
    assert visible(markdown).text == text


def test_front_matter_has_no_heading():
    assert visible("---\n# note\n---\n# Real").first_heading() == "Real"


@pytest.mark.parametrize(
    "around", ["{}", "Intro\n{}  more\n\nEnd", "```\n{}```", "<!--\n{}-->\nEnd", "{}Between\n\n{}"]
)
@pytest.mark.parametrize(
    "item", ["- a *b*\n", "2. a\r\n", "    - a\n", "- # a\n", "- - -\n", "- ```\n"]
)
def test_a_long_run_of_one_item_reads_as_it_would_line_by_line(around, item):
    # Trailing spaces make the lines differ, and change nothing that is seen.
    varied = "".join(item.rstrip() + " " * (n % 2) + "\n" for n in range(40))
    assert visible(around.replace("{}", item * 40)) == visible(around.replace("{}", varied))


@pytest.mark.parametrize(
    "around",
    ["{}", "- a\n{}===\nEnd", "```\n{}```", "<!--\n{}-->\nEnd", "|a|\n|-|\n{}", "[a]:\n{}\n{}"],
)
@pytest.mark.parametrize("line", ["a\n", "  a *b\r\n", "    7\n", "1. a\n", "一。\n"])
def test_a_long_run_of_plain_lines_reads_as_the_parser_has_it(around, line):
    text = around.replace("{}", line * 40)
    whole = of_blocks(parse(text), lambda token: "".join(map(shown, token.children or ())))
    assert visible(text) == whole


@pytest.mark.parametrize(
    ("lines", "span"), [((2, 3), (4, 7)), ((0, 5), (0, 13)), ((1, 2), (4, 4)), ((9, 10), (13, 13))]
)
def test_lines_give_their_blocks_or_the_place_before_the_next(lines, span):
    assert visible("One\n\nTwo\n\nThree\n").on_lines(Span(*lines)) == span


def test_spans_that_only_touch_do_not_overlap():
    assert [n for n in range(6) if Span(2, 4).overlaps(Span(n, n + 1))] == [2, 3]
